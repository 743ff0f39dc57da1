"""The docs' examples run, their links work, and the README quotes the committed tables."""

import doctest
import re

import pytest

from helpers import ROOT, read_csv
from klondike._analysis.rows import Tables
from klondike._checks.verify import verify_shard
from klondike._config.files import load_config
from klondike._pipeline.plan import Plan
from klondike._records.content import content_hash
from klondike._report.picks import best_payoff, ceiling_at
from klondike._report.words import dollars, percent

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
README, FULL = PAGES[0].read_text(), Tables.read(ROOT / "results/full/tables")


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
    rates = {(row.variant, row.player): row.rate for row in FULL.win_rates}
    rates |= {(row.variant, "solver"): row.rate for row in FULL.winnability}
    players = re.findall(r"`(\w+)`", re.search(r"^\| Variant .*", README, re.M)[0])
    rows = re.findall(r"^\| `(\w+)`[^|]*\|(.*%.*)", README, re.M)
    assert len(rows) == 4
    for variant, cells in rows:
        assert re.findall(r"[\d.]+%", cells) == [percent(rates[variant, p]) for p in players]


def test_so_is_every_figure_in_its_sentences():
    openings = {row.statistic: row for row in FULL.openings}
    payoffs = [best_payoff(FULL, variant) for variant in ("vegas3", "vegas1")]
    ceilings = [ceiling_at(FULL, variant) for variant in ("turn1", "turn3")]
    sentences = "\n".join(line for line in README.splitlines() if not line.startswith("|"))
    assert re.findall(r"[+-]\$[\d.]+\d|[\d.]+%|\d+(?:,\d{3})+", sentences) == [
        *(dollars(row.dollars) for row in payoffs),
        *(f"{count:,}" for count in (ceilings[0].deals, *(row.winnable for row in ceilings))),
        *(percent(openings[name].rate) for name in ("hidden_ace", "no_opening_move")),
    ]
    assert all(row.dollars_low > 0 for row in payoffs)
    assert not any(row.unknown for row in ceilings)


def test_the_full_studys_costly_records_are_committed_and_serve_todays_code():
    folder = ROOT / "results/full"
    plan = Plan(load_config([ROOT / "workflow/configs/full.yaml"], folder=ROOT))
    hashes = {row["shard"]: row["sha256"] for row in read_csv(folder / "shards.csv")}
    costly = [shard for shard in plan.shards if shard.task.budget is not None]
    lost = [str(shard.path) for shard in costly if str(shard.path) not in hashes]
    assert lost == [], "run `make full`, or keep the records with earlier_engines"
    assert all(content_hash(shard, folder) == hashes[str(shard.path)] for shard in costly)

    quick = next(shard for shard in costly if shard.task.variant == "vegas3-one-pass")
    assert "has the committed hash" in verify_shard(folder, str(quick.path))
