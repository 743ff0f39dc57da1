"""Each player against an independent account of it, and the promise that none peeks."""

import random
from dataclasses import replace

import numpy as np
import pytest

from helpers import DATA, GAMES, VARIANTS, read_csv, with_unseen_cards_shuffled
from klondike._classic.shuffle import shuffle
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.moves import FOUNDATION, CardMove
from klondike._game.outcome import CARD_MOVE_CAP, Ending, ending_fits, outcome_of, replay
from klondike._game.table import RefereeTable
from klondike._players.catalogue import MAIN_PLAYERS, PLAYERS
from klondike._players.games import play_game, play_games
from plain_guide import play_guide
from sizes import sizes

MAIN_VARIANTS = ["turn1", "turn3", "vegas1", "vegas3"]
PAIRS = [
    (player.name, variant)
    for player in MAIN_PLAYERS
    for variant, rules in VARIANTS.items()
    if player.can_play(rules) and player.effort is None
]


@pytest.mark.parametrize(
    ("variant", "wins"), list(zip(MAIN_VARIANTS, [4158, 1104, 227, 471], strict=True))
)
def test_simple_equals_the_reference_on_every_deal(variant, wins):
    rows = play_games(shuffle(np.arange(1, 10_001)), VARIANTS[variant], PLAYERS["simple"], 0)
    reference = [int(row[variant]) for row in read_csv(DATA / "simple-player.csv")]
    assert rows.cards_home[:1000].tolist() == reference
    assert rows.won.sum() == wins


@pytest.mark.parametrize("name", [name for name in PLAYERS if name.startswith("guide")])
@sizes("deals", 1, 8)
def test_guide_follows_its_written_list(name, deals):
    without = name.partition("-no-")[2]
    for variant in MAIN_VARIANTS:
        for deal in map(deal_from_seed, range(deals)):
            game = play_game(deal, VARIANTS[variant], PLAYERS[name], 0)
            assert game.moves == play_guide(deal, VARIANTS[variant], without)


@pytest.mark.parametrize(("name", "variant"), PAIRS)
def test_the_referee_gets_the_same_outcome(name, variant):
    rules, player = VARIANTS[variant], PLAYERS[name]
    for seed, row in enumerate(play_games(shuffle(np.arange(20)), rules, player, 0)):
        game = play_game(deal_from_seed(seed), rules, player, 0)
        table = replay(deal_from_seed(seed), rules, game.moves)
        assert ending_fits(table, game.ending)
        assert outcome_of(table)._asdict() == {key: row[key] for key in outcome_of(table)._fields}


@pytest.mark.parametrize(("name", "variant"), PAIRS)
@sizes("deals", 5, 15)
def test_cards_not_yet_seen_never_change_a_move(name, variant, deals):
    rules, player, random_state = VARIANTS[variant], PLAYERS[name], random.Random(name + variant)
    diverged = 0
    for deal in map(deal_from_seed, range(100, 100 + deals)):
        game = play_game(deal, rules, player, 0)
        for made in {0, *random_state.choices(range(min(len(game.moves), 80)), k=6)}:
            table = replay(deal, rules, game.moves[:made])
            other = play_game(
                with_unseen_cards_shuffled(deal, table, random_state), rules, player, 0
            )
            assert other.moves[: made + 1] == game.moves[: made + 1]
            diverged += other.moves != game.moves
    assert diverged > 2 * deals  # the shuffles do matter, once their cards show


@pytest.mark.parametrize("name", ["random", "greedy"])
def test_nor_do_the_cards_of_a_draw_that_do_not_show(name):
    (rules, sight), random_state = GAMES["turn3-top"], random.Random(name)
    for deal in map(deal_from_seed, range(10)):
        game = play_game(deal, rules, PLAYERS[name], 0, sight)
        assert ending_fits(replay(deal, rules, game.moves), game.ending)
        for made in random_state.choices(range(min(len(game.moves), 80)), k=6):
            table = replay(deal, rules, game.moves[:made], sight)
            other = with_unseen_cards_shuffled(deal, table, random_state)
            moves = play_game(other, rules, PLAYERS[name], 0, sight).moves
            assert moves[: made + 1] == game.moves[: made + 1]


def position_of(table):
    columns = frozenset((len(c.face_down), tuple(c.face_up)) for c in table.columns)
    return columns, len(table.stock) + len(table.waste)


@pytest.mark.parametrize("name", ["random", "greedy"])
def test_baselines_learn_the_stock_then_never_repeat_a_position(name):
    endings = set()
    for deal in map(deal_from_seed, range(60)):
        game = play_game(deal, VARIANTS["turn3"], PLAYERS[name], 0)
        assert game.moves[:8] == ["draw"] * 8
        table = RefereeTable(deal, VARIANTS["turn3"])
        positions = [position_of(table)]
        for move in game.moves:
            table.play(move)
            if isinstance(move, CardMove) and any(column.face_down for column in table.columns):
                positions.append(position_of(table))
        assert len(set(positions)) == len(positions) <= CARD_MOVE_CAP + 1
        endings.add(game.ending)
    assert {Ending.WON, Ending.REPEATED_POSITION} <= endings


def test_greedy_sends_home_a_card_that_turns_one_up_whenever_it_can():
    chances = 0
    for deal in map(deal_from_seed, range(30)):
        table = RefereeTable(deal, VARIANTS["turn3"])
        for move in play_game(deal, table.rules, PLAYERS["greedy"], 0).moves:
            best = [CardMove(c.face_up[0], FOUNDATION) for c in table.columns if c.face_down]
            best = [each for each in best if table.objection(each) is None]
            if best and len(table.moves) >= 8:
                assert move in best
                chances += 1
            table.play(move)
    assert chances > 50


def test_the_stream_changes_the_luck_of_random_alone():
    def traces(name, stream):
        return play_games(shuffle(np.arange(50)), VARIANTS["turn3"], PLAYERS[name], stream)["trace"]

    assert (traces("random", 1) == traces("random", 1)).all()
    assert (traces("random", 1) != traces("random", 2)).sum() > 40
    assert (traces("greedy", 1) == traces("greedy", 2)).all()


def test_scoring_does_not_change_play():
    rules = VARIANTS["vegas3"]
    rescored = replace(rules, scoring=VARIANTS["turn3"].scoring)
    deals = shuffle(np.arange(200))
    paid, scored = (play_games(deals, each, PLAYERS["guide"], 0) for each in (rules, rescored))
    assert (paid["trace"] == scored["trace"]).all()
    assert (paid.score == 5 * paid.cards_home - 52).all()


def test_a_strategy_with_no_seat_does_not_play_as_another():
    unseated = replace(PLAYERS["greedy"], strategy="new")
    with pytest.raises(NotImplementedError, match="new has no seat"):
        play_games(shuffle(np.arange(1)), VARIANTS["turn1"], unseated, 0)
