"""The facts of an opening layout that win rates are sorted by."""

from typing import NamedTuple


class Fact(NamedTuple):
    column: str  # of the openings' records
    noun: str
    is_visible: bool
    highest: int  # larger values are counted with this one
    can_be_higher: bool = False

    @property
    def label(self) -> str:
        return self.noun[0].upper() + self.noun[1:]

    def worded(self, value: int) -> str:
        return f"{value}+" if self.can_be_higher and value == self.highest else str(value)


FACTS = (
    Fact("opening_moves", "opening moves", True, 5, can_be_higher=True),
    Fact("face_up_aces", "Aces face up", True, 3, can_be_higher=True),
    Fact("face_up_kings", "Kings face up", True, 3, can_be_higher=True),
    Fact("hidden_aces", "Aces face down", False, 4),
    Fact("ace_depth", "cards on the deepest Ace", False, 6),
    Fact("buried_kings", "Kings face down", False, 4),
)
