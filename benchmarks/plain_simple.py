"""`simple` at Turn 1 in plain Python, written to be quick: the yardstick for the engine."""

import random


def play(seed):
    """Cards brought home. A card is rank * 4 + suit, from 0, and red cards are odd."""
    pack = list(range(52))
    random.Random(seed).shuffle(pack)
    return play_deal([pack[c * (c + 1) // 2 :][: c + 1] for c in range(7)], pack[28:])


def play_deal(columns, stock):
    hidden, runs = [column[:-1] for column in columns], [column[-1:] for column in columns]
    stock, waste, home = stock[::-1], [], [0] * 4
    moved = False
    while sum(home) < 52:
        if move_a_card(hidden, runs, waste, home):
            moved = True
            for under, run in zip(hidden, runs, strict=True):
                if under and not run:
                    run.append(under.pop())
        elif stock:
            waste.append(stock.pop())
        elif moved and waste:
            stock, waste, moved = waste[::-1], [], False
        else:
            break
    return sum(home)


def move_a_card(hidden, runs, waste, home):
    order = sorted((c for c in range(7) if runs[c]), key=lambda c: -len(hidden[c]))
    for pile in [*(runs[c] for c in order), waste]:
        if pile and home[pile[-1] & 3] == pile[-1] >> 2:
            home[pile.pop() & 3] += 1
            return True
    for c in order:
        if (hidden[c] or runs[c][0] < 48) and build(runs[c], 0, runs):
            return True
    if waste and build(waste, len(waste) - 1, runs):
        return True
    for c in order:
        for depth, card in enumerate(runs[c][:-1]):
            if home[card & 3] == card >> 2 and build(runs[c], depth + 1, runs):
                return True
    return False


def build(pile, depth, runs):
    card = pile[depth]
    for run in runs:
        if (run[-1] >> 2 == (card >> 2) + 1 and (run[-1] ^ card) & 1) if run else card >= 48:
            run += pile[depth:]
            del pile[depth:]
            return True
    return False
