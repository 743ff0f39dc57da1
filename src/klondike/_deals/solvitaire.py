"""Solvitaire's deal numbers, which are the study's seeds. A seed's deal never changes."""

import random
from functools import cache

from klondike._game.cards import PACK
from klondike._game.deal import FAMILY, KLONDIKE, Deal, Patience

STUDY_NUMBERING = "solvitaire"
LAST_SEED = 2**32 - 1


def deal_from_seed(seed: int, patience: Patience = FAMILY[KLONDIKE]) -> Deal:
    twister = classic_twister(seed)
    cards = list(PACK * patience.packs)
    for i in range(len(cards) - 1, 0, -1):
        j = i + 1
        while j > i:
            j = twister.getrandbits(32) // (2**32 // (i + 1))
        cards[i], cards[j] = cards[j], cards[i]
    *tableau, stock = (tuple(cards[place] for place in pile) for pile in places_dealt(patience))
    return Deal(tuple(tableau), stock)


@cache
def places_dealt(patience: Patience) -> tuple[tuple[int, ...], ...]:
    """The places in the shuffled pack that go to each column, and then those of the stock."""
    sizes = [hidden + 1 for hidden in patience.face_down]
    dealing, stock = list(range(sum(sizes))), list(range(sum(sizes), patience.cards))
    tableau: list[list[int]] = [[] for _ in sizes]
    for row in range(max(sizes)):
        for column in range(patience.columns)[:: 1 if patience.deals_rightwards else -1]:
            if row < sizes[column]:
                tableau[column].append(dealing.pop())
    for row in range(1, max(patience.face_up)):
        for column in range(patience.columns):
            if row < patience.face_up[column]:
                tableau[column].append(stock.pop(0))
    return tuple(map(tuple, (*tableau, stock)))


def classic_twister(seed: int) -> random.Random:
    """Python's Mersenne Twister, seeded as `init_genrand` does; `random.seed` differs."""
    state = [seed]
    for i in range(1, 624):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + i) % 2**32)
    twister = random.Random(0)
    twister.setstate((3, (*state, 624), None))
    return twister
