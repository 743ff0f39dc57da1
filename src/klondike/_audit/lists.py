"""Lists of the deals that meet a condition, with the grades and difficulty of docs/deals.md."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from klondike._best_play.goals import AnySolver, solver_under
from klondike._best_play.shortener import length_of, short_line
from klondike._classic.bridge import deal_from_row, deal_rows
from klondike._classic.shuffle import shuffle
from klondike._deals.choice import DealList
from klondike._deals.forms.json import position_as_data
from klondike._deals.solvitaire import STUDY_NUMBERING
from klondike._game.moves import Move
from klondike._game.outcome import Ending
from klondike._game.rules import Rules
from klondike._game.sight import Sight
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._general.bridge import shuffle_for
from klondike._kernels.compile import Array, code_of
from klondike._players.catalogue import (
    GUIDE,
    GUIDE_WITHOUT,
    LOOKAHEAD,
    MAIN_PLAYERS,
    PLAYERS,
    SIMPLE,
    Player,
)
from klondike._players.games import play_from, play_games

# A fixed jury, so that a new player changes no grade. All can play every classic variant.
JURY = (SIMPLE, GUIDE, *GUIDE_WITHOUT.values())
_FEWEST_WINS_IF_EASY = 6
_MOST_NODES_IF_HARD = 1000


class Grade(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"


class Graded(NamedTuple):
    seed: int
    verdict: Verdict
    grade: Grade | None  # a winnable deal has one only under classic rules
    jury_wins: int
    nodes: int
    won_by: str  # the players that win it, with spaces between; none with an effort is asked


def grade_of(verdict: Verdict, nodes: int, jury_wins: int, won_otherwise: bool) -> Grade:
    """A deal's grade. Where the solver's verdict is unknown, another player may have won."""
    if jury_wins:
        return Grade.EASY if jury_wins >= _FEWEST_WINS_IF_EASY else Grade.MEDIUM
    if won_otherwise and nodes >= _MOST_NODES_IF_HARD and verdict is Verdict.UNKNOWN:
        return Grade.EXPERT
    if verdict is not Verdict.WINNABLE:
        return Grade(verdict.value)
    return Grade.HARD if nodes <= _MOST_NODES_IF_HARD else Grade.EXPERT


def jury_wins(deals: Array, rules: Rules) -> Array:
    wins: Array = np.sum([play_games(deals, rules, player, 0)["won"] for player in JURY], axis=0)
    return wins


def graded_deals(
    seeds: Sequence[int], deals: Array, solver: AnySolver, sight: Sight, stream: int
) -> Iterator[Graded]:
    rules = solver.rules
    quick = (player for player in dict.fromkeys((*MAIN_PLAYERS, *JURY)) if player.effort is None)
    players = [player for player in quick if player.can_play(rules)]
    wins = {player: play_games(deals, rules, player, stream, sight)["won"] for player in players}
    for index, row in enumerate(solver.solve_deals(deals)):
        winners = [player for player in players if wins[player][index]]
        solved = list(Verdict)[row.verdict]
        verdict = Verdict.WINNABLE if winners else solved
        jurors, nodes = sum(player in JURY for player in winners), int(row.nodes)
        names = " ".join(player.name for player in winners)
        has_grade = rules.is_classic or verdict is not Verdict.WINNABLE
        grade = grade_of(solved, nodes, jurors, bool(winners)) if has_grade else None
        yield Graded(seeds[index], verdict, grade, jurors, nodes, names)


# A deal's difficulty: how the jury fares on it, as a percentile among winnable deals.

# Fixed, so that a deal's difficulty does not depend on the list that it is in.
_REFERENCE_SEEDS = range(4_000_000_001, 4_000_003_001)
_REFERENCE_NODES = 10_000
_MOVES_TO_A_CARD = 10_000  # so that moves only break ties


def difficulties(deals: Array, rules: Rules, memory_mb: int) -> list[float]:
    """From 0 to 100: the share of reference deals that are easier, and half of those as easy."""
    reference, struggle = _reference(rules, memory_mb), _struggle(deals, rules)
    easier = np.searchsorted(reference, struggle) + np.searchsorted(reference, struggle, "right")
    return [round(50 * count / max(len(reference), 1), 1) for count in easier.tolist()]


def _struggle(deals: Array, rules: Rules) -> Array:
    """How hard the jury finds each deal: by its cards home, then long wins and short losses."""
    struggle = np.zeros(len(deals), np.int64)
    for rows in (play_games(deals, rules, player, 0) for player in JURY):
        struggle += np.where(rows["won"], rows["moves"], -rows["moves"])
        struggle -= _MOVES_TO_A_CARD * rows["cards_home"]
    return struggle


@cache
def _reference(rules: Rules, memory_mb: int) -> Array:
    """The struggles of the winnable reference deals, in order."""
    deals = shuffle(np.array(_REFERENCE_SEEDS))
    verdicts = solver_under(rules, _REFERENCE_NODES, memory_mb).solve_deals(deals)["verdict"]
    return np.sort(_struggle(deals[verdicts == code_of(Verdict.WINNABLE)], rules))


# Lists of the deals that meet a condition.

_LARGEST_EXACT_IN_JSON = 2**53  # JavaScript would round a larger seed


class Looked(NamedTuple):
    """What a query found out about one deal."""

    graded: Graded
    is_listed: bool
    details: dict[str, Any] | None = None


@dataclass(frozen=True)
class Query:
    """Which deals to list, and what may be spent on finding out."""

    rules: Rules
    sight: Sight
    condition: str
    max_nodes: int
    memory_mb: int
    planner: Player
    stream: int
    limit: int | None
    with_details: bool  # each deal's layout, difficulty and a solution

    @property
    def piece_size(self) -> int:
        return 32 if self.with_details or self.condition == "unbeaten" else 256

    def look_at(self, piece: DealList) -> list[Looked]:
        """Look at each deal in turn, until the limit is reached."""
        is_study, patience = piece.numbering == STUDY_NUMBERING, self.rules.patience
        deals = (
            shuffle_for(patience, np.array(piece.seeds)) if is_study else deal_rows(piece.dealt())
        )
        solver, looked, listed = solver_under(self.rules, self.max_nodes, self.memory_mb), [], 0
        is_ranked = self.with_details and self.rules.is_classic
        percentiles = (
            difficulties(deals, self.rules, self.memory_mb) if is_ranked else [None] * len(deals)
        )
        every = graded_deals(piece.seeds, deals, solver, self.sight, self.stream)
        for index, graded in enumerate(every):
            is_listed, details = self._meets(graded, deals[index]), None
            if is_listed and self.with_details:
                table = RefereeTable(deal_from_row(deals[index], patience), self.rules, self.sight)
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
            table = RefereeTable(deal_from_row(deal, self.rules.patience), self.rules, self.sight)
            able = (player for player in (LOOKAHEAD, self.planner) if player.can_play(self.rules))
            return all(play_from(table, p, self.stream).ending is not Ending.WON for p in able)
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
