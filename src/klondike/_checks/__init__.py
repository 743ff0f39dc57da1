"""Checks on stored records, and on the code that makes them."""
