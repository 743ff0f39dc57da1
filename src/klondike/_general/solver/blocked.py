"""A quick proof of loss: play a relaxed game, in which nothing is used up, and still get stuck.

There a card that has once been uncovered stays a free parent, a space stays a space, and a card
that has been home stays home. With two packs, what holds for either copy holds for both. Every real
move is among the relaxed game's moves.
"""

from typing import Annotated

import numpy as np

from klondike._classic.cards import ALL_CARDS, foundation_tops, next_for_foundation
from klondike._game.cards import PACK
from klondike._general.layout import (
    card_at,
    children_under,
    is_built,
    size_of,
)
from klondike._general.solver.state import ColumnProblem, ColumnState, meets_aim
from klondike._general.solver.steps import places_in_reach
from klondike._kernels.bits import highest, lowest, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel

_PACK_SIZE = len(PACK)
FLOOR = 1 << _PACK_SIZE  # as what a card lies on

STUCK = -1  # in place of a number of rounds


class Survey(Struct):
    """How the cards lie at the start, as sets."""

    beneath: Annotated[Array, np.int64, _PACK_SIZE]  # what each lies on
    cover: Annotated[Array, np.int64, _PACK_SIZE]  # the face-up card that lies on it
    released: Annotated[Array, np.int64, _PACK_SIZE]  # those that can move once it has left
    tableau: int
    built: int  # on a parent, or in a space that takes them
    hosts: int  # the parents of those
    deepest: int  # of each column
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
    survey.tableau = survey.built = survey.hosts = survey.deepest = 0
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

    relaxed.uncovered = relaxed.free = uncovered
    relaxed.movable, relaxed.home, relaxed.gone, relaxed.played = movable, piles.home.once, 0, 0
    relaxed.at_hand = state.loose.once | cards_at(problem, places_in_reach(rules, piles))
    relaxed.unshaken = survey.places = piles.stock | piles.waste
    relaxed.returnable_once = piles.home.once if rules.returns else 0
    relaxed.returnable_twice = piles.home.twice if rules.returns else 0


@inlined
def play_round(problem: ColumnProblem, survey: Survey, relaxed: Relaxed, at_will: int) -> bool:
    """All that can move does so at once, and some cards even with no place. Did anything?"""
    welcome, home = children_under(problem.rules, relaxed.free & ALL_CARDS) | at_will, relaxed.home
    welcome |= problem.rules.space_takers if relaxed.free & FLOOR else 0
    due = home | next_for_foundation(home)
    leaving = (relaxed.movable & welcome | relaxed.uncovered & due) & ~relaxed.gone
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
        shaken = shaken_loose(problem, survey.places, playing)
        relaxed.at_hand |= cards_at(problem, shaken & relaxed.unshaken)
        relaxed.unshaken &= ~shaken
    _leave(survey, relaxed, leaving)
    return leaving | playing | returning | placed != 0 or relaxed.home != home


@inlined
def _leave(survey: Survey, relaxed: Relaxed, cards: int) -> None:
    relaxed.gone |= cards
    while cards:
        card = lowest(cards)
        cards = without_lowest(cards)
        relaxed.uncovered |= survey.beneath[card]
        relaxed.movable |= survey.released[card]
    relaxed.free |= relaxed.uncovered


@inlined
def cards_at(problem: ColumnProblem, places: int) -> int:
    cards = 0
    while places:
        cards |= 1 << int(problem.hidden.stock[lowest(places)])
        places = without_lowest(places)
    return cards


@inlined
def shaken_loose(problem: ColumnProblem, places: int, played: int) -> int:
    """Playing a card can bring up the place before its own, or any later one, but no other."""
    later = places
    while later and not played >> int(problem.hidden.stock[lowest(later)]) & 1:
        later = without_lowest(later)
    earlier = places ^ later
    return later | (1 << highest(earlier) if earlier and later else 0)


class BlockTest(Struct):
    """The room that the test works in."""

    survey: Survey
    relaxed: Relaxed


@kernel
def relaxed_rounds(problem: ColumnProblem, state: ColumnState, block: BlockTest) -> int:
    """How long the relaxed game takes, or STUCK."""
    relaxed, rounds = block.relaxed, 0
    relax(problem, state, block.survey, relaxed)
    while play_round(problem, block.survey, relaxed, 0):
        rounds += 1
    return rounds if meets_aim(problem, relaxed.home, relaxed.home, relaxed.uncovered) else STUCK
