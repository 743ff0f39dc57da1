"""Files of deals and positions. Each one's form is told from its content."""

from collections.abc import Callable
from pathlib import Path

from klondike._deals.forms import Lines
from klondike._deals.forms.digits import DIGITS, write_digits
from klondike._deals.forms.drawn import DRAWN
from klondike._deals.forms.game_number import GAME_NUMBER
from klondike._deals.forms.json import JSON
from klondike._deals.forms.kpatience import KPATIENCE
from klondike._deals.forms.ksolve import KSOLVE
from klondike._deals.forms.own_json import write_json
from klondike._deals.forms.piles import PILES, write_pysol, write_text
from klondike._deals.forms.printout import PRINTOUT
from klondike._deals.forms.shuffle import SHUFFLE
from klondike._deals.forms.sigoden import SIGODEN
from klondike._deals.forms.solvitaire import write_solvitaire
from klondike._game.deal import Deal
from klondike._game.errors import InputError
from klondike._game.position import Position
from klondike._game.rules import TURN1, Rules
from klondike._io.text import read_text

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


def read_positions(
    path: Path, check: Callable[[Position], object] | None = None, rules: Rules = TURN1
) -> list[Position]:
    """`check` may refuse one, and the error then says where it is.

    A game that has begun must be possible under the rules. A fresh deal may be of any game.
    """
    text = read_text(path, MOST_BYTES)
    try:
        return parse_positions(text, check, rules)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def parse_positions(
    text: str, check: Callable[[Position], object] | None = None, rules: Rules = TURN1
) -> list[Position]:
    lines, positions = Lines(text), []
    try:
        while lines.skip_blanks():
            lines.begun_at = lines.at
            for found in next(form for form in FORMS if form.starts_at(lines)).read(lines):
                position = found.checked(rules)
                if check:
                    check(position)
                positions.append(position)
    except InputError as error:
        line = "" if lines.begun_at is None else f", from line {lines.begun_at + 1}"
        raise InputError(f"deal {len(positions) + 1}{line}: {error}") from error
    if not positions:
        raise InputError("it holds no deal")
    return positions
