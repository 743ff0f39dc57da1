"""Fingerprints, the lock and certifying."""

import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from klondike._checks.certify import certify, sample_tasks
from klondike._records.format import ContentHash
from klondike._records.identity import engine_fingerprint, read_lock, record_id
from klondike._records.reader import file_batches, shard_hash
from klondike._records.tasks import Kind, Task
from klondike._sources import parse_module

from helpers import ROOT, VARIANTS, edited_project, klondike, python, read_csv
from klondike._stages.settings import ENGINES
from klondike._study.config import load_config
from klondike._study.plan import plan_study

FULL = plan_study(load_config([ROOT / "workflow/configs/full.yaml"]), ROOT / "results/full")
IDS = "from klondike._records.identity import *; print(record_id('openings'), record_id('games'))"


@pytest.mark.parametrize("engine", ENGINES)
def test_todays_code_is_certified(engine):
    fingerprints = [f for entry in read_lock()[engine].values() for f in entry["fingerprints"]]
    assert engine_fingerprint(engine) in fingerprints, "run `make certify`"


def test_the_full_studys_costly_records_are_committed_and_serve_todays_code():
    hashes = {row["shard"]: row["sha256"] for row in read_csv(FULL.results / "shards.csv")}
    costly = [shard for shard in FULL.shards if shard.task.budget is not None]
    assert [s.name for s in costly if s.name not in hashes] == [], "run `make full`"
    assert all(shard_hash(shard) == hashes[shard.name] for shard in costly)

    quick = next(shard for shard in costly if shard.task.variant == "turn13")
    assert "has the committed hash" in klondike("verify", FULL.results, "--shard", quick.name)


def test_the_planners_certified_sample_is_the_start_of_its_committed_records():
    sizes = dict(sample_tasks())
    committed = [series for series in FULL.games if series.task.player == "planner"]
    committed = [series for series in committed if series.task in sizes]
    assert len(committed) == 3  # the others have rules, or an effort, that the sample lacks
    for series in committed:
        task, content = series.task, ContentHash()
        content.add(next(file_batches(series.shards[0].path)).slice(0, sizes[task]))
        sample = read_lock()[task.engine][record_id(task.engine)]["sample"]
        assert str(content).startswith(sample[str(task)])


def test_a_fingerprint_is_the_same_on_every_python(tmp_path):
    """The digest is that of Python 3.11, 3.12 and 3.13, whose `ast.dump` of this differs."""
    code = 'class A:\n def f(self, x=None): return f"{x!r:>{x}} é" u"{}" f"{x:.2f}", b"", ...'
    (tmp_path / "a.py").write_text(code, encoding="utf-8")
    assert parse_module("a", tmp_path / "a.py").digest == "fbffe60829ec"


@pytest.mark.parametrize(
    ("one", "other"),
    [("x = 1", "x = 1.0"), ("x = '1'", "x = 1"), ("x[1:]", "x[:1]"), ("f(a=None)", "f(a='None')")],
)
def test_a_fingerprint_tells_near_things_apart(tmp_path, one, other):
    def digest(code):
        (tmp_path / "a.py").write_text(code)
        return parse_module("a", tmp_path / "a.py").digest

    assert digest(one) != digest(other)


def test_a_new_field_moves_no_record_until_it_is_set():
    @dataclass(frozen=True)
    class Later(Task):
        goal: str = "win"

    task = Task(Kind.SOLVES, "turn3", VARIANTS["turn3"])
    assert Later(**vars(task)).digest == task.digest != Later(**vars(task), goal="other").digest


def run_certify(env, *arguments):
    command = [sys.executable, "-m", "klondike._checks.certify", *arguments]
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)


def test_a_renamed_function_needs_certifying_and_nothing_else(tmp_path):
    edited = edited_project(tmp_path, ("_engine/openings.py", "_inspect_all", "_inspect_each"))
    assert python(IDS, edited) != python(IDS)
    assert "openings: certified" in run_certify(edited, "openings").stdout
    assert python(IDS, edited) == python(IDS)
    assert "starts the new record ID" in run_certify(edited, "--new", "openings").stdout
    assert python(IDS, edited) != python(IDS)


def test_an_edit_that_changes_a_few_games_is_refused(tmp_path):
    edit = "    cards = freeable(visible)\n", "    cards = freeable(visible) & 0xFFF\n"
    edited = edited_project(tmp_path, ("_players/simple.py", *edit))
    before, done = python(IDS, edited), run_certify(edited, "games")
    assert done.returncode == 1
    assert "games: REFUSED. Its records differ in games/turn1/simple" in done.stdout
    assert python(IDS, edited) == before != python(IDS)


def test_code_that_goes_back_to_its_old_behaviour_gets_its_old_id():
    certified = {"a": {"fingerprints": ["a"], "sample": {"simple": "1"}}}
    assert certify(certified, "b", {"simple": "2"}, afresh=False) == ["simple"]
    assert certify(certified, "c", {"simple": "1", "new": "3"}, afresh=False) == []
    assert [entry["fingerprints"] for entry in certified.values()] == [["a", "c"], ["b"]]
    assert certify(certified, "d", {"simple": "1", "new": "4"}, afresh=False) == ["simple"]
