"""`planner`: it searches as far as the next unseen card, and judges by a learned value."""
