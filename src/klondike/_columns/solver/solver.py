"""The general solver, as the rest of the package uses it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from klondike._columns.bridge import starts_at, starts_of
from klondike._columns.rules import rules_for
from klondike._columns.solver.line import moves_of, tidy_moves_of, winning_steps
from klondike._columns.solver.pruning import EVERY_RULE, ColumnPruning
from klondike._columns.solver.rounds import Attempt, Searches, work
from klondike._columns.solver.search import new_search
from klondike._columns.solver.state import Problem
from klondike._columns.solver.tuning import easier_games_for, weights_for
from klondike._engine.compile import Array
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._solver.rows import SolveRow, result_of
from klondike._solver.verdicts import (
    DEFAULT_MAX_NODES,
    DEFAULT_MEMORY_MB,
    SearchResult,
    Verdict,
    memory_at_hand,
)


class ColumnSolver:
    def __init__(
        self,
        rules: Rules,
        max_nodes: int = DEFAULT_MAX_NODES,
        memory_mb: int = DEFAULT_MEMORY_MB,
        pruning: ColumnPruning = EVERY_RULE,
    ) -> None:
        self.rules = rules
        real = _problem(rules, pruning)
        easier = _problem(replace(rules, passes=None, returns=True), pruning)
        games = easier_games_for(rules) if ColumnPruning.EASIER_GAME in pruning else []

        room = memory_mb * 2**20
        spared = room // 2 if games else 0
        with memory_at_hand():
            self._searches = Searches(new_search(real, room - spared), new_search(easier, spared))
        self._attempt: Attempt = Attempt.new()
        self._attempt.max_nodes, self._attempt.easier_games = max_nodes, len(games)
        for index, game in enumerate(games):
            self._attempt.easier[index] = game

    def solve_deals(self, deals: Array) -> Array:
        """A SolveRow for each deal."""
        return self._solve(starts_of(deals, self.rules.patience))

    def solve_tables(self, tables: Iterable[RefereeTable]) -> Array:
        return self._solve(starts_at(tables))

    def solve(self, table: RefereeTable) -> SearchResult:
        starts, search = starts_at([table]), self._searches.real
        result = result_of(self._solve(starts)[0])
        if result.verdict is not Verdict.WINNABLE:
            return result
        found = search.problem, starts[0], winning_steps(search), table.copy()
        return result._replace(
            moves=partial(moves_of, *found), tidy_moves=partial(tidy_moves_of, *found)
        )

    def _solve(self, starts: Array) -> Array:
        rows = SolveRow.zeros(len(starts))
        self._attempt.deal = self._attempt.round_nodes = 0
        while self._attempt.deal < len(starts):
            work(self._searches, self._attempt, starts, rows)
        return rows


def _problem(rules: Rules, pruning: ColumnPruning) -> Problem:
    problem: Problem = Problem.new()
    problem.rules = rules_for(rules)
    problem.pruning = pruning
    all_in_reach = rules.patience.has_waste and rules.draw == 1 and rules.passes is None
    is_loose = all_in_reach and ColumnPruning.LOOSE_STOCK in pruning
    problem.places_in_order = 0 if is_loose else rules.patience.stock_size
    for term, weight in weights_for(rules).items():
        setattr(problem.weights, term, weight)
    return problem
