"""From tables to figures and the report."""

from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")

MARK = "Written by `klondike study`"
GENERATED = f"<!-- {MARK}. Edits here are overwritten. -->"
