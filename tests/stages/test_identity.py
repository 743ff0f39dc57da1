"""Fingerprints, the lock and certifying."""

import ast
import os
import re
import subprocess
import sys
from dataclasses import dataclass, replace

import pytest

from helpers import ROOT, VARIANTS, edited_project, klondike, python, read_csv
from klondike import _fingerprints
from klondike._fingerprints import Sources
from klondike._stages import ENGINES
from klondike._stages.certify import certify, sample_tasks
from klondike._stages.games import Games
from klondike._store.identity import read_lock
from klondike._store.parquet import ColumnType, content_hash
from klondike._store.tasks import Task
from klondike._study.config import load_config
from klondike._study.plan import plan_study

FULL = plan_study(load_config([ROOT / "workflow/configs/full.yaml"]), ROOT / "results/full")
IDS = "from klondike._stages import ENGINES; print(ENGINES['openings'].record_id())"


@pytest.mark.parametrize("engine", ENGINES)
def test_todays_code_is_certified(engine):
    fingerprints = [f for entry in read_lock()[engine].values() for f in entry["fingerprints"]]
    assert ENGINES[engine].fingerprint in fingerprints, "run `make certify`"


def test_the_full_studys_costly_records_are_committed_and_serve_todays_code():
    hashes = {row["shard"]: row["sha256"] for row in read_csv(FULL.results / "shards.csv")}
    costly = [shard for shard in FULL.shards if shard.task.budget is not None]
    costly = [shard for shard in costly if shard.task.player != "lookahead"]
    assert [s.name for s in costly if s.name not in hashes] == [], "run `make full`"
    assert all(shard.content_hash() == hashes[shard.name] for shard in costly)

    quick = next(shard for shard in costly if shard.task.variant == "same-suit-none")
    assert "has the committed hash" in klondike("verify", FULL.results, "--shard", quick.name)


def test_the_planners_certified_sample_is_the_start_of_its_committed_records():
    sizes = dict(sample_tasks().values())
    committed = [s for s in FULL.of(Games) if s.task.player == "planner" and s.task in sizes]
    assert len(committed) == 3  # the others have rules, or an effort, that the sample lacks
    for series in committed:
        task, content = series.task, content_hash(series.batches(first=sizes[series.task]))
        sample = read_lock()[task.engine.name][task.engine.record_id()]["sample"]
        assert content.startswith(sample[str(task)])


def test_every_player_that_uses_chance_is_certified_on_two_streams():
    for name, (task, _) in sample_tasks().items():
        if isinstance(task, Games) and task.seated.uses_chance and not task.random_stream:
            sample = read_lock()[task.engine.name][task.engine.record_id()]["sample"]
            assert sample[name] != sample[f"{name} on stream 1"]


@pytest.fixture
def engines_changed_in(monkeypatch):
    """Given a copy of the project, the engines whose code is not the same in it."""

    def changed(project):
        before = {name: engine.fingerprint for name, engine in ENGINES.items()}
        monkeypatch.setattr(_fingerprints, "SOURCES", Sources(project / "src/klondike"))
        return {name for name in ENGINES if replace(ENGINES[name]).fingerprint != before[name]}

    return changed


def test_an_edit_to_a_player_decertifies_its_games_and_their_reviews_alone(
    tmp_path, engines_changed_in
):
    edited_project(tmp_path, ("_players/simple.py", "idle_passes=1", "idle_passes=2"))
    assert engines_changed_in(tmp_path) == {"games", "reviews"}


def test_an_engines_weights_and_columns_are_part_of_its_fingerprint():
    one, other = ENGINES["planner-turn1"], ENGINES["planner-turn3"]
    assert one.fingerprint != other.fingerprint == replace(one, files=other.files).fingerprint
    narrowed = {**one.columns, "score": ColumnType("int8")}
    assert replace(one, columns=narrowed).fingerprint != one.fingerprint


@pytest.mark.parametrize(
    "edit",
    [
        ("_classic/shuffle.py", "1812433253", "1812433254"),
        (
            "_stages/compute.py",
            "shuffle_for(task.patience, seeds)",
            "shuffle_for(task.patience, -seeds)",
        ),
    ],
)
def test_an_edit_to_what_they_share_decertifies_every_engine(tmp_path, engines_changed_in, edit):
    edited_project(tmp_path, edit)
    assert engines_changed_in(tmp_path) == set(ENGINES)


def edit_every_constant(project, folders, edit):
    for path in (path for folder in folders for path in (project / "src/klondike").glob(folder)):
        tree = ast.parse(path.read_bytes())
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant):
                node.value = edit(node.value)
        path.write_text(ast.unparse(tree), encoding="utf-8")


def test_rewording_every_sentence_decertifies_no_engine(tmp_path, engines_changed_in):
    def reworded(value):
        is_sentence = (
            isinstance(value, str) and re.search(r"[a-z] | [a-z]", value) and "|" not in value
        )
        return f"{value} indeed" if is_sentence and value not in keys else value

    # These are the keys of tables in the code.
    keys = {"Double Klondike", "near holes", "way home", "face down", "cards home", "with a waste"}
    edited_project(tmp_path)
    engines = "_[bcgkp]*/**/*.py", "_io/*.py", "_deals/**/*.py"  # not `_stages` or `_store`
    edit_every_constant(tmp_path, engines, reworded)
    assert engines_changed_in(tmp_path) == set()


def test_an_edit_to_either_solver_decertifies_no_player(tmp_path, engines_changed_in):
    edited_project(tmp_path)
    edit_every_constant(tmp_path, ["*/solver/*.py"], lambda v: v + 1 if type(v) is int else v)
    changed = engines_changed_in(tmp_path)
    searching = {name for name in ENGINES if re.search("solves|goals", name)}
    assert changed == searching | {"reviews"}  # which end where every card is known


def test_a_new_field_moves_no_record_until_it_is_set():
    @dataclass(frozen=True)
    class Later(Task):
        goal: str = "win"

    task = Task("solves", "turn3", VARIANTS["turn3"])
    assert Later(**vars(task)).digest == task.digest != Later(**vars(task), goal="other").digest


def run_certify(env, *arguments):
    command = [sys.executable, "-m", "klondike._stages.certify", *arguments]
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)


def test_a_renamed_function_needs_certifying_and_nothing_else(tmp_path):
    edited = edited_project(tmp_path, ("_classic/openings.py", "_inspect_all", "_inspect_each"))
    assert python(IDS, edited).strip() != ENGINES["openings"].record_id()
    assert "openings: certified" in run_certify(edited, "openings").stdout
    assert python(IDS, edited).strip() == ENGINES["openings"].record_id()


def test_an_edit_that_changes_a_few_records_is_refused(tmp_path):
    edit = (
        "face_up |= 1 << deal[top]\n",
        "face_up |= 1 << deal[top] if deal[0] + deal[1] > 1 else 1\n",
    )
    edited = edited_project(tmp_path, ("_classic/openings.py", *edit))
    done = run_certify(edited, "openings")
    assert done.returncode == 1
    assert "openings: REFUSED. Its records differ in openings" in done.stdout
    assert python(IDS, edited).strip() != ENGINES["openings"].record_id()


def test_code_that_goes_back_to_its_old_behaviour_gets_its_old_id():
    certified = {"a": {"fingerprints": ["a"], "sample": {"simple": "1"}}}
    assert certify(certified, "b", {"simple": "2"}, afresh=False) == ["simple"]
    assert certify(certified, "c", {"simple": "1", "new": "3"}, afresh=False) == []
    assert [entry["fingerprints"] for entry in certified.values()] == [["a", "c"], ["b"]]
    assert certify(certified, "d", {"simple": "1", "new": "4"}, afresh=False) == ["simple"]
    assert certify(certified, "e", {"simple": "1", "new": "4"}, afresh=True) == []
    assert list(certified)[-1] == "e"
