"""The states that one step leads to.

A step moves one card home or onto the tableau, together with whatever must make room for it:
cards brought back from their foundations, and loose stock cards. Those never move for any other
reason, which is what keeps the search small.
"""

from klondike._engine.bits import lowest
from klondike._engine.cards import foundation_tops, next_for_foundation, twins_of
from klondike._engine.compile import Array, Struct, inlined, kernel
from klondike._solver.slots import (
    fitting_on,
    kinds_of,
    overfull_kinds,
    suit_from,
    suit_up_to,
)
from klondike._solver.state import (
    Means,
    Problem,
    State,
    draw_to,
    home_with,
    lift_base,
    means_of,
    settle,
    spaces_in,
    take_loose,
)

MOST_DRAFTS = 64  # each draft that waits has built another card


class Draft(Struct):
    """A step that may still have more children of some kind than parents for them."""

    built: int
    home: int


@kernel
def add_successors(problem: Problem, stack: Array, parent: int, top: int, drafts: Array) -> int:
    """Push them from `top` on, and return the new top: the stack's length if it is full."""
    return push_successors(problem, stack, parent, top, drafts, means_of(problem, stack[parent]))


@inlined
def push_successors(
    problem: Problem, stack: Array, parent: int, top: int, drafts: Array, means: Means
) -> int:
    """The same, for a caller who has the state's means."""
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
    """Those that may come to the tableau to make room."""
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
