"""Quick proofs of loss: play the relaxed game, and still get stuck."""

from typing import NamedTuple

from klondike._columns.rules import kin_under, parents_under
from klondike._columns.solver.relaxed import (
    FLOOR,
    Relaxed,
    Survey,
    leave,
    play_round,
    relax,
    welcome_in,
)
from klondike._columns.solver.state import Problem, State
from klondike._engine.bits import count, highest, lowest
from klondike._engine.cards import ALL_CARDS
from klondike._engine.compile import Array, Struct, inlined, kernel
from klondike._game.cards import PACK

STUCK = -1

_MOST_DEAD_ENDS = 10_000  # and then it gives up
_MOST_CHOICES = 3 * len(PACK)  # on one branch: a card is passed over by its three kin at most


class _Choice(Struct):
    """Is this card the next of its kin to leave? First yes is tried, and then no."""

    relaxed: Relaxed
    passed_over: int  # the cards that are not the next
    card: int  # as a set
    conflict: int  # the conflict set of yes, once that has failed


class Blocks(NamedTuple):
    survey: Survey
    choices: Array


def new_blocks() -> Blocks:
    return Blocks(Survey.new(), _Choice.zeros(_MOST_CHOICES + 1))


@kernel
def relaxed_rounds(problem: Problem, state: State, blocks: Blocks) -> int:
    """How long the relaxed game takes, or STUCK."""
    relax(problem, state, blocks.survey, blocks.choices[0].relaxed)
    blocks.choices[1] = blocks.choices[0]
    relaxed, rounds = blocks.choices[1].relaxed, 0
    while play_round(problem, blocks.survey, relaxed, 0):
        rounds += 1
    return rounds if problem.rules.packs * count(relaxed.home) >= problem.target else STUCK


@kernel
def is_crowded(problem: Problem, blocks: Blocks) -> bool:
    """Is the game of the last `relaxed_rounds` stuck too, if a parent takes one child at a time?

    Where kin contend, each order is tried, with conflict-directed backjumping (Prosser).
    """
    survey, choices, depth = blocks.survey, blocks.choices, 0
    choices[0].passed_over, dead_ends = 0, _MOST_DEAD_ENDS
    while dead_ends and depth < _MOST_CHOICES:
        choice: _Choice = choices[depth]
        waiting, contending = _play_uncontested(problem, survey, choice)
        if choice.relaxed.home == ALL_CARDS:
            return False
        if contending:
            choice.card, choice.conflict = 1 << highest(contending), 0
            depth += 1
            choices[depth] = choices[depth - 1]
            leave(survey, choices[depth].relaxed, choice.card)
            choices[depth].passed_over &= ~kin_under(problem.rules, choice.card)
            continue

        dead_ends -= 1
        conflict = kin_under(problem.rules, waiting)
        while depth and (choices[depth - 1].conflict or not choices[depth - 1].card & conflict):
            depth -= 1
            conflict |= choices[depth].conflict if choices[depth].card & conflict else 0
        if depth == 0:
            return True
        choices[depth - 1].conflict = conflict
        choices[depth] = choices[depth - 1]
        choices[depth].passed_over |= choices[depth].card
    return False


@inlined
def _play_uncontested(problem: Problem, survey: Survey, choice: _Choice) -> tuple[int, int]:
    """Returns the cards that their kin keep waiting, and those of them that could go next."""
    rules, relaxed = problem.rules, choice.relaxed
    while True:
        housed, gone = survey.built | relaxed.gone, relaxed.gone
        cards = (
            relaxed.movable & welcome_in(problem, relaxed) & ~housed & ~problem.loose_when_uncovered
        )
        held = waiting = contending = 0
        while cards:
            card = cards & -cards
            cards ^= card
            kin, parents = kin_under(rules, card), parents_under(rules, card)
            spaces = survey.spaces + count(survey.deepest & housed)
            spaces = spaces if card & rules.space_takers else 0
            room = count(parents & (relaxed.free | survey.hosts)) + spaces
            room -= count(kin & housed & ~relaxed.home)
            destinations = parents & ~_top_of_pile(survey, gone, card) | (FLOOR if spaces else 0)
            if destinations & relaxed.free == 0:
                held |= card
            elif room < count(kin & survey.tableau & ~housed):
                waiting |= card
                contending |= card if room > 0 else 0
        if not play_round(problem, survey, relaxed, held | waiting):
            return waiting, contending & ~choice.passed_over
        choice.passed_over &= ~kin_under(rules, relaxed.gone & ~housed)


@inlined
def _top_of_pile(survey: Survey, gone: int, card: int) -> int:
    """A card cannot be built on one that it carries."""
    while survey.cover[lowest(card)] & ~gone:
        card = survey.cover[lowest(card)]
    return card
