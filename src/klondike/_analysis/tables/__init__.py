"""A file here is a table, `tables/NAME.csv`, and nothing else needs to name it. It has:

series(study)        the series whose shards it reads
TABLES               the other tables that it reads, if any
rows(study, tables)  a list of dataclass rows. It is given only what it has declared
"""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Any, get_args, get_type_hints

from klondike._io.files import read_rows, write_rows
from klondike._records.study import Study

TABLE_NAMES = [module.name for module in iter_modules(__path__)]


def table_module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")


def row_type(name: str) -> Any:
    return get_args(get_type_hints(table_module(name).rows)["return"])[0]


def table_file(name: str) -> str:
    return f"tables/{name}.csv"


def write_table(name: str, study: Study, path: Path) -> None:
    module = table_module(name)
    tables = Tables(study.results, getattr(module, "TABLES", ()))
    write_rows(path, row_type(name), module.rows(study, tables))


class Tables:
    """The rows of these tables of a results folder, as `tables.win_rates`."""

    def __init__(self, results: Path, names: Collection[str] = TABLE_NAMES) -> None:
        self._results, self._names = results, names

    def __getattr__(self, name: str) -> list[Any]:
        if name not in self._names:
            raise AttributeError(f"{name} is not among the TABLES that this file declares")
        setattr(self, name, rows := read_rows(self._results / table_file(name), row_type(name)))
        return rows
