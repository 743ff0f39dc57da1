"""What a cluster brings: resources, no home, no locks, and jobs that outlive their run."""

import errno
import logging
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from snakemake_interface_logger_plugins.common import LogEvent

from helpers import ROOT, read_csv, shard_in, study
from klondike._study import runner
from klondike._study.config import load_config
from klondike._study.folder import locked
from klondike._study.plan import plan_study
from klondike._study.progress import LogHandler, cause_of_failure
from klondike._study.workflow import Run


def test_resources_follow_the_task_and_survive_an_override_of_another_rule(tmp_path):
    (tmp_path / "config.yaml").write_text("""
      solver_memory_mb: 1500
      study_variants: [turn1, turn3]
      games:
        - {players: planner, variants: turn1, at_most: 5, effort: 24}
        - {players: planner, variants: turn3, at_most: 5000, effort: 24}
    """)
    options = "--set-resources openings_shard:mem_mb=7 --default-resources slurm_account=x"
    told = study(tmp_path, "--", "-n", "records", *options.split())
    jobs = re.findall(r"rule (\w+):.*?resources: ([^\n]*)", told, re.S)
    asked = {(rule, *re.findall(r"mem_mb=(\d+)", needs)) for rule, needs in jobs}
    assert {("openings_shard", "7"), ("solves_shard", "2500"), ("games_shard", "1000")} <= asked
    planners = (needs for rule, needs in jobs if rule == "planner_shard")
    short, long = sorted(int(re.search(r"runtime=(\d+)", needs)[1]) for needs in planners)
    assert long > 10 * short


def test_a_second_attempt_asks_for_more():
    assert (Run.minutes(2, 600), Run.memory_mb(2)) == (
        2 * Run.minutes(1, 600),
        2 * Run.memory_mb(1),
    )


def started_with(monkeypatch, folder, cores=None, slurm=False):
    """The command line that would start Snakemake."""

    def refuse(command, **_):
        raise RuntimeError(" ".join(command))

    monkeypatch.setattr(runner.subprocess, "Popen", refuse)
    with pytest.raises(RuntimeError) as refusal:
        runner.run_study(plan_study(load_config(), folder), cores, slurm, [])
    return str(refusal.value)


def test_cores_limit_the_jobs_on_slurm(tmp_path, monkeypatch):
    command = started_with(monkeypatch, tmp_path, 7, slurm=True)
    assert re.search("--executor slurm .*--retries 2 .*--jobs 7 ", command)


def test_local_jobs_keep_within_a_containers_cores_and_memory(tmp_path, monkeypatch):
    (tmp_path / "memory.max").write_text(f"{1500 * 2**20}\n")
    (tmp_path / "unlimited").write_text("max\n")
    monkeypatch.setattr(runner, "_MEMORY_LIMITS", [tmp_path / "unlimited", tmp_path / "memory.max"])
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # joblib takes the least of this and the quota
    assert "--cores 1 --resources mem_mb=1500 " in started_with(monkeypatch, tmp_path)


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
        ("Error: it is damaged\nA library's last word\n", "it is damaged"),
    ],
)
def test_no_cause_is_guessed(tmp_path, log, cause):
    (tmp_path / "log").write_text(log)
    assert cause_of_failure(tmp_path / "log", Path("out"), None).splitlines()[0] == cause


def test_the_clusters_reason_for_ending_a_job_is_told(tmp_path, capsys):
    reason = "SLURM-job '7' failed, SLURM status is: 'TIMEOUT'"
    job = {"log": [tmp_path / "log"], "output": ["out"], "rule_msg": reason}
    handler = LogHandler(common_settings=None, settings=None)
    handler.emit(logging.makeLogRecord({"event": LogEvent.JOB_ERROR, **job}))
    handler.close()
    assert reason in capsys.readouterr().err


def test_a_full_disk_names_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _path: SimpleNamespace(free=0))
    told = cause_of_failure(tmp_path / "log", Path("tables/pairs.csv"), None)
    assert told.startswith("the disk is full, so tables/pairs.csv could not be written")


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


def test_a_job_finds_its_shard_by_name_and_no_other():
    planned = plan_study(load_config(overrides={"shard_size": 1000}), Path("nowhere"))
    last = planned.series[0].shards[-1]
    assert planned.shard_named(last.name) == last
    for wrong in ("999002-1000000", "999001-999999", "1000001-1001000"):
        assert planned.shard_named(last.name.replace("999001-1000000", wrong)) is None
