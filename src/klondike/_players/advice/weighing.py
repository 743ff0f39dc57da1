"""From a table to its advice: what is certain, or else the candidates weighed by rollouts."""

import json
from dataclasses import replace
from functools import cache
from itertools import permutations
from math import exp, factorial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from klondike._best_play.goals import short_moves
from klondike._classic.bridge import NO_CARD_YET, packed
from klondike._classic.position import PackedPosition
from klondike._game.cards import CARD_NUMBERS, PACK
from klondike._game.moves import FOUNDATION, MOVE_NUMBERS, CardMove, Move
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._kernels.compile import Array
from klondike._players.advice import DEAD, WON, Advice, Plan
from klondike._players.advice.candidates import Moves, candidates_at, trip_at
from klondike._players.advice.sight import shows_unknown, table_as_seen
from klondike._players.catalogue import HEADLINE_EFFORT
from klondike._players.planner.rollouts import QuickPlanner, RolloutRow, new_quick_planner, roll_out
from klondike._players.planner.settings import weight_set_for
from klondike._statistics import Estimate, wilson

# From how the quick planner of the rollouts fares to how the real one would.
#
# The real one gains at each card still to be turned up. `make calibration` fits by how much.

CALIBRATION = Path(__file__).with_name("calibration.json")
_FACE_DOWN_AT_FIRST = 21


class Edge(NamedTuple):
    """How much better than the quick planner the real one does, in one position."""

    log_odds: float  # added to those of a win
    gain: float  # a share, added to the points that are still to be earned

    def chance(self, rate: float) -> float:
        odds = exp(self.log_odds)
        return rate * odds / (rate * odds + 1 - rate)


def share_face_down(table: RefereeTable) -> float:
    return sum(len(column.face_down) for column in table.columns) / _FACE_DOWN_AT_FIRST


def _edge_at(table: RefereeTable) -> Edge:
    fitted, share = _fitted()[weight_set_for(table.rules)], share_face_down(table)
    return Edge(fitted["log_odds"] + fitted["more_log_odds"] * share, fitted["gain"] * share)


@cache
def _fitted() -> dict[str, dict[str, float]]:
    fitted: dict[str, dict[str, float]] = json.loads(CALIBRATION.read_bytes())
    return fitted


# Playing a plan out over many arrangements of the unknown cards, the same for every plan.

_MOST_TO_ENUMERATE = 6  # unknown cards, which lie in 720 ways

_NODES = 4  # in each search of a rollout
_SLICE = 256  # Ctrl-C is not seen inside a kernel


class PlanSampler:
    """Plays plans out, and keeps the rollouts so that a later round need only add to them."""

    def __init__(self, table: RefereeTable, planner: QuickPlanner, games: int, stream: int) -> None:
        cards = np.array([CARD_NUMBERS[card] for card in table.start.unnamed], np.uint8)
        self.is_exhaustive = len(cards) <= _MOST_TO_ENUMERATE
        if self.is_exhaustive:
            orders = np.array(list(permutations(range(len(cards)))), int)
            orders = orders.reshape(factorial(len(cards)), len(cards))
        else:
            # NumPy keeps this generator's stream the same for ever.
            orders = np.random.RandomState(stream).random_sample((games, len(cards))).argsort()
        self._arrangements, self._planner = cards[orders], planner
        self._position = np.array([packed(table, knows_stock=True)], PackedPosition.dtype())
        self._rows: dict[Moves, Array] = {}

    @property
    def games(self) -> int:
        return len(self._arrangements)

    def rollouts(self, plan: Moves, games: int) -> Array:
        """A RolloutRow for each of the first so many arrangements."""
        numbers = np.array([MOVE_NUMBERS[move] for move in plan], np.int64)
        parts = [self._rows.get(plan, RolloutRow.zeros(0))]
        for first in range(len(parts[0]), games, _SLICE):
            cards = self._arrangements[first : min(first + _SLICE, games)]
            positions = np.repeat(self._position, len(cards))
            positions["deal"][:, self._position["deal"][0] == NO_CARD_YET] = cards
            parts.append(RolloutRow.zeros(len(cards)))
            roll_out(positions, numbers, self._planner, _NODES, parts[-1])
        self._rows[plan] = np.concatenate(parts)
        return self._rows[plan][:games]


# Proofs that a game is won, or dead, however its unknown cards lie.

_PROOF_NODES = 2_000_000  # shared among the arrangements
_MOST_POSITIONS = 15_000  # that a stuck game is followed through


def _winning_plan(table: RefereeTable, memory_mb: int) -> list[Move] | None:
    """A plan that certainly wins, if one is found. With no card unknown, the solver is fair."""
    if table.start.unknown_count:
        return _sending_home(table.copy()) if _needs_only_draws(table) else None
    from klondike._classic.solver.solver import Solver

    found = Solver(table.rules, _PROOF_NODES, memory_mb).solve(table)
    return short_moves(table, found) if found.verdict is Verdict.WINNABLE else None


def _needs_only_draws(table: RefereeTable) -> bool:
    """With nothing face down and every stock card in reach, the lowest card can always go home."""
    is_open = not any(column.face_down for column in table.columns)
    return is_open and table.rules.draw == 1 and table.rules.passes is None


def _sending_home(table: RefereeTable) -> list[Move]:
    while not shows_unknown(table):
        legal = table.legal_moves()
        homeward = (move for move in legal if isinstance(move, CardMove) and move.to == FOUNDATION)
        table.play(next(homeward, legal[-1]))
    return table.moves


def _is_dead(table: RefereeTable, memory_mb: int) -> bool:
    if table.start.unknown_count <= _MOST_TO_ENUMERATE:
        return _loses_every_arrangement(table, memory_mb)
    return _is_stuck(table)


def _loses_every_arrangement(table: RefereeTable, memory_mb: int) -> bool:
    from klondike._classic.solver.solver import Solver

    positions = [
        table.start.filled_with(list(order)) for order in permutations(table.start.unnamed)
    ]
    solver = Solver(table.rules, _PROOF_NODES // len(positions), memory_mb)
    tables = (RefereeTable(position, table.rules) for position in positions)
    return all(solver.solve(each).verdict is Verdict.UNWINNABLE for each in tables)


def _is_stuck(table: RefereeTable) -> bool:
    """Can no unknown card ever be brought to the top of a pile? The referee tries every move."""
    waiting, visited = [table], set[object]()
    while waiting:
        table = waiting.pop()
        for move in table.legal_moves():
            after = table.copy()
            after.play(move)
            if shows_unknown(after) or len(visited) == _MOST_POSITIONS:
                return False
            runs = frozenset((len(column.face_down), *column.face_up) for column in after.columns)
            here = runs, tuple(after.waste), tuple(after.stock), after.rules.passes and after.passes
            if here not in visited:
                visited.add(here)
                after.moves.clear()  # or each copy would cost more than the last
                waiting.append(after)
    return True


# From a table to its advice: what is certain, and else the candidates weighed by rollouts.

_GAMES_FOR_EACH_EFFORT = 20
_FINALISTS = 3
_FIRST_ROUND = 5  # every candidate plays one in so many of the games
_NO_EDGE = Edge(0, 0)


def advice_at(table: RefereeTable, effort: int | None, stream: int, memory_mb: int) -> Advice:
    """The best plans, from what a player can know. `memory_mb` is for the solver's proofs."""
    seen = table_as_seen(table)
    if (line := _winning_plan(seen, memory_mb)) is not None:
        return _advice([_plan(seen, tuple(line), Estimate(1, 1, 1), _score_if_won(seen))], WON)

    planner = new_quick_planner(seen.rules)
    games = _GAMES_FOR_EACH_EFFORT * (1 + (HEADLINE_EFFORT if effort is None else effort))
    sampler = PlanSampler(seen, planner, games, stream)
    finalists = _finalists(seen, candidates_at(seen, planner) or [()], sampler)
    plans = _weighed(seen, finalists, sampler)
    if sampler.is_exhaustive and plans[0].chance == 1:
        return _advice(plans[:1], WON)
    if not any(plan.chance for plan in plans) and _is_dead(seen, memory_mb):
        # Under a pass limit, or with a stake, more cards may still be worth taking home.
        goes_on = seen.rules.passes or seen.rules.scoring.stake
        plans = plans if goes_on else [replace(plans[0], moves=[])]
        return _advice([replace(plan, high=0.0) for plan in plans], DEAD)
    return _advice(plans, None)


def _finalists(table: RefereeTable, candidates: list[Moves], sampler: PlanSampler) -> list[Moves]:
    """The best few, in order. A free trip comes first, since it shows cards and loses nothing."""
    trip = trip_at(table)
    free = trip.moves if trip and trip.is_free else None

    def ranked(plans: list[Moves], games: int) -> list[Moves]:
        def worth(plan: Moves) -> tuple[bool, float]:
            return plan == free, _worth(table, sampler.rollouts(plan, games), sampler)

        return sorted(plans, key=worth, reverse=True)

    first_round = sampler.games if sampler.is_exhaustive else sampler.games // _FIRST_ROUND
    return ranked(ranked(candidates, first_round)[:_FINALISTS], sampler.games)


def _worth(table: RefereeTable, rows: Array, sampler: PlanSampler) -> float:
    """A plan's worth to the planner: a win, or under a pass limit the share of cards home."""
    if not sampler.is_exhaustive:
        return float(rows["lambda_return"].mean())
    shares = rows["cards_home"] / len(PACK)
    return float((shares if table.rules.passes else shares == 1).mean())


def _weighed(table: RefereeTable, finalists: list[Moves], sampler: PlanSampler) -> list[Plan]:
    """The finalists with their chances and dollars.

    In the planner's aim, a rival gets the best plan's figure less the gap in their worth. That gap
    is far steadier than the one between their results.
    """
    edge, games = _NO_EDGE if sampler.is_exhaustive else _edge_at(table), sampler.games
    every = [sampler.rollouts(moves, games) for moves in finalists]
    wins = [int((rows["cards_home"] == len(PACK)).sum()) for rows in every]
    gains = [float(rows["score"].mean()) - table.score for rows in every]
    a_card, plans = table.rules.scoring.to_foundation, []
    for moves, rows, won, gain in zip(finalists, every, wins, gains, strict=True):
        gap = max(_worth(table, every[0], sampler) - _worth(table, rows, sampler), 0)
        if table.rules.passes:
            gain = gains[0] - gap * len(PACK) * a_card
        else:
            won = max(round(wins[0] - gap * games), 0) if won else 0
        rate = Estimate(*[won / games] * 3) if sampler.is_exhaustive else wilson(won, games)
        room = max(_score_if_won(table) - table.score, gain)
        score = table.score + min(gain * (1 + edge.gain), room)
        plans.append(_plan(table, moves, Estimate(*map(edge.chance, rate)), score))
    return plans if table.rules.passes else sorted(plans, key=lambda plan: -plan.chance)


def _score_if_won(table: RefereeTable) -> int:
    """The score of a win, counting only the cards that go home, as Vegas does."""
    return table.score + (len(PACK) - table.cards_home) * table.rules.scoring.to_foundation


def _plan(table: RefereeTable, moves: Moves, chance: Estimate, score: float) -> Plan:
    dollars = round(float(score), 2) if table.rules.scoring.stake else None
    value, low, high = (round(float(share), 4) for share in chance)
    return Plan(list(map(str, moves)), value, low, high, dollars)


def _advice(plans: list[Plan], certain: str | None) -> Advice:
    return Advice(**vars(plans[0]), choices=plans, certain=certain)
