"""Games on the general engine, which plays any rules of the family."""
