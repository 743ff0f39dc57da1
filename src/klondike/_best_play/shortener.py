"""Shortening a known win: quickly to a short line, or with a proof to the shortest."""

from collections.abc import Sequence
from typing import NamedTuple

from klondike._best_play.search import (
    A_STAR,
    CAME_ROUND,
    EXHAUSTED,
    LONGEST,
    OUT_OF_ROOM,
    PAUSED,
    advance,
    begin,
    new_search,
    winning_steps,
)
from klondike._game.moves import Move, StockMove
from klondike._game.table import RefereeTable
from klondike._game.verdicts import memory_at_hand
from klondike._general.bridge import starts_at
from klondike._general.solver.search import NONE
from klondike._general.solver.solver import moves_of
from klondike._general.solver.state import ColumnPruning, problem_under

# The weights that order a beam. They decide how short the first win is, and never what is proved.
# They were found by stochastic search for the shortest lines, on seeds above 1,000,000,000.
WEIGHTS = {
    "moves_left": 100,
    "home": -48,
    "face_down": 8,
    "face_down_on_another": 16,
    "unbuilt": 31,
    "unbuilt_on_lower": 45,
    "unbuilt_on_own_suit": 8,
    "built_on_own_suit": 52,
    "in_stock": 181,
    "space": -9,
    "relaxed_rounds": 64,
}


_PRUNING = ColumnPruning.SAFE_CARDS | ColumnPruning.ON_DEMAND
_A_MOMENT = 50_000  # nodes; Ctrl-C is seen only between calls

# A short line has a fixed budget, so that no setting changes it.
_WIDTH, _MOST_NODES, _MEMORY_MB = 100, 120_000, 256
_PARTS = 6
_WIDEST = 10_000


class Shortest(NamedTuple):
    moves: list[Move]
    bound: int  # no win has a smaller length
    nodes: int
    lacked_memory: bool


def length_of(moves: Sequence[Move]) -> int:
    return sum(move is not StockMove.REDEAL for move in moves)


def short_line(table: RefereeTable, win: list[Move]) -> list[Move]:
    """A win from this table that is near the shortest, and never longer than the one given."""
    shortener = _Shortener(table, win, _MEMORY_MB, _PRUNING)
    shortener.search(_WIDTH, _MOST_NODES, insists=True)
    made = len(win) // _PARTS
    if shortener.best is not win or shortener.bound or not made:
        return shortener.best
    # The way through is too narrow for the beam, so it is led part of the way.
    further = table.copy()
    for move in win[:made]:
        further.play(move)
    return win[:made] + short_line(further, win[made:])


def shortest_line(
    table: RefereeTable,
    win: list[Move],
    max_nodes: int,
    memory_mb: int,
    pruning: ColumnPruning = _PRUNING,
) -> Shortest:
    """The shortest win, by A*. If that gives out, a wide beam's win may let it fit in memory."""
    shortener = _Shortener(table, short_line(table, win), memory_mb, pruning)
    while True:
        left = max_nodes - shortener.nodes
        result, length = shortener.search(A_STAR, left - left // 8), length_of(shortener.best)
        if shortener.bound < length:
            left = max_nodes - shortener.nodes
            if (width := min(left // length, _WIDEST)) > _WIDTH:
                shortener.search(width, left)
        if result != OUT_OF_ROOM or length_of(shortener.best) in (length, shortener.bound):
            return Shortest(shortener.best, shortener.bound, shortener.nodes, result == OUT_OF_ROOM)


class _Shortener:
    def __init__(
        self, table: RefereeTable, win: list[Move], memory_mb: int, pruning: ColumnPruning
    ) -> None:
        self.best, self.bound, self.nodes = win, 0, 0
        self._table, self._start = table, starts_at([table])[0]
        problem = problem_under(table.rules, pruning, WEIGHTS)
        with memory_at_hand():
            self._search = new_search(problem, table.rules.patience, memory_mb * 2**20)

    def search(self, width: int, max_nodes: int, insists: bool = False) -> int:
        """A beam stops when it has come round, unless it insists on a win of its own."""
        search, progress = self._search, self._search.progress
        progress.width, progress.to_beat = width, min(length_of(self.best), LONGEST)
        begin(search, self._start)
        result = PAUSED
        while progress.nodes < max_nodes:
            result = advance(search, min(max_nodes - progress.nodes, _A_MOMENT))
            goes_round = result == CAME_ROUND and insists and progress.winner == NONE
            if result != PAUSED and not goes_round:
                break

        self.nodes += int(progress.nodes)
        if progress.winner != NONE:
            steps, every_card = winning_steps(search), self._table.rules.patience.cards
            self.best = moves_of(search.problem, self._start, steps, self._table, every_card)
        if result == EXHAUSTED:
            self.bound = int(progress.to_beat)
        elif width == A_STAR:
            reached = min(search.frontier.contours.current, progress.to_beat)
            self.bound = max(self.bound, int(reached))
        return result
