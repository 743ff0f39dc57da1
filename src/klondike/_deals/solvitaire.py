"""Solvitaire's deal numbers, which are the study's seeds. A seed's deal never changes."""

import random

from klondike._game.cards import PACK, Card
from klondike._game.deal import COLUMNS, Deal

LAST_SEED = 2**32 - 1


def deal_from_seed(seed: int) -> Deal:
    twister = _classic_twister(seed)
    cards = list(PACK)
    for i in range(len(cards) - 1, 0, -1):
        j = i + 1
        while j > i:
            j = twister.getrandbits(32) // (2**32 // (i + 1))
        cards[i], cards[j] = cards[j], cards[i]

    dealing, stock = cards[:28], cards[28:]
    tableau: list[list[Card]] = [[] for _ in range(COLUMNS)]
    for row in range(COLUMNS):
        for column in reversed(tableau[row:]):
            column.append(dealing.pop())
    return Deal(tuple(map(tuple, tableau)), tuple(stock))


def _classic_twister(seed: int) -> random.Random:
    """Python's Mersenne Twister, seeded as `init_genrand` does; `random.seed` differs."""
    state = [seed]
    for i in range(1, 624):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + i) % 2**32)
    twister = random.Random(0)
    twister.setstate((3, (*state, 624), None))
    return twister
