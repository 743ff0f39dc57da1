"""What advice is under any rules. It is certain where it can be, and else a player's."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from klondike._best_play.goals import most_home, short_moves, solver_under
from klondike._game.moves import FOUNDATION, CardMove
from klondike._game.rules import payoff
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._players.advice import DEAD, WON, Advice, Plan
from klondike._players.advice.edge import edge_at
from klondike._players.advice.knowledge import Moves, assumed_at, draws_freely, shows_unknown
from klondike._statistics import Estimate, wilson

MOST_PLANS = 3


def games_at(effort: int) -> int:
    """The rollouts behind a chance."""
    return 20 * (1 + effort)


class Adviser(ABC):
    """Making one chooses the plan. What it is worth may take far longer to find out."""

    called: ClassVar[str]  # at the start of a sentence
    solver_nodes: ClassVar[int]

    def __init__(self, known: RefereeTable, effort: int, stream: int, memory_mb: int) -> None:
        self.known, self._effort, self._stream = known, effort, stream
        self.plan: Moves = ()
        self.tries: list[Moves] = []
        self.certain: str | None = None
        self._cards_home: float | None = None  # where the plan's end is known

        if self._needs_only_draws():
            self.plan, self.certain = self._sending_home(), WON
            self._cards_home = known.rules.patience.cards
        elif known.start.unknown_count or not self._solve(memory_mb):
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

    def _solve(self, memory_mb: int) -> bool:
        """With no card unknown, the solver is fair. Does it decide the game?"""
        solver = solver_under(self.known.rules, self.solver_nodes, memory_mb)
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

    def advice(self) -> Advice:
        if self._cards_home is not None:
            plans = [self._exact_plan(self.plan, float(self.certain == WON), self._cards_home)]
        elif not self.plan:
            plans = [self._exact_plan((), 0, self.known.cards_home)]
        else:
            plans = list(self._plans())
        return Advice(
            **vars(plans[0]),
            choices=plans,
            certain=self.certain,
            assumes=assumed_at(self.known),
            tries=[list(map(str, plan)) for plan in self.tries],
        )

    def _exact_plan(self, plan: Moves, chance: float, cards_home: float) -> Plan:
        known = self.known
        score = known.score + (cards_home - known.cards_home) * known.rules.scoring.to_foundation
        if known.rules.scoring.stake and payoff(known.rules.scoring, 0) is None:
            score = self._mean_score(plan)  # more than cards count
        return self._priced(plan, Estimate(chance, chance, chance), score)

    def _sampled_plan(self, plan: Moves, rate: float, games: int, gain: float) -> Plan:
        """From a quick player's wins and points, which following the advice improves on."""
        known, edge, wins = self.known, edge_at(self.known), round(games * min(max(rate, 0), 1))
        chance = Estimate(*(round(edge.chance(end), 4) for end in wilson(wins, games)))
        cards_out = known.rules.patience.cards - known.cards_home
        room = max(cards_out * known.rules.scoring.to_foundation, gain)
        score = known.score + min(gain * (1 + edge.gain), room)
        return self._priced(plan, Estimate(0, 0, 0) if self.certain else chance, score)

    def _priced(self, plan: Moves, chance: Estimate, score: float) -> Plan:
        dollars = round(float(score), 2) if self.known.rules.scoring.stake else None
        value, low, high = map(float, chance)
        return Plan(list(map(str, plan)), value, low, high, dollars)
