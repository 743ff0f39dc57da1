"""Lists of the deals that meet a condition."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from klondike._audit.difficulty import difficulties
from klondike._audit.grades import Graded, graded_deals
from klondike._best_play.goals import AnySolver, solver_under
from klondike._best_play.shortener import length_of, short_line
from klondike._classic.bridge import deal_from_row, deal_rows
from klondike._deals.choice import DealList
from klondike._deals.forms.own_json import position_as_data
from klondike._deals.solvitaire import STUDY_NUMBERING
from klondike._game.moves import Move
from klondike._game.outcome import Ending
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._general.bridge import shuffle_for
from klondike._players.catalogue import PLAYERS, Player
from klondike._players.games import play_from

_LARGEST_EXACT_IN_JSON = 2**53  # JavaScript would round a larger seed


class Looked(NamedTuple):
    """At one deal."""

    graded: Graded
    is_listed: bool
    details: dict[str, Any] | None = None


@dataclass(frozen=True)
class Query:
    rules: Rules
    condition: str
    max_nodes: int
    memory_mb: int
    planner: Player
    stream: int
    limit: int | None
    with_details: bool

    @property
    def piece_size(self) -> int:
        return 32 if self.with_details or self.condition == "unbeaten" else 256

    def look_at(self, piece: DealList) -> list[Looked]:
        """Each deal in turn, until the limit is reached."""
        is_study, patience = piece.numbering == STUDY_NUMBERING, self.rules.patience
        deals = (
            shuffle_for(patience, np.array(piece.seeds)) if is_study else deal_rows(piece.dealt())
        )
        solver, looked, listed = solver_under(self.rules, self.max_nodes, self.memory_mb), [], 0
        is_ranked = self.with_details and self.rules.is_classic
        percentiles = difficulties(deals, self.rules) if is_ranked else [None] * len(deals)
        for index, graded in enumerate(graded_deals(piece.seeds, deals, solver, self.stream)):
            is_listed, details = self._meets(graded, deals[index]), None
            if is_listed and self.with_details:
                table = RefereeTable(deal_from_row(deals[index], patience), self.rules)
                details = self._details(graded, table, percentiles[index], solver)
            looked.append(Looked(graded, is_listed, details))
            listed += is_listed
            if listed == self.limit:
                break
        return looked

    def _meets(self, graded: Graded, deal: Any) -> bool:
        if (
            self.condition == "unbeaten"
            and graded.verdict is Verdict.WINNABLE
            and not graded.won_by
        ):
            if not self.planner.can_play(self.rules):
                return True
            table = RefereeTable(deal_from_row(deal), self.rules)
            return play_from(table, self.planner, self.stream).ending is not Ending.WON
        return self.condition in ("any", graded.verdict, graded.grade)

    def _details(
        self, graded: Graded, table: RefereeTable, difficulty: float | None, solver: AnySolver
    ) -> dict[str, Any]:
        is_winnable = graded.verdict is Verdict.WINNABLE
        return {
            "seed": graded.seed if graded.seed <= _LARGEST_EXACT_IN_JSON else str(graded.seed),
            "verdict": graded.verdict,
            "grade": graded.grade,
            "difficulty": difficulty if is_winnable else None,
            **position_as_data(table.start),
            "solution": list(map(str, self._win(graded, table, solver))) if is_winnable else [],
        }

    def _win(self, graded: Graded, table: RefereeTable, solver: AnySolver) -> list[Move]:
        """A short line, and no longer than the solver's or any player's."""
        wins = [
            play_from(table, PLAYERS[name], self.stream).moves for name in graded.won_by.split()
        ]
        if (found := solver.solve(table)).verdict is Verdict.WINNABLE:
            wins.append(found.moves())
        return short_line(table, min(wins, key=length_of))
