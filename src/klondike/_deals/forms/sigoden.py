"""sigoden/klondike's form, in which it prints what it reads from Windows Solitaire.

The stock is drawn from its end, a bar comes before a column's face-up cards, and an empty pile has
no line.
"""

from collections.abc import Iterator

from klondike._deals.forms import Form, Lines
from klondike._deals.forms.card_names import cards_in
from klondike._deals.forms.pile_lines import pile_lines
from klondike._game.deal import COLUMNS
from klondike._game.errors import InputError
from klondike._game.position import ColumnCards, Position


def _starts_at(lines: Lines) -> bool:
    found = pile_lines(lines)
    has_no_column = found.labelled("foundation") and not found.labelled("column", "")
    return bool(found.labelled("tableau") or has_no_column)


def _read(lines: Lines) -> Iterator[Position]:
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


SIGODEN = Form(_starts_at, _read)
