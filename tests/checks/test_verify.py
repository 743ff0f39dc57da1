"""`audit`, `verify` and `load_records` on a finished study."""

import json
import random
import shutil
from pathlib import Path

import nbclient
import nbformat
import pytest

import klondike as api
from helpers import ROOT, klondike, read_csv, tamper
from klondike._audit.story import Story
from klondike._checks.verdicts import check_earlier_losses
from klondike._checks.verify import verify
from klondike._config.files import load_config
from klondike._deals.choice import numbered_deal
from klondike._game.errors import MismatchError
from klondike._players.catalogue import PLAYERS
from klondike._records.stored import finished_plan

pytestmark = pytest.mark.xdist_group("workflow")


def shard_in(folder, pattern="games/turn1/simple/*/101-200.parquet"):
    return next(folder.glob(f"results/records/{pattern}"))


def test_audit_replays_with_the_stored_settings(finished):
    results, config = finished[0] / "results", load_config()
    assert config.random_stream != 7
    traces = api.load_records(results, "turn1", "random").set_index("seed").trace
    for seed in random.Random(0).sample(range(1, 101), 20):
        story = Story(numbered_deal(seed), config, "turn1", results, max_nodes=1)
        story.add_player(PLAYERS["random"])
        assert [check.differences for check in story.checks] == [[], []]
        assert story.games[0].outcome.trace == traces[seed]


def test_audit_exits_1_on_a_record_that_differs(folder):
    assert "Agrees with results/records/solves" in klondike(
        "audit", 9, "--variant", "vegas3", cwd=folder
    )
    tamper(shard_in(folder), "cards_home", 4, 51)
    told = klondike("audit", 105, "--player", "simple", cwd=folder, status=1)
    assert "cards_home is stored as 51" in told


def test_verify_passes_even_after_the_engine_has_changed(folder, monkeypatch):
    assert "tables come out" in klondike("verify", cwd=folder)
    monkeypatch.setattr("klondike._records.tasks.source_digest", lambda *_: "a later engine")
    assert "tables come out" in list(verify(folder / "results"))[-1]


def test_an_earlier_solvers_false_loss_is_found(folder, monkeypatch):
    verdicts = api.load_records(folder / "results", "vegas3", "solver").verdict.tolist()
    tamper(shard_in(folder, "solves/*/*/*/*"), "verdict", verdicts.index("winnable"), "unwinnable")
    monkeypatch.chdir(folder / "results")
    with pytest.raises(MismatchError, match="stored as unwinnable, but now won"):
        check_earlier_losses(finished_plan(Path()).solves[0], 60)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda shard: tamper(shard, "moves", 7, 1),
            "101-200.parquet, seed 108: moves is stored as 1",
        ),
        (lambda shard: tamper(shard, "seed", 7, 107), "seed 107 stands where seed 108 belongs"),
        (lambda shard: shard.unlink(), "101-200.parquet is missing"),
        (lambda shard: shard.write_bytes(shard.read_bytes()[:999]), "101-200.parquet is damaged"),
        (lambda shard: shutil.copy(shard.with_name("1-100.parquet"), shard), "holds other records"),
        (
            lambda shard: (shard.parents[5] / "tables/pairs.csv").write_text("x"),
            "pairs.csv, line 1",
        ),
    ],
)
def test_verify_names_what_is_wrong(folder, damage, message):
    damage(shard_in(folder))
    assert message in klondike("verify", folder / "results", status=1)


def test_one_shard_can_be_checked_without_any_record(folder):
    shutil.rmtree(folder / "results/records")
    listing = folder / "results/shards.csv"
    row = read_csv(listing)[-1]
    assert "has the committed hash" in klondike("verify", "--shard", row["shard"], cwd=folder)
    listing.write_text(listing.read_text().replace(row["sha256"], "0" * 64))
    assert "is not the committed" in klondike(
        "verify", "--shard", row["shard"], cwd=folder, status=1
    )


def test_records_load_with_their_metadata(finished):
    games = api.load_records(finished[0] / "results", "vegas3", "simple")
    assert games.seed.tolist() == list(range(1, 201))
    assert (games.attrs["rules"]["passes"], games.attrs["last_seed"]) == (3, 200)


@pytest.mark.parametrize("name", ["explore-the-records", "audit-a-deal"])
def test_the_notebooks_run_on_the_public_api(folder, name):
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)
    assert "klondike._" not in json.dumps(notebook)
    (folder / "notebooks").mkdir()
    nbclient.execute(notebook, cwd=str(folder / "notebooks"), timeout=300)
    shown = [
        out["data"] for cell in notebook.cells for out in cell.get("outputs", []) if "data" in out
    ]
    assert any("text/html" in data for data in shown)
