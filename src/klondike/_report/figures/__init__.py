"""The study's figures. Each module here lists its own in RECIPES, and is found by that alone.

The tables that a figure may read are said in one place: its line in workflow/rules/figures.smk.
Planning a study imports these modules, so they leave Matplotlib alone until they draw.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any, NamedTuple

from klondike._analysis.tables import Tables
from klondike._report import MARK, style
from klondike._stages.series import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without a date or a version, the same tables always give the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Creator": MARK, "Date": None},
    "pdf": {"Creator": MARK, "CreationDate": None},
}


class FigureRecipe(NamedTuple):
    """How a figure is drawn, and which studies have it."""

    draw: Callable[[Tables], "Figure | None"]  # None if the tables turn out to hold too little
    applies: Callable[[Study], object] = lambda _study: True  # has this study anything for it?


@cache
def figure_recipes() -> dict[str, FigureRecipe]:
    modules = (import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))
    return dict(sorted(entry for module in modules for entry in module.RECIPES.items()))


def figures_in(study: Study) -> list[str]:
    return [name for name, recipe in figure_recipes().items() if recipe.applies(study)]


def figure_file(name: str, form: str = "png") -> str:
    return f"figures/{name}.{form}"


def save_figure(name: str, form: str, tables: Tables, path: Path) -> None:
    import matplotlib.style

    with matplotlib.style.context(["default", style.SETTINGS, {"svg.hashsalt": name}]):
        figure = figure_recipes()[name].draw(tables)
        # The report leaves out a figure with no title.
        title = {"Title": figure.get_label()} if figure else {}
        figure = figure or style.new_figure("This study has too little for this figure", 1)
        if form == "png":
            _lay_out(figure)
        figure.savefig(path, format=form, metadata=title | _METADATA[form])


def _lay_out(figure: "Figure") -> None:
    """Fix the layout now. Left to itself, `savefig` draws the whole figure twice to find it."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    FigureCanvasAgg(figure)
    figure.set_dpi(style.SETTINGS["savefig.dpi"])
    if layout := figure.get_layout_engine():
        layout.execute(figure)
    figure.set_layout_engine(None)
