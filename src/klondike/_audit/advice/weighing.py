"""From a table to its advice: what is certain, and else the candidates weighed by rollouts."""

from dataclasses import replace

from klondike._audit.advice import DEAD, WON, Advice, Plan
from klondike._audit.advice.calibration import Edge, edge_at
from klondike._audit.advice.candidates import Moves, candidates_at, trip_at
from klondike._audit.advice.certainty import is_dead, winning_plan
from klondike._audit.advice.sampling import Sampler
from klondike._audit.advice.sight import table_as_seen
from klondike._game.cards import PACK
from klondike._game.table import RefereeTable
from klondike._kernels.compile import Array
from klondike._players.catalogue import HEADLINE_EFFORT
from klondike._players.planner.rollouts import new_quick_planner
from klondike._statistics import Estimate, wilson

_GAMES_FOR_EACH_EFFORT = 20
_FINALISTS = 3
_FIRST_ROUND = 5  # every candidate plays one in so many of the games
_NO_EDGE = Edge(0, 0)


def advice_at(table: RefereeTable, effort: int | None, stream: int) -> Advice:
    seen = table_as_seen(table)
    if (line := winning_plan(seen)) is not None:
        return _advice([_plan(seen, tuple(line), Estimate(1, 1, 1), _score_if_won(seen))], WON)

    planner = new_quick_planner(seen.rules)
    games = _GAMES_FOR_EACH_EFFORT * (1 + (HEADLINE_EFFORT if effort is None else effort))
    sampler = Sampler(seen, planner, games, stream)
    finalists = _finalists(seen, candidates_at(seen, planner) or [()], sampler)
    plans = _weighed(seen, finalists, sampler)
    if sampler.is_exhaustive and plans[0].chance == 1:
        return _advice(plans[:1], WON)
    if not any(plan.chance for plan in plans) and is_dead(seen):
        # Under a pass limit, or with a stake, more cards may still be worth taking home.
        goes_on = seen.rules.passes or seen.rules.scoring.stake
        plans = plans if goes_on else [replace(plans[0], moves=[])]
        return _advice([replace(plan, high=0.0) for plan in plans], DEAD)
    return _advice(plans, None)


def _finalists(table: RefereeTable, candidates: list[Moves], sampler: Sampler) -> list[Moves]:
    """The best first. A free trip loses nothing and shows cards, so no plan can be better."""
    trip = trip_at(table)
    free = trip.moves if trip and trip.is_free else None

    def ranked(plans: list[Moves], games: int) -> list[Moves]:
        def worth(plan: Moves) -> tuple[bool, float]:
            return plan == free, _worth(table, sampler.rollouts(plan, games), sampler)

        return sorted(plans, key=worth, reverse=True)

    first_round = sampler.games if sampler.is_exhaustive else sampler.games // _FIRST_ROUND
    return ranked(ranked(candidates, first_round)[:_FINALISTS], sampler.games)


def _worth(table: RefereeTable, rows: Array, sampler: Sampler) -> float:
    """By the planner's aim: a win, or under a pass limit the share of cards home."""
    if not sampler.is_exhaustive:
        return float(rows["lambda_return"].mean())
    shares = rows["cards_home"] / len(PACK)
    return float((shares if table.rules.passes else shares == 1).mean())


def _weighed(table: RefereeTable, finalists: list[Moves], sampler: Sampler) -> list[Plan]:
    """In the planner's aim, a rival gets the best plan's figure less the gap in their worth.

    That gap is far steadier than the one between their results.
    """
    edge, games = _NO_EDGE if sampler.is_exhaustive else edge_at(table), sampler.games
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
    """Counting only the cards that go home, as Vegas does."""
    return table.score + (len(PACK) - table.cards_home) * table.rules.scoring.to_foundation


def _plan(table: RefereeTable, moves: Moves, chance: Estimate, score: float) -> Plan:
    dollars = round(float(score), 2) if table.rules.scoring.stake else None
    value, low, high = (round(float(share), 4) for share in chance)
    return Plan(list(map(str, moves)), value, low, high, dollars)


def _advice(plans: list[Plan], certain: str | None) -> Advice:
    return Advice(**vars(plans[0]), choices=plans, certain=certain)
