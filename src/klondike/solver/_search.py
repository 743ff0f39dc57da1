"""Depth-first search of one game, in a form that can be paused.

The few steps that can be undone, such as one twin going home in the other's place, are all taken
when a state is expanded. The states they reach are its *mates*, which win or lose together. Every
other step is final, so the search meets no cycle, and what it notes as lost is lost for good.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike.engine._bits import count, scramble
from klondike.engine._compile import Array, Record, inlined, kernel
from klondike.solver._blocked import is_blocked
from klondike.solver._losses import Losses, expect, is_known_lost, new_losses, note_loss
from klondike.solver._state import Game, State, is_won, on_last_pass
from klondike.solver._successors import MOST_DRAFTS, Draft, add_successors

WON, LOST, OUT_OF_NODES, OUT_OF_ROOM, IN_DOUBT = range(5)

_MOST_STATES = 2**17
_MOST_FRAMES = 128  # a final step moves a card for the first time, or sends it home for good

# Nodes spent below a state before it is worth asking whether an easier game can be won from it.
_PATIENCE, _PATIENCE_ON_LAST_PASS = 30, 1000


class _Frame(Record):
    """On the stack a state is followed by its mates, then by its untried children."""

    state: int
    children: int
    end: int
    nodes_before: int
    doubted: int


class _Progress(Record):
    depth: int  # frames in use
    nodes: int
    winner: int  # where the won state is on the stack
    noise: int  # how far chance may move a child's promise
    luck: Annotated[np.uint64, np.uint64]


class Search(NamedTuple):
    game: Game
    stack: Array  # the root is at 0
    frames: Array
    drafts: Array
    losses: Losses
    progress: _Progress


def new_search(game: Game, table_bytes: int) -> Search:
    stack, frames = State.zeros(_MOST_STATES), _Frame.zeros(_MOST_FRAMES)
    drafts, losses = Draft.zeros(MOST_DRAFTS), new_losses(table_bytes)
    return Search(game, stack, frames, drafts, losses, _Progress.new())


@inlined
def begin(search: Search) -> None:
    """Start again from the root, whose frame has it as an only child."""
    frame: _Frame = search.frames[0]
    frame.children = 0
    frame.end = frame.doubted = search.progress.depth = 1


@kernel
def advance(search: Search, last_node: int, may_doubt: bool) -> int:
    """Search on. After IN_DOUBT the caller may `give_up` the state in doubt, and call again."""
    game, stack, progress = search.game, search.stack, search.progress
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
            and nodes_below(search) > _patience(game, stack[frame.state])
        ):
            frame.doubted = True
            return IN_DOUBT

        chosen = _take_most_promising(stack, frame)
        state: State = stack[chosen]
        if is_won(game, state):
            progress.winner = chosen
            return WON
        if is_known_lost(search.losses, game, state):
            continue
        if game.tests_for_blocks and is_blocked(game, state):
            note_loss(search.losses, game, state)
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
    """The current state is lost, and its mates with it."""
    search.progress.depth -= 1
    frame: _Frame = search.frames[search.progress.depth]
    for mate in range(frame.state, frame.children):
        note_loss(search.losses, search.game, search.stack[mate])


@inlined
def _patience(game: Game, state: State) -> int:
    return _PATIENCE_ON_LAST_PASS if on_last_pass(game, state) else _PATIENCE


@inlined
def _take_most_promising(stack: Array, frame: _Frame) -> int:
    """Move that child to the end of the untried ones, and leave it out of them."""
    frame.end -= 1
    best = frame.end
    for child in range(frame.children, frame.end):
        best = child if stack[child].promise > stack[best].promise else best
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
    game, stack, progress = search.game, search.stack, search.progress
    frame: _Frame = search.frames[progress.depth]
    frame.state, frame.nodes_before, frame.doubted = chosen, progress.nodes, False
    frame.children = frame.end = chosen + 1
    mate = chosen
    while mate < frame.children:
        progress.nodes += 1
        first_new = frame.end
        frame.end = add_successors(game, stack, mate, first_new, search.drafts)
        if frame.end == len(stack):
            return False
        if game.returns:
            _sort_out_mates(stack, frame, first_new)
        mate += 1
    for child in range(frame.children, frame.end):
        expect(search.losses, stack[child])
        stack[child].promise = _promise(game, stack[child]) + _noise(progress)
    progress.depth += 1
    return True


@inlined
def _sort_out_mates(stack: Array, frame: _Frame, new: int) -> None:
    """Move the new successors that are mates in front of the children, and drop repeats."""
    state: State = stack[frame.state]
    while new < frame.end:
        if stack[new].layout == state.layout and stack[new].stock == state.stock:
            is_repeat = False
            for mate in range(frame.state, frame.children):
                is_repeat |= stack[mate].home == stack[new].home
            if is_repeat:
                frame.end -= 1
                stack[new] = stack[frame.end]
                continue
            _swap(stack, new, frame.children)
            frame.children += 1
        new += 1


@inlined
def _promise(game: Game, state: State) -> int:
    """Only an order to try children in. The weights were tuned on seeds 20,001 to 40,000."""
    turned_up = count(state.bases | state.built | state.home | state.stock)
    a_waste_card = -20 if on_last_pass(game, state) else 4
    promise = 100 * turned_up + 20 * count(state.stock) + 25 * count(state.home)
    return promise + 200 * state.redeals + a_waste_card * count(state.waste)


@inlined
def _noise(progress: _Progress) -> int:
    progress.luck += np.uint64(1)
    return int(np.int64(scramble(progress.luck) >> np.uint64(32))) * progress.noise >> 32
