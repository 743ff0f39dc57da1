"""The states that one step leads to, and the cards that move along a line of steps.

A step moves one card home or onto the tableau, together with whatever must make room for it: cards
brought back from their foundations, and loose stock cards. Those never move for any other reason,
which is what keeps the search small.
"""

from typing import Annotated

import numpy as np

from klondike._classic.cards import (
    fitting_on,
    foundation_tops,
    kinds_of,
    next_for_foundation,
    overfull_kinds,
    suit_from,
    suit_up_to,
    twins_of,
)
from klondike._classic.state import (
    NO_CARD,
    Means,
    Problem,
    State,
    draw_to,
    home_with,
    lift_base,
    settle,
    settle_one,
    spaces_in,
    take_loose,
)
from klondike._game.cards import PACK
from klondike._game.intents import Intent
from klondike._kernels.bits import highest, lowest, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel

MOST_DRAFTS = 64  # each draft that waits has built another card

# Room for a line. Without the RAISE rule each return is a step, between any two final ones. With
# it, a card can come back and go home again within one step.
_MOST_STEPS = 128 * 52
_MOST_CARDS = 256 * 3 * 52


class Draft(Struct):
    """A step that may still have more children of some kind than parents for them."""

    built: int
    home: int


@inlined
def push_successors(
    problem: Problem, stack: Array, parent: int, top: int, drafts: Array, means: Means
) -> int:
    """Push a state's successors from `top` on. The new top is the stack's length if it is full."""
    state: State = stack[parent]
    is_open, kings, in_this_pass, in_a_fresh_pass = means
    in_reach = (in_this_pass | in_a_fresh_pass) & ~state.asleep
    loose = state.stock & problem.loose
    may_open, welcome = within_reach(is_open, kings, _spare_cards(problem, state))

    homeward = next_past(state.home, loose) & ((state.bases | state.built) & may_open | in_reach)
    building = state.bases & ~state.asleep | in_reach
    building |= loose & problem.hurried >> 4  # a hurried three waits while a two lies on it
    if problem.raises:
        # A card that can go home as things stand may as well: it can come back when it is needed.
        building &= ~(next_for_foundation(state.home) & (is_open | in_reach))
    elif problem.returns:
        building |= foundation_tops(state.home) & ~problem.hurried
    overdue = homeward & (is_open | in_reach) & problem.hurried
    if overdue:
        homeward, building = overdue, 0

    for going_home in (True, False):
        cards = homeward if going_home else building & welcome
        ready = next_for_foundation(state.home) & (is_open | in_reach)
        has_room = ready if going_home else (fitting_on(is_open) | kings) & ~state.home
        while cards:
            card, one = lowest(cards), cards & -cards
            cards ^= one
            if one & has_room:
                built = state.built & ~one if going_home else state.built | one
                home = state.home | one if going_home else state.home
                top = _push(problem, stack, parent, top, card, built, home, in_this_pass)
            else:
                top = _make_room(
                    problem, stack, parent, top, drafts, card, going_home, in_this_pass
                )
    return top


@inlined
def _push(
    problem: Problem,
    stack: Array,
    parent: int,
    top: int,
    card: int,
    built: int,
    home: int,
    in_this_pass: int,
) -> int:
    if top == len(stack):
        return top
    stack[top] = stack[parent]
    child: State = stack[top]
    child.parent, child.card, child.built_by_move = parent, card, built
    child.built, child.home, child.asleep = built, home, 0
    finish_step(problem, child, in_this_pass)
    settle(problem, child)
    return top + 1


@inlined
def _spare_cards(problem: Problem, state: State) -> int:
    """The cards that may come to the tableau to make room."""
    return state.stock & problem.loose | (state.home & ~problem.hurried if problem.raises else 0)


@inlined
def within_reach(is_open: int, kings: int, spare: int) -> tuple[int, int]:
    """The kinds that spare cards might open, and the cards that would then be welcome."""
    while True:
        welcome = fitting_on(is_open) | kings
        opened = kinds_of(spare & welcome) & ~is_open
        if opened == 0:
            return is_open, welcome
        is_open |= opened


@inlined
def next_past(home: int, loose: int) -> int:
    """Each suit's next card for the foundation, once the loose cards before it have gone."""
    return next_for_foundation(home_with(home, loose))


@kernel
def _make_room(
    problem: Problem,
    stack: Array,
    parent: int,
    top: int,
    drafts: Array,
    card: int,
    going_home: bool,
    in_this_pass: int,
) -> int:
    """One successor for each way of making room for this card's move."""
    state: State = stack[parent]
    moving = 1 << card
    sent_home = suit_up_to(card) if going_home else 0
    drafts[0].built = state.built & ~moving if going_home else state.built | moving
    drafts[0].home = state.home & ~moving | sent_home
    # Room is made before the card leaves, so its own slot is of no use for that.
    bases, still_lying = state.bases & ~sent_home, state.built & moving
    spare = _spare_cards(problem, state) & ~sent_home

    waiting = 1
    while waiting:
        waiting -= 1
        built, home = drafts[waiting].built, drafts[waiting].home
        if spaces_in(state.bases, built | still_lying) < 0:
            continue
        overfull = overfull_kinds(bases | built, built | still_lying)
        if overfull:
            needed = overfull & -overfull
            parents = (needed | twins_of(needed)) & spare & ~built
            while parents:
                one = parents & -parents
                coming = home & suit_from(lowest(one)) if one & home else one
                drafts[waiting].built, drafts[waiting].home = built | coming, home & ~coming
                waiting += 1
                parents ^= one
        else:
            top = _push(problem, stack, parent, top, card, built, home, in_this_pass)
    return top


@inlined
def finish_step(problem: Problem, state: State, in_this_pass: int) -> None:
    """The step's cards are in `built` and `home` already: take them from where they were."""
    take_loose(problem, state, state.stock & problem.loose & (state.built | state.home))
    if 1 << state.card & state.bases:
        lift_base(problem, state, state.card)
    elif 1 << state.card & state.stock:
        draw_to(problem, state, state.card, in_this_pass)


# Reading a line off a stack of states


class Line(Struct):
    """The cards that move, in order."""

    cards: Annotated[Array, np.int64, _MOST_CARDS]
    goes_home: Annotated[Array, np.uint8, _MOST_CARDS]  # or else it is built
    length: int
    path: Annotated[Array, np.int64, _MOST_STEPS]


def intents_in(line: Line) -> list[Intent]:
    steps = zip(line.cards[: line.length].tolist(), line.goes_home, strict=False)
    return [Intent(PACK[card], bool(goes_home)) for card, goes_home in steps]


@kernel
def read_line(problem: Problem, state: State, stack: Array, last: int, line: Line) -> None:
    """The line to a state on the stack, from its root as that was before it settled.

    Each step is made again on `state`, to see the order in which its cards settle.
    """
    steps = line.length = 0
    while stack[last].card != NO_CARD:
        if steps == _MOST_STEPS:
            raise OverflowError("a line has more steps than there is room for")
        line.path[steps], last = last, stack[last].parent
        steps += 1
    _settle(problem, state, line)
    for index in range(steps - 1, -1, -1):
        _make(problem, state, stack[line.path[index]], line)
        _settle(problem, state, line)


@inlined
def _make(problem: Problem, state: State, step: State, line: Line) -> None:
    card, built = step.card, step.built_by_move
    parents = built & ~state.built & ~(1 << card)
    while parents:
        _add(line, highest(parents), False)
        parents ^= 1 << highest(parents)
    homeward = 0 if 1 << card & built else suit_up_to(card) & ~state.home
    state.card, state.built, state.home = card, built, state.home & ~built | homeward
    finish_step(problem, state, state.stock)
    if homeward == 0:
        _add(line, card, False)
    while homeward:
        _add(line, lowest(homeward), True)
        homeward = without_lowest(homeward)


@inlined
def _settle(problem: Problem, state: State, line: Line) -> None:
    card = settle_one(problem, state)
    while card:
        _add(line, lowest(card), True)
        card = settle_one(problem, state)


@inlined
def _add(line: Line, card: int, goes_home: bool) -> None:
    line.cards[line.length], line.goes_home[line.length] = card, goes_home
    line.length += 1
