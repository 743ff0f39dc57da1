"""The everyday jobs: a grid of rules, two bots compared, and deals chosen for an app."""

import csv
import json
import re
import shlex
import shutil
import subprocess
from dataclasses import asdict
from unittest.mock import patch

import pandas as pd
import pytest

import klondike as api
from helpers import ROOT, klondike, read_csv, tamper
from klondike._analysis.tables import Tables, table_recipes
from klondike._report.latex import write_latex
from klondike._store.listing import read_provenance
from klondike._study.config import load_config
from klondike._study.plan import stored_study

FULL = ROOT / "results/full"


def blocks_in(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def run_recipe(page, folder, *smaller):
    """The page's commands, with some of their words replaced. Returns the last one's output."""
    (commands,) = blocks_in(page, "sh")
    for old, new in smaller:
        assert old in commands
        commands = commands.replace(old, new)
    return [klondike(*shlex.split(line)[1:], cwd=folder) for line in commands.splitlines()][-1]


# Research


def test_the_recipe_for_a_grid(tmp_path):
    config = next(block for block in blocks_in("config.md", "yaml") if "sweep" in block)
    small = config.replace("2_000", "20").replace("[1, 2, 3]", "[1, 3]").replace(", guide", "")
    (tmp_path / "sweep.yaml").write_text(small.replace("[1, 2, unlimited]", "[1, unlimited]"))
    run_recipe("config.md", tmp_path)
    cells = read_csv(tmp_path / "sweep/tables/grids.csv")
    assert [(cell["row"], cell["column"]) for cell in cells if cell["player"] == "solver"] == [
        (f"draw {draw}", f"passes {passes}") for draw in (1, 3) for passes in (1, "unlimited")
    ]
    wins = {(cell["variant"], cell["player"]): int(cell["wins"]) for cell in cells}
    deals = [api.deal(seed) for seed in range(1, 21)]
    assert wins["sweep-draw1-passes1", "solver"] == sum(
        api.solve(deal, "vegas1").verdict == "winnable" for deal in deals
    )
    assert wins["sweep-draw1-passesunlimited", "simple"] == sum(api.play(d).won for d in deals)
    assert "figures/grids.png" in (tmp_path / "sweep/README.md").read_text()
    assert (
        "draw 3, passes 1 & \\raggedright simple"
        in (tmp_path / "sweep/tables/grids.tex").read_text()
    )
    assert "is a grid" in klondike(
        "deal", 1, "--config", "sweep/provenance.json", "--variant", "sweep", cwd=tmp_path, status=2
    )


def config_of(tmp_path, text):
    (tmp_path / "mine.yaml").write_text(text)
    return load_config([tmp_path / "mine.yaml"], folder=tmp_path)


def test_a_grids_name_stands_for_its_variants_wherever_they_are_listed(tmp_path):
    config = config_of(
        tmp_path,
        "variants: {Sweep: {passes: [1, Unlimited], draw: [2, 3], returns: no}}\n"
        "tips: {variants: 'turn1, SWEEP', without: [sweep-passes1-draw2]}\n"
        "solves: [{variants: all, without: [sweep], max_nodes: 9}]\n",
    )
    names = [f"sweep-passes{p}-draw{d}" for p in (1, "unlimited") for d in (2, 3)]
    assert config.grids == {"sweep": names}
    assert str(config.rules_of(names[1])) == "draw 3, 1 pass, no returns"
    assert config.variants_of(config.section("tips")) == {"turn1", *names[1:]}
    assert config.variants_of(config.section("solves")[0]).isdisjoint(names)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("g: {draw: []}", "draw must list plain values, each once"),
        ("g: {draw: [1, 1]}", "each once"),
        ("g: {draw: [1, [2]]}", "plain values"),
        ("g: {draw: [1, 99]}", "at variants.g-draw99.draw"),
        ("g: {draw: [1, 2]}, g-draw1: {draw: 3}", "g-draw1 is the name of a variant, and of one"),
        (f"g: {{draw: {list(range(1, 12))}, passes: {list(range(1, 11))}}}", "has 110 variants"),
    ],
)
def test_a_bad_grid_is_refused_with_its_cause(tmp_path, entries, cause):
    with pytest.raises(api.InputError, match=cause):
        config_of(tmp_path, f"variants: {{{entries}}}")


def test_every_table_is_ready_for_a_paper(tmp_path):
    """Where LaTeX is installed they are also compiled, and none may be wider than the page."""
    study = stored_study(FULL, read_provenance(FULL))
    for name in table_recipes():
        write_latex(name, study, Tables(FULL), tmp_path / f"{name}.tex")
    text = (tmp_path / "win_rates.tex").read_text()
    row = next(r for r in Tables(FULL).win_rates if (r.variant, r.player) == ("turn3", "planner"))
    assert f"{row.rate:.2%} \\\\ \\scriptsize {row.low:.2%} to".replace("%", "\\%") in text
    assert "\\caption{How often each fair player wins, with 95\\% intervals.}" in text
    if shutil.which("pdflatex"):
        inputs = "".join(f"\\input{{{name}}}\\clearpage" for name in table_recipes())
        start = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
        (tmp_path / "paper.tex").write_text(start + inputs + r"\end{document}")
        command = ["pdflatex", "-halt-on-error", "-draftmode", "paper"]
        assert b"Overfull" not in subprocess.check_output(command, cwd=tmp_path)


# Writing a bot


def test_the_recipe_for_comparing_two_bots(tmp_path):
    (tmp_path / "eager.py").write_text(blocks_in("add-a-player.md", "python")[0])
    told = run_recipe("add-a-player.md", tmp_path, ("1-200", "1-60"))
    assert "The two share 60 deals." in told
    for command in re.findall("To see one: klondike (.*)", told):
        assert json.loads(klondike(*shlex.split(command), "--json", cwd=tmp_path))["won"]
    assert "To see one" in told


def test_compare_has_the_figures_of_the_studys_tables(tmp_path):
    """The study's games are made again here, over more seeds on one side, and in small batches."""
    for player, seeds in (("planner", "1-300"), ("simple", "1-450")):
        choice = ("--seeds", seeds, "--variant", "vegas1", "--player", player)
        effort = ("--effort", 0) if player == "planner" else ()
        klondike("simulate", *choice, *effort, "--out", tmp_path / player)
    with patch("klondike._store.parquet.BATCH_SIZE", 64):
        found = api.compare(tmp_path / "planner", tmp_path / "simple")
    tables = Tables(ROOT / "results")
    pair, money = (
        next(r for r in rows if (r.variant, r.player, r.other) == ("vegas1", "planner", "simple"))
        for rows in (tables.pairs, tables.dollar_pairs)
    )
    assert (found.deals, found.only_a, found.only_b, found.p) == (
        pair.deals,
        pair.only_player_won,
        pair.only_other_won,
        pair.p_value,
    )
    ours = found.difference, found.low, found.high, found.dollars, found.dollars_low
    theirs = pair.difference, pair.low, pair.high, money.difference, money.low
    assert ours == pytest.approx(theirs, rel=1e-5)
    assert json.loads(klondike("compare", "planner", "simple", "--json", cwd=tmp_path)) == asdict(
        found
    )


def test_compare_joins_any_seeds_and_refuses_what_cannot_be_paired(tmp_path):
    def made(name, *options, command="simulate"):
        klondike(command, *options, "--out", tmp_path / name)
        return tmp_path / name

    (tmp_path / "seeds").write_text("90\n7\n300\n41\n")
    base, solves = (
        made("a", "--seeds", "1-100"),
        made("s", "--seeds", tmp_path / "seeds", command="solve"),
    )
    found = api.compare(solves, base)
    assert (found.deals, found.only_b) == (3, 0)
    assert found.seeds_a == [
        s for s in (7, 41, 90) if api.solve(api.deal(s)).moves and not api.play(api.deal(s)).won
    ]
    refusals = {
        "other rules": made("b", "--seeds", "1-9", "--variant", "turn3"),
        "the numbering greenfelt": made("c", "--seeds", "1-9", "--numbering", "greenfelt"),
        "share no deal": made("d", "--seeds", "101-109"),
        "Write it as Parquet": made("e.csv", "--seeds", "1-9"),
        "holds openings": made("f", "--seeds", "1-9", command="openings"),
        "has been changed": tamper(made("g", "--seeds", "1-9"), "moves", 0, 1),
        "is missing": tmp_path / "h",
    }
    for cause, other in refusals.items():
        assert cause in klondike("compare", base, other, status=2)


# Choosing deals


def test_the_recipe_for_daily_deals(tmp_path):
    smaller = ("365", "6"), (" --cores all > daily.json", "")
    listed = json.loads(run_recipe("deals.md", tmp_path, *smaller))
    games = api.load_records(FULL, "turn3", "planner")
    assert sorted(row["seed"] for row in listed) == games.seed[games.won][:6].tolist()
    assert [row["difficulty"] for row in listed] == sorted(row["difficulty"] for row in listed)
    for row in listed:
        assert api.replay(api.table(row, "turn3"), row["solution"]).won


def test_conditions_are_joined_and_grades_are_quarters_of_the_scale():
    def listed(*options):
        text = klondike("list", "--seeds", "1-30", "--variant", "turn3-top", *options)
        return list(csv.DictReader(text.splitlines()))

    every = listed()
    for row in every:
        quarter = min(int(float(row["difficulty"]) // 25), 3)
        assert row["grade"] == ["easy", "medium", "hard", "expert"][quarter]
    fair = [r for r in every if api.play(api.deal(r["seed"]), "turn3-top", "planner", effort=0).won]
    wanted = [row for row in fair if row["grade"] == "medium"]
    for joined in (("--where", "fair and medium"), ("--where", "medium", "--where", "fair")):
        assert listed(*joined, "--effort", 0) == wanted != []
    assert "no deal is easy and hard" in klondike("list", "--where", "easy,hard", status=2)


@pytest.mark.parametrize("form", ["seeds", "csv"])
def test_a_list_is_read_back_as_seeds(tmp_path, form):
    choice = ("list", "--numbering", "kpat", "--where", "expert", "--format", form)
    (tmp_path / "list").write_text(text := klondike(*choice, "--seeds", "1-30"), "utf-8-sig")
    for option in ("--seeds", "--deal"):
        assert klondike(*choice, option, tmp_path / "list") == text
    for _ in range(2):  # the second time, over its own file
        klondike(
            "simulate", "--seeds", "list", "--numbering", "kpat", "--out", "g.csv", cwd=tmp_path
        )
    games = pd.read_csv(tmp_path / "g.csv")
    assert games.seed.tolist() == list(map(int, re.findall(r"^\d+", text, re.M)))
    assert games.trace.tolist() == [api.play(api.deal(seed, "kpat")).trace for seed in games.seed]


def test_a_table_is_made_from_a_dict_or_from_text():
    deal = api.deal(2)
    text, table = klondike("deal", 2), api.table(deal, "turn3")
    assert api.table(text, "turn3") == table
    assert api.table({"tableau": deal.tableau, "stock": deal.stock}, "turn3") == table
    seen = {"tableau": [{"face_down": n, "face_up": [c[-1]]} for n, c in enumerate(deal.tableau)]}
    assert api.advise(api.table(seen, "turn3"), 0).moves == api.advise(table, 0).moves
    for wrong, cause in ((text * 2, "holds 2 deals"), ({"stock": []}, "expected"), ("", "no deal")):
        with pytest.raises(api.InputError, match=cause):
            api.table(wrong)
