"""Quick proofs of loss: play a relaxed game, in which nothing is used up, and still get stuck.

There a card that has once been uncovered stays a free parent, a space stays a space, and a card
that has been home stays home. With two packs, what holds for either copy holds for both. Every real
move is among the relaxed game's moves.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.cards import ALL_CARDS, foundation_tops, next_for_foundation
from klondike._game.cards import PACK
from klondike._general.layout import (
    card_at,
    children_under,
    is_built,
    kin_under,
    parents_under,
    size_of,
)
from klondike._general.solver.state import ColumnProblem, ColumnState
from klondike._general.solver.steps import places_in_reach
from klondike._kernels.bits import count, highest, lowest, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel

_PACK_SIZE = len(PACK)
FLOOR = 1 << _PACK_SIZE  # as what a card lies on

STUCK = -1  # in place of a number of rounds

_MOST_DEAD_ENDS = 10_000  # before `is_crowded` gives up
_MOST_CHOICES = 3 * len(PACK)  # on one branch: a card is passed over by its three kin at most


# The relaxed game


class Survey(Struct):
    """How the cards lie at the start. All but `spaces` is made of sets."""

    beneath: Annotated[Array, np.int64, _PACK_SIZE]  # what each lies on
    cover: Annotated[Array, np.int64, _PACK_SIZE]  # the face-up card that lies on it
    released: Annotated[Array, np.int64, _PACK_SIZE]  # those that can move once it has left
    tableau: int
    built: int  # on a parent, or in a space that takes them
    hosts: int  # the parents of those
    deepest: int  # of each column
    spaces: int
    places: int  # of the stock and the waste


class Relaxed(Struct):
    """A position of the relaxed game. Its sets only grow, but for the last three."""

    uncovered: int
    movable: int
    free: int  # as parents
    at_hand: int  # loose, or in reach in the stock
    home: int
    gone: int  # from where they lay
    played: int  # from the hand
    unshaken: int  # places
    returnable_once: int
    returnable_twice: int


@kernel
def relax(problem: ColumnProblem, state: ColumnState, survey: Survey, relaxed: Relaxed) -> None:
    rules, layout, piles = problem.rules, state.layout, state.layout.piles
    for card in range(_PACK_SIZE):
        survey.beneath[card] = survey.cover[card] = survey.released[card] = 0
    uncovered = movable = 0
    survey.tableau = survey.built = survey.hosts = survey.deepest = survey.spaces = 0
    for column in range(rules.columns):
        beneath, run, down = FLOOR, 0, int(layout.face_down[column])
        for place in range(down + size_of(layout, column)):
            depth = place - down
            is_down = depth < 0
            card = card_at(layout, column, max(depth, 0))
            card = int(problem.hidden.face_down[column, place]) if is_down else card
            survey.beneath[card] |= beneath
            survey.released[card] |= run
            survey.tableau |= 1 << card
            survey.deepest |= (place == 0) << card
            carries = False
            if not is_down and is_built(rules, layout, column, depth):
                survey.built, survey.hosts = survey.built | 1 << card, survey.hosts | beneath
                carries = True
            if depth > 0 and not rules.moves_only_runs:
                survey.cover[lowest(beneath)], carries = 1 << card, True
            beneath, run = 1 << card, 1 << card | (run if carries else 0)
        uncovered, movable = uncovered | beneath, movable | run
        survey.spaces += beneath == FLOOR

    relaxed.uncovered = relaxed.free = uncovered
    relaxed.movable, relaxed.home, relaxed.gone, relaxed.played = movable, piles.home.once, 0, 0
    relaxed.at_hand = state.loose.once | _cards_at(problem, places_in_reach(problem, state))
    relaxed.unshaken = survey.places = piles.stock | piles.waste
    relaxed.returnable_once = piles.home.once if rules.returns else 0
    relaxed.returnable_twice = piles.home.twice if rules.returns else 0


@inlined
def welcome_in(problem: ColumnProblem, relaxed: Relaxed) -> int:
    welcome = children_under(problem.rules, relaxed.free & ALL_CARDS) | problem.loose_when_uncovered
    return welcome | (problem.rules.space_takers if relaxed.free & FLOOR else 0)


@inlined
def play_round(problem: ColumnProblem, survey: Survey, relaxed: Relaxed, held: int) -> bool:
    """All that can move does so at once, but that held cards only go home. Did anything?"""
    welcome, home = welcome_in(problem, relaxed), relaxed.home
    due = home | next_for_foundation(home)
    leaving = (relaxed.movable & welcome & ~held | relaxed.uncovered & due) & ~relaxed.gone
    playing = relaxed.at_hand & (welcome | due) & ~relaxed.played
    tops = foundation_tops(relaxed.returnable_once) | foundation_tops(relaxed.returnable_twice)
    returning = tops & welcome
    placed = relaxed.at_hand & welcome & ~relaxed.free

    relaxed.home |= due & (relaxed.uncovered | relaxed.at_hand)
    relaxed.played |= playing
    relaxed.returnable_once &= ~returning
    relaxed.returnable_twice &= ~returning
    relaxed.free |= placed | returning
    if playing and relaxed.unshaken:
        shaken = _shaken_loose(problem, survey.places, playing)
        relaxed.at_hand |= _cards_at(problem, shaken & relaxed.unshaken)
        relaxed.unshaken &= ~shaken
    leave(survey, relaxed, leaving)
    return leaving | playing | returning | placed != 0 or relaxed.home != home


@inlined
def leave(survey: Survey, relaxed: Relaxed, cards: int) -> None:
    relaxed.gone |= cards
    while cards:
        card = lowest(cards)
        cards = without_lowest(cards)
        relaxed.uncovered |= survey.beneath[card]
        relaxed.movable |= survey.released[card]
    relaxed.free |= relaxed.uncovered


@inlined
def _cards_at(problem: ColumnProblem, places: int) -> int:
    cards = 0
    while places:
        cards |= 1 << int(problem.hidden.stock[lowest(places)])
        places = without_lowest(places)
    return cards


@inlined
def _shaken_loose(problem: ColumnProblem, places: int, played: int) -> int:
    """Playing a card can bring up the place before its own, or any later one, but no other."""
    later = places
    while later and not played >> int(problem.hidden.stock[lowest(later)]) & 1:
        later = without_lowest(later)
    earlier = places ^ later
    return later | (1 << highest(earlier) if earlier and later else 0)


# The two tests for a block


class _Branch(Struct):
    """Is this card the next of its kin to leave? First yes is tried, and then no."""

    relaxed: Relaxed
    passed_over: int  # the cards that are not the next
    card: int  # as a set
    conflict: int  # the conflict set of yes, once that has failed


class BlockTests(NamedTuple):
    """The room that the tests work in."""

    survey: Survey
    choices: Array


def new_block_tests() -> BlockTests:
    return BlockTests(Survey.new(), _Branch.zeros(_MOST_CHOICES + 1))


@kernel
def relaxed_rounds(problem: ColumnProblem, state: ColumnState, blocks: BlockTests) -> int:
    """How long the relaxed game takes, or STUCK."""
    relax(problem, state, blocks.survey, blocks.choices[0].relaxed)
    blocks.choices[1] = blocks.choices[0]
    relaxed, rounds = blocks.choices[1].relaxed, 0
    while play_round(problem, blocks.survey, relaxed, 0):
        rounds += 1
    return rounds if problem.rules.packs * count(relaxed.home) >= problem.target else STUCK


@kernel
def is_crowded(problem: ColumnProblem, blocks: BlockTests) -> bool:
    """Is the game of the last `relaxed_rounds` stuck too, if a parent takes one child at a time?

    Where kin contend, each order is tried, with conflict-directed backjumping (Prosser).
    """
    survey, choices, depth = blocks.survey, blocks.choices, 0
    choices[0].passed_over, dead_ends = 0, _MOST_DEAD_ENDS
    while dead_ends and depth < _MOST_CHOICES:
        choice: _Branch = choices[depth]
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
def _play_uncontested(problem: ColumnProblem, survey: Survey, choice: _Branch) -> tuple[int, int]:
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
    """The top card of those that this one carries. It cannot be built on that one."""
    while survey.cover[lowest(card)] & ~gone:
        card = survey.cover[lowest(card)]
    return card
