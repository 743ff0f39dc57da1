"""The forms that give each pile a line: our own text, PySol's, KSolve's and sigoden/klondike's.

    Column 1: 5H               Talon: 8D 4D 7H ...
    Column 2: [9S] 8S          5H
    ...                        <9S> 8S
    Stock: 8D 4D 7H ...        ...

In ours and PySol's, shown here, a column starts with its deepest card, and the stock with the first
to be drawn. A game that has begun adds `Waste:`, `Foundations:` and `Passes:`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from klondike._deals.forms import MOST_PASSES_BEGUN, Form, Lines, cards_in, names_of, words_in
from klondike._game.cards import PACK, UNKNOWN
from klondike._game.deal import (
    COLUMN_COUNTS,
    COLUMNS,
    MOST_COLUMNS,
    MOST_STOCK,
    STOCK_SIZE,
    Deal,
    packs_for,
    patience_dealt_as,
)
from klondike._game.errors import InputError
from klondike._game.position import ColumnCards, Pile, Position, as_dealt, checked_tops
from klondike._io.numbers import whole_number

STOCK_LABELS = ("stock", "talon", "nalot", "nolat")
COLUMN_LABELS = ("column", "tableau", "")

_LINE = re.compile(
    rf"(?:(?P<label>{'|'.join(STOCK_LABELS)}|waste|foundations|home|passes|pass|drawcount"
    r"|(?P<numbered>foundation|column|tableau))(?(numbered)\s*+(?P<number>\d{0,3}))\s*+:|:)?"
    r"(?P<cards>.*)",
    re.I | re.ASCII,
)
_SYNONYMS = {"home": "foundations", "pass": "passes"}  # the words of a drawn table
_MOST_LINES = 22


class PileLine(NamedTuple):
    label: str  # in lower case
    number: int | None
    cards: str

    @property
    def pile(self) -> tuple[str, int | None]:
        return "stock" if self.label in STOCK_LABELS else self.label, self.number


class PileLines(NamedTuple):
    """The lines of one position."""

    lines: list[PileLine]
    end: int  # the index of the line after them

    def labelled(self, *labels: str) -> list[PileLine]:
        return [line for line in self.lines if line.label in labels]

    def cards(self, *labels: str) -> Pile:
        return cards_in(" ".join(line.cards for line in self.labelled(*labels)))

    @property
    def stock_and_waste(self) -> tuple[Pile, Pile]:
        """Klondike-Solver prints both on one line, each from its top: `WASTE ==> STOCK <==`."""
        text = " ".join(line.cards for line in self.labelled(*STOCK_LABELS))
        waste, _, stock = text.removesuffix("<==").rpartition("==>")
        return cards_in(stock), self.cards("waste") + cards_in(waste)[::-1]

    @property
    def foundations(self) -> Pile:
        """The top cards. PySol writes `H-2` for one, and `H-0` for none."""
        text = " ".join(line.cards for line in self.labelled("foundation", "foundations"))
        packs = packs_for(len(self.labelled(*COLUMN_LABELS)))
        return checked_tops(cards_in(re.sub(r"(?i)\b[chsd]-0\b|-", "", text)), packs)

    @property
    def passes(self) -> int | None:
        return self._number("passes", "Passes", MOST_PASSES_BEGUN)

    @property
    def draw(self) -> int | None:
        return self._number("drawcount", "DrawCount", STOCK_SIZE)

    def _number(self, label: str, what: str, most: int) -> int | None:
        return next(
            (whole_number(what, line.cards, 1, most) for line in self.labelled(label)), None
        )


def pile_lines(lines: Lines) -> PileLines:
    """The next position's. They end where a pile repeats, or at a blank before other columns."""
    return _pile_lines_at(lines, lines.at)


@lru_cache(1)  # Each of the forms asks in turn.
def _pile_lines_at(lines: Lines, start: int) -> PileLines:
    ahead = [(index, _parsed(text)) for index, text in islice(lines.ahead(), 2 * _MOST_LINES)]
    found = PileLines([], start)
    for place, (index, line) in enumerate(ahead):
        if line.label == "" and index == found.end and _is_wrapped(found):
            last = found.lines[-1]
            whole = last._replace(cards=f"{last.cards} {line.cards}")
            found = PileLines([*found.lines[:-1], whole], index + 1)
            continue
        columns = len(found.labelled(*COLUMN_LABELS))
        is_repeat = line.label and line.pile in (each.pile for each in found.lines)
        is_whole = found.labelled("drawcount") or columns >= COLUMNS
        is_next = (line.label, line.number) == ("column", columns + 1)
        is_surplus = columns >= COLUMNS and not is_next and not _needs_more_columns(found)
        if is_repeat or (line.label in COLUMN_LABELS and is_surplus):
            break
        if line.label == "" and found.labelled("tableau"):
            break
        if is_whole and columns and index > found.end and _has_columns(ahead[place:]):
            break
        found = PileLines([*found.lines, line], index + 1)
    return found


def _needs_more_columns(found: PileLines) -> bool:
    """Columns with no labels go on past seven only after the stock of two packs."""
    stock = [word for line in found.labelled("talon") for word in words_in(line.cards)]
    return len(stock) > len(PACK) and len(found.labelled(*COLUMN_LABELS)) < MOST_COLUMNS


def _is_wrapped(found: PileLines) -> bool:
    """Can the last line go on in the next? Only where every column has a label."""
    is_open = found.labelled("column") and found.lines[-1].label in ("stock", "waste")
    if not is_open:
        return False
    patience = patience_dealt_as([len(words_in(line.cards)) for line in found.labelled("column")])
    return len(words_in(found.lines[-1].cards)) < (patience.stock_size if patience else MOST_STOCK)


def _has_columns(ahead: list[tuple[int, PileLine]]) -> bool:
    """Does another position's first column come before the next blank line?"""
    paragraph = (line for i, (index, line) in enumerate(ahead) if index == ahead[0][0] + i)
    return any(line.label in COLUMN_LABELS and line.number in (None, 1) for line in paragraph)


@lru_cache(4 * _MOST_LINES)  # Each position looks ahead into the lines of those after it.
def _parsed(text: str) -> PileLine:
    parts = _LINE.match(text)
    assert parts  # every part of the pattern is optional
    number = int(parts["number"]) if parts["number"] else None
    label = (parts["label"] or "").lower()
    return PileLine(_SYNONYMS.get(label, label), number, parts["cards"])


# Our own text, and PySol's.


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
    """The position that these lines give. In a fresh deal the brackets may be left out."""
    columns = []
    for number, line in enumerate(found.labelled(*COLUMN_LABELS), 1):
        if line.number not in (None, number):
            raise InputError(f"expected column {number}, not column {line.number}")
        columns.append(_column(number, line.cards))
    piles = [down + up for down, up in columns]
    patience = patience_dealt_as(list(map(len, piles)))
    needs_no_stock = found.labelled("column") or (patience and not patience.stock_size)
    if len(columns) not in COLUMN_COUNTS or not (needs_no_stock or found.labelled(*STOCK_LABELS)):
        raise InputError(
            "a deal needs seven columns and one line that starts Stock: or Talon: (with two "
            "packs, nine numbered columns)"
        )
    stock, waste = found.stock_and_waste
    position = Position(
        tuple(columns), stock, waste, found.foundations, found.passes or 1, draw=found.draw
    )
    if (waste or found.labelled("waste")) and any(column.face_down for column in columns):
        return position  # A begun game's columns may have the sizes of a deal's by chance.
    if not patience or len(stock) != patience.stock_size or position.passes > 1:
        return position
    both = zip(columns, as_dealt(piles), strict=True)
    return replace(
        position, tableau=tuple(ours if ours.face_down else dealt for ours, dealt in both)
    )


def _column(number: int, text: str) -> ColumnCards:
    """Read a column. Face down are its cards in brackets or before a bar, or else its `??`."""
    cards = cards_in(text)
    end = max(map(text.rfind, ">]|")) + 1
    face_down = cards_in(text[:end])
    bracketed = " ".join(re.findall(r"[<\[]([^<>\[\]]*+)[>\]]", text))
    if bracketed.strip() and cards_in(bracketed) != face_down:
        raise InputError(f"in column {number}, a face-up card lies under a face-down one")
    face_down = face_down or tuple(takewhile(UNKNOWN.__eq__, cards[:-1]))
    return ColumnCards(face_down, cards[len(face_down) :])


def _read_piles(lines: Lines) -> Iterator[Position]:
    found = pile_lines(lines)
    lines.at = found.end
    yield position_in(found)


PILES = Form(lambda _lines: True, _read_piles)


# KSolve's reversed form: `naloT:` and the stock, then each column with its face-up card first.


def _read_reversed(lines: Lines) -> Iterator[Position]:
    found = pile_lines(lines)
    lines.at = found.end
    turned = [
        line._replace(cards=" ".join(words_in(line.cards)[::-1]))
        if line.label in COLUMN_LABELS
        else line
        for line in found.lines
    ]
    yield position_in(found._replace(lines=turned))


KSOLVE = Form(lambda lines: pile_lines(lines).labelled("nalot", "nolat"), _read_reversed)


# sigoden/klondike's form, in which it prints what it reads from Windows Solitaire.
#
# The stock is drawn from its end, a bar comes before a column's face-up cards, and an empty pile
# has no line.


def _is_sigoden(lines: Lines) -> bool:
    found = pile_lines(lines)
    has_no_column = found.labelled("foundation") and not found.labelled("column", "")
    return bool(found.labelled("tableau") or has_no_column)


def _read_sigoden(lines: Lines) -> Iterator[Position]:
    found = pile_lines(lines)
    lines.at = found.end
    if found.labelled("column", "", "talon", "nalot", "nolat"):
        raise InputError("ambiguous: it mixes `TableauN:` with another form's lines")
    columns = [ColumnCards((), ())] * COLUMNS
    for _, number, cards in found.labelled("tableau"):
        if number is None or not 1 <= number <= COLUMNS:
            raise InputError("the columns are `Tableau1:` to `Tableau7:`")
        face_down, bar, face_up = cards.partition("|")
        if cards.strip() and not bar:
            raise InputError(f"Tableau{number} needs a | before its face-up cards")
        columns[number - 1] = ColumnCards(cards_in(face_down), cards_in(face_up))
    stock, waste = found.cards("stock")[::-1], found.cards("waste")
    yield Position(
        tuple(columns), stock, waste, found.foundations, found.passes or 1, draw=found.draw
    )


SIGODEN = Form(_is_sigoden, _read_sigoden)
