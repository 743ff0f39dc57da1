"""Reading back what we print: a drawn table, alone or amid all that a command said about it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from klondike._deals.forms import MOST_PASSES_BEGUN, Form, Lines, card_named, cards_in
from klondike._deals.forms.piles import PILES
from klondike._deals.forms.shuffles import SHUFFLE
from klondike._game.cards import PACK, UNKNOWN
from klondike._game.deal import COLUMN_COUNTS, packs_for
from klondike._game.errors import InputError
from klondike._game.position import ColumnCards, Position, checked_tops
from klondike._io.numbers import whole_number

# A table as `play`, `advise` and Python draw it. A card that it does not show is unknown.

BACK = "##"

_TOP_ROW = re.compile(
    r"(?:Stock\s++(\d\d?)\s++)?(?:Waste(.{0,80}?))?Home(?!\s*+:)(.*)", re.I | re.ASCII
)
_STATUS = re.compile(r"Score\s(?:.{0,80}Pass\s++(\S+))?", re.I)


def _read_drawn(lines: Lines) -> Iterator[Position]:
    top_row = _TOP_ROW.match(lines.next)
    assert top_row
    lines.at += 1
    tableau, passes = _tableau(lines), 1
    if lines.skip_blanks() and (status := _STATUS.match(lines.next)):
        passes = whole_number("the pass", status[1] or 1, 1, MOST_PASSES_BEGUN)
        lines.at += 1

    stock, shown = (UNKNOWN,) * int(top_row[1] or 0), cards_in(top_row[2] or "")
    packs = packs_for(len(tableau))
    homes = checked_tops(cards_in(re.sub(r"-\S+", "", top_row[3])), packs)
    placed = sum(len(down + up) for down, up in tableau) + sum(top.rank for top in homes)
    buried = packs * len(PACK) - placed - len(stock + shown) if shown else 0
    yield Position(tableau, stock, (UNKNOWN,) * buried + shown, homes, passes)


def _tableau(lines: Lines) -> tuple[ColumnCards, ...]:
    """Read the columns, by where each card stands. Here # is a card's back, not a comment."""
    numbers = lines.next.split() if lines.skip_blanks() else []
    if numbers not in ([str(n + 1) for n in range(columns)] for columns in COLUMN_COUNTS):
        raise InputError("in a drawn table, the columns' numbers 1 to 7 come after the top row")
    places = [number.start() for number in re.finditer(r"\S", lines.raw[lines.at])][: len(numbers)]
    columns: list[list[str]] = [[] for _ in places]
    for depth in range(len(PACK)):
        lines.at += 1
        if (
            lines.at == len(lines.raw)
            or _STATUS.match(lines.next)
            or not lines.raw[lines.at].strip()
        ):
            break
        for cell in re.finditer(r"\S+", lines.raw[lines.at]):
            under = [c for c, at in zip(columns, places, strict=True) if at == cell.start() + 1]
            if not under or len(under[0]) != depth:
                raise InputError(f"{cell[0]} is not in line with a column. Keep the table's spaces")
            under[0].append(cell[0])
    return tuple(
        ColumnCards(
            (UNKNOWN,) * (backs := names.count(BACK)), tuple(map(card_named, names[backs:]))
        )
        for names in columns
    )


DRAWN = Form(lambda lines: _TOP_ROW.match(lines.next), _read_drawn)


# All that `audit`, `advise` or `play` printed: a title, a table, and sentences about it.

_TITLE = re.compile(
    r"(?:Deal|Position|The deal|The position) .{1,500}, at \S{1,100}: (?:[\w ]{1,20}, )??"
    r"(?:draw (\d+)|(?:no )?returns)"
)
_OTHER_FORM = re.compile(
    r"(?i)(?:column ?1|stock|talon|nalot|nolat|tableau\d|game|ran) ?:|[\[{<]|\d{20}"
)


def _title(lines: Lines) -> re.Match[str] | None:
    return _TITLE.match(lines.raw[lines.at].strip())


def _read_printout(lines: Lines) -> Iterator[Position]:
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


PRINTOUT = Form(_title, _read_printout)
