"""The docs' examples run, their links work, and the README quotes the committed tables."""

import doctest
import re

import pytest

from helpers import ROOT
from klondike.study._config_files import load_config
from klondike.study._rows import Tables
from klondike.study._words import dollars, percent

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_examples():
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert (failed, tried > 5) == (0, True)


def test_the_example_variant(tmp_path):
    (example,) = re.findall(
        r"```yaml\n(.*?)```", (ROOT / "docs/add-a-variant.md").read_text(), re.S
    )
    (tmp_path / "config.yaml").write_text(example)
    assert (
        str(load_config(folder=tmp_path).variants["casino"].rules) == "draw 2, 2 passes, no returns"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readmes_table_is_the_committed_one():
    tables, readme = Tables.read(ROOT / "results/tables"), (ROOT / "README.md").read_text()
    headline = Tables.read(ROOT / "results/planner/tables")
    rates = {(row.variant, row.player): row.rate for row in tables.win_rates}
    rates |= {(row.variant, "solver"): row.rate for row in headline.winnability}
    for row in headline.win_rates:
        if row.player == "planner":
            rates[row.variant, row.player] = row.rate
            assert dollars(row.dollars) in readme
    players = re.findall(r"`(\w+)`", re.search(r"^\| Variant .*", readme, re.M)[0])
    rows = re.findall(r"^\| `(\w+)`[^|]*\|(.*%.*)", readme, re.M)
    assert len(rows) == 4
    for variant, cells in rows:
        assert re.findall(r"[\d.]+%", cells) == [percent(rates[variant, p]) for p in players]
    for row in tables.openings:
        if row.statistic in ("hidden_ace", "no_opening_move"):
            assert percent(row.rate) in readme
