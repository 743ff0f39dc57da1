"""Players that use no card which they have not seen."""
