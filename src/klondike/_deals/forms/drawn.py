"""A table as `play`, `advise` and Python draw it. A card that it does not show is unknown."""

import re
from collections.abc import Iterator

from klondike._deals.forms import Form, Lines
from klondike._deals.forms.card_names import card_named, cards_in
from klondike._deals.forms.pile_lines import MOST_PASSES_BEGUN
from klondike._game.cards import PACK, UNKNOWN
from klondike._game.deal import COLUMN_COUNTS, packs_for
from klondike._game.errors import InputError
from klondike._game.position import ColumnCards, Position, checked_tops
from klondike._io.numbers import whole_number

BACK = "##"

_TOP_ROW = re.compile(
    r"(?:Stock\s++(\d\d?)\s++)?(?:Waste(.{0,80}?))?Home(?!\s*+:)(.*)", re.I | re.ASCII
)
_STATUS = re.compile(r"Score\s(?:.{0,80}Pass\s++(\S+))?", re.I)


def _read(lines: Lines) -> Iterator[Position]:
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
    """A card's column is told by where it stands. Raw lines are read, since # is a back here."""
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


DRAWN = Form(lambda lines: _TOP_ROW.match(lines.next), _read)
