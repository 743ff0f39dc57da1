"""What an edit to the code reruns, and what it spares."""

import json
import re

import numpy as np
import pytest

from helpers import ROOT, edited_project, jobs_due, klondike, read_csv, shard_in, study

pytestmark = pytest.mark.xdist_group("workflow")

SHARDS = {"openings_shard", "games_shard", "solves_shard"}
REPORT = {"report_text", "report", "provenance"}


def test_a_comment_a_docstring_or_a_reformat_reruns_nothing(folder, tmp_path):
    edits = [
        ("_engine/stock.py", "The stock and the waste.", "Reworded."),
        ("_game/table.py", "KING + 1", "(KING  # why\n+ 1)"),
        ("_analysis/statistics.py", '"""McNemar\'s exact test."""', ""),
    ]
    assert jobs_due(folder, env=edited_project(tmp_path / "project", *edits)) == set()


@pytest.mark.parametrize(
    ("edit", "due"),
    [
        (("_engine/cards.py", "twins_of", "twins_of_"), SHARDS),
        (("_solver/blocked.py", "_shaken_loose", "_loosened"), {"solves_shard"}),
        (("_players/simple.py", "idle_passes=1", "idle_passes=2"), {"games_shard"}),
    ],
)
def test_an_edit_to_an_engine_reruns_its_own_shards(folder, tmp_path, edit, due):
    assert jobs_due(folder, env=edited_project(tmp_path / "project", edit)) & SHARDS == due


def test_an_edit_to_one_figure_redraws_it_alone(folder, tmp_path):
    edited = edited_project(tmp_path / "project", ("_report/figures/budgets.py", "4.4", "5"))
    assert jobs_due(folder, env=edited) == {"budgets_figure", *REPORT}


def test_the_recipe_for_a_table_and_its_figure(folder, tmp_path):
    recipe = (ROOT / "docs/architecture.md").read_text()
    files = re.findall(r"`(_\S+\.py)`:\n\n```python\n(.*?)```", recipe, re.S)
    mention = ("_report/templates/players.md.jinja", "A *fair* ", '{{ figure("passes") }}\n\nX')
    edited = edited_project(tmp_path / "project", mention)
    assert len(files) == 2
    for name, code in files:
        (tmp_path / "project/src/klondike" / name).write_text(code)
    study(folder, env=edited)
    rows = read_csv(folder / "results/tables/passes.csv")
    assert [(row["variant"], row["player"]) for row in rows][-1] == ("vegas3", "simple")
    assert 2 < float(rows[-1]["mean_passes"]) <= 3
    assert "(figures/passes.png)" in (folder / "results/README.md").read_text()


def test_an_earlier_engines_records_are_kept_and_never_deleted_or_remade(folder, tmp_path):
    edited = edited_project(tmp_path / "project", ("_solver/blocked.py", "_shaken_loose", "_loose"))
    stored = json.loads((folder / "results/provenance.json").read_text())["engine_digests"]
    with (folder / "config.yaml").open("a") as file:
        file.write(f"earlier_engines: {{solves: {stored['solves']}}}\n")
    assert jobs_due(folder, "--forceall", env=edited) & SHARDS == SHARDS - {"solves_shard"}
    assert jobs_due(folder, env=edited) & {*SHARDS, "solves_check"} == {"solves_check"}

    shard = shard_in(folder, "solves/*/*/*/1-60.parquet")
    shard.write_bytes(shard.read_bytes()[:500])
    assert "1-60.parquet is damaged" in study(folder, env=edited, status=2)
    shard.unlink()
    told = study(folder, env=edited, status=1)
    assert f"only the earlier engine {stored['solves']} can make it" in told


def test_new_weights_give_the_full_study_new_shards(tmp_path):
    edited = edited_project(tmp_path / "project")
    weights = tmp_path / "project/src/klondike/_players/planner/weights/vegas1.npz"
    np.savez(weights, weights=np.load(weights)["weights"] + 1)
    full = ("--config", ROOT / "workflow/configs/full.yaml", "--out", tmp_path / "full")
    due = klondike("study", *full, "--", "-n", "tables/win_rates.csv", env=edited)
    committed = (ROOT / "results/full/shards.csv").read_text()
    shards = re.findall(r"output: (records/games/(\w+)/planner/\S+)", due)
    assert {variant for name, variant in shards if name not in committed} == {"vegas1"}
