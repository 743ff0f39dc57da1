"""What a solver can be asked, and what it can answer. Importing this compiles nothing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import NamedTuple

from klondike._game.cards import PACK, Card
from klondike._game.errors import InputError, pick_name
from klondike._game.moves import Move

DEFAULT_MAX_NODES = 200_000_000
MOST_NODES = 10**15
DEFAULT_MEMORY_MB = 1024

SOLVER = "solver"

# A hasty solver sends every card up to some rank home at once. Each name gives that rank.
HASTIEST = "hasty-solver"
HASTY_SOLVERS = {f"{HASTIEST}-aces": 1, f"{HASTIEST}-twos": 2, HASTIEST: 3}


class Verdict(StrEnum):
    UNKNOWN = "unknown"
    WINNABLE = "winnable"
    UNWINNABLE = "unwinnable"


class Proof(StrEnum):
    NONE = "none"
    WINNING_LINE = "winning_line"
    BLOCKED = "blocked"  # lost even if a card that was once a parent stayed one
    EASIER_GAME = "easier_game"  # lost even under freer rules, such as a more generous stock
    SEARCH = "search"  # no line from the deal wins


VERDICT_OF = {
    Proof.NONE: Verdict.UNKNOWN,
    Proof.WINNING_LINE: Verdict.WINNABLE,
    Proof.BLOCKED: Verdict.UNWINNABLE,
    Proof.EASIER_GAME: Verdict.UNWINNABLE,
    Proof.SEARCH: Verdict.UNWINNABLE,
}


class Aim(NamedTuple):
    """What counts as a win: so many of some cards home at once, or one of some others turned up."""

    cards_home: int
    among: Sequence[Card] = PACK
    turned_up: Sequence[Card] = ()


class SearchResult(NamedTuple):
    """What a search found. A win's moves are worked out only for a caller who asks."""

    verdict: Verdict
    nodes: int
    proof: Proof
    moves: Callable[[], list[Move]] = list  # as found, which is far from short
    cards_home: int = 0  # at their end


@contextmanager
def memory_at_hand() -> Iterator[None]:
    """Turn a failure to allocate a solver's tables into advice."""
    try:
        yield
    except MemoryError as error:
        raise InputError("solver_memory_mb is more than this machine can give. Lower it") from error


class Goal(StrEnum):
    WIN = "win"
    MOST_HOME = "most-home"
    FEWEST_MOVES = "fewest-moves"


# The names of each goal's value and bound, as columns, JSON keys and attributes.
MEASURES: dict[Goal, tuple[str, ...]] = {
    Goal.WIN: (),
    Goal.MOST_HOME: ("cards_home", "cards_home_bound"),
    Goal.FEWEST_MOVES: ("length", "length_bound"),
}


class Best(NamedTuple):
    """How far a search got towards a goal.

    The result's moves reach the value, and no line can pass the bound. A search for the fewest
    moves has neither unless it found a win.
    """

    goal: Goal
    result: SearchResult
    value: int | None = None
    bound: int | None = None
    lacked_memory: bool = False  # whether memory, and not nodes, kept value and bound apart

    @property
    def measures(self) -> dict[str, int | None]:
        return dict(zip(MEASURES[self.goal], (self.value, self.bound), strict=False))


def goal_named(name: str | None) -> Goal:
    return Goal.WIN if name is None else Goal(pick_name("goal", name, list(map(str, Goal))))
