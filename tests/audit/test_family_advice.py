"""Advice under other than the classic rules."""

import json
import random
from dataclasses import replace

import pytest

from helpers import RELATIVES, VARIANTS, klondike, rules_of, with_unseen_places_shuffled
from klondike._deals.forms.json import position_as_data
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.cards import UNKNOWN
from klondike._game.moves import parse_move
from klondike._game.outcome import replay
from klondike._game.rules import Build, Spaces
from klondike._game.sight import USUAL_SIGHT, Shows, Sight
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._general.solver.solver import ColumnSolver
from klondike._players.advice import DEAD, WON
from klondike._players.advice.knowledge import as_seen, glimpsed
from klondike._players.advice.weighing import advice_at, adviser_at
from klondike._players.catalogue import LOOKAHEAD, SIMPLE
from klondike._players.games import play_game

YUKON = RELATIVES["yukon"]
GAMES = {
    "yukon": (YUKON, USUAL_SIGHT),
    "easthaven": (RELATIVES["easthaven"], USUAL_SIGHT),
    "double-vegas": (replace(VARIANTS["vegas1"], game="double"), USUAL_SIGHT),
    "any-space-top": (replace(rules_of(3), spaces=Spaces.ANY), Sight(Shows.TOP)),
    "same-suit": (replace(VARIANTS["vegas3"], build=Build.SAME_SUIT), USUAL_SIGHT),
}


def stopped(name, seed, made, player=SIMPLE):
    rules, sight = GAMES[name]
    deal = deal_from_seed(seed, rules.patience)
    return deal, replay(deal, rules, play_game(deal, rules, player, 0, sight).moves[:made], sight)


@pytest.mark.parametrize("name", GAMES)
def test_unseen_cards_never_change_it_and_each_plan_ends_at_the_first(name):
    for seed, made in ((1, 4), (2, 15)):
        deal, table = stopped(name, seed, made)
        advice = advice_at(table, 0, 0, 64)
        about = table.rules, table.sight, table.moves
        other = with_unseen_places_shuffled(deal, *about, random.Random(seed))
        assert other != deal
        assert advice_at(replay(other, table.rules, table.moves, table.sight), 0, 0, 64) == advice
        assert (advice.dollars is None) == (not table.rules.scoring.stake)
        for plan in advice.choices:
            known = as_seen(table)
            for move in map(parse_move, plan.moves):
                assert not glimpsed(known) or set(plan.moves) <= {"draw", "redeal"}
                known.play(move)
            assert plan.low <= plan.chance <= plan.high


@pytest.mark.parametrize("name", ["yukon", "any-space-top", "same-suit"])
def test_following_it_ends_the_game_and_what_it_calls_dead_is_lost(name):
    for seed in (1, 2):
        _, table = stopped(name, seed, 25, LOOKAHEAD)
        while plan := adviser_at(table, 0, 0, 64).plan:
            for move in plan:
                table.play(move)
            assert len(table.moves) < 2000
        assert advice_at(table, 0, 0, 64).certain == (WON if table.won else DEAD)
        if not table.won:
            assert ColumnSolver(table.rules, 10**6, 64).solve(table).verdict is Verdict.UNWINNABLE


def test_it_goes_on_where_a_simple_player_gives_up_a_winnable_game():
    ends = (stopped("yukon", seed, None)[1] for seed in range(1, 20))
    ends = [table for table in ends if not table.won]
    solver = ColumnSolver(YUKON, 10**5, 64)
    winnable = [table for table in ends if solver.solve(table).verdict is Verdict.WINNABLE]
    assert winnable
    assert all(adviser_at(table, 0, 0, 64).plan for table in winnable)


def test_with_every_card_known_it_gives_a_whole_win():
    said = klondike("advise", 1, "--variant", "yukon", "--known", "--json")
    advice, deal = json.loads(said), deal_from_seed(1, YUKON.patience)
    assert (advice["certain"], advice["chance"]) == (WON, 1)
    assert replay(deal, YUKON, map(parse_move, advice["moves"])).won


def test_with_undo_it_asks_for_tries_and_makes_those_that_it_can():
    table = RefereeTable(deal_from_seed(1, YUKON.patience), YUKON, Sight(undo=1))
    while not (asked := advice_at(as_seen(table), 0, 0, 64)).tries:
        for move in asked.moves:
            table.play(parse_move(move))
    assert asked.moves
    for plan in asked.tries:
        tried = replay(as_seen(table).start, YUKON, map(parse_move, plan))
        assert any(UNKNOWN in column.face_up for column in tried.columns)
    made = advice_at(table, 0, 0, 64)
    assert not made.tries
    assert made.assumes.face_down_known >= len(asked.tries)


def test_easthavens_stock_is_not_known_from_a_dealers_list(tmp_path):
    _, table = stopped("easthaven", 1, 3)
    (tmp_path / "game.json").write_text(json.dumps(position_as_data(table.position)))
    options = "--deal", tmp_path / "game.json", "--variant", "easthaven", "--effort", 0
    said = klondike("advise", *options)
    assert f"Taken as known: 0 of {len(table.stock)} cards in the stock, and 0 of" in said


def test_a_two_that_a_buried_ace_needs_is_not_hurried_home():
    start = deal_from_seed(1081, YUKON.patience)
    table = replay(start, YUKON, map(parse_move, ["AS:F", "3D:6", "AC:F"]))
    assert table.objection(parse_move("2C:F")) is None
    assert len(advice_at(table, 0, 0, 64).choices) > 1
