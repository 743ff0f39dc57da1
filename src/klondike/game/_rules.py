"""What differs from one variant of Klondike to another."""

from dataclasses import dataclass
from math import inf

from klondike.game._scoring import Scoring


@dataclass(frozen=True)
class Rules:
    draw: int  # cards turned by one draw
    passes: int | None  # trips through the stock; None is unlimited
    returns: bool  # may a card come back from its foundation?
    scoring: Scoring

    def __str__(self) -> str:
        return describe_rules(self.draw, self.passes, self.returns)

    def wins_carry_over_to(self, other: "Rules") -> bool:
        """Can a win under these rules always be copied under the other?"""
        enough_passes = other.passes is None or (self.passes or inf) <= other.passes
        return self.draw % other.draw == 0 and enough_passes and other.returns >= self.returns


def describe_rules(draw: int, passes: int | None, returns: bool) -> str:
    trips = "1 pass" if passes == 1 else f"{passes or 'unlimited'} passes"
    return f"draw {draw}, {trips}, {'returns' if returns else 'no returns'}"
