"""Making the moves that a person types: `7H 3`, `7H`, `d 10`, or a hint as it was printed."""

import re
from contextlib import suppress

from klondike._audit.hints import PLAYS
from klondike._audit.move_files import MOST_REPEATS, moves_in
from klondike._audit.narration import play_in_words
from klondike._game.cards import Card, parse_card
from klondike._game.errors import IllegalMoveError, InputError
from klondike._game.intents import stock_move
from klondike._game.moves import FOUNDATION, CardMove, Move, parse_move
from klondike._game.table import RefereeTable
from klondike._io.numbers import whole_number


def make_typed(table: RefereeTable, typed: str) -> list[str]:
    """Each move in words. After an error the table is part of the way there."""
    line = " ".join(typed.rpartition(PLAYS)[2].lower().split()).rstrip(".")
    said = []
    for part in [part.strip() for part in line.split(",") if part.strip()] or ["d"]:
        if turns := re.fullmatch(r"d(?: (\S+))?|draw (\d+)", part):
            times = whole_number("the number of draws", turns[1] or turns[2] or 1, 1, MOST_REPEATS)
            said += [_make(table, stock_move(table)) for _ in range(times)]
        else:
            said += [_make(table, move) for move in _moves_meant(table, part)]
    return said


def _moves_meant(table: RefereeTable, part: str) -> list[Move]:
    with suppress(InputError):
        return [_place_for(table, parse_card(part))]
    with suppress(InputError):
        return [parse_move(re.sub(r"[ :]++(?:to )?", ":", re.sub(r" ?@ ?| from ", "@", part)))]
    with suppress(InputError):
        if moves := moves_in(part):
            return moves
    raise InputError(f"{part[:30]!r} is not a move or a command. Try help")


def _place_for(table: RefereeTable, card: Card) -> Move:
    """Home if it can go, else the leftmost column; with neither, home, to hear why not."""
    legal = (move for move in table.legal_moves() if isinstance(move, CardMove))
    return next((move for move in legal if move.card == card), CardMove(card, FOUNDATION))


def _make(table: RefereeTable, move: Move) -> str:
    if objection := table.objection(move):
        raise IllegalMoveError(f"{move} is illegal: {objection}")
    return play_in_words(table, move)
