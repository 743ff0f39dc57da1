"""What a solver can be asked for, beyond a verdict. Importing this compiles nothing."""

from enum import StrEnum
from typing import NamedTuple

from klondike._game.errors import pick_name
from klondike._solver.verdicts import SearchResult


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
    """The result's moves reach the value, and no line passes the bound. No win, no length."""

    goal: Goal
    result: SearchResult
    value: int | None = None
    bound: int | None = None
    lacked_memory: bool = False  # and not nodes, where the two differ

    @property
    def measures(self) -> dict[str, int | None]:
        return dict(zip(MEASURES[self.goal], (self.value, self.bound), strict=False))


def goal_named(name: str | None) -> Goal:
    return Goal.WIN if name is None else Goal(pick_name("goal", name, list(map(str, Goal))))
