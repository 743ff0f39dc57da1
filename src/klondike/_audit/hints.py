"""Hints for a person who is playing. Each adviser keeps to its plan while the person follows it."""

from dataclasses import dataclass, field

from klondike._audit.narration import first_steps
from klondike._game.deal import Deal
from klondike._game.moves import Move
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._players.catalogue import Player
from klondike._solver.tidy import tidy_moves
from klondike._solver.verdicts import Verdict

_HINT_NODES = 3_000_000
_PLANNER, _SOLVER = "The planner, which sees no hidden card,", "The solver, which sees every card,"


@dataclass
class Adviser:
    deal: Deal
    rules: Rules
    planner: Player
    stream: int
    _plans: dict[str, list[Move]] = field(default_factory=dict)  # each from the first move

    def fair_hint(self, table: RefereeTable) -> str:
        from klondike._players.planner.games import next_plan

        if not (table.won or self._rest_of_plan(_PLANNER, table)):
            plan = next_plan(
                self.deal, self.rules, table.moves, self.planner.effort or 0, self.stream
            )
            self._plans[_PLANNER] = table.moves + plan
        return self._hint(_PLANNER, table, "sees no way to do better")

    def all_seeing_hint(self, table: RefereeTable) -> str:
        from klondike._solver.solver import Solver

        if not (table.won or self._rest_of_plan(_SOLVER, table)):
            solution = Solver(self.rules, _HINT_NODES).solve(table)
            if solution.verdict is Verdict.UNKNOWN:
                return f"{_SOLVER} cannot tell from here."
            if solution.verdict is Verdict.WINNABLE:
                self._plans[_SOLVER] = table.moves + tidy_moves(table, solution.line)
        return self._hint(_SOLVER, table, "finds that this can no longer be won")

    def _hint(self, adviser: str, table: RefereeTable, otherwise: str) -> str:
        if table.won:
            return "The game is won."
        rest = self._rest_of_plan(adviser, table)
        return f"{adviser} plays: {first_steps(rest)}." if rest else f"{adviser} {otherwise}."

    def _rest_of_plan(self, adviser: str, table: RefereeTable) -> list[Move]:
        plan, made = self._plans.get(adviser, []), table.moves
        return plan[len(made) :] if plan[: len(made)] == made else []
