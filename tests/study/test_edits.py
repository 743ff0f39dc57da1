"""What an edit to the code reruns, and what it spares."""

import json
import re

import pytest

import klondike as api
from helpers import ROOT, edited_project, jobs_due, read_csv, shard_in, study

pytestmark = pytest.mark.xdist_group("workflow")

SOLVER_EDIT = ("_classic/solver/blocked.py", "_shaken_loose", "_loosened")
SHARDS = {"openings_shard", "games_shard", "solves_shard"}
REPORT = {"report", "provenance"}


def test_a_comment_or_a_reworded_error_reruns_nothing_and_a_figures_code_only_the_figures(
    folder, tmp_path
):
    edits = [
        ("_game/table.py", "KING + 1", "(KING  # why\n+ 1)"),
        ("_game/errors.py", "Did you mean", "Perhaps you meant"),
        ("_statistics.py", '''"""McNemar's exact test."""''', ""),
        ("_report/figures/ceilings.py", "4.4", "5"),
    ]
    due = jobs_due(folder, env=edited_project(tmp_path / "project", *edits))
    assert due == {"figures", *REPORT}


def test_an_edit_to_a_table_reruns_no_record(folder, tmp_path):
    edit = "_analysis/tables/players.py", "if counts[ending]", "if counts[ending] > 0"
    due = jobs_due(folder, env=edited_project(tmp_path / "project", edit))
    assert due == {"tables", "figures", *REPORT}


def test_an_edit_to_an_engine_reruns_its_own_shards(folder, tmp_path):
    due = jobs_due(folder, env=edited_project(tmp_path / "project", SOLVER_EDIT))
    assert due & {*SHARDS, "tables"} == {"solves_shard", "tables"}


def test_the_recipes_for_a_stage_a_table_and_a_figure(folder, tmp_path):
    """Each block of code in them is a new file, or goes where the line before it says."""
    recipes = (ROOT / "docs/architecture.md").read_text()
    edited, project = edited_project(tmp_path / "project"), tmp_path / "project"
    blocks = re.findall(r"`(\S+)`(?:, before `([^`]+)`)?:\n\n```\w+\n(.*?)```", recipes, re.S)
    for name, before, code in blocks:
        path = project / name
        old = path.read_text() if before else ""
        assert before in old
        line = old.rfind("\n", 0, old.index(before)) + 1
        path.write_text(old[:line] + code + old[line:])
    with (folder / "config.yaml").open("a") as config:
        config.write("reds: {variants: [turn1], at_most: 50}\n")
    study(folder, "--", "figures/reds.png", env=edited)

    reds = [sum(column[-1].is_red for column in api.deal(seed).tableau) for seed in range(1, 51)]
    (row,) = read_csv(folder / "results/tables/reds.csv")
    assert float(row["mean"]) == pytest.approx(sum(reds) / 50)
    assert (folder / "results/figures/reds.png").exists()


def test_an_earlier_engines_records_are_kept_and_never_deleted_or_remade(folder, tmp_path):
    edited = edited_project(tmp_path / "project", SOLVER_EDIT)
    stored = json.loads((folder / "results/provenance.json").read_text())["engine_digests"]
    with (folder / "config.yaml").open("a") as file:
        file.write(f"earlier_engines: {{solves: {stored['solves']}}}\n")
    assert jobs_due(folder, "--forceall", env=edited) & SHARDS == SHARDS - {"solves_shard"}

    shard = shard_in(folder, "solves/*/*/*/1-60.parquet")
    shard.unlink()
    told = study(folder, env=edited, status=1)
    assert f"only the earlier engine {stored['solves']} can make it" in told
