"""Any game's deals from seeds, as rows for `starts_of`."""

import numpy as np

from klondike._deals.solvitaire import places_dealt
from klondike._engine.compile import Array, inlined, kernel
from klondike._engine.shuffle import shuffle
from klondike._game.cards import PACK
from klondike._game.family import Patience
from klondike._game.rules import TURN1

_WORDS, _FAR = 624, 397  # of a Mersenne Twister
_PACK_SIZE = len(PACK)


def shuffle_for(patience: Patience, seeds: Array) -> Array:
    if patience == TURN1.patience:
        return shuffle(seeds)  # the same rows, sooner
    packs = np.empty((len(seeds), patience.cards), np.uint8)
    _shuffle(seeds.astype(np.int64), packs, np.empty(_WORDS, np.int64))
    return np.ascontiguousarray(packs[:, [p for pile in places_dealt(patience) for p in pile]])


@kernel
def _shuffle(seeds: Array, packs: Array, words: Array) -> None:
    for index in range(len(seeds)):
        pack, words[0] = packs[index], seeds[index]
        for i in range(1, _WORDS):
            words[i] = 1812433253 * (words[i - 1] ^ words[i - 1] >> 30) + i & 0xFFFFFFFF
        for i in range(len(pack)):
            pack[i] = i % _PACK_SIZE
        i, drawn = len(pack) - 1, 0
        while i:
            j = _output(words, drawn % _WORDS) // (2**32 // (i + 1))
            drawn += 1
            if j <= i:
                pack[i], pack[j] = pack[j], pack[i]
                i -= 1


@inlined
def _output(words: Array, k: int) -> int:
    y = words[k] & 0x80000000 | words[(k + 1) % _WORDS] & 0x7FFFFFFF
    y = words[k] = words[(k + _FAR) % _WORDS] ^ y >> 1 ^ (y & 1) * 0x9908B0DF
    y ^= y >> 11
    y ^= y << 7 & 0x9D2C5680
    y ^= y << 15 & 0xEFC60000
    return int(y ^ y >> 18)
