"""Installed outside the checkout, the study runs in an empty folder."""

import ast
import os
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from helpers import ROOT, copy_project, read_csv
from serving import Server

NO_DEAL = {"variant": "turn1", "name": "a.json", "content": "e30="}


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def files_in(folder):
    return {path for path in folder.rglob("*.*") if path.suffix != ".pyc"}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_study_runs_in_an_empty_folder(tmp_path, source, monkeypatch):
    project, site, empty = copy_project(tmp_path / "project"), tmp_path / "site", tmp_path / "empty"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", cwd=project)
        (package,) = project.glob("dist/*.whl")
    else:
        run("git", "init", cwd=project)
        run("git", "add", ".", cwd=project)
        run("git", "-c", "user.name=t", "-c", "user.email=t", "commit", "-m", "t", cwd=project)
        package = f"git+{project.as_uri()}"
    offline = ("--no-deps", "--no-build-isolation", "--no-index")
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, package)

    empty.mkdir()
    installed = files_in(site)
    (empty / "config.yaml").write_text("{deals: 50, games: [], solves: [], tips: {variants: []}}")
    environment = os.environ | {"PYTHONPATH": str(site)}
    only = [] if source == "wheel" else ["--", "results/tables/openings.csv"]
    run(site / "bin/klondike", "study", *only, cwd=empty, env=environment)
    assert read_csv(empty / "results/tables/openings.csv")[0]["deals"] == "50"
    if source == "git":
        return  # pip has built the same wheel, which the other case tries in full
    assert (site / "klondike/_bundled/Snakefile").exists()
    assert (site / "klondike/_bundled/results/full/tables/model.csv").exists()
    assert (site / "snakemake_logger_plugin_klondike").exists()
    monkeypatch.setenv("PYTHONPATH", str(site))
    with Server(empty, command=[site / "bin/klondike"]) as server:
        for path in ("/", "/main.js", "/cards/cards.css"):
            server.ask(path)
        assert server.ask("/api/turn", {"address": {"deal": "2"}, "more": ["draw"]})["made"]
        assert "expected" in server.ask("/api/upload", NO_DEAL, status=400)["error"]  # by a worker
    assert files_in(site) == installed  # so it may be read-only


def test_every_library_that_is_imported_is_declared():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = {canonicalize_name(Requirement(line).name) for line in declared}
    sources = (ROOT / "src").rglob("*.py")
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    imported = {name.partition(".")[0] for name in modules}
    providers = packages_distributions()
    for name in imported - sys.stdlib_module_names - {"klondike"}:
        assert names & set(map(canonicalize_name, providers[name])), name
