"""From tables to figures and the report."""

from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")

# By these marks a later run knows a file for its own, which it may replace.
MARK = "Written by `klondike study`"
GENERATED = f"<!-- {MARK}. Edits here are overwritten. -->"
