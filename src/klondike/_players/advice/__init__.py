"""Advice in a real game: plans, and their chances. docs/play.md has the method."""

from dataclasses import dataclass

WON, DEAD = "won", "dead"


@dataclass(frozen=True)
class Plan:
    """Some moves, and how the game is likely to end if the advice is followed after them."""

    moves: list[str]  # up to the next unknown card
    chance: float  # of a win
    low: float  # with `high`, a 95% interval
    high: float
    dollars: float | None  # the mean score at the end of the game, where there is a stake


@dataclass(frozen=True)
class Assumes:
    """What the advice took as known."""

    shows: str
    face_down_known: int
    stock_known: int  # with the waste
    undo: int


@dataclass(frozen=True)
class Advice(Plan):
    """The best plan, and the best few."""

    choices: list[Plan]
    certain: str | None  # WON or DEAD, where that is proved
    assumes: Assumes
    tries: list[list[str]]  # with Undo: plans to try and take back first, for the cards they show
