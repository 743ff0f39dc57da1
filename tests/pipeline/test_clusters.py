"""What a cluster brings: resources, no home, no locks, and jobs that outlive their run."""

import errno
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from klondike._pipeline import runner
from klondike._pipeline.progress import cause_in
from klondike._pipeline.resources import needs_of
from klondike._pipeline.upkeep import locked

from helpers import ROOT, read_csv, shard_in, study
from klondike._study.config import load_config
from klondike._study.plan import plan_study


def test_resources_follow_the_task_and_survive_an_override_of_another_rule(tmp_path):
    (tmp_path / "config.yaml").write_text("solver_memory_mb: 8000")
    options = "--set-resources compile:mem_mb=7 --default-resources slurm_account=x"
    told = study(tmp_path, "--", "-n", "records", *options.split())
    asked = set(re.findall(r"rule (\w+):.*?resources: [^\n]*?mem_mb=(\d+)", told, re.S))
    assert {("compile", "7"), ("solves_shard", "9000"), ("games_shard", "1000")} <= asked


def test_a_longer_job_and_a_second_attempt_ask_for_more():
    def needs(deals, attempt):
        stage = {"players": "planner", "variants": "turn3", "at_most": deals}
        planned = plan_study(load_config(overrides={"games": [stage]}), Path("nowhere"))
        (series,) = (each for each in planned.games if each.task.player == "planner")
        return needs_of(planned, series.shards[0].name, attempt)

    assert needs(5000, 1)[1] > 10 * needs(5, 1)[1]
    assert needs(5, 2) == tuple(2 * amount for amount in needs(5, 1))


def test_cores_limit_the_jobs_on_slurm(tmp_path, monkeypatch):
    def refuse(command, **_):
        raise RuntimeError(" ".join(command))

    monkeypatch.setattr(runner.subprocess, "Popen", refuse)
    with pytest.raises(RuntimeError, match=r"--executor=slurm .*--retries=2 .*--jobs 7 "):
        runner.run_study(plan_study(load_config(), tmp_path), 7, True, [])


def test_a_large_config_runs_with_no_home_to_write_to(tmp_path):
    names = [f"a-long-name-for-a-variant-number-{number}" for number in range(1600)]
    variants = "".join(f"  {name}: {{draw: 2}}\n" for name in names)
    (tmp_path / "config.yaml").write_text(f"study_variants: [turn1]\nvariants:\n{variants}")
    (tmp_path / "home").write_text("No folder can be made in a file")
    no_home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": ""}
    study(tmp_path, "--", "tables/variants.csv", env=no_home)
    assert read_csv(tmp_path / "results/tables/variants.csv")[0]["variant"] == "turn1"


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("", "a job failed, and its log is empty"),
        ("Traceback\nPermissionError: no\n\n", "a job failed. Its log ends: PermissionError: no"),
        ("error: it is damaged\nA library's last word\n", "it is damaged"),
    ],
)
def test_no_cause_is_guessed(tmp_path, log, cause):
    (tmp_path / "log").write_text(log)
    assert cause_in(tmp_path / "log") == cause


def test_a_file_system_without_locks_gets_a_warning(tmp_path, monkeypatch, capsys):
    def flock(*_):
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))

    monkeypatch.setattr("fcntl.flock", flock)
    with locked(tmp_path):
        assert "cannot be locked (Function not implemented)" in capsys.readouterr().err


@pytest.mark.xdist_group("workflow")
def test_a_job_of_a_killed_run_leaves_the_next_runs_shard_alone(folder):
    def run_as_a_cluster_does(run):
        command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", name]
        command += ["--mode", "remote", "--force", "--cores", "1", "--nolock", "--no-hooks"]
        command += ["--allowed-rules", "games_shard"]
        told = {"KLONDIKE_PLAN": str(plan.relative_to(results)), "KLONDIKE_RUN": run}
        return subprocess.run(
            command, cwd=results, env=os.environ | told, capture_output=True, text=True
        )

    results, shard = folder / "results", shard_in(folder)
    name, (plan,) = shard.relative_to(results), results.glob(".work/plans/*.json")
    before = shard.stat().st_mtime_ns
    assert "a later run has taken over" in run_as_a_cluster_does("killed").stderr
    assert shard.stat().st_mtime_ns == before
    run_as_a_cluster_does((results / ".work/latest-run").read_text()).check_returncode()
    assert shard.stat().st_mtime_ns > before


def test_a_job_finds_its_shard_without_listing_the_others(monkeypatch):
    planned = plan_study(load_config(overrides={"shard_size": 100}), Path("nowhere"))
    last = planned.openings.shards[-1]
    monkeypatch.delattr(type(planned.openings), "shards")
    assert planned.shard_named(last.name) == last
    assert needs_of(planned, last.name, 1)[0] == 1000
    assert planned.shard_named(last.name.replace("999901-", "999902-")) is None
