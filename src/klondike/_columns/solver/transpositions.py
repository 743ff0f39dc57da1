"""The transposition table: the key of every position met. It starts small, and doubles."""

from typing import NamedTuple

import numpy as np

from klondike._columns.solver.keys import Key
from klondike._engine.bits import prefetch
from klondike._engine.compile import Array, Struct, inlined, kernel

FEWEST_SLOTS = 512

# A key's second word gives up its top bits for a mark that it is there, and a number of moves.
_MARK, _SHIFT = np.uint64(1 << 10), np.uint64(11)
_MOVES = _MARK - np.uint64(1)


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
def expect(keys: KeySet, key: Key) -> None:
    prefetch(keys.slots[keys.fill.slots + (np.int64(key[0]) & keys.fill.slots - 1)])


@inlined
def _slot_for(keys: KeySet, key: Key) -> int:
    """Its own, or else the empty one where it belongs."""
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
    """Or is it now reached in fewer moves? Either is then noted."""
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
