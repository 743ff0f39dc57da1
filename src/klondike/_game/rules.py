"""What differs from one variant of Klondike to another."""

from dataclasses import dataclass, replace
from math import inf

from klondike._game.scoring import Scoring


@dataclass(frozen=True)
class Rules:
    draw: int  # cards turned by one draw
    passes: int | None  # trips through the stock; None is unlimited
    returns: bool  # may a card come back from its foundation?
    scoring: Scoring

    def __str__(self) -> str:
        return ", ".join(self.in_words().values())

    def in_words(self) -> dict[str, str]:
        """Each rule of play, by its field."""
        return {
            "draw": f"draw {self.draw}",
            "passes": "1 pass" if self.passes == 1 else f"{self.passes or 'unlimited'} passes",
            "returns": "returns" if self.returns else "no returns",
        }

    def plays_like(self, other: "Rules") -> bool:
        """Do they differ in scoring alone?"""
        return replace(self, scoring=other.scoring) == other

    def wins_carry_over_to(self, other: "Rules") -> bool:
        """Can a win under these rules always be copied under the other?"""
        enough_passes = other.passes is None or (self.passes or inf) <= other.passes
        is_freer = self.draw % other.draw == 0 and enough_passes and other.returns >= self.returns
        freed = replace(self, draw=other.draw, passes=other.passes, returns=other.returns)
        return is_freer and freed.plays_like(other)
