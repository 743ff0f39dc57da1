"""Looking for a few strict cards that already lose the forgiving game, or else for a real win.

The cards stand in an order, and each *trial* is a depth-first search with the first so many strict.
Those at the front are the *core*. While the core can be won, short trials find by halving the first
card that makes winning hard, and it joins the core. When the core itself is too hard, all starts
again with more patience, and with the cards of recent cores near the front. This is Junker's search
for a minimal conflict, with "hard" in the place of "impossible".

The stock is refined in the same way. Each *token* among the cards puts three more of it in order.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.cards import ALL_CARDS
from klondike._game.cards import PACK
from klondike._game.deal import STOCK_SIZE
from klondike._general.layout import ColumnStart
from klondike._general.solver.forgiving import (
    MOST_STEPS,
    NO_CARD,
    ForgivingGame,
    Node,
    cards_home,
    is_stuck,
    is_won,
    push_children,
    set_out,
    survey_start,
)
from klondike._general.solver.search import LOST, OUT_OF_ROOM, PAUSED, WON
from klondike._general.solver.slides import Placing
from klondike._general.solver.state import ColumnProblem
from klondike._general.solver.transpositions import (
    BYTES_A_KEY,
    FEWEST_SLOTS,
    KeySet,
    clear,
    is_full,
    is_new,
    make_room,
    new_key_set,
    with_stock,
    with_value,
)
from klondike._kernels.bits import count, highest, lowest, scramble, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel

_PACK_SIZE = len(PACK)
_PLACES_A_TOKEN = 3
_MOST_IN_ORDER = _PACK_SIZE + STOCK_SIZE // _PLACES_A_TOKEN

_MOST_NODES_WAITING = 2**14
_ABOVE_ROOT, _ROOT = range(2)  # on the stack
_TRIED = -(2**40)  # as a priority
_TOO_HARD = OUT_OF_ROOM + 1  # as a trial's result

# These can change no verdict. They were chosen on the hard deals among seeds 1 to 20,000.
_FIRST_PATIENCE, _PATIENCE_WITH_CORE = 15, 60  # nodes beyond a straight win, and times that
_FAVOUR = 1000  # for having joined a core; chance gives a card up to twice that
_FOR_RANK = 667  # for each above seven, in half of the orders, since high cards often decide
_NOISE, _FOR_A_PASS, _FOR_WASTE = 5, 30, 1  # in places of the last win's order


class _Progress(Struct):
    nodes: int
    random_state: Annotated[np.uint64, np.uint64]

    everything: int  # how many cards and tokens
    order: Annotated[Array, np.int64, _MOST_IN_ORDER]
    favour: Annotated[Array, np.int64, _MOST_IN_ORDER]
    weight: Annotated[Array, np.int64, _MOST_IN_ORDER]  # which sorts them
    patience: int
    noise: int
    appeal: Annotated[Array, np.int64, _MOST_IN_ORDER]  # the sooner it moved in a win, the more

    # So many from the front of the order.
    core: int
    easy: int
    hard: int
    on_trial: int

    nodes_left: int  # for this trial
    current: int  # on the stack: the node whose children are on top, or the one that won
    top: int
    cards_won: int


class Refining(NamedTuple):
    problem: ColumnProblem
    progress: _Progress
    game: ForgivingGame
    stack: Array
    keys: KeySet


def new_refining(problem: ColumnProblem, most_bytes: int) -> Refining:
    stack, keys = Node.unwritten(_MOST_NODES_WAITING), new_key_set(most_bytes // BYTES_A_KEY)
    return Refining(problem, _Progress.new(), ForgivingGame.new(), stack, keys)


@inlined
def is_real(search: Refining) -> bool:
    return search.progress.on_trial == search.progress.everything


@inlined
def begin_refining(search: Refining, start: ColumnStart) -> None:
    problem, progress, piles = search.problem, search.progress, start.layout.piles
    problem.hidden, search.game.state.layout = start.hidden, start.layout
    survey_start(problem, search.game)
    places = min(highest((piles.stock | piles.waste) << 1 | 1), problem.cards_in_order)
    progress.everything = _PACK_SIZE + (places + _PLACES_A_TOKEN - 1) // _PLACES_A_TOKEN
    for index in range(_MOST_IN_ORDER):
        progress.order[index], progress.favour[index], progress.appeal[index] = index, 0, 0
    progress.random_state, progress.patience, progress.top = np.uint64(0), _FIRST_PATIENCE, 0
    _start_again(problem, progress, False)


@kernel
def refine(search: Refining, nodes: int) -> int:
    """Expand at most so many more nodes. Only a win of the real game is WON."""
    progress = search.progress
    last_node = progress.nodes + nodes
    while True:
        if progress.top == 0:
            _open_trial(search)
        result = _go_on(search, last_node)
        if result in (LOST, PAUSED, OUT_OF_ROOM) or (result == WON and is_real(search)):
            return result
        if result == WON:
            _follow_win(search)
        _choose_trial(search.problem, progress, result == WON)
        progress.top = 0


# Which cards are strict


@inlined
def _roll(progress: _Progress, sides: int) -> int:
    progress.random_state += np.uint64(1)
    return int(np.int64(scramble(progress.random_state) >> np.uint64(32))) * sides >> 32


@kernel
def _start_again(problem: ColumnProblem, progress: _Progress, is_all_core: bool) -> None:
    for_rank = _FOR_RANK * _roll(progress, 2) * problem.rules.has_waste
    for index in range(progress.everything):
        each = progress.order[index]
        weight = progress.favour[each] + _roll(progress, 2 * _FAVOUR)
        weight += for_rank * (each // 4 - 6) if each < _PACK_SIZE else -_FAVOUR
        progress.weight[each], progress.favour[each] = weight, progress.favour[each] // 2
        while index and progress.weight[progress.order[index - 1]] < weight:
            progress.order[index], index = progress.order[index - 1], index - 1
        progress.order[index] = each
    progress.core = progress.on_trial = progress.everything if is_all_core else 0
    progress.noise = _NOISE * _roll(progress, 2)


@inlined
def _choose_trial(problem: ColumnProblem, progress: _Progress, was_won: bool) -> None:
    if progress.on_trial == progress.core:
        if was_won:
            progress.easy, progress.on_trial = progress.core, progress.everything
        else:
            progress.patience += progress.patience // 2
            # A pass limit makes the real game small, and every card count.
            is_real_next = problem.rules.pass_limit != 0 and progress.core < progress.everything
            _start_again(problem, progress, is_real_next)
        return
    if was_won:
        progress.easy = progress.on_trial
    else:
        progress.hard = progress.on_trial
    progress.on_trial = (progress.easy + progress.hard) // 2
    if progress.on_trial == progress.easy:
        culprit = progress.order[progress.easy]
        for index in range(progress.easy, progress.core, -1):
            progress.order[index] = progress.order[index - 1]
        progress.order[progress.core] = culprit
        progress.favour[culprit] += _FAVOUR
        progress.core = progress.on_trial = progress.core + 1


# One trial


@inlined
def _open_trial(search: Refining) -> None:
    problem, progress, game, stack, keys = search
    chosen = 0
    for index in range(progress.on_trial):
        chosen |= 1 << progress.order[index]
    places = _PLACES_A_TOKEN * count(chosen >> _PACK_SIZE)
    set_out(problem, game, stack[_ROOT], chosen & ALL_CARDS, (1 << places) - 1)
    stack[_ABOVE_ROOT].children, stack[_ROOT].parent, stack[_ROOT].priority = _ROOT, _ABOVE_ROOT, 0
    progress.current, progress.top = _ABOVE_ROOT, _ROOT + 1
    patience = progress.patience
    if progress.on_trial == progress.core:
        patience = max(patience * _PATIENCE_WITH_CORE, progress.nodes * is_real(search))
    progress.nodes_left = patience + count(game.strict) + places
    clear(keys, FEWEST_SLOTS)


@inlined
def _go_on(search: Refining, last_node: int) -> int:
    problem, progress, game, stack, keys = search
    while progress.nodes < last_node:
        chosen, most = _ABOVE_ROOT, _TRIED
        for child in range(stack[progress.current].children, progress.top):
            priority = stack[child].priority
            chosen, most = child if priority > most else chosen, max(most, priority)
        if chosen == _ABOVE_ROOT:
            if progress.current == _ABOVE_ROOT:
                return LOST
            progress.top = stack[progress.current].children
            progress.current = stack[progress.current].parent
            continue

        node: Node = stack[chosen]
        node.priority = _TRIED
        make_room(keys, 1)
        if is_full(keys):
            return OUT_OF_ROOM
        if not is_new(keys, _key_of(problem, node), 0):
            continue
        progress.nodes, progress.nodes_left = progress.nodes + 1, progress.nodes_left - 1
        if is_won(problem, game, node):
            progress.current, progress.cards_won = chosen, count(cards_home(game, node))
            return WON
        if is_stuck(problem, game, node):
            continue
        if progress.nodes_left < 0 or progress.top + MOST_STEPS > len(stack):
            return _TOO_HARD
        progress.current, node.children = chosen, progress.top
        progress.top = push_children(problem, game, stack, chosen, progress.top)
        for child in range(node.children, progress.top):
            stack[child].priority = _priority_of(problem, progress, node, stack[child])
    return PAUSED


@inlined
def _key_of(problem: ColumnProblem, node: Node) -> tuple[np.uint64, np.uint64]:
    key = with_stock((np.uint64(0), np.uint64(0)), problem.rules, node.piles)
    for cards in (node.moved, node.built, node.crossed, node.away, node.been_home, node.hand):
        key = with_value(key, cards)
    return scramble(key[0]), key[1]


@inlined
def _priority_of(problem: ColumnProblem, progress: _Progress, parent: Node, node: Node) -> int:
    card = np.int64(node.sent_home[0]) if node.card == NO_CARD else node.card
    priority: int = progress.appeal[card] * (1 << card & parent.away == 0)
    if problem.rules.pass_limit:
        priority -= _FOR_A_PASS * node.piles.passes + _FOR_WASTE * count(node.piles.waste)
    return 100 * priority + _roll(progress, 100 * progress.noise)


@inlined
def _follow_win(search: Refining) -> None:
    """A win with fewer strict cards is a good guess at one with more."""
    stack, index = search.stack, search.progress.current
    while index != _ROOT:
        node, index = stack[index], stack[index].parent
        cards = node.moved & ~stack[index].moved
        while cards:
            search.progress.appeal[lowest(cards)] = _PACK_SIZE - count(stack[index].moved)
            cards = without_lowest(cards)


def winning_line(search: Refining) -> tuple[list[Placing], int]:
    """The real game's win, and how many cards it can bring home."""
    line: list[Placing] = []
    index = search.progress.current
    while index != _ABOVE_ROOT:
        node = search.stack[index]
        line += (Placing(PACK[card], True) for card in node.sent_home[: node.sent][::-1])
        if node.card != NO_CARD:
            parent = None if node.onto == NO_CARD else PACK[node.onto]
            line.append(Placing(PACK[node.card], False, parent))
        index = node.parent
    return line[::-1], int(search.progress.cards_won)
