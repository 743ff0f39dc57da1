"""A position's key, and the transposition table, which holds the key of every position met.

Positions that share a key are taken to be won or lost alike. The table starts small, and doubles.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._game.deal import MOST_COLUMNS
from klondike._general.layout import ColumnRules, Piles, card_at, deepest_movable, size_of
from klondike._general.solver.state import (
    ColumnProblem,
    ColumnState,
    has_cards_to_deal,
    twins_are_alike,
)
from klondike._kernels.bits import count, lowest, prefetch, scramble, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel

Key = tuple[np.uint64, np.uint64]

_ONE, _OTHER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD1342543DE82EF95)
_ZERO = np.uint64(0)

FEWEST_SLOTS = 512
BYTES_A_KEY = 86  # at most, with spare slots and the smaller tables before

# A key's second word gives up its top bits for a mark that it is there, and a number of moves.
_MARK, _SHIFT = np.uint64(1 << 10), np.uint64(11)
_MOVES = _MARK - np.uint64(1)


# Keys


@inlined
def with_value(key: Key, value: int) -> Key:
    one, other = (key[0] ^ np.uint64(value)) * _ONE, (key[1] + np.uint64(value)) * _OTHER
    return one ^ one >> np.uint64(29), other ^ other >> np.uint64(32)


@inlined
def with_stock(key: Key, rules: ColumnRules, piles: Piles) -> Key:
    # With free redeals, a waste of whole draws offers no more than an empty one.
    waste = count(piles.waste)
    if waste and rules.pass_limit == 0 and (piles.stock == 0 or waste % rules.draw == 0):
        waste = 0
    turn = waste << 32 | (piles.passes if rules.pass_limit else 0)
    return with_value(with_value(key, piles.stock | piles.waste), turn)


class Shares(Struct):
    """What each column adds to a key and a cost. A child works out only those it touched."""

    keys: Annotated[Array, np.uint64, (MOST_COLUMNS, 2)]
    costs: Annotated[Array, np.int64, MOST_COLUMNS]


@inlined
def share_key(problem: ColumnProblem, state: ColumnState, shares: Shares) -> None:
    for column in range(problem.rules.columns):
        shares.keys[column, 0], shares.keys[column, 1] = _key_of_column(problem, state, column)


@inlined
def _key_of_column(problem: ColumnProblem, state: ColumnState, column: int) -> Key:
    """A column's share. Where twins are alike it leaves out built cards, which the rest imply."""
    rules, layout = problem.rules, state.layout
    size, down = size_of(layout, column), int(layout.face_down[column])
    if size and twins_are_alike(problem, state):
        size = deepest_movable(rules, layout, column) + 1
        is_in_space = size == 1 and down == 0
        size -= is_in_space and 1 << card_at(layout, column, 0) & rules.space_takers != 0
    if size == 0:
        return _ZERO, _ZERO
    keeps_its_place = down or has_cards_to_deal(problem, state)
    key, word = (_ONE, _OTHER), (column + 1 << 4 | down if keeps_its_place else 0) + 1
    for depth in range(size):
        word = word << 6 | card_at(layout, column, depth)
        if depth & 7 == 7:
            key, word = with_value(key, word), 1
    return with_value(with_value(key, word), size)


@inlined
def key_of(problem: ColumnProblem, state: ColumnState, touched: int, parents: Shares) -> Key:
    """A 128-bit hash, from the parent's shares and the columns that a step has touched."""
    rules, piles = problem.rules, state.layout.piles
    one = other = _ZERO
    for column in range(rules.columns):
        one, other = one + parents.keys[column, 0], other + parents.keys[column, 1]
    touched &= (1 << rules.columns) - 1
    while touched:
        column = lowest(touched)
        touched = without_lowest(touched)
        key = _key_of_column(problem, state, column)
        one, other = (
            one + key[0] - parents.keys[column, 0],
            other + key[1] - parents.keys[column, 1],
        )

    key = with_stock(with_value((one, other), piles.home.once), rules, piles)
    key = with_value(
        with_value(with_value(key, piles.home.twice), state.loose.once), state.loose.twice
    )
    return scramble(key[0]), key[1]


# The table


class _Fill(Struct):
    slots: int  # in use: a power of two. They lie from that index up to its double
    keys: int


class KeySet(NamedTuple):
    slots: Array  # a key in each row; 0 is empty
    fill: _Fill


def new_key_set(most_keys: int) -> KeySet:
    slots = max(1 << (4 * most_keys // 3).bit_length(), FEWEST_SLOTS)
    return KeySet(np.empty((2 * slots, 2), np.uint64), _Fill.new())


@kernel
def clear(keys: KeySet, slots: int) -> None:
    keys.fill.slots, keys.fill.keys = slots, 0
    for slot in range(slots, 2 * slots):
        keys.slots[slot, 1] = 0


@inlined
def is_full(keys: KeySet) -> bool:
    return 4 * keys.fill.keys >= 3 * keys.fill.slots


@inlined
def expect(keys: KeySet, key: Key) -> None:
    prefetch(keys.slots[keys.fill.slots + (np.int64(key[0]) & keys.fill.slots - 1)])


@inlined
def _slot_for(keys: KeySet, key: Key) -> int:
    """The key's own slot, or else the empty one where it belongs."""
    last, tag = keys.fill.slots - 1, key[1] << _SHIFT | _MARK
    slot = np.int64(key[0]) & last
    while keys.slots[last + 1 + slot, 1]:
        held = keys.slots[last + 1 + slot]
        if held[1] & ~_MOVES == tag and held[0] == key[0]:
            break
        slot = slot + 1 & last
    return int(last + 1 + slot)


@inlined
def is_new(keys: KeySet, key: Key, moves: int) -> bool:
    """Is the key new, or now reached in fewer moves? Either is then noted."""
    held = keys.slots[_slot_for(keys, key)]
    if held[1] and np.int64(held[1] & _MOVES) <= moves:
        return False
    keys.fill.keys += held[1] == 0
    held[0], held[1] = key[0], key[1] << _SHIFT | _MARK | np.uint64(moves)
    return True


@inlined
def fewest_moves_to(keys: KeySet, key: Key) -> int:
    word = keys.slots[_slot_for(keys, key), 1]
    return int(np.int64(word & _MOVES if word else _MOVES))


@kernel
def make_room(keys: KeySet, more: int) -> None:
    while 2 * (keys.fill.keys + more) > keys.fill.slots and 4 * keys.fill.slots <= len(keys.slots):
        slots = keys.fill.slots
        clear(keys, 2 * slots)
        for slot in range(slots, 2 * slots):
            first, second = keys.slots[slot, 0], keys.slots[slot, 1]
            if second:
                is_new(keys, (first, second >> _SHIFT), int(np.int64(second & _MOVES)))
