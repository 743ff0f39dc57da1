"""The Python names, as an app or a bot uses them."""

import pickle
import random

import pytest

import klondike as api
from helpers import DATA, VARIANTS, stopped_game
from klondike._deals.files import WRITERS
from klondike._game.moves import ALL_MOVES


@pytest.mark.parametrize("variant", ["turn1", "turn3-no-return", "vegas3"])
def test_the_legal_moves_are_those_with_no_objection(variant):
    random_state = random.Random(variant)
    for table in (stopped_game(VARIANTS[variant], random_state) for _ in range(25)):
        plain = (move for move in ALL_MOVES if getattr(move, "source", None) is None)
        allowed = [move for move in plain if table.objection(move) is None]
        assert sorted(map(str, table.legal_moves())) == sorted(map(str, allowed))


def test_a_move_gives_a_new_table():
    first = api.table(api.deal(2), "vegas3")
    second = first.play("8c:4").play("draw")
    assert first == api.table(api.deal(2), "vegas3") != second
    assert (second.view.waste, second.view.columns[3].face_up) == (("8D", "4D", "7H"), ("9H", "8C"))
    assert second.view.stock == (None,) * 21
    assert (second.won, second.cards_home, second.score) == (False, 0, -52)
    with pytest.raises(api.InputError, match="KS:F, is illegal"):
        first.play("KS:F")


@pytest.mark.parametrize("player", ["simple", "guide", "planner"])
def test_a_player_goes_on_from_a_table_as_it_would_have(player):
    effort = 0 if player == "planner" else None
    for seed in range(6):
        game = api.play(api.deal(seed), "vegas3", player, effort=effort)
        turn_ups = [
            made
            for made in range(1, min(len(game.moves), 60))
            if face_down(game.table(made)) < face_down(game.table(made - 1))
        ]
        for made in turn_ups[-1:]:
            rest = api.play(game.table(made), player=player, effort=effort)
            assert (rest.moves, rest.score) == (game.moves[made:], game.score)


def face_down(table):
    return sum(column.face_down for column in table.view.columns)


@pytest.mark.parametrize("player", ["simple", "guide", "random", "greedy", "planner"])
def test_every_player_and_the_solver_play_legally_from_a_file(tmp_path, player):
    random_state = random.Random(player)
    positions = [stopped_game(VARIANTS["turn3"], random_state).position for _ in range(8)]
    (tmp_path / "many").write_text("\n".join(map(WRITERS["text"], positions)))
    for table in api.read_tables(tmp_path / "many", "turn3"):
        game = api.play(table, player=player, effort=0 if player == "planner" else None)
        assert game.table().cards_home == game.cards_home
        assert not game.won or api.solve(table).verdict == "winnable"


def test_a_line_is_made_only_when_it_is_read(monkeypatch):
    table = api.table(api.deal(2), "turn3").play("draw")
    with monkeypatch.context() as patch:
        patch.setattr("klondike._best_play.shortener.short_line", None)
        solution = pickle.loads(pickle.dumps(api.solve(table)))
        assert solution.verdict == "winnable"
    assert api.replay(table, solution.moves).won
    assert solution.moves is solution.moves
    assert solution == api.solve(table)


def test_a_goal_adds_its_value_and_bound():
    lost, won = api.deal(6), api.deal(2)
    most = api.solve(lost, "vegas1", goal=" Most-Home")
    assert (most.verdict, most.cards_home, most.cards_home_bound) == ("unwinnable", 19, 19)
    assert api.replay(lost, most.moves, "vegas1").score == 43
    assert api.solve(lost, "vegas1", goal="fewest-moves").length is None

    fewest, usual = api.solve(won, "turn3", goal="fewest-moves"), api.solve(won, "turn3")
    assert fewest.length == fewest.length_bound == len(fewest.moves) - fewest.moves.count("redeal")
    assert (usual.length, usual.cards_home) == (None, None)
    assert pickle.loads(pickle.dumps(fewest)) == fewest
    with pytest.raises(api.InputError, match="fewest-moves"):
        api.solve(won, goal="shortest")


def test_an_edit_to_the_config_is_seen_at_once(tmp_path):
    for draw in (2, 4):
        (tmp_path / "mine.yaml").write_text(f"variants: {{mine: {{draw: {draw}}}}}")
        assert api.table(api.deal(1), "mine", config=tmp_path / "mine.yaml").view.draw == draw


def test_a_configs_usual_variant_decides_the_deal(tmp_path):
    (tmp_path / "mine.yaml").write_text("variants: {turn1: {game: double}}\ngames: []")
    assert api.deal(1, config=tmp_path / "mine.yaml") == api.deal(1, variant="double")


def test_a_deal_may_be_built_from_names():
    deal = api.deal(2)
    names = [[str(card) for card in pile] for pile in (*deal.tableau, deal.stock)]
    assert {api.Deal(names[:7], names[7])} == {deal}


def test_each_refusal_names_its_cause(tmp_path):
    deal, results = api.deal(2), DATA / "format-1/results"
    (tmp_path / "shown").write_text(repr(api.table(deal)))
    (shown,) = api.read_tables(tmp_path / "shown")
    for message, call in {
        "45 are unknown.*advise": lambda: api.solve(shown),
        "play needs every card": lambda: api.play(shown),
        "read_tables": lambda: api.read_deals(tmp_path / "shown"),
        "carries its own rules": lambda: api.solve(api.table(deal), "turn3"),
        "expected a Table": lambda: api.advise(deal),
        "'XX' is not a card": lambda: api.Deal(deal.tableau, ["XX"]),
        "give player= too. Allowed: simple": lambda: api.load_records(results, variant="turn1"),
        "give variant= too": lambda: api.load_records(results, player="simple"),
    }.items():
        with pytest.raises(api.InputError, match=message):
            call()


def test_more_memory_than_the_machine_has_is_refused():
    table = api.table(api.deal(2))
    table._memory_mb = 2**40
    with pytest.raises(api.InputError, match="solver_memory_mb"):
        api.solve(table)
