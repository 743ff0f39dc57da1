"""The solver, as the rest of the package uses it."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from klondike._engine.cards import ACES, TWOS_AND_THREES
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
from klondike._solver.state import State
from klondike._solver.tidy import tidy_moves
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
        is_hasty: bool = False,
    ) -> None:
        self.rules = rules
        all_in_reach = rules.draw == 1 and rules.passes is None
        real = problem_under(rules.draw, rules.passes is not None, rules.returns, pruning)
        if is_hasty:
            real.hurried = ACES | TWOS_AND_THREES
            # A safe card may turn up a low one, whose haste upsets the order of the draws.
            real.forces_safe_cards &= all_in_reach
        easier = problem_under(rules.draw, False, True, pruning)
        each = memory_mb * 2**20 // 2
        self._searches = Searches(new_search(real, each), new_search(easier, each))

        is_easiest = all_in_reach and rules.returns
        self._attempt: Attempt = Attempt.new()
        self._attempt.max_nodes = max_nodes
        is_loose = all_in_reach and Pruning.LOOSE_STOCK in pruning
        self._attempt.real_in_order = 0 if is_loose else STOCK_SIZE
        self._attempt.has_easier_game = Pruning.EASIER_GAME in pruning and not is_easiest

    def solve_deals(self, deals: Array) -> Array:
        """A SolveRow for each deal."""
        return self._solve(fresh_starts(deals, self.rules))

    def solve_tables(self, tables: Iterable[RefereeTable]) -> Array:
        return self._solve(np.concatenate(list(map(start_at, tables))))

    def solve(self, table: RefereeTable) -> SearchResult:
        starts = start_at(table)
        result = result_of(self._solve(starts)[0])
        if result.verdict is not Verdict.WINNABLE:
            return result
        found = table.copy(), self._winning_line(starts[0])
        return result._replace(
            moves=partial(moves_for, *found), tidy_moves=partial(tidy_moves, *found)
        )

    def _winning_line(self, start: Start) -> list[Intent]:
        search, state, line = self._searches.real, State.new(), Line.new()
        set_out(search.problem, state, start, self._attempt.real_in_order)
        read_line(search.problem, state, search.stack, search.progress.winner, line)
        return intents_in(line)

    def _solve(self, starts: Array) -> Array:
        rows = SolveRow.zeros(len(starts))
        self._attempt.deal = self._attempt.rounds = 0
        while self._attempt.deal < len(starts):
            work(self._searches, self._attempt, starts, rows)
        return rows
