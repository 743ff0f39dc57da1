"""The solver, as the rest of the package uses it."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from klondike._engine.compile import Array
from klondike._game.deal import STOCK_SIZE
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._solver.intents import Intent, moves_for
from klondike._solver.line import Line, intents_in, read_line
from klondike._solver.rounds import Attempt, Searches, work
from klondike._solver.rows import SolveRow, result_of
from klondike._solver.search import new_search
from klondike._solver.start import Start, fresh_starts, problem_under, set_out, start_at
from klondike._solver.state import EVERY_CARD, State, cards_won
from klondike._solver.tuning import tune
from klondike._solver.verdicts import (
    ALL_PRUNING,
    DEFAULT_MAX_NODES,
    DEFAULT_MEMORY_MB,
    Pruning,
    SearchResult,
    Verdict,
)


class Solver:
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
        easier = problem_under(rules.draw, False, True, pruning)
        for problem in (real, easier):
            tune(problem, rules.passes is not None)
        each = memory_mb * 2**20 // 2
        self._searches = Searches(new_search(real, each), new_search(easier, each))

        is_easiest = all_in_reach and rules.returns
        self._attempt: Attempt = Attempt.new()
        is_loose = all_in_reach and Pruning.LOOSE_STOCK in pruning
        self._attempt.real_in_order = 0 if is_loose else STOCK_SIZE
        self._attempt.has_easier_game = Pruning.EASIER_GAME in pruning and not is_easiest

    def solve_deals(self, deals: Array) -> Array:
        """A SolveRow for each deal."""
        return self._solve(fresh_starts(deals, self.rules), EVERY_CARD, self.max_nodes)

    def solve_tables(self, tables: Iterable[RefereeTable]) -> Array:
        return self._solve(np.concatenate(list(map(start_at, tables))), EVERY_CARD, self.max_nodes)

    def solve(self, table: RefereeTable) -> SearchResult:
        return self.reach(table, EVERY_CARD, self.max_nodes)

    def reach(self, table: RefereeTable, target: int, max_nodes: int) -> SearchResult:
        """Here it counts as a win to have so many cards home."""
        starts, search = start_at(table), self._searches.real
        result = result_of(self._solve(starts, target, max_nodes)[0])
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

    def _solve(self, starts: Array, target: int, max_nodes: int) -> Array:
        rows, self._attempt.max_nodes = SolveRow.zeros(len(starts)), max_nodes
        for search in self._searches:
            search.problem.target = target
        self._attempt.deal = self._attempt.rounds = 0
        while self._attempt.deal < len(starts):
            work(self._searches, self._attempt, starts, rows)
        return rows
