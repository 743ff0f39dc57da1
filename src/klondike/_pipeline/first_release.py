"""The first release listed and hashed no published file. Here is what can be told all the same."""

import csv
import re
from itertools import zip_longest
from pathlib import Path

from klondike._records.provenance import content_of

_TABLES = """budgets calibration comparison endings haste layouts model model_tests openings
    original pairs rules tips win_rates winnability"""
_FILES = [
    "shards.csv",
    "checks.csv",
    *(f"tables/{name}.csv" for name in _TABLES.split()),
    "README.md",
    "report.html",
    "provenance.json",
]

# These gain a row whenever a published figure is added.
_GROWING = ("tables/comparison.csv", "tables/original.csv")


def has_written(results: Path, name: str) -> bool:
    """In a folder that is known to hold a study."""
    if name.endswith(".png"):
        start = (results / name).read_bytes()[:500]
        return b"tEXtTitle" in start and b"tEXtSoftware" not in start
    return name in _FILES


def published_files(results: Path) -> list[str]:
    report = _text(results / "README.md") if (results / "README.md").is_file() else ""
    return [*_FILES, *re.findall(r"\]\((figures/\w+\.png)\)", report)]


def wrong_row(name: str, stored: Path, fresh: Path) -> int | None:
    """The number of its first wrong line. A table may have gained columns since."""
    theirs = list(csv.reader(_text(stored).splitlines()))
    heading, *rows = csv.reader(_text(fresh).splitlines())
    columns = range(min(len(theirs[0]) if theirs else len(heading), len(heading)))
    ours = [[row[column] for column in columns] for row in (heading, *rows)]
    if name in _GROWING and theirs:
        ours = [row for row in ours if row in theirs]
    return next((n for n, (a, b) in enumerate(zip_longest(theirs, ours), 1) if a != b), None)


def wrong_sentence(stored: Path, fresh: Path) -> int | None:
    """The number of the first line that today's report has too, but with other numbers."""

    def shape(line: str) -> str:
        return re.sub(r"\d[\d,.]*", "0", line)

    ours = set(_text(fresh).splitlines())
    shapes, lines = set(map(shape, ours)), enumerate(_text(stored).splitlines(), 1)
    return next((n for n, line in lines if line not in ours and shape(line) in shapes), None)


def _text(path: Path) -> str:
    return content_of(path).decode(errors="replace")
