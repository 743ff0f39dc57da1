"""Saving a figure so that the same tables always give the same bytes."""

from pathlib import Path
from typing import Any

import matplotlib.style
import PIL

from klondike._analysis.tables import Tables
from klondike._report import MARK, style
from klondike._report.figures import figure_module

_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Creator": MARK, "Date": None},
    "pdf": {"Creator": MARK, "CreationDate": None},
}


def drawing_libraries() -> list[str]:
    """Another version draws other bytes."""
    return [matplotlib.__version__, PIL.__version__]


def save_figure(name: str, form: str, results: Path, path: Path) -> None:
    module = figure_module(name)
    with matplotlib.style.context(["default", style.SETTINGS, {"svg.hashsalt": name}]):
        figure = module.draw(Tables(results, module.TABLES))
        # The report leaves out a figure with no title.
        title = {"Title": figure.get_label()} if figure else {}
        figure = figure or style.new_figure("This study has too little for this figure", 1)
        figure.savefig(path, format=form, metadata=title | _METADATA[form])
