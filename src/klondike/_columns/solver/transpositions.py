"""The transposition table: the key of every position met. It starts small, and doubles."""

from typing import NamedTuple

import numpy as np

from klondike._columns.solver.appraisal import Key
from klondike._engine.bits import prefetch
from klondike._engine.compile import Array, Struct, inlined, kernel

FEWEST_SLOTS = 512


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
def is_new(keys: KeySet, key: Key) -> bool:
    """It is then added."""
    last = keys.fill.slots - 1
    slot = np.int64(key[0]) & last
    while keys.slots[last + 1 + slot, 1]:
        if keys.slots[last + 1 + slot, 1] == key[1] and keys.slots[last + 1 + slot, 0] == key[0]:
            return False
        slot = slot + 1 & last
    keys.slots[last + 1 + slot, 0], keys.slots[last + 1 + slot, 1] = key
    keys.fill.keys += 1
    return True


@kernel
def make_room(keys: KeySet, more: int) -> None:
    while 2 * (keys.fill.keys + more) > keys.fill.slots and 4 * keys.fill.slots <= len(keys.slots):
        slots = keys.fill.slots
        clear(keys, 2 * slots)
        for slot in range(slots, 2 * slots):
            if keys.slots[slot, 1]:
                is_new(keys, (keys.slots[slot, 0], keys.slots[slot, 1]))
