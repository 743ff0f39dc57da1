"""What a stage must declare. docs/architecture.md has the recipe for a new one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from klondike._game.position import Position
from klondike._stages.settings import Config, Entry
from klondike._store.identity import Engine, Worker
from klondike._store.parquet import Batch, ColumnType, Schema
from klondike._store.tasks import Task

if TYPE_CHECKING:
    from klondike._stages.series import Series, Study

SEED = {"seed": ColumnType("int64")}


@dataclass(frozen=True)
class Check:
    """A check that some records passed: a row of checks.csv."""

    check: str
    variant: str
    player: str
    deals: int


class Planned(NamedTuple):
    task: "Stage"
    entries: Sequence[Entry]  # those of the config that ask for it


@dataclass(frozen=True)
class Stage(Task):
    """A subclass is a stage of the study, and each of its instances is one task of that stage.

    Every job imports every stage, so a stage imports compiled code only inside its functions.
    """

    name: ClassVar[str]  # as the rule files call it
    doing: ClassVar[str]  # for a progress display
    columns: ClassVar[Schema]
    engines: ClassVar[tuple[Engine, ...]]
    sections: ClassVar[Mapping[str, Any]] = {}  # of the config: each an Entry, or a list of them
    unnamed_player: ClassVar[str] = ""  # who made the records whose `player` is empty
    wins_column: ClassVar[str] = ""  # if its records say whether a deal was won
    improves_with_budget: ClassVar[bool] = False  # is a larger budget more of the same work?

    def __post_init__(self) -> None:
        if not self.engine_digest:
            object.__setattr__(self, "engine_digest", self.engine.record_id())

    # Planning

    @classmethod
    def claims(cls, variant: str, player: str) -> bool:
        """Where stages share a kind of record, are these names this one's?"""
        return True

    @classmethod
    def check_config(cls, config: Config) -> None:
        """Refuse what its sections ask for, if that is impossible."""

    @classmethod
    def plan(cls, config: Config, earlier: list[Planned]) -> Iterator[Planned]:
        raise NotImplementedError

    @classmethod
    def certifying_sample(cls) -> Iterator[tuple[Self, int]]:
        """Tasks whose records the lock has hashes of, each with its number of deals."""
        raise NotImplementedError

    # Making records

    @property
    def engine(self) -> Engine:
        return self.engines[0]

    @property
    def is_current(self) -> bool:
        """Can today's code make its records?"""
        return self.engine.record_id(self.engine_digest) == self.engine.record_id()

    @property
    def is_repeatable(self) -> bool:
        """Does its identity cover all that decides its records? If not, every run makes them."""
        return True

    @property
    def uses_sight(self) -> bool:
        """If not, variants that differ only in sight share its records."""
        return False

    def worker(self) -> Worker:
        return self.engine.worker(self)

    def rows_from(self, positions: Sequence[Position]) -> NDArray[Any]:
        """As the worker's rows, but from games that have begun."""
        raise NotImplementedError

    @property
    def kernels(self) -> str:
        """A name that it shares with the tasks whose compiled code is much the same."""
        return self.engine.name

    def warm_up(self) -> None:
        """Compile all that its jobs will need, or each parallel one would pay in full."""
        from klondike._general.bridge import shuffle_for

        self.worker()(shuffle_for(self.patience, np.arange(1)))

    # Records that a larger budget can improve

    def is_settled(self, batch: Batch) -> NDArray[np.bool_]:
        """Which of these records give a final answer."""
        return np.ones(len(batch["seed"]), bool)

    def is_reusable(self, batch: Batch) -> NDArray[np.bool_]:
        """Which of these records, made under another budget, are what this one would make."""
        return np.zeros(len(batch["seed"]), bool)

    # Reading and checking records

    @property
    def who(self) -> str:
        return self.player or self.unnamed_player

    @property
    def knowledge(self) -> str:
        """What its player or solver may know."""
        raise NotImplementedError

    def won_and_lost(self, batch: Batch) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        raise NotImplementedError

    def summary(self, batches: Iterator[Batch]) -> str:
        """A few words on a file of its records, for the command that wrote it."""
        return ""

    @property
    def referee_group(self) -> str:
        """One job checks all the series that share this name."""
        return self.name

    def referee_size(self, sizes: Mapping[str, int]) -> int:
        """How many of its records are checked, given the config's `referee`."""
        return sizes["others"]

    def referee(self, series: "Series", size: int) -> list[Check]:
        """Check a sample against the referee, and raise MismatchError if one is wrong."""
        raise NotImplementedError

    def second_opinion(self, series: "Series", sizes: Mapping[str, int]) -> list[Check]:
        """As `referee`, but by another engine, given the config's `referee`."""
        return []

    def cross_check(self, series: "Series", study: "Study") -> Iterator[Check]:
        """Hold every record against what other series say of the same deal."""
        return iter(())

    # Costs

    @property
    def seconds_a_deal(self) -> float:
        """A generous guess, from which a job's time limit is worked out."""
        return 1e-5

    @property
    def tables_mb(self) -> int:
        """The memory that its search needs, beyond a process's own."""
        return self.memory_mb or 0


def shares(deals: int, counts: Mapping[str, int]) -> str:
    """For a summary, such as "5 won (50.00%)"."""
    return ", ".join(f"{count:,} {what} ({count / deals:.2%})" for what, count in counts.items())
