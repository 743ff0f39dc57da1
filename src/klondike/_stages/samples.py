"""What the stages draw their certifying samples from: sets of rules, and an own player.

The lock holds hashes of records under these. Add to them freely, but a change to one starts new
record IDs.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from zlib import crc32

from klondike._game.rules import Build, Rules, Spaces, scoring_scheme
from klondike._game.sight import Shows, Sight


def _rules(draw: int, passes: int | None, returns: bool, scoring: str) -> Rules:
    return Rules(draw, passes, returns, scoring_scheme(scoring, draw))


MAIN_RULES = {
    "turn1": _rules(1, None, True, "standard"),
    "turn3": _rules(3, None, True, "standard"),
    "vegas1": _rules(1, 1, True, "vegas"),
    "vegas3": _rules(3, 3, True, "vegas"),
}
CLASSIC_RULES = MAIN_RULES | {
    "turn1-no-return": _rules(1, None, False, "standard"),
    "turn4-no-return": _rules(4, None, False, "basic"),
    "turn1-two-passes": _rules(1, 2, False, "basic"),
    "turn2-one-pass": _rules(2, 1, False, "vegas"),
}
FAMILY_RULES = {
    "double": replace(MAIN_RULES["turn1"], game="double"),
    "double-vegas": replace(MAIN_RULES["vegas3"], game="double", spaces=Spaces.ANY),
    "easthaven": replace(MAIN_RULES["turn1"], game="easthaven", spaces=Spaces.ANY),
    "yukon": replace(MAIN_RULES["turn1"], game="yukon"),
    "same-suit-any": replace(
        CLASSIC_RULES["turn4-no-return"], build=Build.SAME_SUIT, spaces=Spaces.ANY
    ),
    "any-suit-none": replace(MAIN_RULES["turn3"], build=Build.ANY_SUIT, spaces=Spaces.NONE),
}
SIGHTS = {
    "turn3-top": (MAIN_RULES["turn3"], Sight(Shows.TOP)),
    "vegas3-top": (MAIN_RULES["vegas3"], Sight(Shows.TOP)),
    "turn1-undo": (MAIN_RULES["turn1"], Sight(undo=1)),
    "turn3-undo": (MAIN_RULES["turn3"], Sight(undo=1)),
    "turn4-top-undo": (CLASSIC_RULES["turn4-no-return"], Sight(Shows.TOP, undo=1)),
    "double-vegas-top": (FAMILY_RULES["double-vegas"], Sight(Shows.TOP)),
}

QUICK_DEALS, SLOW_DEALS = 1000, 300

_RESIGNING = 0.015  # the chance at each move, since a random walk is long


class Sampler:
    """An own player whose moves depend on every field of its view."""

    knowledge = "memory"

    def choose(self, view: Any, moves: Sequence[str]) -> str | None:
        if view.random.random() < _RESIGNING:
            return None
        if view.undo:
            view.try_out(moves[:1])
        shown: tuple[object, ...] = (
            [tuple(column) for column in view.columns],
            dict(view.foundations),
            (view.waste_top, view.waste_size, view.stock_size, view.waste, view.stock),
            (view.passes, view.score, view.draw, view.pass_limit, view.returns),
            view.random.random(),
        )
        if view.undo:
            shown += (view.face_down,)
        return moves[crc32(repr(shown).encode()) % len(moves)]
