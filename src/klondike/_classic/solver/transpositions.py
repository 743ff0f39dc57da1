"""The transposition table: positions known to be lost.

An entry is a whole key, never a hash, so no position can pass for another. When the table is full
a new entry replaces an old one, which costs time and nothing else. It starts small for each deal,
to stay in the processor's cache, and doubles in place.
"""

from typing import NamedTuple

import numpy as np

from klondike._classic.state import MOST_REDEALS, Problem, State, key_of
from klondike._game.deal import STOCK_SIZE
from klondike._game.verdicts import memory_at_hand
from klondike._kernels.bits import count, prefetch, scramble
from klondike._kernels.compile import Array, Struct, inlined, kernel

_WAYS = 8  # entries in a bucket, which is one cache line
_FEWEST_BUCKETS = 32
_REDEAL_COUNTS = np.uint64(MOST_REDEALS + 1)
_WASTE_SIZES = np.uint64(STOCK_SIZE + 1)
_ONE = np.uint64(1)


class _Fill(Struct):
    buckets: int  # in use: a power of two
    entries: int


class TranspositionTable(NamedTuple):
    entries: Array  # by bucket and way; 0 is empty
    fill: _Fill


def new_transposition_table(most_bytes: int) -> TranspositionTable:
    buckets = max(1 << (most_bytes // (8 * _WAYS)).bit_length() >> 1, _FEWEST_BUCKETS)
    with memory_at_hand():
        memory = np.empty((buckets + 1) * _WAYS, np.uint64)  # costs nothing until it is written
    aligned = memory[-memory.ctypes.data // 8 % _WAYS :][: buckets * _WAYS]
    return TranspositionTable(aligned.reshape(buckets, _WAYS), _Fill.new())


@kernel
def forget(transpositions: TranspositionTable) -> None:
    transpositions.fill.buckets, transpositions.fill.entries = _FEWEST_BUCKETS, 0
    for bucket in range(_FEWEST_BUCKETS):
        for way in range(_WAYS):
            transpositions.entries[bucket, way] = 0


@inlined
def expect(transpositions: TranspositionTable, state: State) -> None:
    """Give the state its key, and start fetching its bucket from memory."""
    state.key = key_of(state)
    prefetch(transpositions.entries[_bucket_of(transpositions, state.key)])


@inlined
def look_up(
    transpositions: TranspositionTable, problem: Problem, state: State
) -> tuple[bool, bool]:
    """Is the state known to be lost? And is any state that differs only in its waste?"""
    ways = transpositions.entries[_bucket_of(transpositions, state.key)]
    # A position that is lost with more redeals in hand is lost with these.
    redeal_counts = MOST_REDEALS + 1 - state.redeals if problem.prunes_fewer_passes else 1
    first, span = _entry(state, 0), np.uint64(redeal_counts) * _WASTE_SIZES
    is_lost = with_some_waste = False
    waste_size = np.uint64(count(state.waste))
    for way in range(_WAYS):
        with_some_waste |= ways[way] - first < span
        is_lost |= ways[way] - first == waste_size
    if problem.limited and with_some_waste and not is_lost:
        for way in range(_WAYS):
            past = ways[way] - first
            is_lost |= past < span and past % _WASTE_SIZES == waste_size
    return is_lost, with_some_waste


@inlined
def note_loss(transpositions: TranspositionTable, problem: Problem, state: State) -> None:
    if not problem.keeps_losses:
        return
    fill = transpositions.fill
    ways = transpositions.entries[_bucket_of(transpositions, state.key)]
    for way in range(_WAYS - 1, 0, -1):
        ways[way] = ways[way - 1]  # the oldest falls off the end
    ways[0] = _entry(state, count(state.waste))
    fill.entries += 1
    if fill.entries > fill.buckets * _WAYS // 2 and fill.buckets < len(transpositions.entries):
        _double(transpositions)


@inlined
def _entry(state: State, waste_size: int) -> np.uint64:
    turn = np.uint64(state.redeals) * _WASTE_SIZES + np.uint64(waste_size)
    return state.key * _REDEAL_COUNTS * _WASTE_SIZES + turn + _ONE


@inlined
def _bucket_of(transpositions: TranspositionTable, key: np.uint64) -> int:
    return int(np.int64(scramble(key) & np.uint64(transpositions.fill.buckets - 1)))


@kernel
def _double(transpositions: TranspositionTable) -> None:
    """Each bucket keeps some of its entries, and hands the rest to its new partner."""
    half = transpositions.fill.buckets
    transpositions.fill.buckets *= 2
    for bucket in range(half):
        old, new = transpositions.entries[bucket], transpositions.entries[bucket + half]
        kept = handed = 0
        for way in range(_WAYS):
            entry, old[way], new[way] = old[way], 0, 0
            key = (entry - _ONE) // (_REDEAL_COUNTS * _WASTE_SIZES)
            if entry and _bucket_of(transpositions, key) == bucket:
                old[kept] = entry
                kept += 1
            elif entry:
                new[handed] = entry
                handed += 1
