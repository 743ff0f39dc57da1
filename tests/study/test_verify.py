"""`audit`, `verify` and `load_records` on a finished study."""

import codecs
import json
import random
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import nbclient
import nbformat
import pytest

import klondike as api
from helpers import DATA, ROOT, edited_project, klondike, python, read_csv, shard_in, tamper
from klondike._audit.story import Story
from klondike._deals.choice import numbered_deal
from klondike._game.errors import MismatchError
from klondike._game.outcome import Ending
from klondike._players.catalogue import PLAYERS
from klondike._players.games import Playout
from klondike._stages.solves import Solves
from klondike._store.listing import read_provenance
from klondike._study.config import load_config
from klondike._study.outputs import write_provenance
from klondike._study.plan import stored_study
from klondike._study.verify import _replay_sample, verify

pytestmark = [pytest.mark.xdist_group("workflow"), pytest.mark.usefixtures("drawing_once")]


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


def test_verify_passes_inside_the_folder_and_after_windows_has_saved_its_files(folder):
    for name in ("shards.csv", "provenance.json", "tables/pairs.csv"):
        path = folder / "results" / name
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    told = klondike("verify", cwd=folder / "results")
    assert "tables come out" in told
    assert "only" not in told
    assert len(api.load_records(folder / "results")) == 200


def test_later_code_says_what_it_could_check_only_by_hash(folder, tmp_path):
    later = edited_project(
        tmp_path / "project",
        ("_players/simple.py", "longest_first=True", "longest_first=False"),
        ("_statistics.py", "LEVEL = 0.05", "LEVEL = 0.1"),
        ("_stages/settings.py", "    search_shard_size: Count\n", ""),
    )
    defaults = tmp_path / "project/config.yaml"
    defaults.write_text(re.sub("search_shard_size.*", "", defaults.read_text()))
    told = klondike("verify", cwd=folder, env=later)
    assert "only by hash: games/turn1/simple: its games came from an earlier player" in told
    assert re.search("only by hash, since other code made them: .*tables/win_rates.csv", told)
    assert "endings.csv" not in told


def test_later_code_with_one_more_rule_finds_the_same_records(folder, tmp_path):
    rule = ("_game/rules.py", "= Spaces.KINGS\n", "= Spaces.KINGS\n    new: int = 0\n")
    count = """
from pathlib import Path
from klondike._study.verify import verified_records
from klondike._store.listing import read_provenance
print(len(verified_records(Path("results"), read_provenance(Path("results"))).shards))
"""
    found = python(count, edited_project(tmp_path / "project", rule), folder)
    assert int(found) == len(read_csv(folder / "results/shards.csv"))


def test_any_edit_to_any_published_file_is_named(folder):
    results = folder / "results"
    shard_in(folder).unlink()  # which ends each trial soon, and every edit must be named beside it
    names = [*read_provenance(results).files, "provenance.json"]
    assert set(names) == {
        path.relative_to(results).as_posix()
        for pattern in ("[!.]*.*", "tables/*", "figures/*")
        for path in results.glob(pattern)
    }
    for name in names:
        content = (results / name).read_bytes()
        for edit in (lambda path, content=content: path.write_bytes(content + b" "), Path.unlink):
            edit(results / name)
            with pytest.raises((MismatchError, api.InputError), match=re.escape(name)):
                list(verify(results))
        (results / name).write_bytes(content)


def test_an_edit_is_found_even_if_its_hash_is_forged_too(folder):
    results = folder / "results"
    provenance = read_provenance(results)
    replace_in(results / "README.md", "% hide an Ace", "% hide no Ace")
    shutil.copy(results / "figures/vegas.png", results / "figures/summary.png")
    makers = {name: file.made_by for name, file in provenance.files.items()}
    write_provenance(stored_study(results, provenance), makers, results / "provenance.json")
    told = klondike("verify", results, status=1)
    assert "README.md, line" in told
    assert "summary.png is not what the tables give" in told


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_first_releases_study_verifies_without_its_player(tmp_path):
    results = shutil.copytree(DATA / "format-1/results", tmp_path / "alone")
    told = "\n".join(verify(results))
    assert "Checked only by hash: games/turn1/eager" in told
    assert "Not checked, since their release stored no hash of them: README.md" in told
    assert "15 tables come out" in told
    shard = read_csv(results / "shards.csv")[0]["shard"]
    assert "has the committed hash" in klondike("verify", results, "--shard", shard)


def test_edits_to_the_first_releases_study_are_named(tmp_path):
    results = shutil.copytree(DATA / "format-1", tmp_path / "moved") / "results"
    replace_in(results / "tables/endings.csv", "won,72", "won,73")
    (results / "report.html").unlink()
    (results / "tables/pairs.csv").write_text("variant\n" + "turn1\n" * 6)
    with pytest.raises(MismatchError) as faults:
        list(verify(results))
    for fault in (
        "endings.csv, line 2",
        "pairs.csv, line 1",
        "report.html is missing",
    ):
        assert fault in str(faults.value)
    replace_in(results / "provenance.json", '"deals": 200', '"deals": 2000')
    with pytest.raises(MismatchError, match=r"provenance\.json is not that of the records"):
        list(verify(results))


def test_an_earlier_solvers_false_loss_is_found(folder):
    verdicts = api.load_records(folder / "results", "vegas3", "solver").verdict.tolist()
    tamper(shard_in(folder, "solves/*/*/*/*"), "verdict", verdicts.index("winnable"), "unwinnable")
    stored = stored_study(folder / "results", read_provenance(folder / "results"))
    (series,) = stored.of(Solves)
    with pytest.raises(MismatchError, match="stored as unwinnable, but now won"):
        series.task.check_earlier_losses(series, 60)


def test_a_fresh_clone_is_checked_as_far_as_its_records_go(folder):
    results = folder / "results"
    for kind in ("openings", "games"):
        shutil.rmtree(results / "records" / kind)
    told = klondike("verify", results)
    assert "60 records are there" in told
    assert "Not checked: 700 records" in told
    assert re.search("since their records are not here: .*win_rates", told)
    assert "winnability" not in told

    with pytest.raises(api.InputError, match="klondike study") as refusal:
        api.load_records(results, "turn1", "random")
    klondike(*shlex.split(str(refusal.value).partition("with: klondike ")[2]))
    assert len(api.load_records(results, "turn1", "random")) == 100

    tamper(shard_in(folder, "solves/*/*/*/*"), "nodes", 0, 7)
    assert "seed 1: nodes is stored as 7" in klondike("verify", results, status=1)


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
    with pytest.raises(MismatchError, match=re.escape(message)):
        list(verify(folder / "results"))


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


def test_records_that_have_changed_do_not_load(folder):
    tamper(shard_in(folder), "moves", 3, 1)
    with pytest.raises(api.InputError, match=r"101-200\.parquet has been changed"):
        api.load_records(folder / "results", "turn1", "simple")
    flipped = shard_in(folder, "openings/*/1-100.parquet")
    flipped.write_bytes(bytes(b ^ (i == 150) for i, b in enumerate(flipped.read_bytes())))
    with pytest.raises(api.InputError, match="is damaged"):
        api.load_records(flipped)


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


def test_an_own_player_whose_helper_has_changed_is_checked_only_by_hash(tmp_path):
    stored = shutil.copytree(DATA / "release-0.2", tmp_path / "moved")
    study = stored_study(stored / "results", read_provenance(stored / "results"))
    own = replace(study, series=[each for each in study.series if each.task.source])
    with patch("klondike._players.games.play_game", return_value=Playout([], Ending.RESIGNED)):
        checks, (reason,) = _replay_sample(own)
    assert (checks, "eager: its player now plays otherwise" in reason) == ([], True)
