"""What a solver can be asked for, beyond a verdict. Importing this compiles nothing."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from klondike._game.errors import pick_name
from klondike._game.scoring import Scoring
from klondike._solver.verdicts import SearchResult, Verdict

Cards = TypeVar("Cards", int, float)  # a count, or a mean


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


def contradiction(record: Mapping[str, Any], best: Best) -> str:
    """Two searches may differ in effort, but the truth lies within the range of each."""
    verdicts = record["verdict"], best.result.verdict
    if Verdict.UNKNOWN not in verdicts and verdicts[0] != verdicts[1]:
        return f"verdict is stored as {verdicts[0]}, but comes out as {verdicts[1]}"
    name, bound = MEASURES[best.goal]
    stored, found = (
        sorted(end for end in ends if end is not None)
        for ends in ((record[name], record[bound]), (best.value, best.bound))
    )
    if stored and found and (stored[1] < found[0] or found[1] < stored[0]):
        return f"{name} is stored as {record[name]}, but comes out as {best.value}"
    return ""


def payoff(scoring: Scoring, cards_home: Cards) -> Cards | None:
    """In dollars, if there is a stake and the cards home are all that is paid for."""
    extras = (
        scoring.to_foundation + scoring.from_foundation,
        scoring.waste_to_tableau,
        scoring.turn_up_by_tableau_move,
        scoring.turn_up_by_foundation_move,
        scoring.redeal,
    )
    pays_by_the_card = scoring.stake and scoring.to_foundation > 0 and not any(extras)
    return scoring.to_foundation * cards_home - scoring.stake if pays_by_the_card else None
