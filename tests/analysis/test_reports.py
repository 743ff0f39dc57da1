"""Every table and figure is made, and a report speaks of just what its study measured."""

import json
import re
from dataclasses import replace
from html import unescape
from textwrap import indent
from types import SimpleNamespace

import pytest
from PIL import Image

import klondike as api
from helpers import ROOT, klondike, read_csv
from klondike._analysis.tables import Tables, table_recipes, tables_in
from klondike._report import text
from klondike._report.citation import citation
from klondike._report.figures import figure_recipes, figures_in, save_figure
from klondike._report.headlines import summary_text
from klondike._report.words import titles

pytestmark = pytest.mark.xdist_group("analyses")

NONE = {"variants": []}
NO_GAMES = {"games": [], "tips": NONE}
NO_SOLVES = {"solves": [], "haste": NONE, "most_home": NONE, "fewest_moves": NONE}

OF_GAMES = (
    *("best program", "with no opening move (", "streak", "site's rate", "People win", "Undo"),
    *("A player's rate", "The planner", "the risk", "Scores", "fair player", "Our players"),
    *("A gap between two players", "tip", "only the simple bot"),
)
OF_SOLVES = ("solver", "ceiling", "rule worth", "innable", "KSolve", "fewest moves", "which must")


def report_of(study):
    return (study.results / "README.md").read_text()


def assert_nothing_is_empty_or_unused(study):
    report = report_of(study)
    for table in (study.results / "tables").iterdir():
        assert read_csv(table), table.name
    assert sorted(re.findall(r"\]\(figures/(\w+)\.png\)", report)) == figures_in(study)
    page = (study.results / "report.html").read_text()
    assert set(re.findall(r'href="#(.+?)"', page)) <= set(re.findall(r' id="(.+?)"', page))


def test_the_rule_files_name_exactly_the_recipes(workshop):
    assert workshop.tables.keys() == table_recipes().keys()
    assert workshop.figures.keys() == figure_recipes().keys()


def test_a_study_of_everything_has_every_table(whole):
    assert tables_in(whole) == list(table_recipes())
    assert_nothing_is_empty_or_unused(whole)


def test_the_full_studys_tables_give_the_other_figures(workshop, whole, tmp_path):
    others = figure_recipes().keys() - figures_in(whole)
    assert others == {"draws", "house_rules"}
    for name in others:
        stored = Tables(ROOT / "results/full")
        full = SimpleNamespace(
            **{table: getattr(stored, table) for table in workshop.figures[name]}
        )
        workshop.sketch(replace(whole, results=tmp_path), full, name)
        drawn, stored = (at / f"figures/{name}.png" for at in (tmp_path, ROOT / "results/full"))
        with Image.open(drawn) as ours, Image.open(stored) as theirs:
            assert ours.info["Title"] == theirs.info["Title"]


def test_a_figure_is_the_same_each_time_that_it_is_saved(tables, tmp_path):
    for name in ("first", "second"):
        save_figure("rules", "svg", tables, tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_the_report_claims_what_its_tables_hold(whole, tables):
    report = report_of(whole)
    ceiling = next(row for row in tables.winnability if row.variant == "vegas1")
    assert f"**at least {ceiling.winnable * 10 // 6 / 10}%**" in report
    assert f"({tables.most_home[0].unproved} unproved)" in report
    assert [claim for claim in OF_GAMES + OF_SOLVES if claim not in report] == []
    assert "the habit is shown to lose" in report
    assert "The planner, our strongest player, was not run on it" in report
    assert "did not play here" not in report
    assert "habits worth most at" not in report


@pytest.mark.parametrize(
    ("changes", "unmeasured", "said"),
    [
        (NO_GAMES | {"fewest_moves": NONE}, OF_GAMES, "did not play here"),
        (NO_SOLVES | {"tips": NONE}, OF_SOLVES, "How often does a fair player win?"),
        (NO_GAMES | NO_SOLVES, (*OF_GAMES, *OF_SOLVES, "Vegas"), "What does a deal look like?"),
    ],
    ids=["solver", "games", "openings"],
)
def test_a_study_of_one_thing_says_nothing_of_the_others(part, changes, unmeasured, said):
    study = part(study_variants=["turn1", "vegas1"], **changes)
    assert_nothing_is_empty_or_unused(study)
    prose = report_of(study).partition("### Sources")[0]  # the titles of papers say anything
    prose = re.sub(r"\(https:.*?\)", "", prose)
    assert [claim for claim in unmeasured if claim in prose] == []
    assert said in prose


def test_variants_that_are_not_shown_are_counted(whole, tables):
    summary, report = summary_text(tables), report_of(whole)
    assert (
        "5 more variants (turn1-no-return, turn1-undo, yukon, sweep-draw4, sweep-draw5)."
        in " ".join(summary.split())
    )
    assert max(map(len, summary.splitlines())) <= 80
    assert "**These are 2 of this run's 7 games.**" in report
    left_out = {"winnability": 2, "budgets": 2, "win_rates": 4, "streaks": 4, "layouts": 4}
    for table, games in left_out.items():
        assert f"Left out here: {games} more games, in `tables/{table}.csv`." in report


def test_a_study_of_another_sight_alone_leads_with_it(part):
    games = [{"players": ["simple"]}, {"players": ["planner"], "at_most": 60, "effort": 0}]
    solves = [{"max_nodes": 10000}]
    study = part(study_variants=["turn1-undo"], games=games, solves=solves)
    assert_nothing_is_empty_or_unused(study)
    summary = summary_text(Tables.of(study))
    assert all(f"turn1-undo: {row}" in summary for row in ("can be won", "simple", "planner"))
    assert "turn1:" not in summary


def test_of_nine_variants_four_are_shown_and_five_counted(part):
    variants = {f"draw{draw}": {"draw": draw} for draw in range(1, 10)}
    games = [{"players": ["simple"]}]
    study = part(
        deals=10, variants=variants, study_variants=[*variants], games=games, tips=NONE, **NO_SOLVES
    )
    summary = " ".join(summary_text(Tables.of(study)).split())
    assert re.findall(r"(draw\d): simple", summary) == ["draw1", "draw2", "draw3", "draw4"]
    assert "5 more variants (draw5, draw6, draw7, draw8, draw9)" in summary
    assert "**These are 4 of this run's 9 games.**" in report_of(study)
    assert "such figures for 7 more games" in report_of(study)


def test_the_summary_names_the_players_that_it_leaves_out():
    summary = " ".join(summary_text(Tables(ROOT / "results/full")).split())
    assert "the baseline play of random and greedy" in summary


def test_a_citations_text_stays_text(workshop, part, tmp_path, monkeypatch):
    file = tmp_path / "CITATION.cff"
    file.write_text(
        'title: "<b>[contents]</b>\\n\\n## *A*"\nauthors: [{name: R&D}]\nversion: "<i>_1_ [a](b)"'
    )
    monkeypatch.setattr(text, "citation", lambda: citation(file))
    study = part(**NO_GAMES, **NO_SOLVES)
    page = (study.results / "report.html").read_text()
    assert not re.search("<[bi]>|<em>[1A]", page)
    assert "<p>Version <i>_1_ [a](b). " in unescape(page)
    assert "R&D. <b>[contents]</b> ## *A*. Version <i>_1_ [a](b)." in unescape(page)
    (run,) = set(re.findall(r"Run (\w{8}), of up to 2,000 deals", report_of(study)))
    assert indent(citation(file).of_run(run, 2000).bibtex, "    ") in report_of(study)


def test_the_small_and_the_full_report_are_cited_apart():
    reports = ((ROOT / folder / "README.md").read_text() for folder in ("results", "results/full"))
    small, full = (re.search(r"@misc\{(.+),", report)[1] for report in reports)
    assert small != full


def test_a_tip_is_measured_only_where_it_can_act(tables):
    measured = {row.other for row in tables.tips if row.variant == "vegas1"}
    assert "guide-no-aces" in measured
    assert "guide-no-waste" not in measured
    full = Tables(ROOT / "results/full").tips
    assert [row.variant for row in full if row.other == "guide-no-waste"] == ["turn1"]


@pytest.mark.parametrize("folder", ["results", "results/full"])
def test_a_report_says_no_to_vegas_just_where_even_best_play_loses(folder):
    rows = read_csv(ROOT / folder / "tables/most_home.csv")
    title = titles(Tables(ROOT / folder))
    hopeless = [title[row["variant"]] for row in rows if float(row["dollars_high"]) < 0]
    said = re.findall(r"\*\*No\*\* at (.+)\.", (ROOT / folder / "README.md").read_text())
    assert said == hopeless != []


def test_a_study_of_the_family_can_be_audited(workshop, tmp_path):
    player = "class P:\n knowledge = 'memory'\n def choose(self, view, legal): return legal[0]"
    (tmp_path / "first.py").write_text(player)
    study = workshop.publish(
        tmp_path,
        deals=20,
        variants={"same": {"draw": 3, "build": "same-suit"}},
        study_variants=["same", "double", "yukon"],
        players={"first": {"file": "first.py", "variants": ["double"], "at_most": 3}},
        games=[{"players": ["simple", "guide"]}],
        solves=[{"max_nodes": 3000}],
    )
    tables = Tables.of(study)
    assert [row.variant for row in tables.winnability] == ["double", "yukon", "same"]
    assert {row.player for row in tables.win_rates} == {"simple", "first"}
    assert {row.variant for row in tables.family_openings} == {"double", "yukon", "same"}
    assert not tables.layouts
    assert [(r.variant, r.published) for r in tables.comparison if r.variant] == [
        ("same", 0.068945)
    ]
    report = (study.results / "README.md").read_text()
    assert "need classic rules" in report
    assert "figures/house_rules.png" in report

    audit = "audit", 2, "--variant", "double", "--max-nodes", 3000, "--json"
    story = json.loads(klondike(*audit, cwd=tmp_path))
    assert [game["player"] for game in story["games"]] == ["simple", "lookahead", "first", "solver"]
    assert [check["differences"] for check in story["records"]] == [[]] * 4
    assert len(api.load_records(study.results, "yukon").hidden_aces) == 20
