"""All that `audit`, `advise` or `play` printed: a title, a table, and sentences about it."""

import re
from collections.abc import Iterator

from klondike._deals.forms import Form, Lines
from klondike._deals.forms.drawn import DRAWN
from klondike._deals.forms.piles import PILES
from klondike._game.errors import InputError
from klondike._game.position import Position

_TITLE = re.compile(r"(?:Deal|Position|The deal|The position) .{1,500}, at \S{1,50}: draw \d")


def _is_title(lines: Lines) -> bool:
    return bool(_TITLE.match(lines.raw[lines.at].strip()))


def _read(lines: Lines) -> Iterator[Position]:
    lines.at += 1
    if not lines.skip_blanks():
        raise InputError("no table follows its title")
    yield from (DRAWN if DRAWN.starts_at(lines) else PILES).read(lines)
    while lines.skip_blanks() and not _is_title(lines):
        lines.at += 1


PRINTOUT = Form(_is_title, _read)
