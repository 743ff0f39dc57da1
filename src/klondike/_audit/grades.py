"""Sorting deals by who can win them. docs/deals.md defines the grades."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from klondike._best_play.goals import AnySolver
from klondike._game.rules import Rules
from klondike._game.verdicts import Verdict
from klondike._kernels.compile import Array
from klondike._players.catalogue import GUIDE, GUIDE_WITHOUT, MAIN_PLAYERS, PLANNER, SIMPLE
from klondike._players.games import play_games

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
    won_by: str  # the players that win it, with spaces between; the planner is not asked


def grade_of(verdict: Verdict, nodes: int, jury_wins: int, won_otherwise: bool) -> Grade:
    """The verdict is the solver's. Where it is unknown, a player off the jury may have won."""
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
    seeds: Sequence[int], deals: Array, solver: AnySolver, stream: int
) -> Iterator[Graded]:
    rules = solver.rules
    players = [
        p for p in dict.fromkeys((*MAIN_PLAYERS, *JURY)) if p.can_play(rules) and p != PLANNER
    ]
    wins = {player: play_games(deals, rules, player, stream)["won"] for player in players}
    for index, row in enumerate(solver.solve_deals(deals)):
        winners = [player for player in players if wins[player][index]]
        solved = list(Verdict)[row.verdict]
        verdict = Verdict.WINNABLE if winners else solved
        jurors, nodes = sum(player in JURY for player in winners), int(row.nodes)
        names = " ".join(player.name for player in winners)
        has_grade = rules.is_classic or verdict is not Verdict.WINNABLE
        grade = grade_of(solved, nodes, jurors, bool(winners)) if has_grade else None
        yield Graded(seeds[index], verdict, grade, jurors, nodes, names)
