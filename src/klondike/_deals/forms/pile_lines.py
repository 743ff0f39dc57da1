"""The lines of one position, in any form that gives a pile a line."""

import re
from itertools import islice
from typing import NamedTuple

from klondike._deals.forms import Lines
from klondike._deals.forms.card_names import cards_in, words_in
from klondike._game.deal import COLUMNS, MOST_STOCK, STOCK_SIZE, packs_for, patience_dealt_as
from klondike._game.position import Pile, checked_tops
from klondike._io.numbers import whole_number

STOCK_LABELS = ("stock", "talon", "nalot", "nolat")
COLUMN_LABELS = ("column", "tableau", "")
MOST_PASSES_BEGUN = 1_000_000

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
    lines: list[PileLine]
    end: int

    def labelled(self, *labels: str) -> list[PileLine]:
        return [line for line in self.lines if line.label in labels]

    def cards(self, *labels: str) -> Pile:
        return cards_in(" ".join(line.cards for line in self.labelled(*labels)))

    @property
    def foundations(self) -> Pile:
        """PySol writes `H-2` for a top card, and `H-0` for none."""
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
    """They end where a pile comes again, or where a blank line comes before other columns."""
    ahead = [(index, _parsed(text)) for index, text in islice(lines.ahead(), 2 * _MOST_LINES)]
    found = PileLines([], lines.at)
    for place, (index, line) in enumerate(ahead):
        if line.label == "" and index == found.end and _is_wrapped(found):
            last = found.lines[-1]
            whole = last._replace(cards=f"{last.cards} {line.cards}")
            found = PileLines([*found.lines[:-1], whole], index + 1)
            continue
        columns = len(found.labelled(*COLUMN_LABELS))
        is_repeat = line.label and line.pile in (each.pile for each in found.lines)
        is_whole = found.labelled("drawcount") or columns >= COLUMNS
        is_surplus = columns >= COLUMNS and (line.label, line.number) != ("column", columns + 1)
        if is_repeat or (line.label in COLUMN_LABELS and is_surplus):
            break
        if line.label == "" and found.labelled("tableau"):
            break
        if is_whole and columns and index > found.end and _has_columns(ahead[place:]):
            break
        found = PileLines([*found.lines, line], index + 1)
    return found


def _is_wrapped(found: PileLines) -> bool:
    """Can the last line go on in the next? Only where every column has a label."""
    is_open = found.labelled("column") and found.lines[-1].label in ("stock", "waste")
    if not is_open:
        return False
    patience = patience_dealt_as([len(words_in(line.cards)) for line in found.labelled("column")])
    return len(words_in(found.lines[-1].cards)) < (patience.stock_size if patience else MOST_STOCK)


def _has_columns(ahead: list[tuple[int, PileLine]]) -> bool:
    """Before the next blank line?"""
    paragraph = (line for i, (index, line) in enumerate(ahead) if index == ahead[0][0] + i)
    return any(line.label in COLUMN_LABELS and line.number in (None, 1) for line in paragraph)


def _parsed(text: str) -> PileLine:
    parts = _LINE.match(text)
    assert parts  # every part of the pattern is optional
    number = int(parts["number"]) if parts["number"] else None
    label = (parts["label"] or "").lower()
    return PileLine(_SYNONYMS.get(label, label), number, parts["cards"])
