"""The planner never peeks, its games can be repeated, and its weights are as their notes say."""

import hashlib
import json
import os
import random
import subprocess
import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest

from helpers import GAMES, VARIANTS, rules_of, with_unseen_cards_shuffled
from klondike._classic.shuffle import shuffle
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.moves import trace_of
from klondike._game.outcome import ending_fits, replay
from klondike._game.sight import Sight
from klondike._players.catalogue import GUIDE, PLANNER
from klondike._players.games import play_game, play_games
from klondike._players.loop import new_batch
from klondike._players.planner import value
from klondike._players.planner.features import HOLE_PATTERNS
from klondike._players.planner.planning import Spare, new_planner, play
from klondike._players.planner.rows import CHANNELS, flat
from klondike._players.planner.settings import IN_FIXED_POINT, TRAININGS, Training
from klondike._players.planner.training import train
from sizes import sizes

LIGHT = PLANNER.at_effort(3)  # enough for several samples, and for a rival to drop out
UNTRAINED_SEEDS = range(3 * 10**9, 3 * 10**9 + 400)


@pytest.mark.parametrize("variant", GAMES)
@sizes("deals", 3, 30)
def test_shuffling_the_unseen_cards_never_changes_a_move(variant, deals):
    """Each trial checks every position up to the one at which the cards are shuffled."""
    (rules, sight), random_state, positions, diverged = GAMES[variant], random.Random(variant), 0, 0
    for deal in map(deal_from_seed, UNTRAINED_SEEDS[:deals]):
        game = play_game(deal, rules, LIGHT, 0, sight)
        for made in {0, *random_state.choices(range(len(game.moves)), k=5)}:
            table = replay(deal, rules, game.moves[:made], sight)
            other = play_game(
                with_unseen_cards_shuffled(deal, table, random_state), rules, LIGHT, 0, sight
            )
            assert other.moves[: made + 1] == game.moves[: made + 1]
            positions += made + 1
            diverged += other.moves != game.moves
    assert positions > 33 * deals
    assert diverged > 5 * deals // 3


@pytest.mark.parametrize("variant", ["turn1", "turn3", "vegas1", "vegas3"])
@sizes("stops", 1, 4)
def test_nor_does_it_at_full_effort(variant, stops):
    rules, deal = VARIANTS[variant], deal_from_seed(UNTRAINED_SEEDS[0])
    game = play_game(deal, rules, PLANNER, 0)
    for made in range(0, len(game.moves), len(game.moves) // stops + 1):
        other = with_unseen_cards_shuffled(
            deal, replay(deal, rules, game.moves[:made]), random.Random(0)
        )
        assert play_game(other, rules, PLANNER, 0).moves[: made + 1] == game.moves[: made + 1]


@pytest.mark.parametrize(
    "variant", ["turn1", "turn3", "vegas1", "vegas3", "turn3-top", "turn1-undo"]
)
@sizes("games", 8, 40)
def test_a_game_does_not_depend_on_those_before_it(variant, games):
    deals = shuffle(np.array(UNTRAINED_SEEDS[:games]))
    rules, sight = GAMES[variant]
    forwards, backwards = (
        play_games(d, rules, LIGHT, 0, sight) for d in (deals, deals[::-1].copy())
    )
    assert forwards.tolist() == backwards.tolist()[::-1]


@pytest.mark.parametrize("variant", GAMES)
@sizes("games", 2, 5)
def test_the_study_plays_the_games_that_these_tests_do(variant, games):
    (rules, sight), seeds = GAMES[variant], UNTRAINED_SEEDS[:games]
    singly = [play_game(deal_from_seed(seed), rules, LIGHT, 0, sight).moves for seed in seeds]
    together = play_games(shuffle(np.array(seeds)), rules, LIGHT, 0, sight)
    assert together["trace"].tolist() == list(map(trace_of, singly))


@pytest.mark.parametrize("variant", ["turn1-undo", "vegas3-top"])
def test_it_does_better_for_seeing_more(variant):
    (rules, sight), deals = GAMES[variant], shuffle(np.array(UNTRAINED_SEEDS[:200]))
    usual, other = (
        play_games(deals, rules, PLANNER.at_effort(0), 0, each).cards_home.mean()
        for each in (Sight(), sight)
    )
    assert other > usual + 1 if sight.undo else other < usual - 1


@pytest.mark.parametrize("draw", [1, 2, 5, 24])
@pytest.mark.parametrize("passes", [None, 1, 2, 100])
@pytest.mark.parametrize("returns", [True, False])
@sizes("deals", 2, 8)
def test_it_plays_legally_under_any_rules(draw, passes, returns, deals):
    rules = rules_of(draw, passes, returns)
    sights = Sight(), Sight("top", undo=int(passes is None))
    for deal, sight in product(map(deal_from_seed, UNTRAINED_SEEDS[:deals]), sights):
        game = play_game(deal, rules, PLANNER.at_effort(0), 0, sight)
        assert game.ending != "move_cap"
        assert ending_fits(replay(deal, rules, game.moves), game.ending)


@pytest.mark.parametrize(
    ("draw", "passes"), [(1, None), (3, None), (3, 3), (1, 2), (1, 3), (1, 100)]
)
@sizes("games", 100, 400)
def test_it_brings_more_cards_home_than_guide(draw, passes, games):
    deals, rules = shuffle(np.array(UNTRAINED_SEEDS[:games])), rules_of(draw, passes)
    ours, guides = (play_games(deals, rules, p, 0) for p in (PLANNER.at_effort(0), GUIDE))
    assert ours.cards_home.mean() > guides.cards_home.mean() + 1


def values_met(variant, is_fixed):
    """By each position's key, in the same few games."""
    planner, (rules, sight) = new_planner(variant, 0), GAMES[variant]
    evaluator = planner.tree.evaluator
    evaluator.is_fixed = is_fixed
    batch = new_batch(shuffle(np.array(UNTRAINED_SEEDS[:20])), rules, sight, 0)
    for game in batch.slices(1):
        play(game, planner, Spare.new())
    return {key: value for key, value in evaluator.remembered.tolist() if key}


@pytest.mark.parametrize("variant", IN_FIXED_POINT)
def test_values_in_fixed_point_are_near_those_in_floats(variant):
    fixed, floats = values_met(variant, True), values_met(variant, False)
    errors = np.array([abs(fixed[key] - floats[key]) for key in fixed.keys() & floats.keys()])
    assert len(errors) > 1000
    assert 0 < errors.mean() < 0.0005
    assert np.quantile(errors, 0.999) < 0.005


@pytest.mark.certifying
def test_a_processor_with_no_wide_vectors_plays_the_same_games(tmp_path):
    def games_on(processor):
        out = tmp_path / f"{len(processor)}.parquet"
        options = ["--seeds", "1-6", "--variant", "turn3", "--player", "planner", "--effort", "2"]
        command = [sys.executable, "-m", "klondike", "simulate", *options, "--out", out]
        subprocess.run(command, env=os.environ | processor, check=True, capture_output=True)
        return pd.read_parquet(out)

    assert games_on({"NUMBA_CPU_NAME": "generic"}).equals(games_on({}))


@pytest.mark.certifying
def test_training_learns_and_gives_the_same_weights_on_every_machine():
    weights, results = train(Training(1, (1,) * 18 + (2, 3), games=1500, nodes=2))
    learned = flat(weights)[HOLE_PATTERNS * CHANNELS :]
    assert hashlib.sha256(learned.tobytes()).hexdigest()[:12] == "9390078c1a05"
    assert np.mean(results[-10:]) > np.mean(results[:10])


@pytest.mark.parametrize("weight_set", TRAININGS)
def test_the_committed_weights_are_those_of_their_training(weight_set):
    note = json.loads((value.FOLDER / f"{weight_set}.json").read_text())
    assert note["training"] == json.loads(json.dumps(TRAININGS[weight_set].as_note()))
    assert note["training"]["first_seed"] > 10**9
    with np.load(value.FOLDER / f"{weight_set}.npz") as file:
        assert hashlib.sha256(file["weights"]).hexdigest() == note["sha256_of_weights"]
