"""All that `audit`, `advise` or `play` printed: a title, a table, and sentences about it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from klondike._deals.forms import Form, Lines
from klondike._deals.forms.drawn import DRAWN
from klondike._deals.forms.piles import PILES
from klondike._deals.forms.shuffle import SHUFFLE
from klondike._game.errors import InputError
from klondike._game.position import Position

_TITLE = re.compile(
    r"(?:Deal|Position|The deal|The position) .{1,500}, at \S{1,50}: (?:[\w ]{1,20}, )??"
    r"(?:draw (\d+)|(?:no )?returns)"
)
_OTHER_FORM = re.compile(
    r"(?i)(?:column ?1|stock|talon|nalot|nolat|tableau\d|game) ?:|[\[{<]|\d{20}"
)


def _title(lines: Lines) -> re.Match[str] | None:
    return _TITLE.match(lines.raw[lines.at].strip())


def _read(lines: Lines) -> Iterator[Position]:
    title = _title(lines)
    assert title
    lines.at += 1
    if not lines.skip_blanks():
        raise InputError("no table follows its title")
    for position in (DRAWN if DRAWN.starts_at(lines) else PILES).read(lines):
        yield replace(position, draw=int(title[1][:3]) if title[1] else None)
    while lines.skip_blanks() and not _starts_another(lines):
        lines.at += 1


def _starts_another(lines: Lines) -> bool:
    is_table = DRAWN.starts_at(lines) or _OTHER_FORM.match(lines.next)
    return bool(_title(lines) or is_table or SHUFFLE.starts_at(lines))


PRINTOUT = Form(_title, _read)
