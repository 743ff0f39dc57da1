"""From the steps that won to the referee's moves."""

from collections.abc import Iterator

from klondike._columns.bridge import PLACES
from klondike._columns.layout import Start
from klondike._columns.moves import DRAW, WASTE, parts_of
from klondike._columns.solver.frontier import NONE
from klondike._columns.solver.search import Search
from klondike._columns.solver.state import Problem, State
from klondike._columns.solver.steps import LOOSE, Line, set_out, take_step
from klondike._game.cards import PACK
from klondike._game.errors import IllegalMoveError
from klondike._game.moves import CardMove, Move, StockMove
from klondike._game.table import RefereeTable
from klondike._solver.intents import draw_until


def winning_steps(search: Search) -> list[int]:
    entries, steps = search.frontier.entries, []
    entry = entries[search.progress.winner]
    while entry["parent"] != NONE:
        steps.append(int(entry["step"]))
        entry = entries[search.stored[entry["parent"]]["entry"]]
    return steps[::-1]


def moves_of(
    problem: Problem, start: Start, steps: list[int], table: RefereeTable, cards_home: int
) -> list[Move]:
    """The referee checks each, and the table is untouched."""
    played = table.copy()
    for move in _packed_moves(problem, start, steps):
        if move == DRAW:
            played.play(StockMove.DRAW)
            continue
        card, source, depth, destination = parts_of(move)
        if source in (WASTE, LOOSE):
            draw_until(played, PACK[card], depth if source == WASTE else None)
        played.play(CardMove(PACK[card], PLACES[destination], PLACES[min(source, WASTE)]))
    if played.cards_home < cards_home:
        raise IllegalMoveError(f"the line ends before {cards_home} cards are home")
    return played.moves[len(table.moves) :]


def _packed_moves(problem: Problem, start: Start, steps: list[int]) -> Iterator[int]:
    state, line = State.new(), Line.new()
    set_out(problem, start, state, line)
    yield from line.moves[: line.length].tolist()
    for step in steps:
        take_step(problem, state, step, line)
        yield from line.moves[: line.length].tolist()
