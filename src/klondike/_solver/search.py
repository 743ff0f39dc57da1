"""Depth-first search of one game, in a form that can be paused.

The few steps that can be undone, such as one twin going home in the other's place, are all taken
when a state is expanded. The states they reach are its strongly connected *component*, and win or
lose together. Every other step is final, so the search meets no cycle, and what it notes as lost is
lost for good.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._engine.bits import count, scramble
from klondike._engine.compile import Array, Struct, inlined, kernel
from klondike._solver.blocked import is_blocked
from klondike._solver.state import Problem, State, is_won, on_last_pass
from klondike._solver.successors import MOST_DRAFTS, Draft, add_successors
from klondike._solver.transpositions import (
    TranspositionTable,
    expect,
    is_known_lost,
    new_transposition_table,
    note_loss,
)

WON, LOST, OUT_OF_NODES, OUT_OF_ROOM, IN_DOUBT = range(5)

_MOST_STATES = 2**17
_MOST_FRAMES = 128  # a final step moves a card for the first time, or sends it home for good

# Nodes spent below a state before it is worth asking whether an easier game can be won from it.
_PATIENCE, _PATIENCE_ON_LAST_PASS = 30, 1000


class _Frame(Struct):
    """On the stack a state is followed by its component, then by its untried children."""

    state: int
    children: int
    end: int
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
    frame.children = 0
    frame.end = frame.doubted = search.progress.depth = 1


@kernel
def advance(search: Search, last_node: int, may_doubt: bool) -> int:
    """Search on. After IN_DOUBT the caller may `give_up` the state in doubt, and call again."""
    problem, stack, progress = search.problem, search.stack, search.progress
    while True:
        frame: _Frame = search.frames[progress.depth - 1]
        if frame.end == frame.children:
            if progress.depth == 1:
                return LOST
            give_up(search)
            continue
        if (
            may_doubt
            and not frame.doubted
            and nodes_below(search) > _patience(problem, stack[frame.state])
        ):
            frame.doubted = True
            return IN_DOUBT

        chosen = _take_best(stack, frame)
        state: State = stack[chosen]
        if is_won(problem, state):
            progress.winner = chosen
            return WON
        if is_known_lost(search.transpositions, problem, state):
            continue
        if problem.tests_for_blocks and is_blocked(problem, state):
            note_loss(search.transpositions, problem, state)
        elif progress.nodes >= last_node:
            return OUT_OF_NODES
        elif not _expand(search, chosen):
            return OUT_OF_ROOM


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
    for member in range(frame.state, frame.children):
        note_loss(search.transpositions, search.problem, search.stack[member])


@inlined
def _patience(problem: Problem, state: State) -> int:
    return _PATIENCE_ON_LAST_PASS if on_last_pass(problem, state) else _PATIENCE


@inlined
def _take_best(stack: Array, frame: _Frame) -> int:
    """Move that child to the end of the untried ones, and leave it out of them."""
    frame.end -= 1
    best = frame.end
    for child in range(frame.children, frame.end):
        best = child if stack[child].priority > stack[best].priority else best
    if best != frame.end:
        _swap(stack, best, frame.end)
    return frame.end


@inlined
def _swap(stack: Array, one: int, other: int) -> None:
    stack[-1] = stack[one]
    stack[one] = stack[other]
    stack[other] = stack[-1]


@inlined
def _expand(search: Search, chosen: int) -> bool:
    """Push the state's frame, or return False if the stack has no room."""
    problem, stack, progress = search.problem, search.stack, search.progress
    frame: _Frame = search.frames[progress.depth]
    frame.state, frame.nodes_before, frame.doubted = chosen, progress.nodes, False
    frame.children = frame.end = chosen + 1
    member = chosen
    while member < frame.children:
        progress.nodes += 1
        first_new = frame.end
        frame.end = add_successors(problem, stack, member, first_new, search.drafts)
        if frame.end == len(stack):
            return False
        if problem.returns:
            _gather_component(stack, frame, first_new)
        member += 1
    for child in range(frame.children, frame.end):
        expect(search.transpositions, stack[child])
        stack[child].priority = _priority(problem, stack[child]) + _noise(progress)
    progress.depth += 1
    return True


@inlined
def _gather_component(stack: Array, frame: _Frame, new: int) -> None:
    """Move the component's new members in front of the children, and drop repeats."""
    state: State = stack[frame.state]
    while new < frame.end:
        if stack[new].layout == state.layout and stack[new].stock == state.stock:
            is_repeat = False
            for member in range(frame.state, frame.children):
                is_repeat |= stack[member].home == stack[new].home
            if is_repeat:
                frame.end -= 1
                stack[new] = stack[frame.end]
                continue
            _swap(stack, new, frame.children)
            frame.children += 1
        new += 1


@inlined
def _priority(problem: Problem, state: State) -> int:
    """Only an order to try children in. The weights were tuned on seeds 20,001 to 40,000."""
    turned_up = count(state.bases | state.built | state.home | state.stock)
    a_waste_card = -20 if on_last_pass(problem, state) else 4
    priority = 100 * turned_up + 20 * count(state.stock) + 25 * count(state.home)
    return priority + 200 * state.redeals + a_waste_card * count(state.waste)


@inlined
def _noise(progress: _Progress) -> int:
    progress.random_state += np.uint64(1)
    return int(np.int64(scramble(progress.random_state) >> np.uint64(32))) * progress.noise >> 32
