"""An edit that cannot change a record leaves the fingerprint of the code behind it as it was."""

import ast
import re
import runpy
import shutil

import pytest

from helpers import ROOT

PLAYERS = [
    "_players.games:play_batch",
    "_players.games:play_own_games",
    "_players.general:play_on_columns",
    "_players.planner.planning:play_planned",
]
SOLVERS = ["_classic.solver.solver:Solver", "_general.solver.solver:ColumnSolver"]
OTHERS = [
    "_best_play.goals:pursue",
    "_best_play.goals:solver_under",
    "_classic.openings:inspect_openings",
    "_general.openings:inspect_openings_under",
    "_general.bridge:shuffle_for",
]
FOLDERS = ["_game", "_kernels", "_classic", "_general", "_best_play", "_players"]

# These have a space, but are keys of tables.
NAMES = {"Double Klondike", "way home", "face down", "cards home"}


def fingerprints(package):
    """By the package's own copy of the code, which reads the files beside it."""
    fingerprint = runpy.run_path(str(package / "_fingerprints.py"))["fingerprint"]
    methods = ["solve", "solve_deals", "solve_tables", "reach"]
    return {
        root: fingerprint(f"klondike.{root}", attributes=methods)
        for root in (*PLAYERS, *SOLVERS, *OTHERS)
    }


@pytest.fixture(scope="module")
def unedited():
    return fingerprints(ROOT / "src/klondike")


def after_editing(tmp_path, folders, edit):
    """The fingerprints, once every constant in these folders has been through `edit`."""
    ignored = shutil.ignore_patterns("__pycache__", "*.npz")
    package = shutil.copytree(ROOT / "src/klondike", tmp_path / "klondike", ignore=ignored)
    for file in (file for folder in folders for file in (package / folder).rglob("*.py")):
        tree = ast.parse(file.read_bytes())
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant):
                node.value = edit(node.value)
        file.write_text(ast.unparse(tree), encoding="utf-8")
    return fingerprints(package)


def test_rewording_every_sentence_changes_no_fingerprint(tmp_path, unedited):
    def reworded(value):
        is_sentence = isinstance(value, str) and re.search(r"[a-z] | [a-z]", value)
        is_type = is_sentence and "|" in value
        return f"{value} indeed" if is_sentence and not is_type and value not in NAMES else value

    assert after_editing(tmp_path, FOLDERS, reworded) == unedited


def test_an_edit_to_the_solvers_changes_no_players_fingerprint(tmp_path, unedited):
    folders = ["_classic/solver", "_general/solver"]
    edited = after_editing(tmp_path, folders, lambda value: 99 if type(value) is int else value)
    changed = {root for root in edited if edited[root] != unedited[root]}
    assert changed >= set(SOLVERS)
    assert not changed & set(PLAYERS)
