"""A real game, whose cards are named as they show, and mended if they were named wrongly."""

import random

import pytest

from helpers import GAMES, RELATIVES
from klondike._audit.game import GameInPlay
from klondike._audit.mending import named_cards, with_card_mended
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.cards import UNKNOWN, Card
from klondike._game.sight import NOTHING_SEEN
from klondike._game.table import RefereeTable
from klondike._players.catalogue import LOOKAHEAD
from klondike._players.games import play_game

RULES = {"turn3": GAMES["turn3"][0], "vegas1": GAMES["vegas1"][0]} | RELATIVES


def entered(rules, seed):
    """The start as its player sees it, and the steps of a game with each card named."""
    real = RefereeTable(deal_from_seed(seed, rules.patience), rules)
    start = RefereeTable(real.start.with_only(NOTHING_SEEN), rules)
    game, steps = GameInPlay(start), []
    for move in play_game(real.start, rules, LOOKAHEAD.at_effort(2), 0).moves[:150]:
        real.play(move)
        steps.append(game.take(str(move)).step)
        spots = {f"W{depth}": lambda t, d=depth: t.waste[-d:][:1] for depth in (1, 2, 3)}
        spots |= {n + 1: lambda t, n=n: t.columns[n].face_up[-1:] for n in range(len(real.columns))}
        for spot, card_at in spots.items():
            if card_at(game.table) == [UNKNOWN]:
                steps.append(game.take(f"{card_at(real)[0]}={spot}").step)
    return real, start, steps


def cards_of(position):
    columns = (card for down, up in position.tableau for card in down + up)
    return [*columns, *position.waste, *position.stock]


@pytest.mark.parametrize("variant", RULES)
def test_a_named_card_is_written_into_the_start_where_it_was_dealt(variant):
    for seed in (1, 2, 3):
        real, start, steps = entered(RULES[variant], seed)
        table = GameInPlay(start, steps).table
        assert table.start.unknown_count < start.start.unknown_count
        both = zip(cards_of(table.start), cards_of(real.start), strict=True)
        assert all(named in (UNKNOWN, dealt) for named, dealt in both)
        assert (table.moves, table.score) == (real.moves, real.score)


@pytest.mark.parametrize("variant", RULES)
def test_a_card_that_is_mended_and_mended_back_loses_no_move_that_stood(variant):
    random_state, rules, whole = random.Random(1), RULES[variant], 0
    _, start, steps = entered(rules, 2)
    cards = list(named_cards(start.start, steps))
    for index in random_state.sample(range(len(cards)), 15):
        card = cards[index].card
        twin = Card(card.rank, {"C": "S", "S": "C", "H": "D", "D": "H"}[card.suit])
        position, (mended, objection) = with_card_mended(start, steps, cards[index], twin)
        assert "Write" not in (objection or "")
        assert objection or len(mended) == len(steps)
        if not objection:
            table = RefereeTable(position, rules)
            wrong = list(named_cards(position, mended))[index]
            assert wrong.card == twin
            assert with_card_mended(table, mended, wrong, card) == (start.start, (steps, None))
            whole += 1
    assert whole
