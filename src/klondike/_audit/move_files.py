"""A game as a file of moves."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from klondike._game.errors import InputError
from klondike._game.moves import Move, parse_move
from klondike._io.files import atomically
from klondike._io.numbers import whole_number
from klondike._io.terminal import printable
from klondike._io.text import read_text, without_comments

MOST_BYTES = 2**20
MOST_REPEATS = 100
_HEADING = "# A game of Klondike."


def read_moves(path: Path) -> list[Move]:
    """Moves apart by spaces, commas or lines, perhaps numbered; or one game of `audit --json`."""
    lines = without_comments(read_text(path, MOST_BYTES))
    if "".join(lines).startswith(("{", "[")):
        lines = _moves_in_json(" ".join(lines), path)
    moves = []
    for number, line in enumerate(lines, 1):
        try:
            moves += moves_in(line)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    return moves


def moves_in(line: str) -> list[Move]:
    """`draw 3 times` is three draws."""
    spaced = " ".join(re.findall(r'[^\s,;"]+', line)).replace(" :", ":").replace(": ", ":")
    moves = []
    for word, times in re.findall(r"(\S+)(?: (\d+) times\b\.?)?", spaced, re.I):
        if not re.fullmatch(r"\d+[.)]", word):
            repeats = whole_number("a move's repeats", times, 1, MOST_REPEATS) if times else 1
            moves += [parse_move(word.removesuffix("."))] * repeats
    return moves


def write_moves(path: Path, about: str, moves: Iterable[Move]) -> None:
    if path.exists() and not (path.is_file() and path.read_bytes().startswith(_HEADING.encode())):
        raise InputError(f"{path} exists and is not a saved game, so it is left alone")
    heading = f"{_HEADING} {printable(' '.join(about.split()))}"
    with atomically(path) as draft:
        draft.write_text("\n".join([heading, *map(str, moves), ""]), encoding="utf-8")


def _moves_in_json(text: str, path: Path) -> list[str]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON") from error
    match data:
        case {"moves": list(moves)} | list(moves) if all(isinstance(m, str) for m in moves):
            return moves
    raise InputError(f'{path}: expected a list of moves, such as ["draw", "7H:3"]')
