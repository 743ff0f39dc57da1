"""What the planner knows, in the solver's terms. It comes from the Visible and the Memory alone.

A *hole* is a place in the stock or the waste whose card has not been seen.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.cards import ALL_CARDS, KINGS
from klondike._classic.position import UNLIMITED, UNSEEN, Memory, Visible, shown_by_drawing
from klondike._classic.shuffle import STOCK_START, column_start
from klondike._classic.state import (
    MOST_REDEALS,
    NO_CARD,
    Means,
    Problem,
    State,
    cards_at,
    means_of,
    on_last_pass,
    rewind,
)
from klondike._game.deal import COLUMNS, STOCK_SIZE
from klondike._kernels.bits import count, highest, lowest, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel

# What a position waits for: nothing, the next glance, or the top of 1 to 6 face-down cards.
NOTHING, A_GLANCE = 0, 7


class InformationSet(Struct):
    """The Problem has only the cards that have been seen, so a step stops short of any other."""

    problem: Problem
    holes: int
    top_only: int
    undo: int
    tableau: Annotated[Array, np.int64, STOCK_START]  # the face-down cards, as the Memory has them
    buried: int  # the set of those that are known

    # For each base, and each known card that will be one.
    face_down: Annotated[Array, np.int64, 52]  # how many cards lie under it
    column_of: Annotated[Array, np.int64, 52]


@kernel
def look(known: InformationSet, state: State, visible: Visible, memory: Memory) -> None:
    problem = known.problem
    problem.draw, problem.returns, problem.raises = visible.draw, visible.returns, visible.returns
    problem.limited, problem.forces_safe_cards = visible.pass_limit != UNLIMITED, True
    is_loose = visible.draw == 1 and not problem.limited
    problem.in_order, problem.loose = (0, ALL_CARDS) if is_loose else ((1 << STOCK_SIZE) - 1, 0)

    state.bases, state.built, state.home = 0, visible.face_up & ~visible.bases, visible.home
    known.buried = 0
    for column in range(COLUMNS):
        for depth in range(visible.face_down[column]):
            bury(known, memory.face_down[column_start(column) + depth], column, depth)
        if visible.runs[column]:
            add_base(known, state, highest(visible.runs[column]), column, visible.face_down[column])

    state.stock, state.held = 0, visible.stock | visible.waste
    known.holes, known.top_only, known.undo = 0, memory.top_only, memory.undo
    forget(known, memory.holes)
    for place in range(STOCK_SIZE):
        if 1 << place & state.held & ~memory.holes:
            fill_hole(known, state, place, memory.turned[place])
    state.waste, state.card = visible.waste & problem.in_order, NO_CARD
    state.redeals = min(visible.pass_limit - visible.passes, MOST_REDEALS) if problem.limited else 0
    if not problem.limited:
        rewind(problem, state)


@inlined
def unseen_in(state: State) -> int:
    """The cards that are face down or in holes."""
    return ALL_CARDS & ~(state.bases | state.built | state.home | state.stock)


@inlined
def unknown_in(known: InformationSet, state: State) -> int:
    return unseen_in(state) & ~known.buried


@inlined
def list_unknown(known: InformationSet, state: State, cards: Array) -> int:
    unknown = unknown_in(known, state)
    total = count(unknown)
    for index in range(total):
        cards[index] = lowest(unknown)
        unknown = without_lowest(unknown)
    return total


# Glances


class Glance(NamedTuple):
    """The next sight of a hole: what drawing on would show first, and where it would stop."""

    places: int  # that it shows. There are none if no draw shows a hole
    waste: int
    redeals: int  # on the way there


@inlined
def next_glance(known: InformationSet, state: State) -> Glance:
    problem = known.problem
    if known.holes == 0:
        return Glance(0, 0, 0)
    if state.waste and 1 << highest(state.waste) & known.holes:
        return Glance(1 << highest(state.waste), state.waste, 0)
    if state.waste or problem.limited:
        glance = _first_glance(known, state, state.held & ~state.waste, 0)
        if glance.places or on_last_pass(problem, state):
            return glance
    if problem.limited:
        return _first_glance(known, state, state.held, 1)
    # A whole trip costs nothing, so it shows all of its holes at once.
    return Glance(_holes_shown(known, state.held), 0, int(state.waste != 0))


@inlined
def _holes_shown(known: InformationSet, places: int) -> int:
    return known.holes & (
        shown_by_drawing(places, known.problem.draw) if known.top_only else places
    )


@inlined
def _first_glance(known: InformationSet, state: State, places: int, redeals: int) -> Glance:
    """The first draw from these places that shows a hole."""
    holes = _holes_shown(known, places)
    tops = shown_by_drawing(places, known.problem.draw) & -(holes & -holes)
    drawn = 2 * (tops & -tops) - 1
    return Glance(holes & drawn, state.held & drawn, redeals)


@inlined
def is_free(glance: Glance, state: State) -> bool:
    """Does it show something, and leave the position as it is? Then it comes before any move."""
    return glance.places != 0 and glance.waste == state.waste and glance.redeals == 0


@inlined
def means_before(known: InformationSet, state: State, glance: Glance) -> Means:
    """What there is to play with, short of the glance. A plan should not ignore what that shows."""
    means = means_of(known.problem, state)
    if glance.places == 0:
        return means
    earlier = cards_at(known.problem, glance.waste & (1 << highest(glance.waste | 1)) - 1)
    now, fresh = means.in_this_pass, means.in_a_fresh_pass
    now, fresh = (now, fresh & earlier) if glance.redeals else (now & earlier, 0)
    return Means(means.open_kinds, means.welcome_kings, now, fresh)


@inlined
def draw_for(known: InformationSet, state: State, glance: Glance) -> None:
    state.waste = glance.waste
    if known.problem.limited:
        state.redeals -= glance.redeals
    else:
        rewind(known.problem, state)


@inlined
def awaited_after(known: InformationSet, parent: State, child: State) -> int:
    """What a step leaves its position waiting for."""
    if 1 << child.card & parent.bases:
        return NOTHING if known.problem.beneath[child.card] else int(known.face_down[child.card])
    return A_GLANCE if is_free(next_glance(known, child), child) else NOTHING


# Supposing what an unknown card is


@kernel
def suppose(known: InformationSet, state: State, awaited: int, cards: Array, used: int) -> int:
    """Let the next of these cards be what the position waits for. Returns how many are used."""
    if awaited == A_GLANCE:
        glance = next_glance(known, state)
        draw_for(known, state, glance)
        places = glance.places
        while places:
            fill_hole(known, state, lowest(places), cards[used])
            places, used = without_lowest(places), used + 1
    elif awaited != NOTHING:
        add_base(known, state, cards[used], known.column_of[state.card], awaited - 1)
        used += 1
    return used


@inlined
def fill_hole(known: InformationSet, state: State, place: int, card: int) -> None:
    known.problem.card_at[place], known.problem.place_of[card] = 1 << card, place
    known.holes &= ~(1 << place)
    state.stock |= 1 << card


@inlined
def forget(known: InformationSet, holes: int) -> None:
    """Make holes of these places again."""
    filled, known.holes = holes & ~known.holes, known.holes | holes
    while filled:
        known.problem.card_at[lowest(filled)] = 0
        filled = without_lowest(filled)


@inlined
def add_base(known: InformationSet, state: State, card: int, column: int, depth: int) -> None:
    locate(known, card, column, depth)
    if 1 << card & KINGS and depth == 0:
        state.built |= 1 << card
    else:
        state.bases |= 1 << card


@inlined
def bury(known: InformationSet, card: int, column: int, depth: int) -> None:
    """Note a face-down card, or that it is unseen."""
    known.tableau[column_start(column) + depth] = card
    if card != UNSEEN:
        known.buried |= 1 << card
        locate(known, card, column, depth)


@inlined
def locate(known: InformationSet, card: int, column: int, depth: int) -> None:
    """Note where a card lies, and what is known to be beneath it."""
    problem, one = known.problem, 1 << card
    known.face_down[card], known.column_of[card] = depth, column
    beneath = known.tableau[column_start(column) + depth - 1] if depth else UNSEEN
    problem.beneath[card] = 0 if beneath == UNSEEN else 1 << beneath
    problem.on_unseen = problem.on_unseen & ~one | (one if depth else 0)
    problem.bottoms = problem.bottoms & ~one | (0 if depth else one)
