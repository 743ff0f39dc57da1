"""Advice under classic rules: the planner's choice, unless an exact search finds better."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

from klondike._game.cards import PACK
from klondike._game.rules import payoff
from klondike._players.advice import DEAD, WON, Plan
from klondike._players.advice.adviser import MOST_PLANS, Adviser, Worth, games_at
from klondike._players.advice.endgame import Endgame, TooHardError
from klondike._players.advice.knowledge import (
    MOST_EXACT,
    Moves,
    free_trip,
    glimpsed,
    is_blocked,
    played_on,
)
from klondike._players.advice.proposals import Proposals, proposals_at
from klondike._players.advice.rollouts import PlanSampler, Rollouts
from klondike._players.catalogue import HEADLINE_EFFORT
from klondike._players.planner.planning import new_planner, weight_set_at
from klondike._players.planner.settings import LOOKAHEADS

_MOST_LOOKED_AT = 12  # of the planner's choices, many of which begin with the same plan
_FOR_A_RIVAL = 5  # it plays one in so many of the games
_FOR_SHORT_GAMES, _FOR_WHOLE_GAMES = 2, 4  # the same, in a review


class PlannerAdviser(Adviser):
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
        known, is_open = self.known, self.known.start.unknown_count > MOST_EXACT
        if is_open and glimpsed(played_on(known, self.plan)):
            return
        endgame = self._endgame
        if is_open:
            if (way_on := endgame.way_on()) is not None:
                self.plan = self.plan or way_on
                return
            loss, is_best = endgame.loss(), False
        elif (is_free := bool(free_trip(known))) or self.tries or not self.plan:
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
        self._loss, chance = loss, endgame.prospect(loss).chance
        self.certain = WON if chance == 1 else DEAD if chance == 0 and self._is_hopeless() else None

    def _is_hopeless(self) -> bool:
        """With a stake, the play that pays the best may give up a small chance of a win."""
        scoring = self.known.rules.scoring
        if not scoring.stake:
            return True
        for_a_win = self.known.copy()
        for_a_win.rules = replace(for_a_win.rules, scoring=replace(scoring, stake=0))
        endgame = Endgame(for_a_win)
        return endgame.prospect(endgame.loss()).chance == 0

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
            yield self._exact_plan(plan, *self._endgame.prospect(losses[plan]))

    def _exactly(self, plan: Moves) -> Plan | None:
        if self._loss is not None and (plan or not self.plan):
            with suppress(TooHardError):
                loss = self._loss if plan == self.plan else self._endgame.loss_after(plan)
                return self._exact_plan(plan, *self._endgame.prospect(loss))
        return super()._exactly(plan)

    def _sampled_worth(self, plan: Moves) -> Worth:
        """Short rollouts serve where the planner's values measure what the game is played for."""
        rules, games = self.known.rules, games_at(self._effort)
        stake, lost = rules.scoring.stake, payoff(rules.scoring, 0)
        if not (lost is not None if rules.passes else not stake):
            whole = self._sampler.rollouts(plan, games // _FOR_WHOLE_GAMES)
            return self._worth_of_games(whole.won, whole.score)
        reach = LOOKAHEADS[weight_set_at(self.known)].reach
        values = self._sampler.short_rollouts(plan, games // _FOR_SHORT_GAMES, reach)
        if lost is not None:
            values = lost + values * len(PACK) * rules.scoring.to_foundation
        return Worth(float(values.mean()), values)

    def _mean_score(self, plan: Moves) -> float:
        return float(self._sampler.rollouts(plan, games_at(self._effort)).score.mean())

    @cached_property
    def _sampler(self) -> PlanSampler:
        return PlanSampler(self.known, self._stream)

    @cached_property
    def _best_games(self) -> Rollouts:
        return self._sampler.rollouts(self.plan, games_at(self._effort))

    def _sampled_plans(self) -> Iterator[Plan]:
        few = games_at(self._effort) // _FOR_A_RIVAL
        each = {self.plan: self._best_games}
        each |= {plan: self._sampler.rollouts(plan, few) for plan in self._rivals}
        for plan in sorted(each, key=lambda plan: self._gap(each[plan])):
            yield self._beside_the_best(plan, each[plan])

    def _tried(self, plan: Moves, best: Plan) -> Plan:
        theirs = self._sampler.rollouts(plan, games_at(self._effort))
        if best.low == best.high or not theirs.won.any():  # the gap would leave it a chance
            gain = theirs.score.mean() - self.known.score
            return self._sampled_plan(plan, theirs.won.mean(), len(theirs.won), gain)
        return self._beside_the_best(plan, theirs)

    def _gap(self, theirs: Rollouts) -> float:
        ours = self._best_games.lambda_return[: len(theirs.won)]
        return max(float(ours.mean() - theirs.lambda_return.mean()), 0)

    def _beside_the_best(self, plan: Moves, theirs: Rollouts) -> Plan:
        """A rival gets the best plan's figures less the gap in their values on the same cards.

        That gap is far steadier than the one between their results.
        """
        known, best, gap = self.known, self._best_games, self._gap(theirs)
        rate, sample = best.won.mean() - gap, len(best.won)
        if known.rules.passes:  # the values are then of cards home
            sample = len(theirs.won)
            rate = best.won.mean() + (theirs.won - best.won[:sample]).mean()
        gain = best.score.mean() - known.score
        gain = max(gain - gap * len(PACK) * known.rules.scoring.to_foundation, min(gain, 0))
        return self._sampled_plan(plan, rate, sample, gain)
