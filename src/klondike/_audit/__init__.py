"""One deal at a time, with the referee checking every move."""
