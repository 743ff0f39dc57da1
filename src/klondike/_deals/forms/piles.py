"""Our own text, and PySol's.

    Column 1: 5H               Talon: 8D 4D 7H ...
    Column 2: [9S] 8S          5H
    ...                        <9S> 8S
    Stock: 8D 4D 7H ...        ...

In both, a column starts with its deepest card, and the stock with the first to be drawn. A game
that has begun adds `Waste:`, `Foundations:` and `Passes:`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from klondike._deals.forms import Form, Lines
from klondike._deals.forms.card_names import cards_in, names_of
from klondike._deals.forms.pile_lines import COLUMN_LABELS, STOCK_LABELS, PileLines, pile_lines
from klondike._game.cards import UNKNOWN
from klondike._game.deal import COLUMN_COUNTS, Deal, patience_dealt_as
from klondike._game.errors import InputError
from klondike._game.position import ColumnCards, Position, as_dealt


def write_text(position: Position) -> str:
    lines = [
        f"Column {number}: {f'[{names_of(down)}] ' if down else ''}{names_of(up)}"
        for number, (down, up) in enumerate(position.tableau, 1)
    ]
    lines.append(f"Stock: {names_of(position.stock)}")
    if not position.is_fresh:
        lines.append(f"Waste: {names_of(position.waste)}")
        lines.append(f"Foundations: {names_of(position.foundations)}")
        lines.append(f"Passes: {position.passes}")
    return "\n".join(map(str.rstrip, lines))


def write_pysol(deal: Deal) -> str:
    columns = ("".join(f"<{card}> " for card in down) + str(up) for *down, up in deal.tableau)
    return "\n".join([f"Talon: {names_of(deal.stock)}", *columns])


def position_in(found: PileLines) -> Position:
    """In a fresh deal the brackets may be left out."""
    columns = []
    for number, line in enumerate(found.labelled(*COLUMN_LABELS), 1):
        if line.number not in (None, number):
            raise InputError(f"expected column {number}, not column {line.number}")
        columns.append(_column(number, line.cards))
    if len(columns) not in COLUMN_COUNTS or not found.labelled(*STOCK_LABELS, "column"):
        raise InputError(
            "a deal needs seven columns and one line that starts Stock: or Talon: (with two "
            "packs, nine numbered columns)"
        )
    stock, waste = found.cards(*STOCK_LABELS), found.cards("waste")
    position = Position(
        tuple(columns), stock, waste, found.foundations, found.passes or 1, draw=found.draw
    )
    piles = [down + up for down, up in columns]
    patience = patience_dealt_as(list(map(len, piles)))
    if not patience or len(stock) != patience.stock_size or position.passes > 1:
        return position
    both = zip(columns, as_dealt(piles), strict=True)
    return replace(
        position, tableau=tuple(ours if ours.face_down else dealt for ours, dealt in both)
    )


def _column(number: int, text: str) -> ColumnCards:
    """Face down are the cards in brackets or before a bar, or else the unknown ones."""
    cards = cards_in(text)
    end = max(map(text.rfind, ">]|")) + 1
    face_down = cards_in(text[:end])
    bracketed = " ".join(re.findall(r"[<\[]([^<>\[\]]*+)[>\]]", text))
    if bracketed.strip() and cards_in(bracketed) != face_down:
        raise InputError(f"in column {number}, a face-up card lies under a face-down one")
    face_down = face_down or tuple(takewhile(UNKNOWN.__eq__, cards[:-1]))
    return ColumnCards(face_down, cards[len(face_down) :])


def _read(lines: Lines) -> Iterator[Position]:
    found = pile_lines(lines)
    lines.at = found.end
    yield position_in(found)


PILES = Form(lambda _lines: True, _read)
