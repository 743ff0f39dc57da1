"""`Game: 49`, which Klondike-Solver and KSolve read as the deal of that number."""

import re
from collections.abc import Iterator

from klondike._deals.forms import Form, Lines
from klondike._deals.numberings import NUMBERINGS
from klondike._game.position import Position
from klondike._io.numbers import whole_number

_LABEL = re.compile(r"game\b\s*:?", re.I)


def _read(lines: Lines) -> Iterator[Position]:
    first, last, deal = NUMBERINGS["klondike-solver"]
    seed = whole_number("a game's number", _LABEL.sub("", lines.next, 1), first, last)
    lines.at += 1
    yield Position.of(deal(seed))


GAME_NUMBER = Form(lambda lines: _LABEL.match(lines.next), _read)
