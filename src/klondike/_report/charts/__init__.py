"""Kinds of chart that several figures share."""
