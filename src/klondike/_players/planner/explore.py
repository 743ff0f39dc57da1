"""Best-first search among the positions that can be reached without seeing a new card.

It ends in *choices*: positions that wait for a card, and positions in which to stop.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.cards import next_for_foundation, open_kinds, safe_for_home
from klondike._classic.state import NO_CARD, State, settle
from klondike._classic.successors import MOST_DRAFTS, Draft, push_successors
from klondike._kernels.bits import scramble
from klondike._kernels.compile import Array, Struct, inlined, kernel
from klondike._players.planner.information_set import (
    A_GLANCE,
    NOTHING,
    Glance,
    InformationSet,
    awaited_after,
    is_free,
    means_before,
    next_glance,
)
from klondike._players.planner.value import Evaluator, final_value, value_of

_MOST_STATES = 4096
_ROOM_FOR_ONE = 512  # to expand one more state
_SLOTS = 2 * _MOST_STATES

# With its nodes spent, the search goes on this many times as long while better may be near.
_OVERTIME = 8
_GOOD_ENOUGH = 0.01
_HOPELESS = 0.15  # it does not look at positions this far below its best choice

CLOSED = -1.0


class _Notes(Struct):
    states: int
    choices: int
    best: int  # among the choices
    search: int  # a slot is in use only if it has this number


class Choice(Struct):
    state: int
    awaited: int  # NOTHING means stop here, unless `goes_on`
    goes_on: int
    value: Annotated[float, np.float64]


class _Slot(Struct):
    key: Annotated[np.uint64, np.uint64]
    search: int
    state: int


class Tree(NamedTuple):
    states: Array  # the root is at 0
    values: Array  # each state's own value
    open_values: Array  # the same, or CLOSED if it is not waiting to be expanded
    best_below: Array  # for an expanded state, the best of what it leads to at once
    choices: Array
    slots: Array
    drafts: Array
    notes: _Notes
    evaluator: Evaluator


def new_tree(evaluator: Evaluator) -> Tree:
    return Tree(
        states=State.zeros(_MOST_STATES),
        values=np.zeros(_MOST_STATES),
        open_values=np.zeros(_MOST_STATES),
        best_below=np.zeros(_MOST_STATES),
        choices=Choice.zeros(2 * _MOST_STATES),
        slots=_Slot.zeros(_SLOTS),
        drafts=Draft.zeros(MOST_DRAFTS),
        notes=_Notes.new(),
        evaluator=evaluator,
    )


@inlined
def stops(choice: Choice) -> bool:
    return choice.awaited == NOTHING and not choice.goes_on


@inlined
def first_turn_up(tree: Tree, known: InformationSet, state: int) -> int:
    """The first state on the way to this one whose step turns up a card, or else the root."""
    covering, first = tree.states[0].bases & known.problem.on_unseen, 0
    while covering & ~tree.states[state].bases:
        first, state = state, tree.states[state].parent
    return first


@kernel
def explore(tree: Tree, known: InformationSet, nodes: int) -> int:
    """Search from the root, and return the best choice."""
    notes = tree.notes
    notes.states, notes.choices, notes.best = 1, 0, 0
    notes.search += 1
    tree.states[0].card = NO_CARD
    settle(known.problem, tree.states[0])
    _find_or_add(tree, 0)

    chosen = 0
    for expanded in range(1, nodes * _OVERTIME + 1):
        _expand(tree, known, chosen)
        chosen, best_open = 0, CLOSED
        for index in range(notes.states):
            if tree.open_values[index] > best_open:
                chosen, best_open = index, tree.open_values[index]
        best = tree.choices[notes.best].value
        margin = -_HOPELESS if expanded < nodes else _GOOD_ENOUGH
        if chosen == 0 or best == 1 or best_open < best + margin:
            return notes.best
        if notes.states > _MOST_STATES - _ROOM_FOR_ONE:
            break

    # Out of time. A step that cannot be undone is progress, so it is safe to plan again from there.
    root, state = tree.states[0], tree.states[chosen]
    if state.bases != root.bases or state.stock != root.stock or not known.problem.returns:
        _offer(tree, chosen, NOTHING, tree.values[chosen] - _GOOD_ENOUGH, True)
    return notes.best


@inlined
def _expand(tree: Tree, known: InformationSet, parent: int) -> None:
    states, notes = tree.states, tree.notes
    state: State = states[parent]
    tree.open_values[parent] = CLOSED
    best = final_value(known, state)
    _offer(tree, parent, NOTHING, best, False)
    glance = next_glance(known, state)
    if may_glance(known, state, glance):
        drawing = value_of(tree.evaluator, known, state, A_GLANCE)
        _offer(tree, parent, A_GLANCE, drawing, False)
        best = max(best, drawing)

    end = add_steps(known, states, parent, notes.states, tree.drafts, glance)
    for child in range(notes.states, end):
        kept = notes.states
        states[kept] = states[child]
        same = _find_or_add(tree, kept)
        if same == kept:
            notes.states += 1
            _rate(tree, known, kept, awaited_after(known, state, states[kept]))
        elif same > parent:
            best = max(best, tree.values[same])
    tree.best_below[parent] = best


@inlined
def may_glance(known: InformationSet, state: State, glance: Glance) -> bool:
    return is_free(glance, state) or (glance.places != 0 and _safe_base(known, state) == 0)


@kernel
def add_steps(
    known: InformationSet, states: Array, parent: int, top: int, drafts: Array, glance: Glance
) -> int:
    """Push the successors that are worth a look from `top` on, and return the new top."""
    state: State = states[parent]
    if is_free(glance, state):
        return top
    means = means_before(known, state, glance)
    end = push_successors(known.problem, states, parent, top, drafts, means)
    forced = _safe_base(known, state)
    if forced == 0:
        return end
    for child in range(top, end):
        if 1 << states[child].card & forced & states[child].home:
            states[top] = states[child]
            top += 1
    return top


@inlined
def _safe_base(known: InformationSet, state: State) -> int:
    """A base that can go home and is needed nowhere else. It turns up a card for nothing."""
    ready = next_for_foundation(state.home) & open_kinds(state.bases | state.built, state.built)
    safe = state.bases & ready & safe_for_home(state.home, known.problem.returns)
    return safe & -safe


@inlined
def _rate(tree: Tree, known: InformationSet, index: int, awaited: int) -> None:
    state: State = tree.states[index]
    value = value_of(tree.evaluator, known, state, awaited)
    tree.values[index], tree.best_below[index] = value, CLOSED
    tree.open_values[index] = value if awaited == NOTHING else CLOSED
    if awaited != NOTHING:
        _offer(tree, index, awaited, value, False)


@inlined
def _offer(tree: Tree, state: int, awaited: int, value: float, goes_on: bool) -> None:
    notes = tree.notes
    choice: Choice = tree.choices[notes.choices]
    choice.state, choice.awaited, choice.value, choice.goes_on = state, awaited, value, goes_on
    if value > tree.choices[notes.best].value:
        notes.best = notes.choices
    notes.choices += 1


@inlined
def _find_or_add(tree: Tree, index: int) -> int:
    """Where the first state like this one is."""
    state: State = tree.states[index]
    key = scramble(state.held | state.waste << 24 | state.redeals << 48)
    key = scramble(scramble(key ^ np.uint64(state.bases)) ^ np.uint64(state.home))
    place = np.int64(key % np.uint64(_SLOTS))
    while tree.slots[place].search == tree.notes.search:
        if tree.slots[place].key == key:
            return int(tree.slots[place].state)
        place = (place + 1) % _SLOTS
    slot: _Slot = tree.slots[place]
    slot.key, slot.search, slot.state = key, tree.notes.search, index
    return index
