"""What advice and a review say. docs/play.md and docs/audit.md have their methods."""

from dataclasses import dataclass, field
from enum import StrEnum

from klondike._game.rules import Rules

WON, DEAD = "won", "dead"


def unit_under(rules: Rules) -> str:
    """What a review measures."""
    return "dollars" if rules.scoring.stake else "chance"


class Label(StrEnum):
    """How bad some moves are beside the best plan."""

    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


class Slip(StrEnum):
    """What kind of fault they have, which goes by what the better plan does."""

    GAVE_UP = "gave_up"
    BLIND = "blind"  # it looks through the stock first
    SPACE = "space"
    HASTE = "haste"  # it keeps a card from going home
    TURN_UP = "turn_up"  # it turns up a card, or one in a longer column
    REACH = "reach"
    LEFT = "left"  # it plays a card from the stock
    TAKEN = "taken"  # it leaves a card in the stock
    OTHER = "other"


@dataclass(frozen=True)
class Plan:
    """Some moves, and how the game is likely to end if the advice is followed after them."""

    moves: list[str]  # up to the next unknown card
    chance: float  # of a win
    low: float  # with `high`, a 95% interval
    high: float
    dollars: float | None  # the mean score at the end of the game, where there is a stake
    why: str  # one sentence on what the moves do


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
    tried: Plan | None  # the user's own plan, if one was given


@dataclass(frozen=True)
class Step:
    """A stretch of moves up to an unseen card. With no moves, `first` is one more than `last`."""

    first: int
    last: int
    skill: float
    luck: float
    label: Label | None = None
    better: list[str] | None = None
    why: str | None = None
    kind: Slip | None = None


@dataclass(frozen=True)
class Review:
    """`start`, plus every step's `skill` and `luck`, is `end`."""

    unit: str
    start: float
    end: float
    skill: float
    luck: float
    steps: list[Step] = field(repr=False)
