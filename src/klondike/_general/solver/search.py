"""One best-first search, which can be paused. It meets no position twice, so it can prove a loss.

The search is cyclic (Kao, Sewell and Jacobson). Positions wait in *contours*, by the number of
steps from the start, and the cheapest of each contour is taken in turn. So every cycle is a dive,
and no dead end can hold it for long.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._general.layout import ColumnStart, how_many
from klondike._general.moves import MOST_MOVES
from klondike._general.solver.appraisal import cost_of, cost_of_step, share_cost
from klondike._general.solver.blocked import STUCK, BlockTest, relaxed_rounds
from klondike._general.solver.state import (
    BLOCKED,
    ColumnProblem,
    ColumnState,
    StoredState,
    has_cards_to_deal,
    is_won,
    restore,
    store,
)
from klondike._general.solver.steps import StepMoves, list_steps, set_out, take_step
from klondike._general.solver.transpositions import (
    BYTES_A_KEY,
    FEWEST_SLOTS,
    KeySet,
    Shares,
    clear,
    expect,
    is_new,
    key_of,
    make_room,
    new_key_set,
    share_key,
)
from klondike._kernels.bits import widened
from klondike._kernels.compile import Array, Struct, inlined, kernel

NONE = -1  # as an entry of the frontier
CONTOURS = 512  # deeper positions share the last

WON, LOST, PAUSED, OUT_OF_ROOM = range(4)

_ENTRIES_A_NODE = 3
_ROOT, _CURRENT, _CHILD = range(3)
_WINNING = -(2**30)  # as a cost


# The frontier: the positions that wait to be expanded


class FrontierEntry(Struct):
    """A step from an expanded position, in its contour's skew heap."""

    parent: Annotated[int, np.int32]
    step: Annotated[int, np.int32]
    cost: Annotated[int, np.int32]
    left: Annotated[int, np.int32]
    right: Annotated[int, np.int32]


class _Contours(Struct):
    roots: Annotated[Array, np.int32, CONTOURS]
    in_use: int
    current: int
    entries: int  # ever made
    waiting: int


class Frontier(NamedTuple):
    entries: Array
    contours: _Contours


def new_frontier(most_entries: int) -> Frontier:
    return Frontier(FrontierEntry.unwritten(most_entries), _Contours.new())


@inlined
def start_frontier(frontier: Frontier) -> None:
    contours = frontier.contours
    contours.in_use = contours.entries = contours.waiting = 0
    contours.current = -1


@inlined
def push(frontier: Frontier, contour: int, parent: int, step: int, cost: int) -> None:
    contours, entry = frontier.contours, frontier.entries[frontier.contours.entries]
    entry.parent, entry.step, entry.cost, entry.left, entry.right = parent, step, cost, NONE, NONE
    contour = min(contour, CONTOURS - 1)
    while contour >= contours.in_use:
        contours.roots[contours.in_use] = NONE
        contours.in_use += 1
    contours.roots[contour] = _merged(frontier.entries, contours.entries, contours.roots[contour])
    contours.entries += 1
    contours.waiting += 1


@inlined
def pop(frontier: Frontier, moves_on: bool) -> int:
    """Take the cheapest entry of this contour or the next. Some entry must be waiting."""
    contours, entries = frontier.contours, frontier.entries
    contour = contours.current + moves_on
    while contour == contours.in_use or contours.roots[contour] == NONE:
        contour = contour + 1 if contour < contours.in_use else 0
    best = contours.roots[contour]
    contours.roots[contour] = _merged(entries, entries[best].left, entries[best].right)
    contours.current, contours.waiting = contour, contours.waiting - 1
    return int(best)


@inlined
def _merged(entries: Array, one: int, other: int) -> int:
    root = last = NONE
    while one != NONE and other != NONE:
        if entries[other].cost < entries[one].cost:
            one, other = other, one
        if last == NONE:
            root = one
        else:
            entries[last].left = one
        last, one = one, entries[one].right
        entries[last].right = entries[last].left
    if last == NONE:
        return max(one, other)
    entries[last].left = max(one, other)
    return root


# The search


class _Progress(Struct):
    nodes: int
    stored: int
    moves_on: int  # whether to go on to the next contour, as it does unless at a dead end
    winner: int  # the entry that won


class _Child(Struct):
    key: Annotated[Array, np.uint64, 2]
    cost: int


class ColumnSearch(NamedTuple):
    problem: ColumnProblem
    progress: _Progress
    states: Array
    stored: Array
    frontier: Frontier
    keys: KeySet
    steps: Array
    children: Array
    shares: Shares
    made: StepMoves
    block: BlockTest


def new_search(problem: ColumnProblem, most_bytes: int) -> ColumnSearch:
    """A search within so much memory. Its arrays cost nothing until they are written."""
    an_entry = FrontierEntry.dtype().itemsize + BYTES_A_KEY
    nodes = min(most_bytes // (StoredState.dtype().itemsize + _ENTRIES_A_NODE * an_entry), 2**29)
    entries = nodes * _ENTRIES_A_NODE + 2 * MOST_MOVES
    return ColumnSearch(
        problem,
        _Progress.new(),
        ColumnState.zeros(3),
        StoredState.unwritten(nodes),
        new_frontier(entries),
        new_key_set(entries),
        np.empty(MOST_MOVES, np.int64),
        _Child.unwritten(MOST_MOVES),
        Shares.new(),
        StepMoves.new(),
        BlockTest.new(),
    )


@inlined
def begin(search: ColumnSearch, start: ColumnStart) -> None:
    set_out(search.problem, start, search.states[_ROOT], search.made)
    search.progress.stored, search.progress.moves_on = 0, True
    start_frontier(search.frontier)
    push(search.frontier, 0, NONE, 0, 0)
    clear(search.keys, FEWEST_SLOTS)


@kernel
def advance(search: ColumnSearch, nodes: int) -> int:
    """Expand at most so many more positions."""
    problem, progress, frontier = search.problem, search.progress, search.frontier
    state = search.states[_CURRENT]
    for _ in range(nodes):
        if frontier.contours.waiting == 0:
            return LOST
        is_full = frontier.contours.entries + MOST_MOVES > len(frontier.entries)
        if is_full or progress.stored == len(search.stored):
            return OUT_OF_ROOM
        index = pop(frontier, progress.moves_on != 0)
        entry = frontier.entries[index]
        progress.nodes += 1
        if entry.parent == NONE:
            search.states[_CURRENT] = search.states[_ROOT]
        else:
            restore(search.stored[entry.parent], state)
            take_step(problem, state, widened(entry.step), search.made)
        if is_won(problem, state):
            progress.winner = index
            return WON
        rounds = _rounds_left(search, state)
        progress.moves_on = rounds != STUCK
        if rounds != STUCK:
            _expand(search, index, problem.weights.relaxed_rounds * rounds)
    return PAUSED if frontier.contours.waiting else LOST


def cards_won(search: ColumnSearch) -> int:
    """How many cards are home in the position that won."""
    return how_many(search.problem.rules, search.states[_CURRENT].layout.piles.home)


@inlined
def _rounds_left(search: ColumnSearch, state: ColumnState) -> int:
    problem = search.problem
    if not problem.pruning & BLOCKED or has_cards_to_deal(problem, state):
        return 0
    return relaxed_rounds(problem, state, search.block)


@inlined
def _expand(search: ColumnSearch, entry: int, shared_cost: int) -> None:
    problem, states, made, shares = search.problem, search.states, search.made, search.shares
    parent = search.progress.stored
    search.progress.stored += 1
    store(states[_CURRENT], search.stored[parent])
    search.stored[parent].entry = entry
    share_key(problem, states[_CURRENT], shares)
    share_cost(problem, states[_CURRENT], shares)
    found = list_steps(problem, states[_CURRENT], search.steps)
    make_room(search.keys, found)
    # In two passes, so that the waits for memory overlap.
    for index in range(found):
        states[_CHILD] = states[_CURRENT]
        state, child = states[_CHILD], search.children[index]
        take_step(problem, state, search.steps[index], made)
        key = child.key[0], child.key[1] = key_of(problem, state, made.touched, shares)
        expect(search.keys, key)
        wins = is_won(problem, state)
        child.cost = _WINNING if wins else cost_of(problem, state, made.touched, shares)
    for index in range(found):
        child, step = search.children[index], search.steps[index]
        if is_new(search.keys, (child.key[0], child.key[1]), 0):
            cost = child.cost + shared_cost + cost_of_step(problem, states[_CURRENT], step)
            push(search.frontier, search.frontier.contours.current + 1, parent, step, cost)
