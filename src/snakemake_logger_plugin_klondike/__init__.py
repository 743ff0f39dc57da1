"""Snakemake finds a logger plugin by the name of its package."""

from klondike._study.progress import LogHandler

__all__ = ["LogHandler"]
