"""The study's tables: a type for the rows of each."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, get_args, get_type_hints

from klondike.study._csv_files import read_rows, write_rows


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
    example: int | None  # the first seed that only one of them won


@dataclass(frozen=True)
class LayoutRate:
    """The wins among the deals whose opening layout has this value of one fact."""

    variant: str
    player: str
    knowledge: str
    fact: str
    is_visible: bool
    value: int  # the highest of a fact stands for that or more
    deals: int
    wins: int
    unknown: int
    rate: float
    low: float
    high: float
    example: int  # the first such seed


@dataclass(frozen=True)
class ModelWeight:
    variant: str
    rules: str
    player: str
    fitted_on: int  # deals
    term: str
    weight: float  # in log-odds


@dataclass(frozen=True)
class ModelTest:
    """A layout model on deals that it was not fitted to."""

    variant: str
    player: str
    knowledge: str
    fitted_on: int
    tested_on: int
    first_tested: int  # a seed
    brier: float  # the mean squared error of its chances
    brier_of_constant: float  # of giving every deal the win rate of the fitted deals


@dataclass(frozen=True)
class Calibration:
    """A tenth of the tested deals, from the least promising up."""

    variant: str
    player: str
    tenth: int
    deals: int
    predicted: float
    rate: float
    low: float
    high: float


@dataclass(frozen=True)
class Freedom:
    """The deals that the solver can win with some freedom, and cannot without it."""

    freedom: str
    variant: str  # which has it
    without: str  # a variant, or the hasty solver
    deals: int
    winnable: int  # with it
    needing_it: int
    in_doubt: int  # an unknown verdict leaves it open; `high` counts them as needing it
    rate: float
    low: float
    high: float
    example: int | None  # the first seed that needs it


@dataclass(frozen=True)
class BudgetRate:
    """The deals that the solver wins within so many nodes."""

    variant: str
    nodes: int
    deals: int
    wins: int
    rate: float
    low: float
    high: float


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
    published_unknown: int  # deals that its solver left open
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
    """Not among the tables, which are made while the records are being checked."""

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
    layouts: list[LayoutRate]
    model: list[ModelWeight]
    model_tests: list[ModelTest]
    calibration: list[Calibration]
    rules: list[Freedom]
    haste: list[Freedom]
    budgets: list[BudgetRate]
    comparison: list[Comparison]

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
