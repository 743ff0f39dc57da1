"""The compiled general rules against the referee, and against the compiled classic rules."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

from family_positions import CELLS
from helpers import DATA, RELATIVES, VARIANTS, rules_of
from klondike._classic.bridge import deal_from_row
from klondike._deals.forms.json import position_as_data
from klondike._deals.solvitaire import LAST_SEED, deal_from_seed
from klondike._game.cards import PACK
from klondike._game.deal import FAMILY
from klondike._game.moves import CardMove, StockMove
from klondike._game.opening import opening_of
from klondike._game.outcome import Ending, ending_fits, outcome_of, replay
from klondike._game.position import Position
from klondike._game.sight import USUAL_SIGHT
from klondike._game.table import RefereeTable
from klondike._general.bridge import PLACES, shuffle_for, starts_at, starts_of
from klondike._general.layout import rules_for
from klondike._general.moves import DRAW, MOST_MOVES, REDEAL, legal_moves, make, parts_of
from klondike._general.openings import inspect_openings_under
from klondike._players.catalogue import SIMPLE
from klondike._players.column_loop import play_on_columns, play_on_columns_from
from klondike._players.column_simple import play_simple
from klondike._players.games import play_from, play_game, play_games
from sizes import sizes

EVERY_MIX = [(game, *cell) for game in FAMILY for cell in CELLS.values()]


def mixed_rules(game, build, spaces, random_state):
    stock_rules = random_state.choice([1, 3, 5]), random_state.choice([None, 1, 3])
    scoring = random_state.choice(["standard", "vegas", "basic"])
    rules = rules_of(
        *stock_rules * FAMILY[game].has_waste, returns=random_state.random() < 0.7, scoring=scoring
    )
    return replace(rules, game=game, build=build, spaces=spaces)


def test_deals_are_the_reference_ones():
    rows = list(map(json.loads, (DATA / "family-layouts.jsonl").read_text().splitlines()))
    assert {row["game"] for row in rows} == set(RELATIVES)
    for row in rows:
        deal = deal_from_seed(row["seed"], FAMILY[row["game"]])
        assert position_as_data(Position.of(deal)) == {k: row[k] for k in ("tableau", "stock")}


@pytest.mark.parametrize("game", FAMILY)
def test_the_compiled_shuffle_deals_as_the_referee_does(game):
    patience, seeds = FAMILY[game], [0, LAST_SEED, *range(1, 60)]
    for seed, row in zip(seeds, shuffle_for(patience, np.array(seeds)), strict=True):
        assert deal_from_row(row, patience) == deal_from_seed(seed, patience)


def as_referees(move):
    if move >= DRAW:
        return StockMove.REDEAL if move == REDEAL else StockMove.DRAW
    card, source, _, destination = parts_of.py_func(move)
    return CardMove(PACK[card], PLACES[destination], PLACES[source])


def what_shows(start):
    layout, piles = start.layout, start.layout.piles
    columns = [row[:size].tolist() for row, size in zip(layout.face_up, layout.sizes, strict=True)]
    stock, waste = (
        [card for place, card in enumerate(start.hidden.stock) if int(places) >> place & 1]
        for places in (piles.stock, piles.waste)
    )
    home = piles.home.once, piles.home.twice
    return columns, layout.face_down.tolist(), stock, waste, layout.waste_top, home, piles.passes


@pytest.mark.parametrize(("game", "build", "spaces"), EVERY_MIX)
@sizes("games", 1, 4)
def test_random_play_is_the_same_move_by_move(game, build, spaces, games):
    random_state, buffer = random.Random(f"{game}{build}{spaces}"), np.empty(MOST_MOVES, np.int64)
    for _ in range(games):
        rules = mixed_rules(game, build, spaces, random_state)
        deals = shuffle_for(rules.patience, np.array([random_state.randrange(2**32)]))
        table = RefereeTable(deal_from_row(deals[0], rules.patience), rules)
        (start,), compiled = starts_of(deals, rules.patience), rules_for(rules)
        while len(table.moves) < 150 and not table.won:
            listed = buffer[: legal_moves(compiled, start.layout, buffer)].tolist()
            ours = {as_referees(move): move for move in listed}
            theirs = [
                move._replace(source=table.source_of(move)) if isinstance(move, CardMove) else move
                for move in table.legal_moves()
            ]
            assert sorted(map(str, map(as_referees, listed))) == sorted(map(str, theirs))
            if not theirs:
                break
            homeward = [move for move in theirs if str(move).endswith(":F")]
            move = random_state.choice(theirs + homeward * 3)
            table.play(move)
            make(compiled, start.layout, start.hidden, ours[move])
            if len(table.moves) % 5 == 0:
                assert what_shows(start) == what_shows(starts_at([table])[0])


@pytest.mark.parametrize("rules", [*VARIANTS.values(), rules_of(4, 2, False, "basic")], ids=str)
def test_simple_has_the_same_record_under_both(rules):
    deals = shuffle_for(rules.patience, np.arange(3000))
    assert (
        play_on_columns(deals, rules, USUAL_SIGHT, play_simple).tolist()
        == play_games(deals, rules, SIMPLE, 0).tolist()
    )
    for seed in range(10):
        moves = play_game(deal_from_seed(seed), rules, SIMPLE, 0).moves
        table = replay(deal_from_seed(seed), rules, moves[: 3 * seed])
        assert play_on_columns_from(table, play_simple)[0].moves == len(
            play_from(table, SIMPLE, 0).moves
        )


@pytest.mark.parametrize(("game", "build", "spaces"), EVERY_MIX)
def test_the_referee_gets_the_same_games_and_openings(game, build, spaces):
    rules = mixed_rules(game, build, spaces, random.Random(f"{game}{build}{spaces}"))
    deals = shuffle_for(rules.patience, np.arange(30))
    for cards, row in zip(deals, inspect_openings_under(rules, deals), strict=True):
        assert row.tolist() == opening_of(deal_from_row(cards, rules.patience), rules)
    for cards, row in zip(
        deals, play_on_columns(deals[:6], rules, USUAL_SIGHT, play_simple), strict=False
    ):
        deal = deal_from_row(cards, rules.patience)
        table = replay(deal, rules, play_game(deal, rules, SIMPLE, 0).moves)
        assert outcome_of(table) == tuple(row[name] for name in outcome_of(table)._fields)
        assert ending_fits(table, list(Ending)[row.ending])
        assert list(Ending)[row.ending] is not Ending.MOVE_CAP


def test_simple_is_blind_to_the_cards_that_it_never_turns_up():
    rules = RELATIVES["yukon"]
    deals = shuffle_for(rules.patience, np.arange(100))
    for cards, row in zip(
        deals, play_on_columns(deals, rules, USUAL_SIGHT, play_simple), strict=True
    ):
        deal = deal_from_row(cards, rules.patience)
        end = replay(deal, rules, play_game(deal, rules, SIMPLE, 0).moves)
        unseen = [PACK.index(card) for column in end.columns for card in column.face_down]
        swapped = dict(zip(unseen, unseen[::-1], strict=True))
        other = np.array([[swapped.get(card, card) for card in cards]], np.uint8)
        assert play_on_columns(other, rules, USUAL_SIGHT, play_simple)[0]["trace"] == row["trace"]
