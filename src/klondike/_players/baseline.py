"""`random` and `greedy`, the baselines of Bjarnason, Fern and Tadepalli (2009).

Both learn the stock by going through it, treat any card seen that drawing can reach as playable,
never repeat a position, and finish by sending cards home once that wins. They differ only in which
of the remaining options they pick.
"""

from typing import Annotated

import numpy as np

from klondike._classic.cards import ALL_CARDS, foundation_tops, lying_on, next_for_foundation
from klondike._classic.position import (
    HOME,
    MOST_MOVES,
    UNSEEN,
    Memory,
    Visible,
    card_move,
    card_of,
    columns_taking,
    destination_of,
    has_free_look,
    reachable,
)
from klondike._game.deal import COLUMNS
from klondike._game.outcome import CARD_MOVE_CAP
from klondike._kernels.bits import lowest, scramble, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel
from klondike._players.habits import (
    NO_MOVE,
    REPEATED_POSITION,
    RandomState,
    draw_on,
    first_of,
    roll,
    seed_random_state,
    send_home,
)

# The kinds of move in Bjarnason's order, the best first.
_HOME_AND_TURN_UP, _HOME, _TURN_UP, _FROM_STOCK, _FROM_FOUNDATION, _OTHER = range(6)


class Baseline(Struct):
    random_state: RandomState
    aim: int  # the move that it is drawing towards
    options: Annotated[Array, np.int64, MOST_MOVES]
    option_count: int
    visited: Annotated[Array, np.uint64, CARD_MOVE_CAP + 1]  # since the last move with no way back
    visited_count: int


@inlined
def start(baseline: Baseline, visible: Visible, stream: int) -> None:
    seed_random_state(baseline.random_state, visible, stream)
    baseline.aim = NO_MOVE
    baseline.visited_count = 0


@kernel
def choose(visible: Visible, memory: Memory, baseline: Baseline, at_random: bool) -> int:
    if baseline.aim == NO_MOVE:
        if has_free_look(visible, memory):
            return draw_on(visible)
        baseline.aim = _decide(visible, memory, baseline, at_random)
        if baseline.aim == NO_MOVE:
            now, later = reachable(visible.stock, visible.waste, visible.draw)
            return draw_on(visible) if (now | later) & memory.holes else REPEATED_POSITION
    if 1 << card_of(baseline.aim) & (visible.face_up | visible.waste_top | visible.home) == 0:
        return draw_on(visible)
    move, baseline.aim = baseline.aim, NO_MOVE
    return move


@kernel
def _decide(visible: Visible, memory: Memory, baseline: Baseline, at_random: bool) -> int:
    move = NO_MOVE if visible.covering else _finishing_move(visible, memory)
    if move != NO_MOVE:
        return move
    baseline.visited[baseline.visited_count] = _key_after(visible, 0, HOME)
    baseline.visited_count += 1
    _list_options(visible, memory, baseline)
    if baseline.option_count == 0:
        baseline.visited_count -= 1
        return NO_MOVE

    options = baseline.options[: baseline.option_count]
    move = (
        _pick_at_random(options, baseline.random_state)
        if at_random
        else _pick_greedily(options, visible)
    )
    if _is_final(visible, card_of(move)):
        baseline.visited_count = 0
    return move


@kernel
def _list_options(visible: Visible, memory: Memory, baseline: Baseline) -> None:
    """Every move to a new position: from the columns, the stock, then the foundations."""
    baseline.option_count = 0
    wanted = next_for_foundation(visible.home)
    cards = visible.face_up & visible.welcome | visible.tops & wanted
    while cards:
        card = first_of(visible, cards, longest_first=True)
        cards ^= 1 << card
        _add_moves(visible, baseline, card, visible.tops & wanted)
    for places in reachable(visible.stock, visible.waste, visible.draw):
        places &= ~memory.holes
        while places:
            _add_moves(visible, baseline, memory.turned[lowest(places)], wanted)
            places = without_lowest(places)
    cards = foundation_tops(visible.home) if visible.returns else 0
    while cards:
        _add_moves(visible, baseline, lowest(cards), wanted)
        cards = without_lowest(cards)


@kernel
def _add_moves(visible: Visible, baseline: Baseline, card: int, going_home: int) -> None:
    if 1 << card & going_home:
        _add_if_new(visible, baseline, card, HOME)
    columns = columns_taking(visible, card) if 1 << card & visible.welcome else 0
    if columns & visible.spaces:
        columns &= -columns  # one space is as good as another
    while columns:
        _add_if_new(visible, baseline, card, lowest(columns))
        columns = without_lowest(columns)


@kernel
def _add_if_new(visible: Visible, baseline: Baseline, card: int, destination: int) -> None:
    if not _is_final(visible, card):
        cards = 1 << card
        for run in visible.runs:
            cards |= lying_on(run, card) if run & 1 << card else 0
        key = _key_after(visible, cards, destination)
        for i in range(baseline.visited_count - 1, -1, -1):
            if baseline.visited[i] == key:
                return
    baseline.options[baseline.option_count] = card_move(card, destination)
    baseline.option_count += 1


@inlined
def _is_final(visible: Visible, card: int) -> bool:
    """Moving a stock card or turning one up leaves every earlier position behind for good."""
    return 1 << card & (visible.face_up & ~visible.covering | visible.home) == 0


@inlined
def _key_after(visible: Visible, cards: int, destination: int) -> np.uint64:
    """A hash of the runs after these cards move. A sum, so that column order does not count."""
    key = np.uint64(0)
    for column in range(COLUMNS):
        key += scramble(visible.runs[column] & ~cards | (cards if column == destination else 0))
    return key


@kernel
def _finishing_move(visible: Visible, memory: Memory) -> int:
    """With nothing face down: the next move, if sending card after card home wins."""
    home, stock, waste = visible.home, visible.stock, visible.waste
    first_move = NO_MOVE
    while home != ALL_CARDS:
        wanted = next_for_foundation(home)
        tops = 0
        for run in visible.runs:
            tops |= run & ~home & -(run & ~home)
        if tops & wanted:
            card = first_of(visible, tops & wanted, longest_first=True)
        else:
            place = _first_reachable(memory, stock, waste, visible.draw, wanted)
            if place == UNSEEN:
                return NO_MOVE
            card = memory.turned[place]
            left = (stock | waste) ^ 1 << place
            waste = left & ((1 << place) - 1)
            stock = left ^ waste
        home |= 1 << card
        if first_move == NO_MOVE:
            first_move = send_home(card)
    return first_move


@inlined
def _first_reachable(memory: Memory, stock: int, waste: int, draw: int, cards: int) -> int:
    """The place of the first of these cards that drawing brings up."""
    for places in reachable(stock, waste, draw):
        places &= ~memory.holes
        while places:
            if 1 << memory.turned[lowest(places)] & cards:
                return lowest(places)
            places = without_lowest(places)
    return UNSEEN


# Picking an option


@inlined
def _pick_greedily(options: Array, visible: Visible) -> int:
    """The first option of the best kind."""
    best: int = options[0]
    for move in options:
        if _kind_of(move, visible) < _kind_of(best, visible):
            best = move
    return best


@inlined
def _kind_of(move: int, visible: Visible) -> int:
    card = 1 << card_of(move)
    if destination_of(move) == HOME:
        return _HOME_AND_TURN_UP if card & visible.covering else _HOME
    if card & visible.face_up:
        return _TURN_UP if card & visible.covering else _OTHER
    return _FROM_FOUNDATION if card & visible.home else _FROM_STOCK


@inlined
def _pick_at_random(options: Array, random_state: RandomState) -> int:
    return int(options[roll(random_state, len(options))])
