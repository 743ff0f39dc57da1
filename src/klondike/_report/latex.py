"""A table for a paper, from its CSV file."""

import csv
from pathlib import Path
from typing import get_type_hints

from tabulate import tabulate

from klondike._analysis.tables import table_file, table_recipes
from klondike._report import MARK

_MOST_ROWS_ON_A_PAGE = 40


def write_latex(name: str, results: Path, path: Path) -> None:
    with (results / table_file(name)).open(encoding="utf-8-sig", newline="") as file:
        heading, *rows = csv.reader(file)
    types = get_type_hints(table_recipes()[name].row_type)
    sides = ["left" if types[column] in (str, bool) else "right" for column in heading]
    package = "longtable" if len(rows) > _MOST_ROWS_ON_A_PAGE else "booktabs"
    table = tabulate(
        rows or [[""] * len(heading)],
        heading,
        f"latex_{package}",
        disable_numparse=True,
        colalign=sides,
    )
    text = f"% {MARK}. It needs the {package} package.\n{table}\n"
    path.write_text(text, encoding="utf-8", newline="\n")
