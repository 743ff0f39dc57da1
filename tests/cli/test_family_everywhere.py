"""Relatives and house rules, wherever a variant goes."""

import json
import pickle
import random
from dataclasses import replace
from pathlib import Path

import pytest

import klondike as api
from helpers import RELATIVES, ROOT, forge, klondike, shard_in
from klondike._analysis.literature import literature
from klondike._audit.drawing import table_as_text
from klondike._deals.files import WRITERS, parse_positions
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.errors import InputError, MismatchError
from klondike._game.table import RefereeTable
from klondike._stages.solves import Solves
from klondike._study.config import load_config
from klondike._study.plan import plan_study

FIRST_MOVE = """
class First:
    knowledge = "memory"

    def choose(self, view, legal):
        return legal[0]
"""


def config_of(tmp_path, text):
    (tmp_path / "first.py").write_text(FIRST_MOVE)
    (tmp_path / "config.yaml").write_text(text)
    return load_config(folder=tmp_path)


@pytest.mark.xdist_group("workflow")
def test_the_second_opinion_catches_a_wrong_loss_that_no_player_won(folder):
    solves = api.load_records(folder / "results", "vegas3", "solver")
    games = api.load_records(folder / "results", "vegas3", "simple")[: len(solves)]
    row = solves[(solves.verdict == "winnable") & ~games.won].nodes[:20].idxmin()
    forge(shard_in(folder, "solves/vegas3/*/*/*.parquet"), "verdict", row, "unwinnable")
    (series,) = plan_study(load_config(folder=folder), folder / "results").of(Solves)
    with pytest.raises(MismatchError, match=f"seed {row + 1}: stored as unwinnable, but won by:"):
        series.task.second_opinion(series, {"others": 60})


def test_an_own_player_plays_a_relative_only_if_it_is_asked_to(tmp_path):
    config = config_of(tmp_path, "players: {first: first.py}")
    tasks = [series.task for series in plan_study(config, Path("nowhere")).series]
    assert {task.rules.game for task in tasks if task.source} == {"klondike"}
    changed = config_of(tmp_path, "variants: {yukon: {returns: no}}").rules_of("yukon")
    assert changed == replace(RELATIVES["yukon"], returns=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("variants: {mine: {game: yukon, passes: 2}}", "passes makes no sense in yukon"),
        ("variants: {mine: {game: spider}}", "unknown game"),
        ("variants: {mine: {draw: 1, build: same suits}}", "same-suit"),
        ("games: [{players: [guide], variants: [yukon]}]", "guide needs classic rules"),
    ],
)
def test_a_mix_that_makes_no_sense_is_refused_by_name(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        config_of(tmp_path, text)


def test_a_published_figure_is_matched_by_every_rule():
    config = load_config([ROOT / "workflow/configs/house-rules.yaml"])
    for name, variant in config.variants.items():
        matched = [f for f in literature().every_figure if f.rules and f.rules.match(variant.rules)]
        assert variant.rules.is_classic or len(matched) == (name not in ("double", "yukon")), name


@pytest.mark.parametrize("variant", RELATIVES)
def test_a_position_reads_back_from_each_form(variant):
    rules, random_state = RELATIVES[variant], random.Random(0)
    table = RefereeTable(deal_from_seed(5, rules.patience), rules)
    for _ in range(40):
        for form in ("text", "json", "solvitaire"):
            position = replace(table.position, passes=1) if form == "solvitaire" else table.position
            text = WRITERS[form](position)
            assert parse_positions(f"{text}\n\n{text}", rules=rules) == [position] * 2, text
        (drawn,) = parse_positions(table_as_text(table), rules=rules)
        assert (
            table_as_text(RefereeTable(drawn, rules)).split("Score")[0]
            == (table_as_text(table).split("Score")[0])
        )
        homeward = [move for move in table.legal_moves() if str(move).endswith(":F")]
        table.play(random_state.choice(homeward or table.legal_moves()))


@pytest.mark.parametrize("variant", RELATIVES)
def test_the_python_names(variant):
    deal = api.deal(2, variant=variant)
    solution = pickle.loads(pickle.dumps(api.solve(deal, variant, max_nodes=10_000)))
    halfway = api.replay(deal, solution.moves, variant).table(len(solution.moves) // 2)
    assert api.replay(halfway, api.solve(halfway).moves).won
    assert api.play(halfway).cards_home >= halfway.cards_home
    assert halfway.view.game == variant
    assert api.replay(halfway, api.advise(halfway, 0).moves).moves
    with pytest.raises(InputError, match="needs classic rules"):
        api.play(halfway, player="planner")


def test_the_commands(tmp_path):
    typed = "hint\nsolver\ny\nsave game.txt\n"
    played = klondike("play", 2, "--game", "yukon", typed=typed, cwd=tmp_path)
    assert "The lookahead player, which knows only what you can, gives" in played
    assert played.count("It plays: ") == 2
    position = klondike("deal", 2, "--variant", "yukon", "--moves", "game.txt", cwd=tmp_path)
    (tmp_path / "game.deal").write_text(position)
    options = "--deal", "game.deal", "--variant", "yukon", "--out", "out.csv"
    assert "1 winnable" in klondike("solve", *options, cwd=tmp_path)

    listed = klondike("list", "--seeds", "2-2", "--variant", "easthaven", "--format", "json")
    ((deal),) = json.loads(listed)
    assert (deal["grade"], deal["difficulty"]) == (None, None)
    assert api.replay(api.Deal(deal["tableau"], deal["stock"]), deal["solution"], "easthaven").won
    numbered = "--seeds", "1-2", "--numbering", "pysol", "--variant", "easthaven"
    assert "has no numbers for deals of" in klondike("list", *numbered, status=2)
