"""What released versions promised: their commands, their Python names, and what users stored.

Only the public surface is used here. Add to this file, and never loosen it.
"""

import csv
import inspect
import json
import re
import shutil

import pandas as pd
import pytest

import klondike as api
from helpers import DATA, klondike, read_csv, shard_in, study, tamper

STORED = DATA / "format-1"
RESULTS = STORED / "results"
RULE_OPTIONS = "--variant --draw --passes --returns --no-returns --scoring --config"
ONE_DEAL = "--numbering --deal --place"
OPTIONS = {
    "study": "--config --out --cores --slurm",
    "verify": "--shard --config",
    "clean": "--config --dry-run",
    "openings": "--seeds --deal --out --config",
    "simulate": f"--seeds --deal --player --effort --out {RULE_OPTIONS}",
    "solve": f"--seeds --deal --max-nodes --out {RULE_OPTIONS}",
    "deal": f"{ONE_DEAL} --format --config",
    "list": f"--seeds --where --limit --format --effort --max-nodes {RULE_OPTIONS}",
    "audit": f"{ONE_DEAL} --player --moves --effort --max-nodes --hasty --results --json --html "
    + RULE_OPTIONS,
    "play": f"{ONE_DEAL} --moves --effort {RULE_OPTIONS}",
}
PARAMETERS = {
    "deal": "seed numbering",
    "read_deals": "path",
    "play": "deal variant player effort config",
    "replay": "deal moves variant config",
    "solve": "deal variant max_nodes config",
    "load_records": "path variant player",
}


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "moved")


@pytest.mark.parametrize("command", OPTIONS)
def test_every_option_remains(command):
    assert set(OPTIONS[command].split()) <= set(klondike(command, "--help").split())


def test_every_python_name_remains():
    classes = {"Deal", "Game", "InputError", "Solution", "Table", "View"}
    assert classes | PARAMETERS.keys() <= set(api.__all__)
    assert all(inspect.isclass(getattr(api, name)) for name in classes)
    for name, parameters in PARAMETERS.items():
        now = inspect.signature(getattr(api, name)).parameters
        assert [each for each in now if each in parameters.split()] == parameters.split()


def test_a_program_on_the_python_names(tmp_path):
    deal = api.deal(2, numbering="solvitaire")
    assert [str(card) for card in (*deal.tableau[1], deal.stock[0])] == ["9S", "8S", "8D"]
    (tmp_path / "deal").write_text(klondike("deal", 2, "--format", "pysol"))
    assert api.read_deals(tmp_path / "deal") == [api.Deal(deal.tableau, deal.stock)]

    game = api.play(deal, "casino", "simple", config=STORED / "config.yaml")
    record = api.load_records(RESULTS, "casino", "simple").set_index("seed").loc[2]
    for column in ("won", "cards_home", "score", "passes", "trace", "ending"):
        assert getattr(game, column) == record[column]
    assert game.table(after=0).legal_moves == ["8S:4", "9H:3", "8C:4", "draw"]

    solution = api.solve(deal, "turn3", max_nodes=10**6)
    assert (solution.verdict, solution.proof) == ("winnable", "winning_line")
    assert solution.nodes > 0
    assert api.replay(deal, solution.moves, "turn3").won
    with pytest.raises(api.InputError) as refusal:
        api.replay(deal, ["KS:F"])
    assert isinstance(refusal.value, ValueError)


def test_the_json_and_csv_outputs_keep_their_keys(stored):
    told = json.loads(klondike("audit", 2, "--player", "simple", "--json", cwd=stored))
    keys = """seed deal opening variant rules verdict forecast hasty_verdict records unrecorded
        player knowledge effort moves won cards_home passes score trace ending still_winnable"""
    assert set(keys.split()) <= told.keys()
    assert {"draw", "passes", "returns", "scoring"} <= told["rules"].keys()
    heading, first = csv.reader(klondike("list", "--seeds", "2-2").splitlines())
    assert heading[:6] == ["seed", "verdict", "grade", "jury_wins", "nodes", "won_by"]
    assert first[:2] == ["2", "winnable"]


def test_every_stored_record_opens_whole():
    series = {}
    for row in read_csv(RESULTS / "shards.csv"):
        _, kind, *names = row["shard"].split("/")
        player = names[1] if kind == "games" or "hasty-solver" in names else "solver"
        key = () if kind == "openings" else (names[0], player)
        series.setdefault(key, []).append(pd.read_parquet(RESULTS / row["shard"]))
    assert len(series) == 9
    for key, frames in series.items():
        pd.testing.assert_frame_equal(
            api.load_records(RESULTS, *key), pd.concat(frames, ignore_index=True)
        )
    games = api.load_records(STORED / "games.parquet")
    assert (len(games), games.attrs["player"], games.attrs["rules"]["passes"]) == (30, "guide", 3)


@pytest.mark.parametrize("player", ["simple", "random", "eager", "solver"])
def test_audit_agrees_with_the_stored_records(stored, player):
    told = json.loads(klondike("audit", 5, "--player", player, "--json", cwd=stored))
    assert [record["differences"] for record in told["records"]] == [[], []]


def test_audit_names_the_earlier_planner_and_finds_no_mismatch(stored):
    told = klondike("audit", 5, "--player", "planner", "--effort", 1, cwd=stored)
    assert "The stored planner game came from an earlier player" in told
    assert "DIFFERS" not in told


def test_a_stored_file_of_solves_is_taken_further(stored):
    before = pd.read_parquet(stored / "solves.parquet")
    klondike("solve", "--seeds", "1-30", "--variant", "turn3", "--out", stored / "solves.parquet")
    after = pd.read_parquet(stored / "solves.parquet")
    decided = before.verdict != "unknown"
    assert after.verdict[decided].tolist() == before.verdict[decided].tolist()
    assert "unknown" not in after.verdict.tolist()


def shard_times(folder):
    """But for an own player's shards, which every run makes again."""
    ours = (path for path in folder.rglob("*.parquet") if "eager" not in path.parts)
    return {path: path.stat().st_mtime_ns for path in ours}


def test_the_stored_config_gives_the_stored_figures_again(stored):
    shards = shard_times(stored)
    # Today's solver and planner are stronger, so the figures need the first ones' records.
    engines = json.loads((RESULTS / "provenance.json").read_text())["engine_digests"]
    earlier = json.dumps({name: engines[name] for name in ("solves", "planner-turn1")})
    with (stored / "config.yaml").open("a") as config:
        print(f"earlier_engines: {earlier}\nfewest_moves: {{variants: []}}", file=config)
    klondike("study", cwd=stored)
    assert shard_times(stored) == shards
    assert "<code>eager</code>" in (stored / "results/report.html").read_text()
    for table in (RESULTS / "tables").iterdir():
        again = stored / "results/tables" / table.name  # one with no rows is no longer written
        before, after = read_csv(table), read_csv(again) if again.exists() else []
        assert len(before) == len(after)
        assert all(old.items() <= new.items() for old, new in zip(before, after, strict=True))
    assert str(stored) not in (stored / "results/provenance.json").read_text()
    told = klondike("verify", cwd=stored.rename(stored.with_name("again")))
    assert [line for line in told.splitlines() if "only by hash" in line] == [
        "Checked only by hash: games/turn1/planner: its games came from an earlier player."
    ]


def test_the_stored_config_as_it_is_loses_no_record_and_no_verdict(stored):
    shards = {path: path.read_bytes() for path in stored.rglob("*.parquet")}
    klondike("study", "--", "results/tables/winnability.csv", cwd=stored)
    assert all(path.read_bytes() == content for path, content in shards.items())
    tables = (read_csv(up / "tables/winnability.csv") for up in (RESULTS, stored / "results"))
    for before, after in zip(*tables, strict=True):
        assert (before["variant"], before["deals"]) == (after["variant"], after["deals"])
        assert all(int(before[key]) <= int(after[key]) for key in ("winnable", "unwinnable"))


def test_a_changed_shard_of_the_first_release_is_remade_once_it_is_no_longer_listed(stored):
    study(stored, "--", "shards.csv", "--config", "study_variants=casino", "solves=[]")
    tamper(shard_in(stored, "games/turn1/simple/*/1-120.parquet"), "moves", 1, 1)
    told = study(stored, "--", "-n", "records")
    assert sorted(re.findall(r"output: records/(?!solves)(.*?)/\w{12}/.*?([\d-]+)\.par", told)) == [
        ("games/turn1/eager", "1-10"),
        ("games/turn1/planner", "1-10"),  # an earlier player's
        ("games/turn1/simple", "1-120"),
    ]
    (stored / "results/records/first-release.csv").unlink()
    assert "output: records/games/turn1/random/" in study(stored, "--", "-n", "records")


# Version 0.2 also wrote format 1, with more kinds of record.

SECOND = DATA / "release-0.2"


def test_every_record_of_version_0_2_opens_whole():
    series = {}
    for row in read_csv(SECOND / "results/shards.csv"):
        frame = pd.read_parquet(SECOND / "results" / row["shard"])
        series.setdefault((row["variant"] or None, row["player"] or None), []).append(frame)
    assert len(series) == 15
    for key, frames in series.items():
        whole = pd.concat(frames, ignore_index=True)
        pd.testing.assert_frame_equal(api.load_records(SECOND / "results", *key), whole)
    for goal in ("most-home", "fewest-moves"):
        path = SECOND / f"{goal}.parquet"
        pd.testing.assert_frame_equal(api.load_records(path), pd.read_parquet(path))


def test_a_study_of_version_0_2_verifies_and_its_records_are_made_again_alike(tmp_path):
    stored = shutil.copytree(SECOND, tmp_path / "moved")
    told = klondike("verify", cwd=stored)
    assert "22 tables come out of the records as stored" in told
    assert "Checked only by hash: " not in told
    assert "checks.csv" not in told

    def hashes(folder):
        return {row["shard"]: row["sha256"] for row in read_csv(folder / "results/shards.csv")}

    for kind in (
        "solves/turn3/*-*",
        "solves/casino/most-home",
        "games/turn3/planner",
        "openings/yukon",
    ):
        for series in stored.glob(f"results/records/{kind}"):
            shutil.rmtree(series)  # so that every rule for a shard is run
    kept = shard_times(stored)
    study(stored, "--", "shards.csv")
    assert kept.items() < shard_times(stored).items()
    ours, theirs = hashes(stored), hashes(SECOND)
    # The planner has changed, and so have the solvers without returns or under other rules.
    made_afresh = {"/".join(name.split("/")[1:3]) for name in theirs.keys() - ours.keys()}
    assert made_afresh == {"games/turn3", "solves/casino", "solves/yukon"}
    assert all(ours[name] == theirs[name] for name in ours.keys() & theirs.keys())
    for key in (("casino", "solver"), ("casino", "most-home"), ("yukon", "solver")):
        now, then = (api.load_records(at / "results", *key).verdict for at in (stored, SECOND))
        decided = (now != "unknown") & (then != "unknown")
        assert (now == then)[decided].all()
        assert decided.sum() >= 0.9 * (then != "unknown").sum()
