"""Hints for a person who is playing. Each adviser keeps to its plan while the person follows it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from klondike._audit.hint_terms import FREE_TRIP, HINT_NODES
from klondike._audit.narration import first_steps, moves_in_short
from klondike._best_play.goals import short_moves, solver_under
from klondike._game.moves import Move, parse_move
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict

PLAYS = "It plays: "

_PLANNER, _SOLVER = "The planner, which sees no hidden card,", "The solver, which sees every card,"


class Hint(NamedTuple):
    words: str
    moves: list[Move]


@dataclass
class Adviser:
    effort: int | None
    stream: int
    _plans: dict[str, tuple[list[Move], Hint]] = field(default_factory=dict)  # after which moves

    def fair_hint(self, table: RefereeTable) -> Hint:
        if table.won:
            return Hint("The game is won.", [])
        if not table.rules.is_classic:
            return Hint("The planner needs classic rules. Type solver for a hint that peeks.", [])
        words, rest = self._rest_of_plan(_PLANNER, table) or self._plan_fairly(table)
        return _offering(words, rest)

    def all_seeing_hint(self, table: RefereeTable) -> Hint:
        if table.won:
            return Hint("The game is won.", [])
        words, rest = self._rest_of_plan(_SOLVER, table) or self._solve(table)
        return _offering(words, first_steps(rest))

    def _plan_fairly(self, table: RefereeTable) -> Hint:
        from klondike._audit.advice.sight import table_as_seen
        from klondike._audit.advice.weighing import advice_at
        from klondike._audit.advice.words import certainty_in_words, is_free_trip, odds_in_words

        advice, seen = advice_at(table, self.effort, self.stream), table_as_seen(table)
        lines = [f"{_PLANNER} gives {odds_in_words(advice, advice)}."]
        lines.append(certainty_in_words(seen, advice))
        if is_free_trip(seen, advice):
            lines.append(FREE_TRIP)
        if not (advice.moves or advice.certain):
            lines.append("It sees no way to do better.")
        words = "\n".join(filter(None, lines))
        return self._keep(_PLANNER, table, words, list(map(parse_move, advice.moves)))

    def _solve(self, table: RefereeTable) -> Hint:
        found = solver_under(table.rules, HINT_NODES).solve(table)
        if found.verdict is Verdict.UNKNOWN:
            return Hint(f"{_SOLVER} cannot tell from here.", [])
        if found.verdict is Verdict.UNWINNABLE:
            return Hint(f"{_SOLVER} finds that this can no longer be won.", [])
        return self._keep(_SOLVER, table, f"{_SOLVER} wins from here.", short_moves(table, found))

    def _keep(self, adviser: str, table: RefereeTable, words: str, plan: list[Move]) -> Hint:
        self._plans[adviser] = table.moves[:], Hint(words, plan)
        return Hint(words, plan)

    def _rest_of_plan(self, adviser: str, table: RefereeTable) -> Hint | None:
        before, (words, plan) = self._plans.get(adviser, ([], Hint("", [])))
        done = len(table.moves) - len(before)
        is_followed = 0 <= done < len(plan) and before + plan[:done] == table.moves
        return Hint(words, plan[done:]) if is_followed else None


def _offering(words: str, moves: list[Move]) -> Hint:
    offer = f"\n{PLAYS}{moves_in_short(moves)}.\nType y to do that." if moves else ""
    return Hint(words + offer, moves)
