"""One search for a win shorter than the best known. It can be paused, and has two orders.

As a beam, positions wait in layers by the moves made, and the most promising few of each layer are
taken in turn. After the last layer it comes round for the next few (anytime column search, by
Vadlamudi and others). As A*, they wait by the shortest win that could pass through them.

No position is stored, only the step to it. It is rebuilt from the last one's nearest ancestor.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._best_play.bound import (
    Bound,
    build_database,
    moves_for_stock,
    moves_left,
    new_bound,
    share_bound,
)
from klondike._best_play.steps import (
    NO_STEP,
    draws_before,
    is_return,
    is_slide,
    list_useful_steps,
    shown_in_this_pass,
)
from klondike._game.deal import Patience
from klondike._general.layout import ColumnStart, Layout
from klondike._general.moves import HOME, MOST_MOVES, WASTE, parts_of
from klondike._general.solver.appraisal import cost_of, share_cost
from klondike._general.solver.blocked import STUCK, BlockTest, relaxed_rounds
from klondike._general.solver.search import (
    CONTOURS,
    NONE,
    Frontier,
    FrontierEntry,
    new_frontier,
    pop,
    push,
    start_frontier,
)
from klondike._general.solver.state import ColumnProblem, ColumnState, has_cards_to_deal, is_won
from klondike._general.solver.steps import StepMoves, draw_and_lift, set_out, take_step
from klondike._general.solver.transpositions import (
    FEWEST_SLOTS,
    Key,
    KeySet,
    Shares,
    clear,
    expect,
    fewest_moves_to,
    is_new,
    key_of,
    make_room,
    new_key_set,
    share_key,
    with_value,
)
from klondike._kernels.bits import count, widened
from klondike._kernels.compile import Array, Struct, inlined, kernel

EXHAUSTED, CAME_ROUND, PAUSED, OUT_OF_ROOM = range(4)
A_STAR = 0  # as a width
LONGEST = CONTOURS - 1  # no longer win is looked for

_BYTES_A_SLOT = 32  # of the keys, with the smaller tables before


class _Progress(Struct):
    width: int
    to_beat: int
    winner: int  # the entry whose step beat it last, if any
    winning_step: int
    nodes: int
    taken: int  # from this layer
    depth: int  # of the position that was last rebuilt


class _Node(Struct):
    state: ColumnState
    entry: int
    moves: int  # made
    step: int
    preparation: int


class _Child(Struct):
    key: Annotated[Array, np.uint64, 2]
    step: int
    moves: int
    contour: int
    cost: int


class ShorteningSearch(NamedTuple):
    problem: ColumnProblem
    progress: _Progress
    path: Array
    descent: Array  # the entries that are still to be rebuilt
    frontier: Frontier
    keys: KeySet
    steps: Array
    children: Array
    shares: Shares
    bound: Bound
    made: StepMoves
    block: BlockTest


def new_search(problem: ColumnProblem, patience: Patience, most_bytes: int) -> ShorteningSearch:
    """A search within so much memory. Its arrays cost nothing until they are written."""
    affordable = most_bytes // (_BYTES_A_SLOT + FrontierEntry.dtype().itemsize * 3 // 4)
    slots = min(1 << affordable.bit_length() >> 1, 2**31)
    entries = max(slots * 3 // 4 - 1, 2 * MOST_MOVES)
    return ShorteningSearch(
        problem,
        _Progress.new(),
        _Node.zeros(CONTOURS + 1),
        np.empty(CONTOURS, np.int64),
        new_frontier(entries),
        new_key_set(entries),
        np.empty(MOST_MOVES, np.int64),
        _Child.unwritten(MOST_MOVES),
        Shares.new(),
        new_bound(patience),
        StepMoves.new(),
        BlockTest.new(),
    )


@kernel
def begin(search: ShorteningSearch, start: ColumnStart) -> None:
    problem, root, progress = search.problem, search.path[0], search.progress
    set_out(problem, start, root.state, search.made)
    root.entry, root.moves, root.preparation = 0, search.made.length, NO_STEP
    progress.winner, progress.nodes, progress.taken, progress.depth = NONE, 0, 0, 0
    build_database(problem, root.state.layout, search.bound)
    share_bound(problem, root.state.layout, search.bound)
    shortest = root.moves + moves_left(problem, root.state.layout, search.bound, 0)
    start_frontier(search.frontier)
    push(search.frontier, root.moves if progress.width else shortest, NONE, NO_STEP, 0)
    search.frontier.contours.current = 0 if progress.width else shortest
    if is_won(problem, root.state) and root.moves < progress.to_beat:
        progress.to_beat, progress.winner, progress.winning_step = root.moves, 0, NO_STEP
    clear(search.keys, FEWEST_SLOTS)


def winning_steps(search: ShorteningSearch) -> list[int]:
    entries, steps = search.frontier.entries, [int(search.progress.winning_step)]
    entry = search.progress.winner
    while entry != NONE:
        steps.append(int(entries[entry]["step"]))
        entry = entries[entry]["parent"]
    return [step for step in reversed(steps) if step != NO_STEP]


@kernel
def advance(search: ShorteningSearch, nodes: int) -> int:
    """Take at most so many more positions."""
    progress, frontier, contours = search.progress, search.frontier, search.frontier.contours
    for _ in range(nodes):
        if contours.waiting == 0:
            return EXHAUSTED
        if contours.entries + MOST_MOVES > len(frontier.entries):
            return OUT_OF_ROOM
        layer = contours.current
        entry = pop(frontier, A_STAR < progress.width <= progress.taken)
        if progress.width == A_STAR and contours.current >= progress.to_beat:
            return EXHAUSTED
        progress.nodes += 1
        progress.taken = (contours.current == layer) * progress.taken + _visit(search, entry)
        if contours.current < layer:
            return CAME_ROUND
    return PAUSED


@inlined
def _visit(search: ShorteningSearch, entry: int) -> bool:
    """Expand a position if that is worth it, and say whether it was."""
    problem, node = search.problem, _rebuilt(search, entry)
    layout = node.state.layout
    share_bound(problem, layout, search.bound)
    shortest = node.moves + moves_left(problem, layout, search.bound, 0)
    if shortest >= search.progress.to_beat:
        return False
    share_key(problem, node.state, search.shares)
    if fewest_moves_to(search.keys, _key_of(search, node, 0)) < node.moves:
        return False
    rounds = 0
    is_worth_testing = search.progress.width != A_STAR or _may_block(problem, node)
    if is_worth_testing and not has_cards_to_deal(problem, node.state):
        rounds = relaxed_rounds(problem, node.state, search.block)
    if rounds != STUCK:
        _expand(search, node, shortest, problem.weights.relaxed_rounds * rounds)
    return rounds != STUCK


@inlined
def _may_block(problem: ColumnProblem, node: _Node) -> bool:
    """Might the step that led here cause a block? One that is missed is found a step later."""
    _, source, _, destination = parts_of(node.step)
    if source == WASTE:
        return problem.rules.draw > 1 or problem.rules.pass_limit != 0
    return destination != HOME and node.preparation == NO_STEP


@inlined
def _rebuilt(search: ShorteningSearch, entry: int) -> _Node:
    """An entry's position. Entries come after their parents, so two ancestries can be merged."""
    path, entries, depth, steps = search.path, search.frontier.entries, search.progress.depth, 0
    while entry != path[depth].entry:
        if entry < path[depth].entry:
            depth -= 1
        else:
            search.descent[steps], entry = entry, entries[entry].parent
            steps += 1
    for index in range(steps - 1, -1, -1):
        entry, parent = search.descent[index], path[depth]
        depth += 1
        shown = shown_in_this_pass(search.problem, parent.state)
        step = widened(entries[entry].step)
        _step_to(search.problem, parent, step, shown, path[depth], search.made)
        path[depth].entry = entry
    search.progress.depth = depth
    node: _Node = path[depth]
    return node


@kernel
def _step_to(
    problem: ColumnProblem, node: _Node, step: int, shown: int, child: _Node, made: StepMoves
) -> None:
    child.state = node.state
    take_step(problem, child.state, step, made)
    child.moves = node.moves + draws_before(problem, node.state, step, shown) + made.length
    prepares = made.length == 1 and (is_return(step) or is_slide(problem, node.state, step))
    child.step, child.preparation = step, step if prepares else NO_STEP


@inlined
def _key_of(search: ShorteningSearch, node: _Node, touched: int) -> Key:
    """The solver's key, with the size of the waste, which always matters to a length."""
    key = key_of(search.problem, node.state, touched, search.shares)
    return with_value(key, node.preparation << 8 | count(node.state.layout.piles.waste))


@inlined
def _expand(search: ShorteningSearch, node: _Node, shortest: int, shared_cost: int) -> None:
    problem, progress, made = search.problem, search.progress, search.made
    shown, after = shown_in_this_pass(problem, node.state), search.path[-1]
    found = list_useful_steps(problem, node.state, node.preparation, shown, search.steps)
    make_room(search.keys, found)
    if progress.width != A_STAR:
        share_cost(problem, node.state, search.shares)
    kept = 0
    but_for_stock = shortest - moves_for_stock(problem, node.state.layout.piles, search.bound.stock)
    # In two passes, so that the waits for memory overlap.
    for step in search.steps[:found]:
        if parts_of(step)[1] == WASTE:
            more = _added_by_stock_step(search, node, step, shown, after.state.layout)
            if but_for_stock + more >= progress.to_beat:
                continue
        _step_to(problem, node, step, shown, after, made)
        left = moves_left(problem, after.state.layout, search.bound, made.touched)
        if after.moves + left >= progress.to_beat:
            continue
        if is_won(problem, after.state):
            progress.to_beat, progress.winner, progress.winning_step = after.moves, node.entry, step
            continue
        child = search.children[kept]
        kept += 1
        key = child.key[0], child.key[1] = _key_of(search, after, made.touched)
        expect(search.keys, key)
        child.step, child.moves, child.contour, child.cost = step, after.moves, after.moves, 0
        if progress.width == A_STAR:
            child.contour = max(after.moves + left, search.frontier.contours.current)
        else:
            child.cost = cost_of(problem, after.state, made.touched, search.shares) + shared_cost
            child.cost += problem.weights.moves_left * left
    for child in search.children[:kept]:
        if is_new(search.keys, (child.key[0], child.key[1]), child.moves):
            push(search.frontier, child.contour, node.entry, child.step, child.cost)


@inlined
def _added_by_stock_step(
    search: ShorteningSearch, node: _Node, step: int, shown: int, room: Layout
) -> int:
    """The least that it adds to the bound. Most add too much, and this saves making them."""
    problem, (_, _, place, destination) = search.problem, parts_of(step)
    room.piles = node.state.layout.piles
    draw_and_lift(problem.rules, room.piles, place)
    moves = draws_before(problem, node.state, step, shown) + (destination != HOME)
    return moves + moves_for_stock(problem, room.piles, search.bound.stock)
