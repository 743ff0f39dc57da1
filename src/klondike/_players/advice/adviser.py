"""What advice is under any rules. It is certain where it can be, and else a player's."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np

from klondike._best_play.goals import most_home, short_moves, solver_under
from klondike._game.cards import UNKNOWN
from klondike._game.errors import IllegalMoveError
from klondike._game.moves import FOUNDATION, CardMove, parse_move
from klondike._game.rules import payoff
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._kernels.compile import Array
from klondike._players.advice import DEAD, WON, Advice, Plan
from klondike._players.advice.edge import edge_at
from klondike._players.advice.knowledge import (
    Moves,
    assumed_at,
    draws_freely,
    has_news,
    known_table,
    played_on,
    shows_unknown,
)
from klondike._players.advice.reasons import reason_for
from klondike._statistics import Estimate, wilson

MOST_PLANS = 3


def games_at(effort: int) -> int:
    """The rollouts behind a chance."""
    return 20 * (1 + effort)


class Worth(NamedTuple):
    """A plan's chance, or with a stake its dollars, in the steadiest way that is known."""

    value: float
    samples: Array  # the quick player's, over the same cards for every plan

    @property
    def is_exact(self) -> bool:
        return len(self.samples) == 1


class Adviser(ABC):
    """Making one chooses the plan. What it is worth may take far longer to find out."""

    solver_nodes: ClassVar[int]

    def __init__(self, known: RefereeTable, effort: int, stream: int, memory_mb: int) -> None:
        self.known, self._effort, self._stream = known, effort, stream
        self._memory_mb = memory_mb
        self.plan: Moves = ()
        self.tries: list[Moves] = []
        self.certain: str | None = None
        self._cards_home: float | None = None  # where the plan's end is known

        if self._needs_only_draws():
            self.plan, self.certain = self._sending_home(), WON
            self._cards_home = known.rules.patience.cards
        elif known.start.unknown_count or not self._solve():
            self._choose()
        if self.certain == DEAD and not known.rules.scoring.stake:
            self.plan, self.tries = (), []

    @abstractmethod
    def _choose(self) -> None:
        """Set the plan and the tries, and what is certain if anything is."""

    @abstractmethod
    def _plans(self) -> Iterable[Plan]:
        """The chosen plan and its rivals, each with its worth."""

    @abstractmethod
    def _tried(self, plan: Moves, best: Plan) -> Plan:
        """Any plan's worth by sampling. Sampling alone never puts it above the best."""

    @abstractmethod
    def _sampled_worth(self, plan: Moves) -> Worth:
        """Of any plan."""

    @abstractmethod
    def _mean_score(self, plan: Moves) -> float:
        """At the end of the game, by sampling."""

    def _needs_only_draws(self) -> bool:
        """With nothing face down and all the stock in reach, the lowest card can always go home."""
        rules, is_open = self.known.rules, not any(each.face_down for each in self.known.columns)
        is_in_reach = draws_freely(rules) and rules.draw == 1
        return is_open and is_in_reach and self.known.start.unknown_count > 0

    def _sending_home(self) -> Moves:
        table = self.known.copy()
        while not shows_unknown(table):
            legal = table.legal_moves()
            homeward = (m for m in legal if isinstance(m, CardMove) and m.to == FOUNDATION)
            table.play(next(homeward, legal[-1]))
        return tuple(table.moves)

    def _solve(self) -> bool:
        """With no card unknown, the solver is fair. Does it decide the game?"""
        solver = solver_under(self.known.rules, self.solver_nodes, self._memory_mb)
        found = solver.solve(self.known)
        if found.verdict is Verdict.WINNABLE:
            self.plan, self.certain = tuple(short_moves(self.known, found)), WON
            self._cards_home = self.known.rules.patience.cards
        elif found.verdict is Verdict.UNWINNABLE:
            self.certain, self._cards_home = DEAD, self.known.cards_home
            if self.known.rules.scoring.stake:
                best = most_home(solver, self.known, found)
                self.plan, self._cards_home = tuple(best.result.moves()), best.value
        return self.certain is not None

    # What the plans are worth

    def advice(self, tried: Moves | None = None) -> Advice:
        is_settled = self._cards_home is not None or not self.plan
        exact = self._exactly(self.plan) if is_settled else None
        plans = [exact] if exact else list(self._plans())
        return Advice(
            **vars(plans[0]),
            choices=plans,
            certain=self.certain,
            assumes=assumed_at(self.known),
            tries=[list(map(str, plan)) for plan in self.tries],
            tried=None if tried is None else self._price(tried, plans),
        )

    def _price(self, plan: Moves, choices: list[Plan]) -> Plan:
        """A plan that leaves the same table as a choice has that choice's figures."""
        known = self.known
        try:
            after = played_on(known, plan).position
        except IllegalMoveError as error:
            raise IllegalMoveError(
                f"the plan to try cannot be made with the cards that are known: {error}"
            ) from error
        if any(UNKNOWN in column.face_up[:-1] for column in after.tableau):
            raise IllegalMoveError("the plan to try must stop before it deals onto an unknown card")
        same = (
            choice
            for choice in choices
            if choice.moves and played_on(known, map(parse_move, choice.moves)).position == after
        )
        found = next(same, None) or self._exactly(plan)
        if not found and (then := self._adviser_after(plan)):
            found = then._exactly(then.plan) or self._tried(plan + then.plan, choices[0])
        found = found or self._tried(plan, choices[0])
        return replace(found, moves=list(map(str, plan)), why=reason_for(known, plan))

    def worth(self, plan: Moves) -> Worth:
        if exact := self._exactly(plan):
            value = exact.chance if exact.dollars is None else exact.dollars
            return Worth(value, np.array([value]))
        if plan != self.plan and (then := self._adviser_after(plan)):
            return then.worth(then.plan)
        return self._sampled_worth(plan)

    def _adviser_after(self, plan: Moves) -> "Adviser | None":
        """If it shows no card. The quick player might miss how the advice would go on."""
        after, settings = played_on(self.known, plan), (self._effort, self._stream, self._memory_mb)
        if has_news(self.known, after):
            return None
        return type(self)(known_table(after.position, after), *settings)

    def _worth_of_games(self, won: Array, score: Array) -> Worth:
        """From the quick player's whole games."""
        if self.known.rules.scoring.stake:
            return Worth(self._raised(float(score.mean()) - self.known.score), score)
        return Worth(edge_at(self.known).chance(float(won.mean())), won.astype(float))

    def _exactly(self, plan: Moves) -> Plan | None:
        """A plan's worth, where this adviser knows it without sampling."""
        known = self.known
        if plan == self.plan and self._cards_home is not None:
            return self._exact_plan(plan, float(self.certain == WON), self._cards_home)
        if plan == self.plan:
            return None if plan else self._exact_plan((), 0, known.cards_home)
        if self.certain == DEAD and not known.rules.scoring.stake:
            return self._exact_plan(plan, 0, known.cards_home)
        if self._needs_only_draws() or played_on(known, plan).won:
            return self._exact_plan(plan, 1, known.rules.patience.cards)
        return None

    def _exact_plan(self, plan: Moves, chance: float, cards_home: float) -> Plan:
        known = self.known
        score = known.score + (cards_home - known.cards_home) * known.rules.scoring.to_foundation
        if known.rules.scoring.stake and payoff(known.rules.scoring, 0) is None:
            score = self._mean_score(plan)  # more than cards count
        return self._priced(plan, Estimate(chance, chance, chance), score)

    def _sampled_plan(self, plan: Moves, rate: float, games: int, gain: float) -> Plan:
        """From a quick player's wins and points, which following the advice improves on."""
        edge, wins = edge_at(self.known), round(games * min(max(rate, 0), 1))
        chance = Estimate(*(round(edge.chance(end), 4) for end in wilson(wins, games)))
        is_dead = self.certain == DEAD
        return self._priced(plan, Estimate(0, 0, 0) if is_dead else chance, self._raised(gain))

    def _raised(self, gain: float) -> float:
        """The score that following the advice reaches, where the quick player gains so much."""
        known = self.known
        cards_out = known.rules.patience.cards - known.cards_home
        room = max(cards_out * known.rules.scoring.to_foundation, gain)
        return known.score + min(gain * (1 + edge_at(known).gain), room)

    def _priced(self, plan: Moves, chance: Estimate, score: float) -> Plan:
        dollars = round(float(score), 2) if self.known.rules.scoring.stake else None
        value, low, high = map(float, chance)
        return Plan(list(map(str, plan)), value, low, high, dollars, reason_for(self.known, plan))
