"""Files of deals and positions. Each one's form is told from its content."""

from collections.abc import Callable, Iterator
from pathlib import Path

from klondike._deals.forms import Dealing, Lines
from klondike._deals.forms.json import JSON, write_json, write_solvitaire
from klondike._deals.forms.kpatience import KPATIENCE
from klondike._deals.forms.piles import KSOLVE, PILES, SIGODEN, write_pysol, write_text
from klondike._deals.forms.printouts import DRAWN, PRINTOUT
from klondike._deals.forms.shuffles import DIGITS, GAME_NUMBER, SHUFFLE, write_digits
from klondike._game.deal import Deal
from klondike._game.errors import InputError
from klondike._game.position import Position
from klondike._game.rules import TURN1, Rules
from klondike._io.text import read_text, tidied

# The first that recognises the next lines reads them.
FORMS = (JSON, KPATIENCE, DIGITS, GAME_NUMBER, PRINTOUT, DRAWN, KSOLVE, SHUFFLE, SIGODEN, PILES)

WRITERS: dict[str, Callable[[Position], str]] = {
    "text": write_text,
    "json": write_json,
    "solvitaire": write_solvitaire,
    "pysol": lambda position: write_pysol(_klondike(position, "PySol's form")),
    "klondike-solver": lambda position: write_digits(_klondike(position, "Klondike-Solver's form")),
}

MOST_BYTES = 32 * 2**20


def _klondike(position: Position, form: str) -> Deal:
    deal = position.fresh_deal(form)
    if position.dealt_for != TURN1.patience:
        raise InputError(f"{form} holds only Klondike's deals. Choose text, json or solvitaire")
    return deal


def written(position: Position, form: str, rules: Rules) -> str:
    """The position in one of the WRITERS' forms. It is refused if it would read back otherwise."""
    text = WRITERS[form](position)
    if not position.is_fresh and parse_positions(text, rules=rules) != [position]:
        raise InputError(f"the form {form} cannot hold this position. Choose json")
    return text


def read_positions(
    path: Path,
    check: Callable[[Position], object] | None = None,
    rules: Rules = TURN1,
    dealing: Dealing | None = None,
) -> list[Position]:
    """Every position in a file, as `parse_positions` reads them."""
    text = read_text(path, MOST_BYTES)
    try:
        return parse_positions(text, check, rules, dealing)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def parse_positions(
    text: str,
    check: Callable[[Position], object] | None = None,
    rules: Rules = TURN1,
    dealing: Dealing | None = None,
) -> list[Position]:
    """Every position in a text. `check` may refuse one, and the error then says where it is.

    A game that has begun must be possible under the rules. A fresh deal may be of any game.
    """

    def checked(_place: int, found: Position) -> Position:
        position = found.checked(rules)
        if check:
            check(position)
        return position

    return list(_each_position(text, rules, dealing, checked))


def parse_lazily(
    text: str, place: int, rules: Rules, dealing: Dealing | None
) -> Iterator[Position]:
    """The positions in a text, each read when it is asked for. Only that at `place` is checked."""
    return _each_position(
        text, rules, dealing, lambda at, one: one.checked(rules) if at == place else one
    )


def _each_position(
    text: str, rules: Rules, dealing: Dealing | None, checked: Callable[[int, Position], Position]
) -> Iterator[Position]:
    lines, place = Lines(tidied(text), dealing or Dealing()), 1
    try:
        while lines.skip_blanks():
            lines.begun_at = lines.at
            form = next(form for form in FORMS if form.starts_at(lines))
            for found in form.read(lines):
                yield checked(place, found.as_told(rules) if form.may_be_notes else found)
                place += 1
    except InputError as error:
        line = "" if lines.begun_at is None else f", from line {lines.begun_at + 1}"
        raise InputError(f"deal {place}{line}: {error}") from error
    if place == 1:
        raise InputError("it holds no deal")
