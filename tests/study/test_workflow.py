"""The real workflow on a tiny config: what reruns, what does not, and what stops it."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from helpers import DATA, copy_project, forge, jobs_due, klondike, read_csv, shard_in, study, tamper
from klondike._game.errors import InputError, MismatchError
from klondike._study import runner
from klondike._study.config import load_config
from klondike._study.outputs import all_checks
from klondike._study.plan import plan_study
from klondike._study.runner import read_arguments, run_study

pytestmark = [pytest.mark.xdist_group("workflow"), pytest.mark.usefixtures("drawing_once")]


def tables(folder):
    return {path.name: path.read_bytes() for path in (folder / "results/tables").iterdir()}


def shard_times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.parquet")}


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
    assert set(re.findall(r'(?:src|<link .*href)="(\w+)', page)) == {"data"}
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


def test_a_fresh_clone_makes_a_table_again_and_the_same_with_other_shards_and_cores(folder):
    committed = tables(folder)
    for ignored in ("records", ".work", "logs", ".snakemake"):
        shutil.rmtree(folder / "results" / ignored)
    study(folder, "--cores", 1, "--", "tables/win_rates.csv", "--config", "shard_size=130")
    names = {path.name for path in shard_times(folder)}
    assert names == {"1-100.parquet", "1-130.parquet", "131-200.parquet"}
    assert tables(folder) == committed


def test_more_deals_reuse_the_shards_and_clean_keeps_an_unfinished_runs(folder):
    before = shard_times(folder)
    study(folder, "--", "tables/openings.csv", "--config", "deals=250")
    assert before.items() < shard_times(folder).items()
    assert read_csv(folder / "results/tables/openings.csv")[0]["deals"] == "250"
    assert jobs_due(folder, "results/tables/openings.csv") == {"referee", "table"}
    for configs in ([], ["--config", "config.yaml"]):
        assert "Deleted 0 of" in klondike("clean", *configs, cwd=folder)
    assert "201-250.parquet" in klondike("clean", "--unfinished", cwd=folder)
    assert shard_times(folder) == before


def test_one_run_mends_every_kind_of_damage(folder):
    results, before = folder / "results", tables(folder)
    cut, flipped = sorted(results.glob("records/openings/*/*.parquet"))
    foreign, missing = sorted(results.glob("records/games/turn1/simple/*/*.parquet"))
    changed = shard_in(folder, "games/vegas3/simple/*/101-200.parquet")
    stat = changed.stat()
    tamper(changed, "won", 1, True)  # outside the referee's sample
    os.utime(changed, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    foreign.write_text("Mine")
    cut.write_bytes(cut.read_bytes()[:500])
    flipped.write_bytes(bytes(b ^ (i == 150) for i, b in enumerate(flipped.read_bytes())))
    missing.unlink()
    (results / "tables/winnability.csv").write_text("")
    os.utime(results / "tables/winnability.csv", (2**32, 2**32))
    (results / "tables/variants.csv").write_text("edited")
    (results / "figures/budgets.png").unlink()
    (results / "tables/.0123456789ab.draft").write_text("Left by a killed job")
    (folder / "random.py").write_text("1 / 0")
    shutil.copy(folder / "random.py", results)

    told = study(folder)
    for shard in (cut, flipped, foreign, missing, changed):
        assert str(shard.relative_to(results)) in told
    assert tables(folder) == before
    assert {b"Mine", b"edited"} <= set(
        map(Path.read_bytes, results.glob(".work/set-aside/**/*.*.*"))
    )
    klondike("verify", cwd=folder)
    assert jobs_due(folder) == set()


def test_an_edited_figure_reruns_only_what_follows_and_a_named_table_is_still_fresh(folder):
    (folder / "results/figures/odds.png").write_text("edited")
    assert jobs_due(folder) == {"figures", "report", "provenance"}
    assert jobs_due(folder, "tables/streaks.csv") == set()


def test_an_output_that_is_gone_is_made_again(folder):
    (folder / "results/report.html").unlink()
    assert jobs_due(folder) == {"report", "provenance"}


def test_a_wrong_record_fails_the_study_and_is_named(folder):
    before = tables(folder)["win_rates.csv"]
    forge(shard_in(folder), "score", 16, 1)
    assert "101-200.parquet, seed 117: score is stored as" in study(folder, status=1)
    assert tables(folder)["win_rates.csv"] == before


def test_a_loss_that_a_player_won_is_found(folder):
    won = next(row for row in read_csv(DATA / "simple-player.csv") if row["vegas3"] == "52")
    forge(shard_in(folder, "solves/*/*/*/*"), "verdict", int(won["seed"]) - 1, "unwinnable")
    planned = plan_study(load_config(folder=folder), folder / "results")
    fault = f"seed {won['seed']}: stored as unwinnable, but won in games"
    with pytest.raises(MismatchError, match=fault):
        all_checks(planned, lambda _series: [])


def test_bare_snakemake_makes_a_named_file_and_only_what_it_needs(tmp_path):
    def snakemake(*arguments):
        command = [sys.executable, "-m", "snakemake", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    results = copy_project(tmp_path) / "results"
    small = ("--config", "deals=2e1", "games=[{players: [simple], variants: [turn1]}]")
    small += ("tips={variants: []}",)
    snakemake("results/tables/win_rates.tex", *small).check_returncode()
    assert {path.parts[-3] for path in results.rglob("*.parquet")} == {"simple"}
    assert {path.name for path in (results / "tables").iterdir()} == {
        "win_rates.csv",
        "win_rates.tex",
    }
    assert "raggedright Turn 1 &" in (results / "tables/win_rates.tex").read_text()

    # A run from inside the folder keeps its own records of params, which these know nothing of.
    study(tmp_path, "--", "tables/variants.csv", *small)
    snakemake("results/tables/variants.csv", "--config", "study_variants=turn3").check_returncode()
    assert jobs_due(tmp_path, "tables/variants.csv", *small) == {"table"}

    targets = "all checks figures publish records report tables weights"
    assert set(targets.split()) <= set(snakemake("--list-target-rules").stdout.split())
    refused = snakemake("--config", "dealz=5")
    assert (refused.returncode, "Did you mean deals?" in refused.stderr) == (2, True)


def test_other_forms_come_on_request_and_are_then_kept_fresh(folder, tmp_path):
    svg, pdf = (folder / f"results/figures/vegas.{form}" for form in ("svg", "pdf"))
    study(folder, "--", "figures/vegas.svg", "figures/vegas.pdf")
    assert (b"<svg" in svg.read_bytes(), pdf.read_bytes()[:4]) == (True, b"%PDF")
    svg.write_text(svg.read_text().replace("#0072b2", "#000000"))
    told = klondike("verify", cwd=folder, status=1)
    assert ("vegas.svg" in told, "vegas.pdf" in told) == (True, False)
    assert jobs_due(folder) == {"figure", "provenance"}


def test_a_file_that_the_study_has_nothing_for_is_neither_made_nor_offered(folder):
    assert "nothing for the figure tips" in study(folder, "--", "figures/tips.svg", status=2)
    assert all(len(content.splitlines()) > 1 for content in tables(folder).values())


def test_snakemakes_own_report_holds_the_results_and_goes_where_the_user_says(folder):
    study(folder, "--", "--report", "run.zip")
    held = {name.rpartition("/")[2] for name in zipfile.ZipFile(folder / "run.zip").namelist()}
    assert {"win_rates.csv", "summary.png", "provenance.json"} <= held


def test_snakemakes_own_report_never_replaces_the_studys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert read_arguments(["--report"], Path()).words[-1] == f"--report={tmp_path}/run.html"
    with pytest.raises(InputError, match="is the study's own file"):
        read_arguments(["--report", "results/report.html"], Path("results"))


def started(folder):
    """A run that is at work on the openings."""
    shutil.rmtree(folder / "results/records/openings")
    (folder / "results/tables/openings.csv").unlink()
    run = subprocess.Popen(
        [sys.executable, "-m", "klondike", "study", "--cores", "1"],
        cwd=folder,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    assert any("Inspecting" in line for line in run.stderr)
    return run


def test_a_killed_run_ends_whole_and_resumes_and_a_second_live_one_is_refused(folder):
    before, kept = tables(folder), shard_times(folder / "results/records/games")
    with started(folder) as run:
        with pytest.raises(InputError, match=f"another study is running .* process {run.pid} "):
            run_study(plan_study(load_config(folder=folder), folder / "results"), 1, False, [])
        run.kill()  # only `klondike` itself
        assert "Writing the report" not in run.stderr.read()  # which ends when all of its own have
    study(folder, "--", "tables/openings.csv")
    assert tables(folder).items() <= before.items()  # it may have been killed while making another
    assert "openings.csv" in tables(folder)
    assert shard_times(folder / "results/records/games") == kept


def test_ctrl_c_is_no_failure(folder):
    with started(folder) as run:
        os.killpg(run.pid, signal.SIGINT)
        told = run.stderr.read()
    assert "Run the same command to go on" in told
    assert "Error" not in told


def test_nor_is_whatever_snakemake_prints_as_it_stops(folder, monkeypatch, capfd):
    stopping = "import os, signal; os.write(2, b'Error'); os.kill(os.getppid(), signal.SIGINT)"
    monkeypatch.setattr(runner, "_SNAKEMAKE", f"import time; time.sleep(0.2); {stopping}")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        run_study(plan_study(load_config(folder=folder), folder / "results"), 1, False, [])
    signal.signal(signal.SIGINT, before)
    assert capfd.readouterr().err == "Stopped. Run the same command to go on.\n"
