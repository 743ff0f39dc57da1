"""The referee: the rules in plain Python, to be read beside a rule book."""
