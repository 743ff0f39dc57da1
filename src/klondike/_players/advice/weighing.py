"""From a table to its advice: the plans to give, and what each is worth."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

from klondike._best_play.goals import most_home, short_moves
from klondike._game.cards import PACK
from klondike._game.moves import FOUNDATION, CardMove
from klondike._game.rules import payoff
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._players.advice import DEAD, WON, Advice, Plan
from klondike._players.advice.endgame import Endgame, TooHardError
from klondike._players.advice.knowledge import (
    MOST_EXACT,
    as_seen,
    assumed_at,
    is_blocked,
    shows_unknown,
)
from klondike._players.advice.proposals import Moves, Proposals, free_trip, proposals_at
from klondike._players.advice.rollouts import PlanSampler, edge_at
from klondike._players.catalogue import HEADLINE_EFFORT
from klondike._players.planner.planning import new_planner, weight_set_at
from klondike._statistics import Estimate, wilson

_MOST_PLANS = 3
_MOST_LOOKED_AT = 12  # of the planner's choices, many of which begin with the same plan
_SOLVER_NODES = 2_000_000
_GAMES_FOR_EACH_EFFORT = 20
_FOR_A_RIVAL = 5  # it plays one in so many of the games


def advice_at(table: RefereeTable, effort: int | None, stream: int, memory_mb: int) -> Advice:
    """The best plans, from what a player can know. `memory_mb` is for the solver."""
    return adviser_at(table, effort, stream, memory_mb).advice()


def adviser_at(table: RefereeTable, effort: int | None, stream: int, memory_mb: int) -> "Adviser":
    """With Undo, it first makes each try of its own whose card the table can show it."""
    table, effort = table.copy(), HEADLINE_EFFORT if effort is None else effort
    while True:
        adviser, seen = Adviser(as_seen(table), effort, stream, memory_mb), table.seen
        for plan in adviser.tries:
            table.try_out(plan)
        if table.seen == seen or as_seen(table).start == adviser.known.start:
            return adviser


class Adviser:
    """Making one chooses the plan. What it is worth may take far longer to find out."""

    def __init__(self, known: RefereeTable, effort: int, stream: int, memory_mb: int) -> None:
        self.known, self._effort, self._stream = known, effort, stream
        self.plan: Moves = ()
        self.tries: list[Moves] = []
        self._certain: str | None = None
        self._cards_home: float | None = None  # where the plan's end is known
        self._loss: int | None = None  # where the exact search has found it

        if self._needs_only_draws():
            self.plan, self._certain, self._cards_home = self._sending_home(), WON, len(PACK)
        elif known.start.unknown_count or not self._solve(memory_mb):
            self.plan, self.tries = self._proposals.own, self._proposals.tries
            with suppress(TooHardError):
                self._improve()
            if is_blocked(known):
                self._certain = DEAD
        if self._certain == DEAD and not known.rules.scoring.stake:
            self.plan, self.tries = (), []

    def _needs_only_draws(self) -> bool:
        """With nothing face down and all the stock in reach, the lowest card can always go home."""
        rules, is_open = self.known.rules, not any(each.face_down for each in self.known.columns)
        return (
            is_open
            and (rules.draw, rules.passes) == (1, None)
            and self.known.start.unknown_count > 0
        )

    def _sending_home(self) -> Moves:
        table = self.known.copy()
        while not shows_unknown(table):
            legal = table.legal_moves()
            homeward = (m for m in legal if isinstance(m, CardMove) and m.to == FOUNDATION)
            table.play(next(homeward, legal[-1]))
        return tuple(table.moves)

    def _solve(self, memory_mb: int) -> bool:
        """With no card unknown, the solver is fair. Does it decide the game?"""
        from klondike._classic.solver.solver import Solver

        solver = Solver(self.known.rules, _SOLVER_NODES, memory_mb)
        found = solver.solve(self.known)
        if found.verdict is Verdict.WINNABLE:
            self.plan, self._certain = tuple(short_moves(self.known, found)), WON
            self._cards_home = len(PACK)
        elif found.verdict is Verdict.UNWINNABLE:
            self._certain, self._cards_home = DEAD, self.known.cards_home
            if self.known.rules.scoring.stake:
                best = most_home(solver, self.known, found)
                self.plan, self._cards_home = tuple(best.result.moves()), best.value
        return self._certain is not None

    @cached_property
    def _proposals(self) -> Proposals:
        """Less than the usual effort would save next to nothing here, and give worse plans."""
        planner = new_planner(weight_set_at(self.known), max(self._effort, HEADLINE_EFFORT))
        return proposals_at(self.known, planner, self._stream)

    @cached_property
    def _endgame(self) -> Endgame:
        return Endgame(self.known)

    def _improve(self) -> None:
        """Keep the planner's plan unless an exact search finds better."""
        endgame = self._endgame
        if self.known.start.unknown_count > MOST_EXACT:
            if (way_on := endgame.way_on()) is not None:
                self.plan = self.plan or way_on
                return
            loss, is_best = endgame.loss(), False
        elif self.tries or not self.plan or free_trip(self.known):
            loss, is_best = endgame.loss(), bool(free_trip(self.known))
        else:
            planners = endgame.loss_after(self.plan)
            loss = min(endgame.loss(planners), planners) if planners else 0
            is_best = loss == planners
        if not is_best:
            plan, is_tried = endgame.best_plan(loss)
            if is_tried:
                self.tries = self.tries or [plan]
            self.plan = (self.plan or plan) if is_tried else plan
        self._loss, chance = loss, endgame.worth(loss).chance
        self._certain = (
            WON if chance == 1 else DEAD if chance == 0 and self._is_hopeless() else None
        )

    def _is_hopeless(self) -> bool:
        """With a stake, the play that pays the best may give up a small chance of a win."""
        scoring = self.known.rules.scoring
        if not scoring.stake:
            return True
        for_a_win = self.known.copy()
        for_a_win.rules = replace(for_a_win.rules, scoring=replace(scoring, stake=0))
        endgame = Endgame(for_a_win)
        return endgame.worth(endgame.loss()).chance == 0

    # What the plans are worth

    def advice(self) -> Advice:
        if self._cards_home is not None:
            plans = [self._exact_plan(self.plan, float(self._certain == WON), self._cards_home)]
        elif not self.plan:
            plans = [self._exact_plan((), 0, self.known.cards_home)]
        elif self._loss is not None:
            plans = list(self._exact_plans(self._loss))
        else:
            plans = list(self._sampled_plans())
        return Advice(
            **vars(plans[0]),
            choices=plans,
            certain=self._certain,
            assumes=assumed_at(self.known),
            tries=[list(map(str, plan)) for plan in self.tries],
        )

    @cached_property
    def _rivals(self) -> list[Moves]:
        """A certain win needs none, and a try may yet change them all."""
        if self.tries or self._certain == WON:
            return []
        plans = self._proposals.own, *islice(self._proposals.others, _MOST_LOOKED_AT)
        others = [plan for plan in dict.fromkeys(plans) if plan and plan != self.plan]
        return others[: _MOST_PLANS - 1]

    def _exact_plans(self, loss: int) -> Iterator[Plan]:
        losses = {self.plan: loss}
        with suppress(TooHardError):
            for plan in self._rivals:
                losses[plan] = self._endgame.loss_after(plan)
        for plan in sorted(losses, key=losses.__getitem__):
            yield self._exact_plan(plan, *self._endgame.worth(losses[plan]))

    def _exact_plan(self, plan: Moves, chance: float, cards_home: float) -> Plan:
        known = self.known
        score = known.score + (cards_home - known.cards_home) * known.rules.scoring.to_foundation
        if known.rules.scoring.stake and payoff(known.rules.scoring, 0) is None:
            score = self._sampler.rollouts(plan, self._games).score.mean()  # more than cards count
        return self._priced(plan, Estimate(chance, chance, chance), score)

    @property
    def _games(self) -> int:
        return _GAMES_FOR_EACH_EFFORT * (1 + self._effort)

    @cached_property
    def _sampler(self) -> PlanSampler:
        return PlanSampler(self.known, self._games, self._stream)

    def _sampled_plans(self) -> Iterator[Plan]:
        """A rival gets the best plan's figures less the gap in their values on the same cards.

        That gap is far steadier than the one between their results.
        """
        known, games, few = self.known, self._games, self._games // _FOR_A_RIVAL
        best, edge = self._sampler.rollouts(self.plan, games), edge_at(known)
        each = {self.plan: best}
        each |= {plan: self._sampler.rollouts(plan, few) for plan in self._rivals}
        value = best.lambda_return[:few].mean()
        gaps = {plan: max(value - each[plan].lambda_return[:few].mean(), 0) for plan in each}
        a_card = known.rules.scoring.to_foundation
        for plan in sorted(gaps, key=gaps.__getitem__):
            rate, sample = best.won.mean() - gaps[plan], games
            if known.rules.passes and plan != self.plan:  # the values are then of cards home
                rate, sample = best.won.mean() + (each[plan].won - best.won[:few]).mean(), few
            wins = round(sample * min(max(rate, 0), 1))
            chance = Estimate(*(round(edge.chance(end), 4) for end in wilson(wins, sample)))
            gain = best.score.mean() - known.score
            gain = max(gain - gaps[plan] * len(PACK) * a_card, min(gain, 0))
            room = max((len(PACK) - known.cards_home) * a_card, gain)
            score = known.score + min(gain * (1 + edge.gain), room)
            yield self._priced(plan, Estimate(0, 0, 0) if self._certain else chance, score)

    def _priced(self, plan: Moves, chance: Estimate, score: float) -> Plan:
        dollars = round(float(score), 2) if self.known.rules.scoring.stake else None
        value, low, high = map(float, chance)
        return Plan(list(map(str, plan)), value, low, high, dollars)
