"""Shortening a winning line for a person to read. It is not the shortest there is.

The solver sends cards home only to fetch them back, and leaves stock cards until the last moment.
Each change here is tried on the referee, and kept if the line still wins in fewer moves.
"""

from collections.abc import Iterator

from klondike._game.errors import IllegalMoveError
from klondike._game.moves import CardMove, Move
from klondike._game.table import RefereeTable
from klondike._solver.intents import Intent, carry_out, finish, moves_for


def tidy_moves(table: RefereeTable, line: list[Intent]) -> list[Move]:
    length = len(table.moves) + len(moves_for(table, line))
    while True:
        line, shorter = _sweep(table.copy(), line, length)
        if shorter == length:
            return without_idle_moves(table, moves_for(table, line))
        length = shorter


def _sweep(table: RefereeTable, line: list[Intent], length: int) -> tuple[list[Intent], int]:
    done: list[Intent] = []
    while line:
        for changed in _changes(table, line):
            if (tried := _length_of_win(table.copy(), changed)) and tried < length:
                line, length = changed, tried
                break
        else:
            carry_out(table, line, 0)
            done, line = [*done, line[0]], line[1:]
    return done, length


def _changes(table: RefereeTable, line: list[Intent]) -> Iterator[list[Intent]]:
    """Other ways to begin the line."""
    first, *rest = line
    yield rest
    cards = [intent.card for intent in rest]
    if first.card in cards:
        again = cards.index(first.card)
        others = rest[:again] + rest[again + 1 :]
        yield others
        yield [rest[again], *others]
    if first.card in table.stock or first.card in table.waste:
        # Play another card on the way, instead of coming round for it.
        stock = [*table.waste[-1:], *reversed(table.stock), *table.waste]
        for card in stock[: stock.index(first.card)]:
            if card in cards:
                index = cards.index(card)
                yield [rest[index], first, *rest[:index], *rest[index + 1 :]]


def _length_of_win(table: RefereeTable, line: list[Intent]) -> int | None:
    try:
        for index in range(len(line)):
            carry_out(table, line, index)
    except IllegalMoveError:
        return None
    return len(table.moves) if finish(table) else None


def without_idle_moves(table: RefereeTable, moves: list[Move]) -> list[Move]:
    """Drop each move between columns that the rest of the line can do without."""
    played = table.copy()
    for index, move in enumerate(moves):
        is_slide = isinstance(move, CardMove) and move.to and played.column_showing(move.card)
        if not (is_slide and _is_legal(played.copy(), moves[index + 1 :])):
            played.play(move)
    return played.moves[len(table.moves) :]


def _is_legal(table: RefereeTable, moves: list[Move]) -> bool:
    try:
        for move in moves:
            table.play(move)
    except IllegalMoveError:
        return False
    return True
