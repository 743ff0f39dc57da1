"""The real workflow on a tiny config: what reruns, what does not, and what stops it."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from helpers import DATA, copy_project, klondike, read_csv, tamper

pytestmark = pytest.mark.xdist_group("workflow")


def study(folder, *arguments, **options):
    return klondike("study", *arguments, cwd=folder, **options)


def tables(folder):
    return {path.name: path.read_bytes() for path in (folder / "results/tables").iterdir()}


def shard_times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.parquet")}


def jobs_due(folder, *arguments, **options):
    dry_run = study(folder, "--", "--dry-run", *arguments, **options)
    return set(re.findall(r"^(?:local)?rule (\w+):", dry_run, re.MULTILINE)) - {"all"}


def test_the_headline_report_and_tables_agree_with_the_reference(finished):
    folder, printed = finished
    reference = read_csv(DATA / "simple-player.csv")[:200]
    wins = sum(row["turn1"] == "52" for row in reference)
    dollars = sum(5 * int(row["vegas3"]) - 52 for row in reference) / 200
    turn1, _, vegas3 = read_csv(folder / "results/tables/win_rates.csv")
    assert (int(turn1["wins"]), float(vegas3["dollars"])) == (wins, pytest.approx(dollars))

    page = (folder / "results/report.html").read_text()
    for text in (printed, page, (folder / "results/README.md").read_text()):
        assert f"{wins / 200:.2%}" in text
    assert printed.rstrip().endswith("results/report.html")
    assert set(re.findall(r'(?:src|href)="(\w+)', page)) == {"data"}
    assert json.loads((folder / "results/provenance.json").read_text())["config"]["deals"] == 200


def test_unlike_figures_get_no_test_and_say_how_they_differ(finished):
    rows = read_csv(finished[0] / "results/tables/comparison.csv")
    players = [row for row in rows if row["measure"] == "win_rate"]
    assert {row["verdict"] for row in players} == {"context"}
    people = next(row for row in players if row["who"] == "people")
    assert "knowledge is human, ours face-up" in people["unlike"]
    tests = {row["measure"]: row["test"] for row in rows}
    assert tests["hidden_ace"] == "interval for the difference"
    assert tests["unplayable_turn3"] == "binomial test"


def test_a_second_run_does_nothing(folder):
    assert jobs_due(folder) == set()


def test_a_fresh_clone_recomputes_the_same_tables_with_other_shards_and_cores(folder):
    committed = tables(folder)
    for ignored in ("records", ".work", "logs", ".snakemake"):
        shutil.rmtree(folder / "results" / ignored)
    study(folder, "--cores", 1, "--", "--config", "shard_size=130")
    assert {path.name for path in shard_times(folder)} == {
        "1-60.parquet",
        "1-100.parquet",
        "1-130.parquet",
        "131-200.parquet",
    }
    assert tables(folder) == committed


def test_more_deals_reuse_the_shards_and_fewer_bring_the_old_tables_back(folder):
    before, first_tables = shard_times(folder), tables(folder)
    study(folder, "--", "--config", "deals=250", "study_variants=turn1")
    assert before.items() < shard_times(folder).items()
    assert read_csv(folder / "results/tables/win_rates.csv")[0]["deals"] == "250"
    assert not (folder / "results/figures/vegas.png").exists()
    study(folder)
    assert tables(folder) == first_tables


def test_a_deleted_shard_or_an_edited_table_is_made_again(folder):
    (folder / "results/tables/win_rates.csv").write_text("edited")
    assert jobs_due(folder) == {"publish"}
    next((folder / "results/records/games").rglob("*.parquet")).unlink()
    assert {"games_shard", "checks", "tables"} <= jobs_due(folder)


@pytest.mark.parametrize(
    ("edited", "due", "spared"),
    [
        ("engine/_stock.py", {"openings_shard", "games_shard", "tables"}, set()),
        ("solver/_blocked.py", {"solves_shard", "tables"}, {"games_shard"}),
        ("players/_simple.py", {"games_shard", "tables"}, {"openings_shard"}),
        ("study/_figures/style.py", {"figures", "publish"}, {"games_shard", "checks", "tables"}),
    ],
)
def test_an_edit_reruns_what_it_can_change(folder, tmp_path, edited, due, spared):
    source = copy_project(tmp_path / "project") / "src"
    with (source / "klondike" / edited).open("a") as file:
        file.write("# edited\n")
    jobs = jobs_due(folder, env={"PYTHONPATH": str(source)})
    assert due <= jobs
    assert not spared & jobs


def test_a_wrong_record_fails_the_study_and_is_named(folder):
    before = tables(folder)
    tamper(next(folder.glob("results/records/games/turn1/simple/*/101-*")), "score", 16, 1)
    assert "101-200.parquet, seed 117: score is stored as" in study(folder, status=1)
    assert tables(folder) == before


def test_a_loss_that_a_player_won_fails_the_study(folder):
    won = next(row for row in read_csv(DATA / "simple-player.csv") if row["vegas3"] == "52")
    shard = next(folder.glob("results/records/solves/*/*/*/1-60.parquet"))
    tamper(shard, "verdict", int(won["seed"]) - 1, "unwinnable")
    assert f"seed {won['seed']}: stored as unwinnable, but won in games" in study(folder, status=1)


def test_bare_snakemake_finds_its_profile_and_checks_its_config(tmp_path):
    def snakemake(*arguments):
        command = [sys.executable, "-m", "snakemake", "--dry-run", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    copy_project(tmp_path)
    assert "1-1000.parquet" in snakemake("--config", "deals=1e3").stdout
    refused = snakemake("--config", "dealz=5")
    assert (refused.returncode, "Did you mean deals?" in refused.stderr) == (2, True)


def test_damaged_shards_are_named_and_made_again(folder):
    before = tables(folder)
    cut, flipped = sorted(folder.glob("results/records/openings/*/*.parquet"))
    foreign, missing = sorted(folder.glob("results/records/games/turn1/simple/*/*.parquet"))
    shutil.copy(cut, foreign)
    cut.write_bytes(cut.read_bytes()[:500])
    flipped.write_bytes(bytes(b ^ (i == 150) for i, b in enumerate(flipped.read_bytes())))
    missing.unlink()
    told = study(folder)
    for shard in (cut, flipped, foreign, missing):
        assert str(shard.relative_to(folder)) in told
    assert tables(folder) == before


def test_a_killed_run_resumes_and_a_second_live_one_is_refused(folder):
    before, kept = tables(folder), shard_times(folder / "results/records/games")
    shutil.rmtree(folder / "results/records/openings")
    shutil.rmtree(folder / "results/tables")
    command = [sys.executable, "-m", "klondike", "study"]
    with subprocess.Popen(
        command, cwd=folder, stderr=subprocess.PIPE, start_new_session=True
    ) as run:
        assert any(b"Inspecting" in line for line in run.stderr)
        assert "another study is running" in study(folder, status=2)
        os.killpg(run.pid, signal.SIGKILL)
    study(folder)
    assert tables(folder) == before
    assert shard_times(folder / "results/records/games") == kept


def test_an_earlier_engines_records_are_kept_but_never_remade_under_its_name(folder, tmp_path):
    source = copy_project(tmp_path / "project") / "src"
    with (source / "klondike/solver/_blocked.py").open("a") as file:
        file.write("# edited\n")
    digest = json.loads((folder / "results/provenance.json").read_text())["engine_digests"][
        "solves"
    ]
    with (folder / "config.yaml").open("a") as file:
        file.write(f"earlier_engines: {{solves: {digest}}}\n")
    edited = {"PYTHONPATH": str(source)}
    assert jobs_due(folder, env=edited) == {"checks", "tables", "figures", "report", "publish"}

    shard = next(folder.glob("results/records/solves/*/*/*/1-60.parquet"))
    shard.write_bytes(shard.read_bytes()[:500])
    assert "1-60.parquet is damaged" in study(folder, env=edited, status=2)
    assert shard.exists()

    (folder / "config.yaml").write_text(
        (folder / "config.yaml").read_text().replace(digest, "0" * 12)
    )
    assert "only the earlier engine 000000000000 can make it" in study(folder, status=1)


def test_clean_deletes_unused_shards_and_nothing_else(folder):
    used = next(folder.glob("results/records/openings/*/1-100.parquet"))
    unused, mine = used.with_name("1-50.parquet"), used.with_name("mine.parquet")
    for path in (unused, mine):
        shutil.copy(used, path)
    before = set(shard_times(folder))
    assert "1-50.parquet" in klondike("clean", "--dry-run", cwd=folder)
    assert unused.exists()
    klondike("clean", cwd=folder)
    assert set(shard_times(folder)) == before - {unused}
