"""Deals from seeds, many at a time.

A deal is a row of 52 card numbers: the columns from left to right, each deepest card first, then
the stock as it is drawn.
"""

import numpy as np

from klondike._kernels.compile import Array, inlined, kernel

STOCK_START = 28

# Seeding a Mersenne Twister is one long chain of multiplications, so many seeds run side by side
# in vector lanes. Output k needs only words k, k + 1 and k + 397, so the chain can stop early.
_LANES = 128
_OUTPUTS = 64  # 51 swaps, and spares: fewer than one draw in 80 million is rejected
_FAR = 397

_BUCKETS = np.array([2**32 // (i + 1) if i else 0 for i in range(52)], np.uint32)

# The shuffled pack is dealt from card 27 down, row by row, each row from the right.
_DEALT_TO = [
    column * (column + 1) // 2 + row for row in range(7) for column in range(6, row - 1, -1)
]
_PLACES = np.array([*reversed(_DEALT_TO), *range(STOCK_START, 52)], np.uint8)


@inlined
def column_start(column: int) -> int:
    """Where a column's deepest card is in a deal."""
    return column * (column + 1) >> 1


def shuffle(seeds: Array) -> Array:
    deals = np.empty((len(seeds), 52), np.uint8)
    words = np.zeros((_OUTPUTS + _FAR, _LANES), np.uint32)
    _shuffle(seeds.astype(np.uint32), deals, words, np.empty(52, np.uint8))
    return deals


@kernel
def _shuffle(seeds: Array, deals: Array, words: Array, pack: Array) -> None:
    for first in range(0, len(seeds), _LANES):
        lanes = min(_LANES, len(seeds) - first)
        for lane in range(lanes):
            words[0, lane] = seeds[first + lane]
        _seed_twisters(words)
        _twist(words)
        for lane in range(lanes):
            _deal(words[:, lane], pack, deals[first + lane])


@kernel
def _seed_twisters(words: Array) -> None:
    for i in range(1, _OUTPUTS + _FAR):
        before, after = words[i - 1], words[i]
        for lane in range(len(after)):
            after[lane] = 1812433253 * (before[lane] ^ before[lane] >> 30) + i


@kernel
def _twist(words: Array) -> None:
    """Replace the first words with the generator's first outputs."""
    for k in range(_OUTPUTS):
        this, following, far = words[k], words[k + 1], words[k + _FAR]
        for lane in range(len(this)):
            y = this[lane] & 0x80000000 | following[lane] & 0x7FFFFFFF
            y = far[lane] ^ y >> 1 ^ (y & 1) * 0x9908B0DF
            y ^= y >> 11
            y ^= y << 7 & 0x9D2C5680
            y ^= y << 15 & 0xEFC60000
            this[lane] = y ^ y >> 18


@inlined
def _deal(outputs: Array, pack: Array, deal: Array) -> None:
    for card in range(52):
        pack[card] = card
    i = 51
    for output in range(_OUTPUTS):
        j = outputs[output] // _BUCKETS[i]
        if j <= i:
            deal[_PLACES[i]], pack[j] = pack[j], pack[i]
            i -= 1
            if i == 0:
                deal[_PLACES[0]] = pack[0]
                return
    raise OverflowError("a shuffle rejected more draws than it has spares")
