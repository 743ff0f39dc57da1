"""A user's own player, starting from the one in the guide."""

import importlib
import json
import random
import re
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

import klondike as api
from helpers import (
    GAMES,
    ROOT,
    VARIANTS,
    klondike,
    planned_shards,
    read_csv,
    study,
    with_unseen_cards_shuffled,
)
from klondike._game.outcome import replay
from klondike._players.catalogue import SIMPLE
from klondike._players.games import play_game
from klondike._players.own import view_of
from klondike._players.own_files import is_unchanged, source_named
from klondike._study.config import load_config
from klondike._study.plan import plan_study
from klondike._study.shards import make_shard

GUIDE = (ROOT / "docs/add-a-player.md").read_text()
CODE, CONFIG, *_ = re.findall(r"```\w+\n(.*?)```", GUIDE, re.S)


def play_with(tmp_path, body, knowledge="memory"):
    code = f"class P:\n knowledge = {knowledge!r}\n def choose(self, view, moves):\n  {body}\n"
    (tmp_path / "p.py").write_text(code)
    return api.play(api.deal(2), "turn3", str(tmp_path / "p.py"))


def test_the_guides_player_joins_the_study_and_is_never_stale(tmp_path):
    def moves(*more):
        study(tmp_path, "--", "tables/win_rates.csv", *more)
        rates = read_csv(tmp_path / "results/tables/win_rates.csv")
        return [float(row["mean_moves"]) for row in rates if row["player"] == "eager"]

    resigning = "if helper.RESIGNS: return None\n        covering = "
    (tmp_path / "eager.py").write_text("import helper\n" + CODE.replace("covering = ", resigning))
    (tmp_path / "helper.py").write_text("RESIGNS = open(__file__ + '.txt').read() == 'yes'")
    (tmp_path / "helper.py.txt").write_text("yes")
    small = "deals: 10\nstudy_variants: turn1\ngames: [{players: simple}]\ntips: {variants: []}\n"
    (tmp_path / "config.yaml").write_text(small + CONFIG)
    assert moves() == [0]
    (tmp_path / "helper.py.txt").write_text("no")
    assert moves("tables/pairs.csv")[0] > 20

    (pair,) = read_csv(tmp_path / "results/tables/pairs.csv")
    assert (pair["player"], pair["other"], pair["deals"]) == ("eager", "simple", "10")
    told = klondike("audit", 5, "--player", "eager", cwd=tmp_path)
    assert "Agrees with results/records/games/turn1/eager" in told
    (shard,) = tmp_path.glob("results/records/games/turn1/eager/*/*")
    assert api.load_records(shard).attrs["source"]["path"] == "eager.py"


def test_a_shard_is_not_stored_if_what_its_player_depends_on_has_changed_meanwhile(tmp_path):
    (tmp_path / "eager.py").write_text(CODE)
    (tmp_path / "weights").write_text("1")
    entry = {"file": "eager.py", "variants": "turn1", "at_most": 1, "depends_on": ["weights"]}
    planned = plan_study(load_config([], {"players": {"a": entry}}, tmp_path), tmp_path)
    (shard,) = (shard for shard in planned.shards if shard.task.source)
    (tmp_path / "weights").write_text("2")
    with pytest.raises(api.InputError, match="has changed since this run began"):
        make_shard(planned, shard.path)
    assert not shard.path.exists()


def test_a_helper_on_a_path_that_the_player_adds_is_found_and_its_edit_seen(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "p.py").write_text(
        "import sys\nsys.path.insert(0, __file__[:-4] + 'lib')\nclass P:\n knowledge = 'memory'\n"
        " def choose(self, view, moves):\n  import aid\n  return aid.DRAWS[view.waste_size]"
    )
    for draws in (["draw"], ["draw", "draw"]):
        (tmp_path / "lib/aid.py").write_text(f"DRAWS = {[*draws, None]}")
        assert api.play(api.deal(2), "turn1", str(tmp_path / "p.py")).moves == draws


def test_two_players_keep_their_own_helpers_of_one_name(tmp_path):
    code = "class P:\n knowledge = 'memory'\n def choose(self, view, moves):\n"
    code += "  import random, tools.aid\n  return tools.aid.MOVE if view.stock_size == 24 else None"
    for name, move in (("a", "None"), ("b", "'draw'")):
        (tmp_path / name / "tools").mkdir(parents=True)
        (tmp_path / name / "p.py").write_text(code)
        (tmp_path / name / "random.py").write_text("1 / 0")
        (tmp_path / name / "tools/aid.py").write_text(f"MOVE = {move}")
    games = [api.play(api.deal(2), "turn1", str(tmp_path / name / "p.py")) for name in "aba"]
    assert [game.moves for game in games] == [[], ["draw"], []]


def test_a_module_of_the_callers_own_is_neither_used_nor_lost(tmp_path, monkeypatch):
    (tmp_path / "callers").mkdir()
    (tmp_path / "callers/aid.py").write_text("MOVE = None")
    (tmp_path / "aid.py").write_text("MOVE = 'draw'")
    monkeypatch.syspath_prepend(tmp_path / "callers")
    callers = importlib.import_module("aid")
    game = play_with(tmp_path, "import aid; return None if view.waste else aid.MOVE")
    assert sys.modules.pop("aid") is callers
    assert game.moves == ["draw"]


def test_an_edit_to_its_file_is_seen_at_once(tmp_path):
    assert play_with(tmp_path, "return None     ").ending == "resigned"
    source = source_named(str(tmp_path / "p.py"))
    assert is_unchanged(replace(source, digest=f"{source.digest}-helpers"))
    assert play_with(tmp_path, "return moves[-1]").ending == "repeated_position"
    assert not is_unchanged(source)
    with pytest.raises(api.InputError, match="has been edited"):
        play_game(api.deal(2), VARIANTS["turn1"], source.player("p"), 0)


def test_an_edit_changes_only_its_shards_and_a_move_changes_none(tmp_path):
    def shards(folder):
        return planned_shards(load_config(folder=folder))

    (tmp_path / "eager.py").write_text(CODE)
    (tmp_path / "config.yaml").write_text(CONFIG)
    moved = shutil.copytree(tmp_path, tmp_path / "elsewhere")
    assert shards(moved) == shards(tmp_path)
    (moved / "eager.py").write_text(CODE + "# edited\n")
    assert {path.parts[3] for path in shards(moved) ^ shards(tmp_path)} == {"eager"}


@pytest.mark.parametrize(
    ("body", "ending"),
    [("return moves[-1]", "repeated_position"), ("return None", "resigned")],
)
def test_why_it_stopped(tmp_path, body, ending):
    assert play_with(tmp_path, body).ending == ending


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 'KS:F'", "move 1: KS:F is illegal"),
        ("return 7", "'7' is not a move"),
        ("return 1 / 0", "ZeroDivisionError: division by zero at p.py, line 4"),
        ("view.score = 99", "FrozenInstanceError"),
        ("return (", "cannot load"),
        ("__import__('sys').exit(0)", "move 1: SystemExit: 0 at p.py, line 4"),
    ],
)
def test_its_faults_are_named(tmp_path, body, message):
    with pytest.raises(api.InputError, match=re.escape(message)):
        play_with(tmp_path, body)


def test_it_may_not_claim_to_see_everything(tmp_path):
    with pytest.raises(api.InputError, match="must set knowledge"):
        play_with(tmp_path, "pass", "thoughtful")


def test_a_fault_in_a_batch_names_its_seed(tmp_path):
    (tmp_path / "p.py").write_text(
        CODE.replace("covering = ", "assert view.waste_top != '8D'; covering = ")
    )
    told = klondike(
        "simulate", "--seeds", "2-9", "--player", "p.py", "--out", "o", cwd=tmp_path, status=2
    )
    assert re.search(r"seed 2, player own-eager, move \d+: AssertionError", told)
    assert not (tmp_path / "o").exists()


@pytest.mark.parametrize("variant", ["vegas3", "turn3-top"])
def test_the_view_does_not_change_with_unseen_cards(variant):
    (rules, sight), deal, random_state = GAMES[variant], api.deal(5), random.Random(0)
    played = play_game(deal, rules, SIMPLE, 0).moves
    for made in range(len(played)):
        table = replay(deal, rules, played[:made], sight)
        shuffled = with_unseen_cards_shuffled(deal, table, random_state)
        other = replay(shuffled, rules, played[:made], sight)
        assert view_of(table, True, random_state) == view_of(other, True, random_state)
        assert view_of(table, False, random_state).waste is None


def test_a_class_or_an_object_plays_as_its_file_does(tmp_path):
    (tmp_path / "eager.py").write_text(CODE)
    eager = runpy.run_path(tmp_path / "eager.py")["Eager"]
    games = [api.play(api.deal(2), "turn3", p) for p in (eager, eager(), tmp_path / "eager.py")]
    assert games[0] == games[1] == games[2]
    assert len(games[0].moves) > 20
    with pytest.raises(api.InputError, match="or a class or object with `choose`, not 7"):
        api.play(api.deal(2), "turn3", 7)


def test_nothing_that_it_starts_prints_into_the_json(tmp_path):
    noisy = CODE.replace("covering = ", "os.system('echo noise'); return; covering = ")
    (tmp_path / "p.py").write_text(f"import os\nos.write(1, b'loading ')\n{noisy}")
    command = [sys.executable, "-m", "klondike", "audit", "1", "--player", "p.py", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert json.loads(done.stdout)["ending"] == "resigned"
    assert set(done.stderr.split()) == {"loading", "noise"}
