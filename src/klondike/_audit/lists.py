"""Lists of the deals that meet some conditions, with the grades and difficulty of docs/deals.md."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from klondike._best_play.goals import AnySolver, solver_under
from klondike._best_play.shortener import length_of, short_line
from klondike._classic.bridge import deal_from_row, deal_rows
from klondike._classic.shuffle import shuffle
from klondike._deals.choice import DealList
from klondike._deals.forms.json import position_as_data
from klondike._deals.solvitaire import STUDY_NUMBERING
from klondike._fingerprints import digest, fingerprint
from klondike._game.moves import Move
from klondike._game.outcome import Ending
from klondike._game.rules import Rules
from klondike._game.sight import Sight
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._general.bridge import shuffle_for
from klondike._io.cache import read_cached, write_cached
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
# Each juror's votes. Those that look ahead have as many in all as the face-up ones.
_VOTES = dict.fromkeys(JURY, 1) | {LOOKAHEAD.at_effort(moves): 2 for moves in range(1, 5)}


class Grade(StrEnum):
    """The first four are the quarters of the scale of difficulty."""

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
    jury_wins: int  # of its face-up players
    nodes: int
    won_by: str  # the players that win it, with spaces between; none with an effort is asked
    difficulty: float | None


def grade_of(verdict: Verdict, difficulty: float | None) -> Grade | None:
    if verdict is not Verdict.WINNABLE:
        return Grade(verdict.value)
    return None if difficulty is None else list(Grade)[min(int(difficulty // 25), 3)]


def graded_deals(
    seeds: Sequence[int], deals: Array, solver: AnySolver, sight: Sight, stream: int
) -> Iterator[Graded]:
    rules = solver.rules
    quick = (player for player in dict.fromkeys((*MAIN_PLAYERS, *JURY)) if player.effort is None)
    players = [player for player in quick if player.can_play(rules)]
    wins = {player: play_games(deals, rules, player, stream, sight)["won"] for player in players}
    scale = difficulties(deals, rules) if rules.is_classic else [None] * len(deals)
    for index, row in enumerate(solver.solve_deals(deals)):
        winners = [player for player in players if wins[player][index]]
        verdict = Verdict.WINNABLE if winners else list(Verdict)[row.verdict]
        jurors, nodes = sum(player in JURY for player in winners), int(row.nodes)
        names = " ".join(player.name for player in winners)
        difficulty = scale[index] if verdict is Verdict.WINNABLE else None
        grade = grade_of(verdict, difficulty)
        yield Graded(seeds[index], verdict, grade, jurors, nodes, names, difficulty)


# A deal's difficulty: how the jury fares on it, as a percentile among winnable deals.

# Fixed, so that a deal's difficulty does not depend on the list that it is in.
_REFERENCE_SEEDS = range(4_000_000_001, 4_000_003_001)
_REFERENCE_NODES, _REFERENCE_MB = 10_000, 64
_MOVES_TO_A_CARD = 10_000  # so that moves only break ties


def difficulties(deals: Array, rules: Rules) -> list[float]:
    """From 0 to 100: the share of reference deals that are easier, and half of those as easy."""
    reference, struggle = _reference(rules), _struggle(deals, rules)
    easier = np.searchsorted(reference, struggle) + np.searchsorted(reference, struggle, "right")
    return [round(50 * count / max(len(reference), 1), 1) for count in easier.tolist()]


def _struggle(deals: Array, rules: Rules) -> Array:
    """How hard the jury finds each deal: by its cards home, then long wins and short losses."""
    struggle = np.zeros(len(deals), np.int64)
    for player, votes in _VOTES.items():
        rows = play_games(deals, rules, player, 0)
        moves = np.where(rows["won"], rows["moves"], -rows["moves"])
        struggle += votes * (moves - _MOVES_TO_A_CARD * rows["cards_home"])
    return struggle


@cache
def _reference(rules: Rules) -> Array:
    """It takes some seconds to work out, so it is kept beside the kernels."""
    name = f"{digest(fingerprint(_reference_struggles), asdict(rules))}.scale"
    with suppress(TypeError, ValueError):
        return np.array(json.loads(read_cached(name) or b""), np.int64)
    struggles = _reference_struggles(rules)
    write_cached(name, json.dumps(struggles.tolist()).encode())
    return struggles


def _reference_struggles(rules: Rules) -> Array:
    """Of the winnable reference deals, in order."""
    deals = shuffle(np.array(_REFERENCE_SEEDS))
    verdicts = solver_under(rules, _REFERENCE_NODES, _REFERENCE_MB).solve_deals(deals)["verdict"]
    return np.sort(_struggle(deals[verdicts == code_of(Verdict.WINNABLE)], rules))


# Lists of the deals that meet some conditions.

FAIR, UNBEATEN = "fair", "unbeaten"
_SLOW = frozenset({FAIR, UNBEATEN})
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
    conditions: Sequence[str]  # all must hold
    max_nodes: int
    memory_mb: int
    strongest: Player
    stream: int
    limit: int | None
    with_details: bool  # each deal's layout and a solution

    @property
    def piece_size(self) -> int:
        is_slow = self.with_details or not _SLOW.isdisjoint(self.conditions)
        return 16 if is_slow else 256

    def look_at(self, piece: DealList) -> list[Looked]:
        """Look at each deal in turn, until the limit is reached."""
        is_study, patience = piece.numbering == STUDY_NUMBERING, self.rules.patience
        deals = (
            shuffle_for(patience, np.array(piece.seeds))
            if is_study
            else deal_rows(piece.dealt(patience))
        )
        solver, looked, listed = solver_under(self.rules, self.max_nodes, self.memory_mb), [], 0
        every = graded_deals(piece.seeds, deals, solver, self.sight, self.stream)
        quickest_first = sorted(self.conditions, key=_SLOW.__contains__)
        for row, graded in zip(deals, every, strict=True):
            games = _SlowGames(self, row)
            is_listed = all(games.meets(each, graded) for each in quickest_first)
            if is_listed and graded.verdict is Verdict.UNKNOWN and games.wins:
                difficulty = (
                    difficulties(row[None], self.rules)[0] if self.rules.is_classic else None
                )
                grade = grade_of(Verdict.WINNABLE, difficulty)
                graded = graded._replace(
                    verdict=Verdict.WINNABLE, grade=grade, difficulty=difficulty
                )
            has_details = is_listed and self.with_details
            looked.append(
                Looked(
                    graded, is_listed, self._details(graded, games, solver) if has_details else None
                )
            )
            listed += is_listed
            if listed == self.limit:
                break
        return looked

    def _details(self, graded: Graded, games: "_SlowGames", solver: AnySolver) -> dict[str, Any]:
        is_winnable = graded.verdict is Verdict.WINNABLE
        return {
            "seed": graded.seed if graded.seed <= _LARGEST_EXACT_IN_JSON else str(graded.seed),
            "verdict": graded.verdict,
            "grade": graded.grade,
            "difficulty": graded.difficulty,
            **position_as_data(games.table.start),
            "solution": list(map(str, self._win(graded, games, solver))) if is_winnable else [],
        }

    def _win(self, graded: Graded, games: "_SlowGames", solver: AnySolver) -> list[Move]:
        """A short line, and no longer than the solver's or any player's."""
        table, quick = games.table, (PLAYERS[name] for name in graded.won_by.split())
        wins = [play_from(table, player, self.stream).moves for player in quick] + games.wins
        if (found := solver.solve(table)).verdict is Verdict.WINNABLE:
            wins.append(found.moves())
        return short_line(table, min(wins, key=length_of))


class _SlowGames:
    """One deal's games by the players with an effort, which play only if a condition needs it."""

    def __init__(self, query: Query, row: Array) -> None:
        self._query, self._row = query, row
        self.wins: list[list[Move]] = []

    @cached_property
    def table(self) -> RefereeTable:
        rules = self._query.rules
        return RefereeTable(deal_from_row(self._row, rules.patience), rules, self._query.sight)

    def meets(self, condition: str, graded: Graded) -> bool:
        strongest = self._query.strongest
        if condition == FAIR:
            return graded.verdict is not Verdict.UNWINNABLE and self._is_won_by(strongest)
        if condition == UNBEATEN:
            is_open = graded.verdict is Verdict.WINNABLE and not graded.won_by
            return is_open and not any(map(self._is_won_by, dict.fromkeys((LOOKAHEAD, strongest))))
        return condition in ("any", graded.verdict, graded.grade)

    def _is_won_by(self, player: Player) -> bool:
        moves, ending = play_from(self.table, player, self._query.stream)
        if ending is Ending.WON:
            self.wins.append(moves)
        return ending is Ending.WON
