"""The docs' examples run, their links work, and the README quotes the committed tables."""

import doctest
import re
import runpy
import tomllib
from contextlib import chdir

import duckdb
import pytest

from helpers import ROOT
from klondike._analysis.tables import Tables
from klondike._deals.files import parse_positions
from klondike._deals.forms.piles import write_text
from klondike._report.citation import citation
from klondike._report.markdown import anchor
from klondike._report.picks import best_earner, ceiling_at, gambler_at
from klondike._report.words import dollars, percent, titles
from klondike._study.config import load_config

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
REPORTS = [ROOT / "results/README.md", ROOT / "results/full/README.md"]
README, FULL = PAGES[0].read_text(), Tables(ROOT / "results/full")


def test_the_python_examples():
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert (failed, tried > 5) == (0, True)


def test_the_example_position_is_one_as_it_would_be_written():
    (example,) = re.findall(r"```text\n(.*?)\n```", (ROOT / "docs/deals.md").read_text(), re.S)
    assert list(map(write_text, parse_positions(example))) == [example]


def test_the_example_variant(tmp_path):
    example, *_ = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/config.md").read_text(), re.S)
    (tmp_path / "config.yaml").write_text(example)
    assert (
        str(load_config(folder=tmp_path).variants["casino"].rules) == "draw 2, 2 passes, no returns"
    )


@pytest.mark.parametrize("page", PAGES + REPORTS, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_their_headings(page):
    for file, heading in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists()
        if heading:
            assert heading in map(anchor, re.findall(r"^#+ (.+)", target.read_text(), re.M))


def test_the_citation_is_of_this_version():
    assert (
        citation().version
        == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    )
    for report in REPORTS:
        assert f"Version {citation().version}, {citation().day}." in report.read_text()


def test_the_readmes_table_is_the_committed_one():
    rates = {(row.variant, row.player): row.rate for row in FULL.win_rates}
    rates |= {(row.variant, "solver"): row.rate for row in FULL.winnability}
    variants = {title: variant for variant, title in titles(FULL).items()}
    rows = re.findall(r"^\| ([^|]*) \|(.*%.*)", README, re.M)
    assert len(rows) == 4
    for title, cells in rows:
        players = "simple", "guide", "lookahead", "planner", "solver"
        assert re.findall(r"[\d.]+%", cells) == [
            percent(rates[variants[title], p]) for p in players
        ]


def test_so_is_every_figure_in_its_sentences():
    openings = {row.statistic: row for row in FULL.openings}
    payoffs = [best_earner(FULL, variant) for variant in ("vegas3", "vegas1")]
    planner = {row.variant: row for row in FULL.win_rates if row.player == "planner"}
    one_redeal = planner["vegas3-one-redeal"], planner["vegas3-one-redeal-top"]
    most = {row.variant: row.dollars for row in FULL.most_home}
    ceilings = [ceiling_at(FULL, variant) for variant in ("turn1", "turn3")]
    sentences = "\n".join(line for line in README.splitlines() if not line.startswith("|"))
    assert re.findall(r"[+-]\$[\d.]+\d|[\d.]+%|\d+(?:,\d{3})+", sentences) == [
        *(percent(planner[name].rate) for name in ("turn3-top", "turn1-undo", "turn3-undo")),
        *(dollars(row.dollars) for row in payoffs),
        *(percent(gambler_at(FULL, row.variant, row.player).losing, 0) for row in payoffs),
        *(dollars(row.dollars) for row in (planner["vegas3-top"], *one_redeal)),
        *(dollars(most[variant]) for variant in ("vegas3", "vegas1", "vegas3-one-pass")),
        *(f"{count:,}" for count in (ceilings[0].deals, *(row.winnable for row in ceilings))),
        *(percent(openings[name].rate) for name in ("hidden_ace", "no_opening_move")),
    ]
    assert all(row.dollars_low > 0 for row in (*payoffs, planner["vegas3-top"]))
    assert all(row.dollars_high < 0 for row in one_redeal)
    assert not any(row.unknown for row in ceilings)


def test_the_rule_graph_has_todays_rules_and_edges():
    rules, edges = runpy.run_path(ROOT / "scripts/draw_rule_graph.py")["rule_graph"]()
    titles = re.findall(r"<title>(.*)</title>", (ROOT / "docs/rule-graph.svg").read_text())
    drawn = [tuple(title.split("&#45;&gt;")) for title in titles[1:]]
    assert sorted(each[0] for each in drawn if len(each) == 1) == rules, "run `make graph`"
    assert {each for each in drawn if len(each) == 2} <= set(edges)


def test_the_duckdb_query_finds_each_series_once():
    (query,) = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/records.md").read_text(), re.S)
    with chdir(ROOT):
        assert duckdb.sql(query).fetchall()[0] == ("winnable", ceiling_at(FULL, "turn3").winnable)
