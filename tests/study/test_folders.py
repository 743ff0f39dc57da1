"""No run replaces or deletes a file that this project did not write."""

import json
import shutil

import pandas as pd
import pytest

from helpers import DATA, klondike, shard_in, study
from klondike._game.errors import InputError
from klondike._study.config import load_config
from klondike._study.folder import check_folder, is_ours
from klondike._study.plan import plan_study
from klondike._study.runner import run_study


@pytest.mark.parametrize(
    "name",
    ["report.html", "checks.csv", "provenance.json", "tables/model.csv", "figures/summary.png"],
)
def test_a_users_own_file_stops_the_study_before_anything_is_written(tmp_path, name):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_text("Mine")
    with pytest.raises(InputError, match=f"would overwrite {path}"):
        run_study(plan_study(load_config(), tmp_path), 1, False, [])
    assert [found for found in tmp_path.rglob("*") if found.is_file()] == [path]
    assert path.read_text() == "Mine"


def test_so_does_one_that_is_made_only_on_request(tmp_path):
    for name in ("tables/variants.tex", "weights/turn1.npz"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("My klondike study")
        assert not is_ours(tmp_path, name)
    assert "would overwrite" in study(tmp_path, "--out", ".", "--", "-F", name, status=2)
    assert (tmp_path / name).read_text() == "My klondike study"


def test_a_stored_study_owns_only_what_it_published(tmp_path):
    stored = shutil.copytree(DATA / "format-1", tmp_path / "moved")
    results = stored / "results"
    (results / "figures/tips.png").write_text("Mine")
    planned = plan_study(load_config(overrides={"study_variants": "turn1"}, folder=stored), results)
    check_folder(planned)
    assert [is_ours(results, f"figures/{name}.png") for name in ("vegas", "tips")] == [True, False]
    (results / "provenance.json").unlink()
    (results / "tables/variants.csv").write_text("Mine")
    assert [is_ours(results, f"tables/{name}.csv") for name in ("pairs", "variants")] == [
        True,
        False,
    ]


@pytest.mark.xdist_group("workflow")
def test_clean_deletes_unused_shards_and_nothing_else(folder):
    used = shard_in(folder, "openings/*/1-100.parquet")
    unused = used.with_name("1-50.parquet")
    for path in (unused, used.with_name("mine.parquet")):
        shutil.copy(used, path)
    pd.DataFrame({"rent": [1]}).to_parquet(used.with_name("1-12.parquet"))
    before = set(folder.rglob("*.parquet"))
    assert "1-50.parquet" in klondike("clean", "--dry-run", cwd=folder)
    assert unused.exists()
    klondike("clean", cwd=folder)
    assert set(folder.rglob("*.parquet")) == before - {unused}


@pytest.mark.xdist_group("workflow")
def test_a_receipt_alone_owns_no_other_content_and_a_table_is_known_by_its_heading(folder):
    results = folder / "results"
    for name in ("provenance.json", "README.md"):
        (results / name).unlink()
    (results / "tables/openings.csv").write_text("Mine")
    assert not is_ours(results, "tables/openings.csv")
    shutil.rmtree(results / ".work")
    assert is_ours(results, "tables/variants.csv")


def test_naming_a_config_to_clean_only_keeps_more(tmp_path):
    stored = shutil.copytree(DATA / "release-0.2", tmp_path / "moved")
    for name in ("shards.csv", "provenance.json"):  # as if it had only been partly run
        (stored / "results" / name).unlink()
    (stored / "other.yaml").write_text("{games: [], solves: []}")
    told = klondike("clean", "--config", "other.yaml", "--dry-run", cwd=stored)
    assert told == klondike("clean", "--dry-run", cwd=stored)
    assert "/simple/" not in told


def test_version_0_2s_names_for_its_engines_keep_all_of_their_records():
    stored = DATA / "release-0.2"
    ids = json.loads((stored / "results/provenance.json").read_text())["engine_digests"]
    config = load_config(overrides={"earlier_engines": ids}, folder=stored)
    planned = plan_study(config, stored / "results").series
    solves = [series for series in planned if series.task.kind == "solves"]
    assert [series for series in solves if not (series.results / series.folder).is_dir()] == []
    assert sum(not series.task.is_current for series in solves) == 3
