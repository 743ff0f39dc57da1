"""The classic rules, compiled on sets of cards. They share no move logic with the referee."""
