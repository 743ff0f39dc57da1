"""Snakemake finds a logger plugin by the name of its package."""

from klondike._pipeline.progress import LogHandler

__all__ = ["LogHandler"]
