"""KSolve's reversed form: `naloT:` and the stock, then each column with its face-up card first."""

from collections.abc import Iterator

from klondike._deals.forms import Form, Lines
from klondike._deals.forms.card_names import words_in
from klondike._deals.forms.pile_lines import COLUMN_LABELS, pile_lines
from klondike._deals.forms.piles import position_in
from klondike._game.position import Position


def _read(lines: Lines) -> Iterator[Position]:
    found = pile_lines(lines)
    lines.at = found.end
    turned = [
        line._replace(cards=" ".join(words_in(line.cards)[::-1]))
        if line.label in COLUMN_LABELS
        else line
        for line in found.lines
    ]
    yield position_in(found._replace(lines=turned))


KSOLVE = Form(lambda lines: pile_lines(lines).labelled("nalot", "nolat"), _read)
