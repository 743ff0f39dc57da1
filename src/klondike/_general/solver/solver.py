"""The general solver. It decides a deal in rounds, by searching the real game and an easier one.

In the easier game a low card is loose once it is uncovered, and so are all but the first few stock
cards. What is lost there is lost here, and far sooner shown. Each time that it turns out winnable,
one that is nearer to the real game takes its place.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.solver.rows import (
    BY_BLOCK,
    BY_EASIER_GAME,
    BY_SEARCH,
    BY_WINNING_LINE,
    NO_PROOF,
    UNDECIDED,
    SolveRow,
    conclude,
    result_of,
)
from klondike._game.cards import PACK
from klondike._game.errors import IllegalMoveError
from klondike._game.intents import draw_until
from klondike._game.moves import CardMove, Move, StockMove
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._game.verdicts import (
    DEFAULT_MAX_NODES,
    DEFAULT_MEMORY_MB,
    SearchResult,
    Verdict,
    memory_at_hand,
)
from klondike._general.bridge import PLACES, starts_at, starts_of
from klondike._general.layout import ColumnStart
from klondike._general.moves import DRAW, WASTE, parts_of
from klondike._general.solver.search import (
    LOST,
    NONE,
    OUT_OF_ROOM,
    WON,
    ColumnSearch,
    advance,
    begin,
    cards_won,
    new_search,
)
from klondike._general.solver.state import (
    EVERY_RULE,
    ColumnProblem,
    ColumnPruning,
    ColumnState,
    easier_games_for,
    problem_under,
    weights_for,
)
from klondike._general.solver.steps import LOOSE, StepMoves, set_out, take_step
from klondike._kernels.compile import Array, Struct, kernel, template

_FIRST_ROUND, _LONGEST_ROUND = 100, 50_000  # nodes; Ctrl-C is seen only between rounds
_MOST_EASIER_GAMES = 16


class _Attempt(Struct):
    """The settings for a batch of deals, and how far the work on it has come."""

    max_nodes: int
    easier: Annotated[Array, np.int64, (_MOST_EASIER_GAMES, 2)]  # each an EasierGame
    easier_games: int

    deal: int  # how many of the batch are done
    round_nodes: int  # 0 until the deal is opened
    easier_game: int
    is_easier_begun: int


class _Searches(NamedTuple):
    real: ColumnSearch
    easier: ColumnSearch


class ColumnSolver:
    """Gives verdicts under any one set of rules. It keeps its memory from deal to deal."""

    def __init__(
        self,
        rules: Rules,
        max_nodes: int = DEFAULT_MAX_NODES,
        memory_mb: int = DEFAULT_MEMORY_MB,
        pruning: ColumnPruning = EVERY_RULE,
    ) -> None:
        self.rules, self.max_nodes = rules, max_nodes
        real, easier = (
            problem_under(each, pruning, weights_for(rules))
            for each in (rules, replace(rules, passes=None, returns=True))
        )
        games = easier_games_for(rules) if ColumnPruning.EASIER_GAME in pruning else []

        room = memory_mb * 2**20
        spared = room // 2 if games else 0
        with memory_at_hand():
            self._searches = _Searches(new_search(real, room - spared), new_search(easier, spared))
        self._attempt: _Attempt = _Attempt.new()
        self._attempt.easier_games = len(games)
        for index, game in enumerate(games):
            self._attempt.easier[index] = game

    def solve_deals(self, deals: Array) -> Array:
        """A SolveRow for each deal."""
        return self._solve(
            starts_of(deals, self.rules.patience), self.rules.patience.cards, self.max_nodes
        )

    def solve_tables(self, tables: Iterable[RefereeTable]) -> Array:
        return self._solve(starts_at(tables), self.rules.patience.cards, self.max_nodes)

    def solve(self, table: RefereeTable) -> SearchResult:
        return self.reach(table, self.rules.patience.cards, self.max_nodes)

    def reach(self, table: RefereeTable, target: int, max_nodes: int) -> SearchResult:
        """As `solve`, but it counts as a win to have so many cards home."""
        starts, search = starts_at([table]), self._searches.real
        result = result_of(self._solve(starts, target, max_nodes)[0])
        if result.verdict is not Verdict.WINNABLE:
            return result
        home, steps = cards_won(search), winning_steps(search)
        moves = partial(moves_of, search.problem, starts[0], steps, table.copy(), home)
        return result._replace(moves=moves, cards_home=home)

    def _solve(self, starts: Array, target: int, max_nodes: int) -> Array:
        rows, self._attempt.max_nodes = SolveRow.zeros(len(starts)), max_nodes
        for search in self._searches:
            search.problem.target = target
        self._attempt.deal = self._attempt.round_nodes = 0
        while self._attempt.deal < len(starts):
            work(self._searches, self._attempt, starts, rows)
        return rows


@kernel
def work(searches: _Searches, attempt: _Attempt, starts: Array, rows: Array) -> None:
    """Go on with a batch for a moment. It is finished when `attempt.deal` is its length."""
    real, easier = searches
    spent = 0
    while attempt.deal < len(starts) and spent < _LONGEST_ROUND:
        start: ColumnStart = starts[attempt.deal]
        if attempt.round_nodes == 0:
            attempt.round_nodes = _FIRST_ROUND
            attempt.easier_game = attempt.is_easier_begun = 0
            real.progress.nodes = easier.progress.nodes = 0
            begin(real, start)
        before = _nodes(searches)
        proof = _search_real(searches, attempt)
        if proof == UNDECIDED:
            proof = _search_easier(searches, attempt, start)
        attempt.round_nodes = min(attempt.round_nodes * 5 // 4, _LONGEST_ROUND)
        spent += _nodes(searches) - before
        if conclude(rows[attempt.deal], proof, _nodes(searches), attempt.max_nodes):
            attempt.deal += 1
            attempt.round_nodes = 0


@template
def _nodes(searches: _Searches) -> int:
    return searches.real.progress.nodes + searches.easier.progress.nodes


@template
def _search_real(searches: _Searches, attempt: _Attempt) -> int:
    real = searches.real
    result = advance(real, min(attempt.round_nodes, attempt.max_nodes + 1 - _nodes(searches)))
    if result == LOST:
        return BY_SEARCH if real.progress.stored else BY_BLOCK
    if result == WON:
        return BY_WINNING_LINE
    return NO_PROOF if result == OUT_OF_ROOM else UNDECIDED


@template
def _search_easier(searches: _Searches, attempt: _Attempt, start: ColumnStart) -> int:
    easier = searches.easier
    end = min(_nodes(searches) + attempt.round_nodes, attempt.max_nodes + 1)
    while attempt.easier_game < attempt.easier_games and _nodes(searches) < end:
        if not attempt.is_easier_begun:
            ranks, easier.problem.cards_in_order = attempt.easier[attempt.easier_game]
            easier.problem.loose_when_uncovered = (1 << 4 * ranks) - 1
            begin(easier, start)
        result = advance(easier, end - _nodes(searches))
        if result in (LOST, OUT_OF_ROOM):
            return BY_EASIER_GAME if result == LOST else NO_PROOF
        attempt.easier_game += result == WON
        attempt.is_easier_begun = result != WON
    return UNDECIDED


# From the steps that won to the referee's moves


def winning_steps(search: ColumnSearch) -> list[int]:
    entries, steps = search.frontier.entries, []
    entry = entries[search.progress.winner]
    while entry["parent"] != NONE:
        steps.append(int(entry["step"]))
        entry = entries[search.stored[entry["parent"]]["entry"]]
    return steps[::-1]


def moves_of(
    problem: ColumnProblem,
    start: ColumnStart,
    steps: list[int],
    table: RefereeTable,
    cards_home: int,
) -> list[Move]:
    """The moves that these steps stand for. The referee checks them on a copy of the table."""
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


def _packed_moves(problem: ColumnProblem, start: ColumnStart, steps: list[int]) -> Iterator[int]:
    state, made = ColumnState.new(), StepMoves.new()
    set_out(problem, start, state, made)
    yield from made.moves[: made.length].tolist()
    for step in steps:
        take_step(problem, state, step, made)
        yield from made.moves[: made.length].tolist()
