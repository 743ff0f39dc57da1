"""Sight: what a table lets its player see, and which hidden cards the player has seen so far."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from klondike._game.errors import InputError, Message, pick_name
from klondike._game.rules import Rules


class Shows(StrEnum):
    """Which cards of a draw show."""

    ALL = "all"
    TOP = "top"


@dataclass(frozen=True)
class Sight:
    """It lies beside the rules: it changes what a player knows, and never which moves are legal."""

    shows: Shows = Shows.ALL
    undo: int = 0  # with 1, a plan may be tried as far as its first turn-up, and taken back

    def __post_init__(self) -> None:
        object.__setattr__(self, "shows", Shows(pick_name("shows", self.shows, Shows)))
        if self.undo not in (0, 1):
            raise InputError(f"undo must be 0 or 1, not {self.undo!r}")

    def check_fits(self, rules: Rules) -> None:
        if self.undo and rules.passes:
            raise InputError(
                f"undo needs unlimited passes, and these rules allow {rules.passes}. Taking back "
                "a draw would get round the limit"
            )
        if self.undo and rules.patience.stock_size and not rules.patience.has_waste:
            raise InputError(f"undo needs unlimited passes, and {rules.game} deals its stock once")

    def cards_shown(self, rules: Rules) -> int:
        """By a whole draw."""
        return 1 if self.shows is Shows.TOP else rules.draw

    def in_effect(self, rules: Rules) -> "Sight":
        """The plainest sight that comes to the same. A draw of one card has only a top card."""
        return replace(self, shows=Shows.ALL) if rules.draw == 1 else self


USUAL_SIGHT = Sight()


def with_sight(rules: Rules, sight: Sight) -> Message:
    """The rules in words, and the sight unless it goes without saying."""
    top = ["only the top card of a draw shows"] if sight.shows is Shows.TOP else []
    undo = ["one Undo"] if sight.undo else []
    return ", ".join([str(rules), *top, *undo])


class Seen(NamedTuple):
    """The hidden cards that a player knows. They are kept by place, as two packs have two of each.

    The waste and the stock are one row of cards, in the order of drawing. A card's place there is
    the number of cards after it, so the top of the waste is at the size of the stock.
    """

    stock: frozenset[int] = frozenset()
    face_down: frozenset[tuple[int, int]] = frozenset()  # a column from 0, and the cards beneath

    def __or__(self, other: "Seen") -> "Seen":
        return Seen(self.stock | other.stock, self.face_down | other.face_down)


NOTHING_SEEN = Seen()


def seen_at_start(sight: Sight, stock: int, waste: int, passes: int) -> Seen:
    """What a player must have seen on the way to piles of these sizes."""
    if sight.shows is Shows.TOP:
        return Seen(frozenset(range(stock, stock + min(waste, 1))))
    return Seen(frozenset(range(stock if passes == 1 else 0, stock + waste)))


def seen_after(seen: Seen, sight: Sight, stock: int, waste: int, change: int) -> Seen:
    """What a move adds. It leaves piles of these sizes, and has changed the waste's by so much.

    A draw adds to the waste, and playing its top card takes one. No other move shows a hidden card
    that stays hidden, unless it is taken back: see `RefereeTable.try_out`.
    """
    places = seen.stock
    if change < 0:
        places = frozenset(place - (place > stock) for place in places if place != stock)
    shown = change if change > 0 and sight.shows is Shows.ALL else min(waste, 1)
    return Seen(places.union(range(stock, stock + shown)), seen.face_down)
