"""With few cards unknown, advice is the best fair play, and its chance is exact."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from helpers import rules_of
from klondike._deals.files import parse_positions
from klondike._game.cards import PACK, SUITS, Card
from klondike._game.position import ColumnCards, Position
from klondike._game.sight import Seen, Sight
from klondike._game.table import RefereeTable
from klondike._players.advice.weighing import advice_at, adviser_at
from plain_expectimax import TooLongError, arrangements, best_total
from sizes import sizes


def endgame(random_state, most_cards, undo=0):
    """A table with two to four unknown cards, face down or in the stock or the waste."""
    passes = None if undo else random_state.choice([None, None, 1, 1, 2])
    scoring = random_state.choice(["standard", "vegas"])
    rules = rules_of(
        random_state.choice([1, 2, 3, 3]), passes, random_state.random() < 0.5, scoring
    )
    heights = dict.fromkeys(SUITS, 13)
    for suit in random_state.choices(SUITS, [4, 3, 1, 0.5], k=random_state.randint(7, most_cards)):
        heights[suit] = max(heights[suit] - 1, 1)
    left = [card for card in PACK if card.rank > heights[card.suit]]
    random_state.shuffle(left)
    row = [left.pop() for _ in range(random_state.randint(2, len(left) - 3))]
    piles = [[] for _ in range(7)]
    for card in left:
        random_state.choice([pile for at, pile in enumerate(piles) if len(pile) <= at][-3:]).append(
            card
        )
    waste = random_state.randrange(len(row))
    whole = Position(
        tuple(ColumnCards(tuple(pile[:-1]), tuple(pile[-1:])) for pile in piles),
        tuple(row[waste:]),
        tuple(row[:waste]),
        tuple(Card(heights[suit], suit) for suit in SUITS),
        passes or 2,
    )
    stock, face_down = whole.named
    hidden = [*(stock - {len(whole.stock)} if waste else stock), *sorted(face_down)]
    unknown = set(random_state.sample(hidden, min(random_state.randint(2, 4), len(hidden))))
    position = whole.with_only(Seen(stock - unknown, face_down - unknown)).as_told(rules)
    sight = Sight(random_state.choice(["all", "top"]), undo)
    if position.told != position.named or position.unknown_count < 2:
        return endgame(random_state, most_cards, undo)
    return RefereeTable(position, rules, sight)


def telling_endgame(random_state, most_cards, undo=0):
    """Most are certain wins, which are the easiest to get right."""
    while True:
        table = endgame(random_state, most_cards, undo)
        if advice_at(table, 0, 0, 64).certain != "won" or random_state.random() < 0.1:
            return table


def ends_of_following(table):
    """Wins and dollars over all arrangements. A card is named as soon as it shows."""
    ends, plans = [], {}
    for truth in arrangements(table.start, table.rules, table.sight):
        truth.seen = Seen(table.start.told.stock, table.start.told.face_down)
        truth.start = replace(truth.start, told=Seen())
        while not truth.won:
            here = truth.start if table.sight.undo else None, truth.position.with_only(truth.seen)
            if here not in plans:
                plans[here] = adviser_at(truth, 0, 0, 64).plan
            if not plans[here]:
                break
            for move in plans[here]:
                truth.play(move)
        ends.append((truth.won, truth.score))
    return [sum(column) / len(ends) for column in zip(*ends, strict=True)]


@sizes("endgames", 12, 60)
def test_no_fair_play_does_better(endgames):
    """Brute force cannot try every return, so with returns it gives only a floor."""
    random_state, kinds = random.Random(0), Counter()
    while kinds.total() < endgames or len(kinds) < 3:
        table = telling_endgame(random_state, 10)
        advice, rules = advice_at(table, 0, 0, 64), table.rules
        if rules.scoring.stake:
            ours, worth = (advice.dollars + 52) / 5, lambda cards: cards
        else:
            ours, worth = advice.chance, lambda cards: cards == 52
        tables, budget = arrangements(table.start, rules, table.sight), iter(range(300 * endgames))
        with suppress(TooLongError):
            theirs = best_total(tables, worth, int(rules.returns), budget) / len(tables)
            assert advice.low == advice.high
            assert ours > theirs - 0.002 if rules.returns else abs(ours - theirs) < 0.002
            kinds[advice.certain] += 1


@pytest.mark.parametrize("undo", [0, 1])
@sizes("endgames", 8, 200)
def test_following_it_wins_the_stated_share(endgames, undo):
    random_state = random.Random(undo)
    for _ in range(endgames):
        table = telling_endgame(random_state, 16, undo)
        advice, (won, score) = advice_at(table, 0, 0, 64), ends_of_following(table)
        assert advice.chance == pytest.approx(won)
        assert advice.dollars in (None, pytest.approx(score, abs=0.01))


A_GUESS = """
Column 1: 9S
Column 2: [??] 8H
Column 3: [??] 8D
Column 4: KH
Column 5:
Column 6: [KD QD JD 9D 7D] 9H
Column 7: [KS QS JS TS QH JH] TH
Foundations: KC 8S 6H 6D
"""


def test_undo_takes_the_guess_out_of_a_choice():
    """Only one eight can move to the nine, and it must be the one that lies on the 7H."""
    rules = rules_of(returns=False)
    (position,) = parse_positions(A_GUESS, rules=rules)
    blind, trying = (
        advice_at(RefereeTable(position, rules, Sight(undo=n)), 0, 0, 64) for n in (0, 1)
    )
    assert (blind.chance, blind.tries) == (0.5, [])
    assert (trying.chance, sorted(plan[-1] for plan in trying.tries)) == (1, ["8D:1", "8H:1"])
