"""Advice under classic rules: the planner's choice, unless an exact search finds better."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

from klondike._game.cards import PACK
from klondike._players.advice import DEAD, WON, Plan
from klondike._players.advice.adviser import MOST_PLANS, Adviser, games_at
from klondike._players.advice.endgame import Endgame, TooHardError
from klondike._players.advice.knowledge import MOST_EXACT, Moves, free_trip, is_blocked
from klondike._players.advice.proposals import Proposals, proposals_at
from klondike._players.advice.rollouts import PlanSampler
from klondike._players.catalogue import HEADLINE_EFFORT
from klondike._players.planner.planning import new_planner, weight_set_at

_MOST_LOOKED_AT = 12  # of the planner's choices, many of which begin with the same plan
_FOR_A_RIVAL = 5  # it plays one in so many of the games


class PlannerAdviser(Adviser):
    called = "The planner"
    solver_nodes = 2_000_000
    _loss: int | None = None  # where the exact search has found it

    def _choose(self) -> None:
        self.plan, self.tries = self._proposals.own, self._proposals.tries
        with suppress(TooHardError):
            self._improve()
        if is_blocked(self.known):
            self.certain = DEAD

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
        elif (is_free := bool(free_trip(self.known))) or self.tries or not self.plan:
            loss, is_best = endgame.loss(), is_free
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
        self.certain = WON if chance == 1 else DEAD if chance == 0 and self._is_hopeless() else None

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

    def _plans(self) -> Iterator[Plan]:
        return self._sampled_plans() if self._loss is None else self._exact_plans(self._loss)

    @cached_property
    def _rivals(self) -> list[Moves]:
        """A certain win needs none, and a try may yet change them all."""
        if self.tries or self.certain == WON:
            return []
        plans = self._proposals.own, *islice(self._proposals.others, _MOST_LOOKED_AT)
        others = [plan for plan in dict.fromkeys(plans) if plan and plan != self.plan]
        return others[: MOST_PLANS - 1]

    def _exact_plans(self, loss: int) -> Iterator[Plan]:
        losses = {self.plan: loss}
        with suppress(TooHardError):
            for plan in self._rivals:
                losses[plan] = self._endgame.loss_after(plan)
        for plan in sorted(losses, key=losses.__getitem__):
            yield self._exact_plan(plan, *self._endgame.worth(losses[plan]))

    def _mean_score(self, plan: Moves) -> float:
        return float(self._sampler.rollouts(plan, games_at(self._effort)).score.mean())

    @cached_property
    def _sampler(self) -> PlanSampler:
        return PlanSampler(self.known, games_at(self._effort), self._stream)

    def _sampled_plans(self) -> Iterator[Plan]:
        """A rival gets the best plan's figures less the gap in their values on the same cards.

        That gap is far steadier than the one between their results.
        """
        known, games = self.known, games_at(self._effort)
        few = games // _FOR_A_RIVAL
        best = self._sampler.rollouts(self.plan, games)
        each = {self.plan: best}
        each |= {plan: self._sampler.rollouts(plan, few) for plan in self._rivals}
        value = best.lambda_return[:few].mean()
        gaps = {plan: max(value - each[plan].lambda_return[:few].mean(), 0) for plan in each}
        a_card = known.rules.scoring.to_foundation
        for plan in sorted(gaps, key=gaps.__getitem__):
            rate, sample = best.won.mean() - gaps[plan], games
            if known.rules.passes and plan != self.plan:  # the values are then of cards home
                rate, sample = best.won.mean() + (each[plan].won - best.won[:few]).mean(), few
            gain = best.score.mean() - known.score
            gain = max(gain - gaps[plan] * len(PACK) * a_card, min(gain, 0))
            yield self._sampled_plan(plan, rate, sample, gain)
