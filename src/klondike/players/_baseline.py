"""What `random` and `greedy` share, after Bjarnason, Fern and Tadepalli (2009).

Both learn the stock by one trip through it, treat any card that drawing can reach as playable,
never repeat a position, and finish by sending cards home once that wins. They differ only in
which of the remaining options they pick.
"""

from typing import Annotated

import numpy as np

from klondike.engine._bits import lowest, scramble
from klondike.engine._cards import PACK, foundation_tops, lying_on, next_for_foundation
from klondike.engine._compile import Array, Record, inlined, kernel
from klondike.engine._moves import (
    DRAW,
    HOME,
    MOST_MOVES,
    REDEAL,
    card_move,
    card_of,
    columns_taking,
)
from klondike.engine._position import UNSEEN, Memory, View
from klondike.engine._stock import reachable
from klondike.game._deal import COLUMNS
from klondike.game._outcome import CARD_MOVE_CAP
from klondike.players import _greedy, _random
from klondike.players._habits import NO_MOVE, REPEATED_POSITION, first_of, send_home
from klondike.players._luck import Luck, seed_luck


class Mind(Record):
    luck: Luck
    plan: int  # the move that it is drawing towards
    options: Annotated[Array, np.int64, MOST_MOVES]
    option_count: int
    visited: Annotated[Array, np.uint64, CARD_MOVE_CAP + 1]  # since the last move with no way back
    visited_count: int


@inlined
def start(mind: Mind, view: View, stream: int) -> None:
    seed_luck(mind.luck, view, stream)
    mind.plan = NO_MOVE
    mind.visited_count = 0


@kernel
def choose(view: View, memory: Memory, mind: Mind, at_random: bool) -> int:
    if memory.turned[-1] == UNSEEN:
        return DRAW
    if mind.plan == NO_MOVE:
        mind.plan = _decide(view, memory, mind, at_random)
        if mind.plan == NO_MOVE:
            return REPEATED_POSITION
    if 1 << card_of(mind.plan) & (view.face_up | view.waste_top | view.home) == 0:
        return DRAW if view.stock else REDEAL
    move, mind.plan = mind.plan, NO_MOVE
    return move


@kernel
def _decide(view: View, memory: Memory, mind: Mind, at_random: bool) -> int:
    move = NO_MOVE if view.covering else _finishing_move(view, memory)
    if move != NO_MOVE:
        return move
    mind.visited[mind.visited_count] = _key_after(view, 0, HOME)
    mind.visited_count += 1
    _list_options(view, memory, mind)
    if mind.option_count == 0:
        return NO_MOVE

    options = mind.options[: mind.option_count]
    move = _random.pick(options, mind.luck) if at_random else _greedy.pick(options, view)
    if _is_final(view, card_of(move)):
        mind.visited_count = 0
    return move


@kernel
def _list_options(view: View, memory: Memory, mind: Mind) -> None:
    """Every move to a new position: from the columns, the stock, then the foundations."""
    mind.option_count = 0
    wanted = next_for_foundation(view.home)
    cards = view.face_up & view.welcome | view.tops & wanted
    while cards:
        card = first_of(view, cards, longest_first=True)
        cards ^= 1 << card
        _add_moves(view, mind, card, view.tops & wanted)
    for places in reachable(view.stock, view.waste, view.draw):
        while places:
            _add_moves(view, mind, memory.turned[lowest(places)], wanted)
            places &= places - 1
    cards = foundation_tops(view.home) if view.returns else 0
    while cards:
        _add_moves(view, mind, lowest(cards), wanted)
        cards &= cards - 1


@kernel
def _add_moves(view: View, mind: Mind, card: int, going_home: int) -> None:
    if 1 << card & going_home:
        _add_if_new(view, mind, card, HOME)
    columns = columns_taking(view, card) if 1 << card & view.welcome else 0
    if columns & view.spaces:
        columns &= -columns  # one space is as good as another
    while columns:
        _add_if_new(view, mind, card, lowest(columns))
        columns &= columns - 1


@kernel
def _add_if_new(view: View, mind: Mind, card: int, destination: int) -> None:
    if not _is_final(view, card):
        cards = 1 << card
        for run in view.runs:
            cards |= lying_on(run, card) if run & 1 << card else 0
        key = _key_after(view, cards, destination)
        for i in range(mind.visited_count - 1, -1, -1):
            if mind.visited[i] == key:
                return
    mind.options[mind.option_count] = card_move(card, destination)
    mind.option_count += 1


@inlined
def _is_final(view: View, card: int) -> bool:
    """Moving a stock card or turning one up leaves every earlier position behind for good."""
    return 1 << card & (view.face_up & ~view.covering | view.home) == 0


@inlined
def _key_after(view: View, cards: int, destination: int) -> np.uint64:
    """A hash of the runs after these cards move. A sum, so that column order does not count."""
    key = np.uint64(0)
    for column in range(COLUMNS):
        key += scramble(view.runs[column] & ~cards | (cards if column == destination else 0))
    return key


@kernel
def _finishing_move(view: View, memory: Memory) -> int:
    """With nothing face down: the next move, if sending card after card home wins."""
    home, stock, waste = view.home, view.stock, view.waste
    first_move = NO_MOVE
    while home != PACK:
        wanted = next_for_foundation(home)
        tops = 0
        for run in view.runs:
            tops |= run & ~home & -(run & ~home)
        if tops & wanted:
            card = first_of(view, tops & wanted, longest_first=True)
        else:
            place = _first_reachable(memory, stock, waste, view.draw, wanted)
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
        while places:
            if 1 << memory.turned[lowest(places)] & cards:
                return lowest(places)
            places &= places - 1
    return UNSEEN
