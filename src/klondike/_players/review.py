"""A fair review of a game, which splits its result into skill and luck.

Each position has one worth, which serves both after a step and before the next, so the parts add
up. docs/audit.md has the method.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import sqrt
from typing import Any, NamedTuple

from klondike._game.moves import Move
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._players.advice import Label, Review, Step, unit_under
from klondike._players.advice.adviser import Adviser
from klondike._players.advice.knowledge import Moves, has_news, played_on, shows_unknown
from klondike._players.advice.reasons import Reason, reason_against
from klondike._players.advice.weighing import adviser_at

_PLACES = 4
_NOISE = 2  # standard errors. Two plans that are closer count as equal
_CARDS_A_WIN = 25  # with a stake, so many cards home weigh as much as a win does without


# The least that each costs, as a share of a win.
_LEAST_COSTS = {Label.BLUNDER: 0.2, Label.MISTAKE: 0.1, Label.INACCURACY: 0.04}


class Judging(NamedTuple):
    """The arguments of `adviser_at`."""

    effort: int | None
    stream: int
    memory_mb: int


def a_win(rules: Rules) -> float:
    """What labels and lucky cards are measured against, in a review's unit."""
    return max(_CARDS_A_WIN * rules.scoring.to_foundation, 1) if rules.scoring.stake else 1


def label_for(skill: float, rules: Rules) -> Label | None:
    cost = round(-skill / a_win(rules), _PLACES)
    return next((label for label, least in _LEAST_COSTS.items() if cost >= least), None)


class Judgement:
    """Some moves beside the best plan, from what their player had seen and no more."""

    def __init__(self, adviser: Adviser, moves: Sequence[Move]) -> None:
        self.known, self.moves, self.plan = adviser.known, tuple(moves), adviser.plan
        best = adviser.worth(self.plan)
        self.before = self.after = round(best.value, _PLACES)
        if moves and not self._keeps_to_the_plan():
            played = adviser.worth(self.moves)
            gaps = best.samples - played.samples
            if played.is_exact or abs(gaps.mean()) > _NOISE * gaps.std() / sqrt(len(gaps)):
                self.settle(played.value)

    def settle(self, worth: float) -> None:
        """If the moves are worth more than the adviser's plan, they were the best."""
        self.after = round(worth, _PLACES)
        self.before = max(self.before, self.after)

    def _keeps_to_the_plan(self) -> bool:
        if self.moves == self.plan[: len(self.moves)]:
            return True
        ours, theirs = (played_on(self.known, each).position for each in (self.moves, self.plan))
        return ours == theirs

    @property
    def shows_a_card(self) -> bool:
        return has_news(self.known, played_on(self.known, self.moves))

    @property
    def skill(self) -> float:
        return round(self.after - self.before, _PLACES)

    @property
    def label(self) -> Label | None:
        return label_for(self.skill, self.known.rules)

    @cached_property
    def reason(self) -> Reason:
        return reason_against(self.known, self.plan, self.moves)

    def as_step(self, made: int, luck: float) -> Step:
        """After so many moves of the game."""
        fault: dict[str, Any] = {}
        if self.label:
            better = list(map(str, self.plan))
            fault = {"better": better, "why": self.reason.words, "kind": self.reason.slip}
        luck = round(luck, _PLACES)
        return Step(made + 1, made + len(self.moves), self.skill, luck, self.label, **fault)


def review_of(
    start: RefereeTable,
    moves: Sequence[Move],
    gives_up: bool,
    judging: Judging,
    advance: Callable[[int], None] = lambda _moves: None,
) -> Review:
    """Of these moves from a table. `advance` is told how many more have been judged."""
    judgements, rules = [], start.rules
    for judgement in judgements_of(start, tuple(moves), judging):
        judgements.append(judgement)
        advance(len(judgement.moves))

    *played, last = judgements
    table = played_on(start, moves)
    gives_up = gives_up and not table.won
    if not last.moves and gives_up:
        last.settle(table.score if rules.scoring.stake else 0)
    if played and not last.moves and not played[-1].shows_a_card:
        played[-1].settle(last.before)  # or what the two differ by would be luck, with no card
    is_a_step = last.moves or gives_up

    steps, made = [], 0
    for index, each in enumerate(judgements if is_a_step else played):
        luck = 0 if each is last else judgements[index + 1].before - each.after
        steps.append(each.as_step(made, luck))
        made += len(each.moves)
    skill, luck = (
        round(sum(getattr(s, part) for s in steps), _PLACES) for part in ("skill", "luck")
    )
    return Review(unit_under(rules), judgements[0].before, last.after, skill, luck, steps)


def judgements_of(table: RefereeTable, moves: Moves, judging: Judging) -> Iterator[Judgement]:
    """One for each step, and a last with no moves, unless a card that shows has no name."""
    table = table.copy()
    while True:
        adviser = adviser_at(table, *judging)
        table.seen |= adviser.known.seen  # with Undo, what its tries have shown
        stretch = _up_to_news(adviser.known, moves)
        yield Judgement(adviser, stretch)
        table, moves = played_on(table, stretch), moves[len(stretch) :]
        if not stretch or (not moves and shows_unknown(table)):
            return


def _up_to_news(known: RefereeTable, moves: Moves) -> Moves:
    table = known.copy()
    for made, move in enumerate(moves, 1):
        table.play(move)
        if has_news(known, table):
            return moves[:made]
    return moves
