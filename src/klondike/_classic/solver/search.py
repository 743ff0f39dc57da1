"""Depth-first search of one game, in a form that can be paused.

The few steps that can be undone, such as one twin going home in the other's place, are all taken
when a state is expanded. The states they reach, which share its layout and stock, are its
*component*: if it is lost, so are they. Every other step is final, so the search meets no cycle,
and what it notes as lost is lost for good.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.solver.blocked import (
    is_blocked,
    never_repaid,
    owed_after,
    sleeper_from,
    still_asleep,
)
from klondike._classic.solver.start import priority_of
from klondike._classic.solver.transpositions import (
    TranspositionTable,
    expect,
    look_up,
    new_transposition_table,
    note_loss,
)
from klondike._classic.state import EVERY_CARD, Means, Problem, State, is_won, means_of
from klondike._classic.successors import MOST_DRAFTS, Draft, push_successors
from klondike._kernels.bits import scramble
from klondike._kernels.compile import Array, Struct, inlined, kernel

WON, LOST, OUT_OF_NODES, OUT_OF_ROOM, IN_DOUBT = range(5)

_MOST_STATES = 2**17
_MOST_FRAMES = 128  # a final step moves a card for the first time, or sends it home for good

_TRIED = -1  # as a priority
_NO_STATE = -1


class _Frame(Struct):
    """On the stack lie the other members of a state's component, and then its children."""

    state: int
    members: int
    children: int
    end: int
    untried: int  # how many of the children
    asleep: int  # with the cards that its lost children have put to sleep
    means: Annotated[Array, np.int64, len(Means._fields)]
    nodes_before: int
    doubted: int


class _Progress(Struct):
    depth: int  # frames in use
    nodes: int
    winner: int  # where the won state is on the stack
    noise: int  # how far chance may move a child's priority
    random_state: Annotated[np.uint64, np.uint64]


class Search(NamedTuple):
    problem: Problem
    stack: Array  # the root is at 0
    frames: Array
    drafts: Array
    transpositions: TranspositionTable
    progress: _Progress


def new_search(problem: Problem, table_bytes: int) -> Search:
    stack, frames = State.unwritten(_MOST_STATES), _Frame.zeros(_MOST_FRAMES)
    stack[0] = State.new()  # every other state starts as a copy
    drafts, transpositions = Draft.zeros(MOST_DRAFTS), new_transposition_table(table_bytes)
    return Search(problem, stack, frames, drafts, transpositions, _Progress.new())


@inlined
def begin(search: Search) -> None:
    """Start again from the root, whose frame has it as an only child."""
    frame: _Frame = search.frames[0]
    frame.state, frame.children, search.stack[0].priority = _NO_STATE, 0, 0
    frame.end = frame.untried = frame.doubted = search.progress.depth = 1
    expect(search.transpositions, search.stack[0])


@kernel
def advance(search: Search, last_node: int, may_doubt: bool) -> int:
    """Search on. After IN_DOUBT the caller may `give_up` the state in doubt, and call again."""
    problem, stack, progress = search.problem, search.stack, search.progress
    while True:
        frame: _Frame = search.frames[progress.depth - 1]
        if frame.untried == 0:
            if progress.depth == 1:
                return LOST
            give_up(search)
            continue
        if (
            may_doubt
            and not frame.doubted
            and nodes_below(search) > problem.tuning.nodes_before_doubt
        ):
            frame.doubted = True
            return IN_DOUBT

        chosen = _take_best(stack, frame)
        state: State = stack[chosen]
        if is_won(problem, state):
            progress.winner = chosen
            return WON
        is_lost, with_some_waste = look_up(search.transpositions, problem, state)
        if is_lost:
            _put_to_sleep(search, state)
            continue
        owed = never_repaid()
        if state.parent == frame.state:
            parent, had = stack[frame.state], frame.means
            owed = owed_after(problem, parent, Means(had[0], had[1], had[2], had[3]), state)
            state.asleep = still_asleep(problem, parent, frame.asleep, state) if frame.asleep else 0
        means = means_of(problem, state)
        if with_some_waste and problem.prunes_fresh_pass:
            state.asleep |= means.in_a_fresh_pass & ~(means.in_this_pass * problem.limited)

        if problem.tests_for_blocks and is_blocked(problem, state, means, owed):
            note_loss(search.transpositions, problem, state)
            _put_to_sleep(search, state)
        elif progress.nodes >= last_node:
            return OUT_OF_NODES
        elif not _expand(search, chosen, frame.end, means):
            return OUT_OF_ROOM
        elif problem.target != EVERY_CARD and _has_won_member(search):
            return WON


@inlined
def _has_won_member(search: Search) -> bool:
    """A member of the current component may have more cards home than its state."""
    frame: _Frame = search.frames[search.progress.depth - 1]
    for member in range(frame.members, frame.children):
        if is_won(search.problem, search.stack[member]):
            search.progress.winner = member
            return True
    return False


@inlined
def current_state(search: Search) -> State:
    state: State = search.stack[search.frames[search.progress.depth - 1].state]
    return state


@inlined
def nodes_below(search: Search) -> int:
    frame: _Frame = search.frames[search.progress.depth - 1]
    return search.progress.nodes - frame.nodes_before


@inlined
def give_up(search: Search) -> None:
    """The current state is lost, and its component with it."""
    search.progress.depth -= 1
    frame: _Frame = search.frames[search.progress.depth]
    note_loss(search.transpositions, search.problem, search.stack[frame.state])
    for member in range(frame.members, frame.children):
        note_loss(search.transpositions, search.problem, search.stack[member])
    _put_to_sleep(search, search.stack[frame.state])


@inlined
def _put_to_sleep(search: Search, lost: State) -> None:
    frame: _Frame = search.frames[search.progress.depth - 1]
    if search.problem.keeps_sleep_sets and lost.parent == frame.state:
        frame.asleep |= sleeper_from(search.problem, search.stack[frame.state], lost)


@inlined
def _take_best(stack: Array, frame: _Frame) -> int:
    best, most = frame.children, _TRIED
    for child in range(frame.children, frame.end):
        priority = stack[child].priority
        best, most = child if priority > most else best, max(most, priority)
    stack[best].priority = _TRIED
    frame.untried -= 1
    return best


@inlined
def _swap(stack: Array, one: int, other: int) -> None:
    stack[-1] = stack[one]
    stack[one] = stack[other]
    stack[other] = stack[-1]


@inlined
def _expand(search: Search, chosen: int, top: int, means: Means) -> bool:
    """Push the state's frame, or return False if the stack has no room."""
    problem, stack, progress = search.problem, search.stack, search.progress
    frame: _Frame = search.frames[progress.depth]
    frame.state, frame.nodes_before, frame.doubted = chosen, progress.nodes, False
    frame.members = frame.children = frame.end = next_member = top
    frame.means[0], frame.means[1], frame.means[2], frame.means[3] = means
    frame.asleep, member = stack[chosen].asleep, chosen
    while True:
        progress.nodes += 1
        first_new = frame.end
        frame.end = push_successors(problem, stack, member, first_new, search.drafts, means)
        if frame.end == len(stack):
            return False
        if problem.returns:
            _gather_component(stack, frame, first_new)
        if next_member == frame.children:
            break
        member, next_member = next_member, next_member + 1
        expect(search.transpositions, stack[member])
        means = means_of(problem, stack[member])
    for child in range(frame.children, frame.end):
        expect(search.transpositions, stack[child])
        stack[child].priority = priority_of(problem, stack[chosen], stack[child])
        stack[child].priority += _noise(progress) if progress.noise else 0
    frame.untried = frame.end - frame.children
    progress.depth += 1
    return True


@inlined
def _gather_component(stack: Array, frame: _Frame, new: int) -> None:
    """Move the component's new members in front of the children, and drop repeats."""
    state: State = stack[frame.state]
    while new < frame.end:
        if stack[new].layout == state.layout and stack[new].stock == state.stock:
            is_repeat = stack[new].home == state.home
            for member in range(frame.members, frame.children):
                is_repeat |= stack[member].home == stack[new].home
            if is_repeat:
                frame.end -= 1
                stack[new] = stack[frame.end]
                continue
            _swap(stack, new, frame.children)
            frame.children += 1
        new += 1


@inlined
def _noise(progress: _Progress) -> int:
    progress.random_state += np.uint64(1)
    return int(np.int64(scramble(progress.random_state) >> np.uint64(32))) * progress.noise >> 32
