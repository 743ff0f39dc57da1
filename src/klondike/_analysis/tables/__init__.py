"""The study's tables. Each module here lists its own in RECIPES, and is found by that alone.

What a table may read is said in one place: its line in workflow/rules/tables.smk.
"""

from collections.abc import Callable, Collection
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, NamedTuple, get_args, get_type_hints

from klondike._io.files import read_rows
from klondike._stages.series import Study


class Tables:
    """The rows of a results folder's tables, as `tables.win_rates`."""

    def __init__(self, results: Path, absent: Collection[str] = ()) -> None:
        self._results, self._absent = results, absent

    @classmethod
    def of(cls, study: Study) -> "Tables":
        """A table that this study has nothing for has no rows."""
        return cls(study.results, table_recipes().keys() - set(tables_in(study)))

    def __getattr__(self, name: str) -> list[Any]:
        if name not in table_recipes():
            raise AttributeError(f"there is no table {name}")
        rows = [] if name in self._absent else self._read(name)
        setattr(self, name, rows)
        return rows

    def _read(self, name: str) -> list[Any]:
        return read_rows(self._results / table_file(name), table_recipes()[name].row_type)


class TableRecipe(NamedTuple):
    """How a table is made, and which studies have it."""

    rows: Callable[[Study, Tables], list[Any]]  # it returns a list of one dataclass
    applies: Callable[[Study], object] = lambda _study: True  # has this study anything for it?

    @property
    def row_type(self) -> Any:
        return get_args(get_type_hints(self.rows)["return"])[0]


@cache
def table_recipes() -> dict[str, TableRecipe]:
    modules = (import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))
    return dict(sorted(entry for module in modules for entry in module.RECIPES.items()))


def tables_in(study: Study) -> list[str]:
    return [name for name, recipe in table_recipes().items() if recipe.applies(study)]


def table_file(name: str) -> str:
    return f"tables/{name}.csv"
