"""The study's tables: a type for the rows of each, and their CSV files."""

import csv
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Any, Self, TypeVar, get_args, get_type_hints

from pydantic import TypeAdapter

Row = TypeVar("Row")


@dataclass(frozen=True)
class OpeningRate:
    statistic: str
    value: int | None  # for a distribution: the number of Aces or moves
    deals: int
    count: int
    rate: float
    low: float
    high: float
    exact: float
    exact_fraction: str
    p_value: float  # binomial test of the count against the exact value
    published: float | None
    source: str


@dataclass(frozen=True)
class WinRate:
    variant: str
    rules: str
    player: str
    knowledge: str
    effort: int | None
    deals: int
    wins: int
    rate: float
    low: float
    high: float
    mean_moves: float
    mean_cards_home: float
    mean_score: float
    dollars: float | None
    dollars_low: float | None
    dollars_high: float | None


@dataclass(frozen=True)
class Winnability:
    """`low` counts every unknown deal as lost, and `high` as won."""

    variant: str
    rules: str
    knowledge: str
    deals: int
    winnable: int
    unwinnable: int
    unknown: int
    rate: float  # of deals shown to be winnable
    low: float
    high: float
    max_nodes: int
    mean_nodes: float
    lost_blocked: int
    lost_easier_game: int
    lost_search: int


@dataclass(frozen=True)
class EndingCount:
    variant: str
    player: str
    knowledge: str
    ending: str
    count: int


@dataclass(frozen=True)
class Pair:
    """Two players on the same deals."""

    variant: str
    player: str
    knowledge: str
    other: str
    other_knowledge: str
    deals: int
    only_player_won: int
    only_other_won: int
    difference: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True)
class Comparison:
    """A published figure, and ours beside it."""

    measure: str
    variant: str
    who: str
    source: str
    published_rules: str
    published_knowledge: str
    published_sample: int | None
    published: float
    published_low: float | None
    published_high: float | None
    player: str
    knowledge: str
    deals: int | None
    ours: float | None
    low: float | None
    high: float | None
    test: str
    evidence: str
    verdict: str  # agrees, differs or context
    unlike: str  # how the two differ in rules, knowledge or player


@dataclass(frozen=True)
class Check:
    check: str
    variant: str
    player: str
    deals: int


@dataclass(frozen=True)
class ShardHash:
    """Not among the tables, since the shard size decides it."""

    shard: str
    deals: int
    sha256: str


@dataclass(frozen=True)
class Tables:
    """Each field is the file of that name in tables/."""

    original: list[Comparison]
    openings: list[OpeningRate]
    win_rates: list[WinRate]
    winnability: list[Winnability]
    endings: list[EndingCount]
    pairs: list[Pair]
    tips: list[Pair]
    comparison: list[Comparison]
    checks: list[Check]

    def write(self, folder: Path) -> None:
        for name, row_type in self._row_types().items():
            write_rows(folder / f"{name}.csv", row_type, getattr(self, name))

    @classmethod
    def read(cls, folder: Path) -> Self:
        types = cls._row_types()
        return cls(**{name: read_rows(folder / f"{name}.csv", types[name]) for name in types})

    @classmethod
    def _row_types(cls) -> dict[str, Any]:
        return {name: get_args(hint)[0] for name, hint in get_type_hints(cls).items()}


def write_rows(path: Path, row_type: Any, rows: Iterable[Any]) -> None:
    """Floats keep eight digits, which hides the last-place differences between machines."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(field.name for field in fields(row_type))
        for row in rows:
            writer.writerow(f"{v:.8g}" if isinstance(v, float) else v for v in astuple(row))


def read_rows(path: Path, row_type: type[Row]) -> list[Row]:
    texts = {name for name, hint in get_type_hints(row_type).items() if hint is str}
    adapter = TypeAdapter(row_type)
    with path.open(encoding="utf-8", newline="") as file:
        return [
            adapter.validate_python({k: v if v or k in texts else None for k, v in row.items()})
            for row in csv.DictReader(file)
        ]
