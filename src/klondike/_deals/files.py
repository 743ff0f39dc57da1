"""Deal files. The format is told from the content, and a file may hold many deals."""

import re
from pathlib import Path

from klondike._deals.digits import read_digits, write_digits
from klondike._deals.json import read_json, write_json, write_solvitaire
from klondike._deals.piles import read_piles, write_pysol, write_text
from klondike._files import read_text, without_comments
from klondike._game.deal import Deal
from klondike._game.errors import InputError

WRITERS = {
    "text": write_text,
    "json": write_json,
    "solvitaire": write_solvitaire,
    "pysol": write_pysol,
    "klondike-solver": write_digits,
}

MOST_BYTES = 32 * 2**20


def read_deals(path: Path) -> list[Deal]:
    text = read_text(path, MOST_BYTES)
    try:
        return parse_deals(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def parse_deals(text: str) -> list[Deal]:
    lines = without_comments(text)
    filled = [line for line in lines if line]
    is_digits = [bool(re.fullmatch(r"[0-9\s]+", line)) for line in filled]
    if filled and filled[0].startswith(("{", "[")):
        deals = read_json("\n".join(lines))
    elif all(is_digits):
        deals = read_digits(filled)
    elif any(is_digits):
        raise InputError("ambiguous: it mixes lines of digits with other lines")
    else:
        deals = read_piles(filled)
    if not deals:
        raise InputError("it holds no deal")
    return deals
