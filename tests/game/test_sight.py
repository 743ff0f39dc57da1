"""What a player has seen: by the referee, in the compiled game, and in an own player's view."""

import json
import random
from dataclasses import replace

import pytest

import klondike as api
from helpers import GAMES, RELATIVES, deal_with, klondike, moves, rules_of, stock_cards_seen
from klondike._classic.bridge import deal_rows, position_under
from klondike._classic.position import UNSEEN, lay_out, make
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.cards import PACK, UNKNOWN
from klondike._game.moves import MOVE_NUMBERS
from klondike._game.sight import Sight
from klondike._game.table import RefereeTable


@pytest.mark.parametrize("shows", ["all", "top"])
@pytest.mark.parametrize("draw", [1, 2, 3, 7])
def test_the_referee_and_the_compiled_game_see_what_has_shown(draw, shows):
    rules, sight, random_state = rules_of(draw), Sight(shows), random.Random(draw)
    for deal in map(deal_from_seed, range(4)):
        table, position = RefereeTable(deal, rules, sight), position_under(rules, sight)
        lay_out(position, deal_rows([deal])[0])
        for _ in range(70):
            move = random_state.choice(table.legal_moves())
            table.play(move)
            make(position, MOVE_NUMBERS[move])
            known, expected = table.position.with_only(table.seen), stock_cards_seen(deal, table)
            assert {*known.stock, *known.waste} - {UNKNOWN} == expected
            remembered = {PACK[card] for card in position.memory.turned if card != UNSEEN}
            assert remembered & {*table.stock, *table.waste} == expected


def test_seeing_one_copy_of_a_card_does_not_show_the_other():
    rules = replace(RELATIVES["double"], draw=3)
    table = RefereeTable(deal_from_seed(1, rules.patience), rules, Sight("top"))
    while table.stock:
        table.play(*moves("draw"))
    known = table.position.with_only(table.seen).waste
    assert [at for at, card in enumerate(known) if card != UNKNOWN] == [*range(2, 59, 3), 58]


DEAL = deal_with("KH 8S 7D 2C 2S 2H 2D", "3C 3S 9H", under=["AH", "AC"])


def test_a_view_has_only_the_cards_that_have_been_on_top():
    table = api.table(DEAL, "turn3-top").play("draw")
    assert (table.view.waste, table.view.shows) == ((None, None, "9H"), "top")
    assert api.table(DEAL, "turn3").play("draw").view.waste == ("3C", "3S", "9H")
    assert "3S" not in repr(table)


def test_an_own_player_tries_a_plan_and_remembers_its_card():
    views = []

    class Trier:
        knowledge = "memory"

        def choose(self, view, moves):
            views.append(view)
            return "draw" if len(views) == 1 and view.try_out("7D:2") == "AC" else None

    game = api.play(DEAL, "turn1-undo", Trier)
    assert game.moves == ["draw"]
    assert [view.face_down[2] for view in views] == [(None, None), (None, "AC")]


def test_a_try_remembers_the_stock_cards_that_it_showed():
    deal = deal_with("KH TS 7D 2C 2S 2H 2D", "3C 3S 9H")
    table = RefereeTable(deal, rules_of(3), Sight("top", undo=1))
    assert table.try_out(moves("draw 9H:2")) is None
    assert list(map(str, table.position.with_only(table.seen).stock[:4])) == [
        "??",
        "3S",
        "9H",
        "??",
    ]
    assert table.position == RefereeTable(deal, rules_of(3)).position


def test_a_try_goes_no_further_than_one_card():
    table = RefereeTable(DEAL, *GAMES["turn1-undo"])
    with pytest.raises(api.InputError, match="ends at its first turn-up, and AC:F is after it"):
        table.try_out(moves("7D:2 AC:F"))
    assert not table.seen.face_down
    with pytest.raises(api.InputError, match="only with undo: 1"):
        api.table(DEAL, "turn1").view.try_out("7D:2")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--variant vegas3 --undo 1", "undo needs unlimited passes, and these rules allow 3"),
        ("--variant turn3-undo --passes 2", "undo needs unlimited passes"),
        ("--variant easthaven --undo 1", "easthaven deals its stock once"),
        ("--undo 2", "undo must be"),
        ("--shows some", "all, top"),
    ],
)
def test_a_sight_that_makes_no_sense_is_refused(options, cause):
    assert cause in klondike("advise", 1, *options.split(), status=2)


def test_the_terminal_shows_only_the_top_card_and_a_saved_game_keeps_that(tmp_path):
    hidden = api.deal(2).stock[:2]
    screen = klondike(
        "play", 2, "--draw", 3, "--shows", "top", typed="d\nsave g.txt\n", cwd=tmp_path
    )
    screen += klondike("play", "--moves", "g.txt", typed="", cwd=tmp_path)
    assert screen.count("only the top card of a draw shows") == 4
    letters = screen.translate(str.maketrans("♣♡♠♢", "CHSD"))
    assert f"Draw {api.deal(2).stock[2]}." in letters
    assert not any(str(card) in letters for card in hidden)


def test_a_saved_games_sight_outlasts_the_config_that_gave_it(tmp_path):
    (tmp_path / "c.yaml").write_text("variants: {turn3: {shows: top}}")
    options = "--variant", "turn3", "--config", "c.yaml"
    klondike("play", 2, *options, typed="d\nsave g.txt\n", cwd=tmp_path)
    assert "only the top card" in klondike("play", "--moves", "g.txt", typed="", cwd=tmp_path)


def test_the_forecast_of_a_player_with_memory_is_for_the_sight():
    def forecast(variant):
        told = klondike("audit", 3, "--variant", variant, "--player", "simple", "--json")
        return json.loads(told)["forecast"]

    usual, top = forecast("turn3"), forecast("turn3-top")
    assert all(top.pop(player) < usual[player] - 0.03 for player in ("planner", "lookahead"))
    assert top == {player: usual[player] for player in ("simple", "guide", "solver")}
