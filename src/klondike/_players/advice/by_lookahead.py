"""Advice under any rules: `lookahead` plays rival plans out, and the one that does best wins."""

from collections.abc import Iterator
from functools import cached_property
from math import ceil, log2

import numpy as np

from klondike._game.cards import UNKNOWN
from klondike._game.outcome import replay
from klondike._kernels.compile import Array
from klondike._players.advice import DEAD, Plan
from klondike._players.advice.adviser import MOST_PLANS, Adviser, Worth, games_at
from klondike._players.advice.column_rollouts import ColumnSampler, PackedPlan
from klondike._players.advice.knowledge import Moves, known_table, played_on
from klondike._players.catalogue import HEADLINE_EFFORT
from klondike._players.loop import GameRow

# The cards that chose a plan would flatter it, so its chance comes from others.
_FOR_CHOOSING, _FOR_THE_CHANCE = range(2)

_RACE = 3  # times the games that a chance gets
_NODES_A_GAME = 4000  # where rollouts take more, there are fewer of them
_FEWEST_GAMES = 16
_SURE_GAMES = 48  # if the player's own plan wins all of so many, there is no race


class LookaheadAdviser(Adviser):
    solver_nodes = 300_000

    def _choose(self) -> None:
        self._packed: dict[Moves, PackedPlan] = {}
        self._played: dict[Moves, Array] = {}
        for plan, packed in self._sampler.proposals():
            self._packed.setdefault(plan, packed)
        if self._sampler.is_stuck:
            self.certain = DEAD
        if self.known.sight.undo:
            self.tries = self._first_turn_ups()
        racing = list(self._packed)
        if len(racing) > 1 and not self._is_sure(racing[0]):
            racing = self._race(racing)
        self.plan = racing[0] if racing else ()

    def _first_turn_ups(self) -> list[Moves]:
        """For each unknown card that a plan turns up, the first such plan."""
        known, found = self.known, dict[int, Moves]()
        for plan in self._packed:
            for index, column in enumerate(replay(known.start, known.rules, plan).columns):
                if UNKNOWN in column.face_up:
                    found.setdefault(index, plan)
        return list(found.values())

    def _is_sure(self, plan: Moves) -> bool:
        return all(self._games_of(plan, n)["won"].all() for n in (_FEWEST_GAMES, _SURE_GAMES))

    def _race(self, racing: list[Moves]) -> list[Moves]:
        """Successive halving, down to one plan. A tie goes to the one that was proposed first."""
        rounds, games = ceil(log2(len(racing))), 0
        # Cards home follow wins closely, and still tell plans apart where wins are rare.
        payoff = "score" if self.known.rules.scoring.stake else "cards_home"
        # Less than the usual effort would give worse plans than the calibration counts on.
        in_all = _RACE * self._affordable(max(self._effort, HEADLINE_EFFORT))
        for _ in range(rounds):
            games += max(in_all // (rounds * len(racing)), _FEWEST_GAMES)
            totals = {plan: int(self._games_of(plan, games)[payoff].sum()) for plan in racing}
            better = sorted(racing, key=totals.__getitem__, reverse=True)[: ceil(len(racing) / 2)]
            racing = [plan for plan in racing if plan in better]
        return racing

    def _games_of(self, plan: Moves, games: int) -> Array:
        played = self._played.get(plan, GameRow.zeros(0))
        if len(played) < games:
            more = range(len(played), games)
            rows = self._sampler.rollouts(self._packed[plan], more, _FOR_CHOOSING)
            played = self._played[plan] = np.concatenate([played, rows])
        return played[:games]

    @cached_property
    def _sampler(self) -> ColumnSampler:
        return ColumnSampler(self.known, self._stream)

    def _affordable(self, effort: int) -> int:
        """The games for a chance. It goes by nodes and not by time, so all machines agree."""
        return max(
            games_at(effort) * _NODES_A_GAME // max(self._nodes_a_game, _NODES_A_GAME),
            _FEWEST_GAMES,
        )

    @cached_property
    def _nodes_a_game(self) -> int:
        before = self._sampler.nodes
        self._sampler.rollouts((), range(_FEWEST_GAMES), _FOR_CHOOSING)
        return (self._sampler.nodes - before) // _FEWEST_GAMES

    # What the plans are worth

    def quick_games(self) -> Array:
        """The chosen plan's rollouts, from which its chance is worked out."""
        return self._fresh_games(self._packed[self.plan])

    def _fresh_games(self, plan: PackedPlan) -> Array:
        return self._sampler.rollouts(plan, range(self._affordable(self._effort)), _FOR_THE_CHANCE)

    def _plans(self) -> Iterator[Plan]:
        """A rival gets the best plan's figures, less its gap to that plan on the same cards."""
        best = self.quick_games()
        rate, gain = best["won"].mean(), best["score"].mean() - self.known.score
        yield self._sampled_plan(self.plan, rate, len(best), gain)

        rivals = []
        for plan in () if self.tries else [each for each in self._played if each != self.plan]:
            theirs = self._played[plan]
            ours = self._games_of(self.plan, len(theirs))
            wins, points = (max(ours[n].mean() - theirs[n].mean(), 0) for n in ("won", "score"))
            less = max(gain - points, min(gain, 0))
            rivals.append(self._sampled_plan(plan, rate - wins, min(len(best), len(theirs)), less))
        rivals.sort(key=lambda rival: (rival.dollars or 0, rival.chance), reverse=True)
        yield from rivals[: MOST_PLANS - 1]

    def _games_after(self, plan: Moves) -> Array:
        """Of any moves, and not only those that the player would propose."""
        after = played_on(self.known, plan)
        then = known_table(after.position, after)
        then.seen |= after.seen
        games = range(self._affordable(self._effort))
        return ColumnSampler(then, self._stream).rollouts((), games, _FOR_THE_CHANCE)

    def _sampled_worth(self, plan: Moves) -> Worth:
        games = self._games_after(plan)
        return self._worth_of_games(games["won"], games["score"])

    def _tried(self, plan: Moves, best: Plan) -> Plan:
        theirs = self._games_after(plan)
        rate, score = theirs["won"].mean(), theirs["score"].mean()
        if best.low != best.high:
            ours = self.quick_games()
            rate, score = min(rate, ours["won"].mean()), min(score, ours["score"].mean())
        return self._sampled_plan(plan, rate, len(theirs), score - self.known.score)

    def _mean_score(self, plan: Moves) -> float:
        known = self.known
        if plan and known.start.unknown_count:
            return float(self._fresh_games(())["score"].mean())
        return played_on(known, plan).score
