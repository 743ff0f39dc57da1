"""The classic solver. It decides a deal in rounds, by searching the real game and an easier one.

Each round starts again from the root with what is known to be lost, and every other one shuffles
the order of moves. So one bad early move cannot hide a win for long.

The easier game has unlimited passes, and all but the first few stock cards are loose.
What is lost there is lost here, and far sooner shown. At first every stock card is loose. Each time
that the easier game turns out winnable, more of them are put in order.
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from klondike._classic.bridge import take_aim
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
from klondike._classic.solver.search import (
    IN_DOUBT,
    LOST,
    OUT_OF_ROOM,
    WON,
    Search,
    advance,
    begin,
    current_state,
    give_up,
    new_search,
    nodes_below,
)
from klondike._classic.solver.start import (
    ALL_PRUNING,
    Pruning,
    Start,
    adopt,
    follow_win,
    fresh_starts,
    problem_under,
    rate_cards,
    set_out,
    start_at,
    tune,
)
from klondike._classic.solver.transpositions import forget
from klondike._classic.state import EVERY_CARD, State, cards_won
from klondike._classic.successors import Line, intents_in, read_line
from klondike._game.deal import STOCK_SIZE
from klondike._game.intents import Intent, moves_for
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._game.verdicts import DEFAULT_MAX_NODES, DEFAULT_MEMORY_MB, Aim, SearchResult, Verdict
from klondike._kernels.compile import Array, Struct, inlined, kernel, template

_LONGEST_ROUND = 100_000  # nodes; Ctrl-C is seen only between rounds
_MORE_IN_ORDER = 3
_WIN = Aim(EVERY_CARD)


class _Attempt(Struct):
    """The settings for a batch of deals, and how far the work on it has come."""

    real_in_order: int  # the stock's places that are in order in the real game
    has_easier_game: int
    max_nodes: int

    deal: int  # how many of the batch are done
    rounds: int
    round_nodes: int
    easier_in_order: int
    easier_is_won: int


class _Searches(NamedTuple):
    real: Search
    easier: Search


class Solver:
    """Gives verdicts under one set of classic rules. It keeps its memory from deal to deal."""

    def __init__(
        self,
        rules: Rules,
        max_nodes: int = DEFAULT_MAX_NODES,
        memory_mb: int = DEFAULT_MEMORY_MB,
        pruning: Pruning = ALL_PRUNING,
        hurried_ranks: int = 0,
    ) -> None:
        self.rules, self.max_nodes = rules, max_nodes
        all_in_reach = rules.draw == 1 and rules.passes is None
        real = problem_under(rules.draw, rules.passes is not None, rules.returns, pruning)
        if hurried_ranks:
            real.hurried = (1 << 4 * hurried_ranks) - 1
            # A safe card may turn up a low one, whose haste upsets the order of the draws.
            real.forces_safe_cards &= all_in_reach
            real.keeps_sleep_sets = real.prunes_fresh_pass = False  # its moves do not commute
        # Where returns alone decide, an easier game that had them could prove nothing.
        easier = problem_under(rules.draw, False, rules.returns or all_in_reach, pruning)
        for problem in (real, easier):
            tune(problem, rules.passes is not None)
        each = memory_mb * 2**20 // 2
        self._searches = _Searches(new_search(real, each), new_search(easier, each))

        is_easiest = all_in_reach and rules.returns
        self._attempt: _Attempt = _Attempt.new()
        is_loose = all_in_reach and Pruning.LOOSE_STOCK in pruning
        self._attempt.real_in_order = 0 if is_loose else STOCK_SIZE
        self._attempt.has_easier_game = Pruning.EASIER_GAME in pruning and not is_easiest

    def solve_deals(self, deals: Array) -> Array:
        """A SolveRow for each deal."""
        return self._solve(fresh_starts(deals, self.rules), _WIN, self.max_nodes)

    def solve_tables(self, tables: Iterable[RefereeTable]) -> Array:
        return self._solve(np.concatenate(list(map(start_at, tables))), _WIN, self.max_nodes)

    def solve(self, table: RefereeTable) -> SearchResult:
        return self.reach(table, _WIN, self.max_nodes)

    def reach(self, table: RefereeTable, aim: Aim, max_nodes: int) -> SearchResult:
        """As `solve`, but it counts as a win to meet the aim."""
        starts, search = start_at(table), self._searches.real
        result = result_of(self._solve(starts, aim, max_nodes)[0])
        if result.verdict is not Verdict.WINNABLE:
            return result
        home = cards_won(search.problem, search.stack[search.progress.winner])
        moves = partial(moves_for, table.copy(), self._winning_line(starts[0]), home)
        return result._replace(moves=moves, cards_home=home)

    def _winning_line(self, start: Start) -> list[Intent]:
        search, state, line = self._searches.real, State.new(), Line.new()
        set_out(search.problem, state, start, self._attempt.real_in_order)
        read_line(search.problem, state, search.stack, search.progress.winner, line)
        return intents_in(line)

    def _solve(self, starts: Array, aim: Aim, max_nodes: int) -> Array:
        rows, self._attempt.max_nodes = SolveRow.zeros(len(starts)), max_nodes
        for search in self._searches:
            take_aim(search.problem, aim)
        self._attempt.deal = self._attempt.rounds = 0
        while self._attempt.deal < len(starts):
            work(self._searches, self._attempt, starts, rows)
        return rows


@kernel
def work(searches: _Searches, attempt: _Attempt, starts: Array, rows: Array) -> None:
    """Go on with a batch for a moment. It is finished when `attempt.deal` is its length."""
    spent = 0
    while attempt.deal < len(starts) and spent < _LONGEST_ROUND:
        start: Start = starts[attempt.deal]
        if not attempt.rounds:
            _open(searches, attempt, start)
        before = _nodes(searches)
        proof = _play_round(searches, attempt, start)
        spent += _nodes(searches) - before + 1
        if conclude(rows[attempt.deal], proof, _nodes(searches), attempt.max_nodes):
            attempt.deal += 1
            attempt.rounds = 0


@inlined
def _nodes(searches: _Searches) -> int:
    return searches.real.progress.nodes + searches.easier.progress.nodes


@inlined
def _open(searches: _Searches, attempt: _Attempt, start: Start) -> None:
    attempt.round_nodes = searches.real.problem.tuning.first_round
    attempt.easier_in_order, attempt.easier_is_won = 0, False
    for search in searches:
        search.progress.nodes, search.progress.random_state = 0, np.uint64(0)
        forget(search.transpositions)
        rate_cards(search.problem, start)
    real, easier = searches
    _put_at_root(real, start, attempt.real_in_order)
    if attempt.has_easier_game:
        _put_at_root(easier, start, 0)


@inlined
def _put_at_root(search: Search, start: Start, cards_in_order: int) -> None:
    set_out(search.problem, search.stack[0], start, cards_in_order)
    adopt(search.problem, search.stack[0])


@template
def _play_round(searches: _Searches, attempt: _Attempt, start: Start) -> int:
    tuning = searches.real.problem.tuning
    for search in searches:
        search.progress.noise = tuning.noise * (attempt.rounds % 2)
    result = _search_real(searches, attempt)
    if result == LOST:
        return BY_SEARCH if _nodes(searches) else BY_BLOCK
    if result in (WON, OUT_OF_ROOM):
        return BY_WINNING_LINE if result == WON else NO_PROOF

    if attempt.has_easier_game and _tighten(searches, attempt, start):
        _put_at_root(searches.easier, start, attempt.easier_in_order)
        result = _search_easier(searches, attempt, attempt.round_nodes * tuning.easier_effort)
        if result == LOST:
            return BY_EASIER_GAME
        attempt.easier_is_won = result == WON
        if result == WON:
            for search in searches:
                rate_cards(search.problem, start)
                follow_win(search.problem, searches.easier.stack, searches.easier.progress.winner)

    attempt.rounds += 1
    attempt.round_nodes = min(attempt.round_nodes * (100 + tuning.growth) // 100, _LONGEST_ROUND)
    if not searches.real.problem.keeps_losses:
        attempt.round_nodes = attempt.max_nodes  # a new round would learn nothing from this one
    return UNDECIDED


@inlined
def _tighten(searches: _Searches, attempt: _Attempt, start: Start) -> bool:
    """Is there an easier game that is not known to be winnable, and worth its cost by now?"""
    if not attempt.easier_is_won:
        return True
    in_order = attempt.easier_in_order + _MORE_IN_ORDER
    if searches.real.problem.draw == 1 or in_order >= start.stock_size:
        return False
    if _nodes(searches) < searches.real.problem.tuning.effort_to_tighten * in_order**2:
        return False
    attempt.easier_in_order = in_order
    return True


@template
def _search_real(searches: _Searches, attempt: _Attempt) -> int:
    real, easier = searches
    end = min(_nodes(searches) + attempt.round_nodes, attempt.max_nodes + 1)
    begin(real)
    while True:
        result = advance(real, end - easier.progress.nodes, attempt.has_easier_game != 0)
        if result != IN_DOUBT:
            return result
        easier.stack[0] = current_state(real)
        adopt(easier.problem, easier.stack[0])
        worth = min(real.problem.tuning.doubt_effort * nodes_below(real), end - _nodes(searches))
        if _search_easier(searches, attempt, worth) == LOST:
            give_up(real)


@template
def _search_easier(searches: _Searches, attempt: _Attempt, nodes: int) -> int:
    easier = searches.easier
    allowed = min(nodes, attempt.max_nodes + 1 - _nodes(searches))
    begin(easier)
    return advance(easier, easier.progress.nodes + allowed, False)
