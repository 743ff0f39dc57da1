"""The first release listed and hashed no published file. Here is what can be told all the same."""

import csv
import re
from itertools import zip_longest
from pathlib import Path

from klondike._checks.check import LOSSES_CONFIRMED, LOSSES_TRIED
from klondike._records.provenance import content_of
from klondike._report.page import page_body
from klondike._sources import bytes_digest

_COLUMNS = {
    "budgets": 7,
    "calibration": 8,
    "comparison": 21,
    "endings": 5,
    "haste": 11,
    "layouts": 13,
    "model": 6,
    "model_tests": 8,
    "openings": 12,
    "original": 21,
    "pairs": 13,
    "rules": 11,
    "tips": 13,
    "win_rates": 16,
    "winnability": 15,
}
_FILES = [
    "shards.csv",
    "checks.csv",
    *(f"tables/{name}.csv" for name in _COLUMNS),
    "README.md",
    "report.html",
    "provenance.json",
]
_PAGE_FRAME = "b1851a4fa3f6"  # a digest of report.html without its body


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
    rows = csv.reader(_text(fresh).splitlines())
    width = _COLUMNS.get(Path(name).stem)
    ours = [row[:width] for row in rows if row[0] not in (LOSSES_TRIED, LOSSES_CONFIRMED)]
    return next((n for n, (a, b) in enumerate(zip_longest(theirs, ours), 1) if a != b), None)


def wrong_sentence(stored: Path, fresh: Path) -> int | None:
    """The number of the first line that today's report has too, but with other numbers."""

    def shape(line: str) -> str:
        return re.sub(r"\d[\d,.]*", "0", line)

    ours = set(_text(fresh).splitlines())
    shapes, lines = set(map(shape, ours)), enumerate(_text(stored).splitlines(), 1)
    return next((n for n, line in lines if line not in ours and shape(line) in shapes), None)


def page_holds_the_report(results: Path) -> bool:
    """It embeds the README and every figure, so each is a witness to the other."""
    try:
        frame = content_of(results / "report.html").replace(page_body(results).encode(), b"", 1)
    except OSError:
        return False
    return bytes_digest(frame) == _PAGE_FRAME


def _text(path: Path) -> str:
    return content_of(path).decode(errors="replace")
