import shutil
from functools import wraps

import pytest
from hypothesis import settings

from helpers import klondike
from klondike._analysis.tables import table_recipes
from klondike._report import figures

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

TINY = """
deals: 200
shard_size: 100
random_stream: 7
study_variants: [turn1, vegas3]
games: [{players: [simple]}, {players: [random], variants: [turn1], at_most: 100}]
tips: {variants: []}
solves: [{variants: [vegas3], at_most: 60, max_nodes: 2000}]
most_home: {variants: []}
referee: {others: 20}
"""


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A folder in which a tiny study has run, and what it printed. Mark users as `workflow`."""
    folder = tmp_path_factory.mktemp("étude with spaces")
    (folder / "config.yaml").write_text(TINY)
    return folder, klondike("study", "--cores", 2, cwd=folder, env={})


@pytest.fixture
def folder(finished, tmp_path):
    """A copy of that folder, to change."""
    return shutil.copytree(finished[0], tmp_path / "copy")


_DRAWN = {}


@pytest.fixture
def drawing_once(monkeypatch):
    """`verify` draws every figure again. Here the same tables are not drawn twice."""

    @wraps(figures.save_figure)  # so that it has the same fingerprint
    def save_once(name, form, tables, path):
        key = name, form, repr([getattr(tables, table) for table in table_recipes()])
        if key not in _DRAWN:
            save_figure(name, form, tables, path)
            _DRAWN[key] = path.read_bytes()
        path.write_bytes(_DRAWN[key])

    save_figure = figures.save_figure
    monkeypatch.setattr(figures, "save_figure", save_once)
