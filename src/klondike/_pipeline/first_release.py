"""The first release listed and hashed no published file. Here is what can be told all the same."""

import csv
import re
from itertools import zip_longest
from pathlib import Path

from markdown_it import MarkdownIt

from klondike._analysis.tables import Tables
from klondike._analysis.tables.comparison import SUBSET_TEST
from klondike._checks.check import LOSSES_CONFIRMED, LOSSES_TRIED
from klondike._fingerprints import bytes_digest
from klondike._records.provenance import content_of
from klondike._report.page import report_text, with_figures_inside
from klondike._report.words import dollars, percent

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
_PUBLISHED_COLUMNS = 7  # of comparison.csv: those that say which figure a row is
_RARE = 0.01  # it gave such a rate more places, as we do, and any other one place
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
    if Path(name).stem == "comparison":
        published = [row[:_PUBLISHED_COLUMNS] for row in theirs]
        ours = [row for row in ours if row[:_PUBLISHED_COLUMNS] in published]  # more are known now
        theirs, ours = (
            list(map(_without_subset_test, theirs)),
            list(map(_without_subset_test, ours)),
        )
    return next((n for n, (a, b) in enumerate(zip_longest(theirs, ours), 1) if a != b), None)


def _without_subset_test(row: list[str]) -> list[str]:
    """It had no finite-population correction."""
    return row[: row.index(SUBSET_TEST)] if SUBSET_TEST in row else row


def wrong_answer(results: Path, fresh: Path) -> int | None:
    """The number of the first line of its opening answers with a figure that no table gives."""
    tables = Tables(fresh)
    rates = [row.rate for row in (*tables.openings, *tables.win_rates, *tables.winnability)]
    known = {percent(rate) if rate < _RARE else f"{100 * rate:.1f}%" for rate in rates}
    known |= {f"{1000 * r.winnable // r.deals / 10}%" for r in tables.winnability if r.unknown}
    for row in tables.win_rates:
        known |= set(map(dollars, (row.dollars, row.dollars_low, row.dollars_high)))
    lines = _text(results / "README.md").partition("\nEvery deal has")[0].splitlines()
    figures = (re.findall(r"[+-]\$[\d.]+\d|[\d.]+%", line) for line in lines)
    return next((n for n, said in enumerate(figures, 1) if not known.issuperset(said)), None)


def page_holds_the_report(results: Path) -> bool:
    """It embeds the README and every figure, so each is a witness to the other."""
    try:
        frame = content_of(results / "report.html").replace(_page_body(results).encode(), b"", 1)
    except OSError:
        return False
    return bytes_digest(frame) == _PAGE_FRAME


def _page_body(results: Path) -> str:
    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(report_text(results))
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    return with_figures_inside(html.replace("</table>", "</table></div>"), results)


def _text(path: Path) -> str:
    return content_of(path).decode(errors="replace")
