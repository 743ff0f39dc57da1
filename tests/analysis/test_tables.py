"""The layout, rule and advice tables, against pandas and the referee on the same records."""

import json
import re
import shutil
from contextlib import chdir
from itertools import groupby

import numpy as np
import pytest
from typer.testing import CliRunner

import klondike as api
from helpers import ROOT, cards, forge, klondike
from klondike import load_records
from klondike._analysis.tables import Tables
from klondike._analysis.tables.layouts import FACTS, chances_of, fit, terms_of
from klondike._analysis.tables.published import SITTING
from klondike._classic.shuffle import shuffle
from klondike._cli.app import app
from klondike._game.cards import CARD_NUMBERS
from klondike._game.errors import MismatchError
from klondike._game.opening import opening_of
from klondike._game.verdicts import HASTY_SOLVERS
from klondike._stages.best_play import FewestMoves
from klondike._study.config import load_config
from klondike._study.plan import plan_study

pytestmark = pytest.mark.xdist_group("analyses")


@pytest.fixture(scope="module")
def deals():
    return {seed: api.deal(seed) for seed in range(1, 2001)}


def verdicts(results, variant, solver="solver"):
    return api.load_records(results, variant, solver).set_index("seed").verdict.astype(str)


def test_win_rates_by_layout_equal_a_count_by_the_referee(results, tables, deals):
    openings = {seed: opening_of(deal) for seed, deal in deals.items()}
    won = api.load_records(results, "turn1", "simple").set_index("seed").won
    ceiling = verdicts(results, "vegas1")
    highest = {fact.column: fact.highest for fact in FACTS}
    rows = [r for r in tables.layouts if (r.variant, r.player) == ("turn1", "simple")]
    rows += [r for r in tables.layouts if (r.variant, r.player) == ("vegas1", "solver")]
    assert sum(row.deals for row in rows) == len(FACTS) * (2000 + 600)
    for row in rows:
        seeds = [
            seed
            for seed in (won if row.player == "simple" else ceiling).index
            if min(getattr(openings[seed], row.fact), highest[row.fact]) == row.value
        ]
        wins = won[seeds] if row.player == "simple" else ceiling[seeds] == "winnable"
        unknown = 0 if row.player == "simple" else (ceiling[seeds] == "unknown").sum()
        assert (row.deals, row.wins, row.unknown) == (len(seeds), wins.sum(), unknown)
        assert row.example == seeds[0]
        assert row.is_visible == row.fact.startswith(("face_up", "opening"))


def test_a_freedom_counts_only_proven_losses_and_leaves_the_rest_in_doubt(results, tables):
    rows = [*tables.rules, *tables.haste]
    assert [(row.freedom, row.variant, row.without) for row in rows] == [
        ("returns", "turn1", "turn1-no-return"),
        ("every pass after pass 1", "turn1", "vegas1"),
        *(("holding low cards back", "turn1", solver) for solver in HASTY_SOLVERS),
    ]
    for row in rows:
        is_hasty = row.without in HASTY_SOLVERS
        bound = verdicts(results, *((row.variant, row.without) if is_hasty else (row.without,)))
        free = verdicts(results, row.variant)[bound.index]
        pairs = list(zip(free, bound, strict=True))
        doubts = [("winnable", "unknown"), ("unknown", "unwinnable"), ("unknown", "unknown")]
        assert row.needing_it == pairs.count(("winnable", "unwinnable"))
        assert row.in_doubt == sum(map(pairs.count, doubts))
        assert row.high > (row.needing_it + row.in_doubt) / row.deals
    assert rows[1].in_doubt > 0
    assert [row.needing_it > 0 for row in rows[2:5]] == [False, False, True]  # only threes do harm


def test_wins_within_a_budget_equal_a_run_under_it(tmp_path, tables):
    told = klondike("solve", "--seeds", "1-2000", "--max-nodes", 100, "--out", tmp_path / "o")
    (row,) = (r for r in tables.budgets if (r.variant, r.nodes) == ("turn1", 100))
    assert f" {row.wins:,} winnable" in told


def test_the_terms_of_a_layout():
    face_up = [[CARD_NUMBERS[card] for card in cards("9H 9D TS KC AH 2S 7C")]]
    terms = {name: value[0] for name, value in terms_of(np.array(face_up)).items() if value[0]}
    assert terms == {
        "constant": 1,
        "rank_A": 1,
        "rank_2": 1,
        "rank_9": 2,
        "rank_T": 1,
        "rank_K": 1,
        "fitting": 2,
        "twins": 1,
        "first_can_move": 1,
        "beneath_movable": 5,
        "beneath_kings": 3,
        "beneath_low_cards": 5,
    }


def test_the_fit_recovers_known_weights():
    terms, random_state = terms_of(shuffle(np.arange(60_000))[:, :7]), np.random.RandomState(0)
    truth = dict(zip(terms, random_state.uniform(-0.3, 0.3, len(terms)), strict=True))
    assert fit(terms, random_state.rand(60_000) < chances_of(terms, truth)) == pytest.approx(
        truth, abs=0.15
    )


def test_the_model_is_tested_on_deals_that_it_was_not_fitted_to(results, tables, deals):
    won = api.load_records(results, "turn1", "simple").won.to_numpy()
    face_up = [[CARD_NUMBERS[card] for card in deal.face_up] for deal in deals.values()]
    ours = "turn1", "simple"
    weights = {row.term: row.weight for row in tables.model if (row.variant, row.player) == ours}
    assert weights == pytest.approx(fit(terms_of(np.array(face_up[:1000])), won[:1000]))
    chances = chances_of(terms_of(np.array(face_up[1000:])), weights)
    assert tables.model_tests[0].brier == pytest.approx(np.mean((chances - won[1000:]) ** 2))
    tenths = [row for row in tables.calibration if (row.variant, row.player) == ours]
    assert sum(row.rate * row.deals for row in tenths) == pytest.approx(won[1000:].sum())
    assert tenths[0].predicted == pytest.approx(np.sort(chances)[:100].mean())


def test_audit_gives_the_forecast_and_the_hasty_verdict_that_the_report_points_to(results, tables):
    command = re.search(r"`klondike (audit .* --hasty .*)`", (results / "README.md").read_text())
    told = json.loads(klondike(*command[1].split(), "--json", cwd=results))
    assert (told["verdict"], told["hasty_verdict"]) == ("winnable", "unwinnable")
    assert [record["differences"] for record in told["records"]] == [[]] * 5

    full = Tables(ROOT / "results/full").model
    weights = {r.term: r.weight for r in full if (r.variant, r.player) == ("turn1", "simple")}
    face_up = [[CARD_NUMBERS[card] for card in api.deal(told["seed"]).face_up]]
    assert told["forecast"]["simple"] == chances_of(terms_of(np.array(face_up)), weights)[0]


def test_provenance_serves_as_the_config(results):
    assert load_config([results / "provenance.json"]) == load_config(folder=results.parent)


def test_every_audit_that_the_report_prints_runs_and_agrees_with_the_records(results):
    commands = set(re.findall(r"`klondike (audit .*?)`", (results / "README.md").read_text()))
    assert len(commands) > 8
    with chdir(results):
        for command in commands:
            ran = CliRunner().invoke(app, command, catch_exceptions=False)
            assert (ran.exit_code, "Agrees with" in ran.output) == (0, True), command


def test_moves_in_a_win_and_losing_streaks_are_those_of_the_records(results, tables):
    games, row = api.load_records(results, "turn1", "simple"), tables.win_rates[0]
    assert row.mean_moves_in_wins == pytest.approx(games.moves[games.won].mean())
    sittings = games.won.to_numpy().reshape(-1, SITTING)
    longest = [max(len(list(run)) for won, run in groupby(each) if not won) for each in sittings]
    assert tables.streaks[0].longest == pytest.approx(np.mean(longest), abs=1.2)


def test_the_best_payoff_counts_an_unproved_deal_at_both_ends(results, tables):
    records, (row,) = api.load_records(results, "vegas1", "most-home"), tables.most_home
    unproved = (records.cards_home < records.cards_home_bound).sum()
    assert (row.deals, row.unproved) == (150, unproved) != (150, 0)
    for cards_home, end, sign in (
        (records.cards_home, row.dollars_low, -1),
        (records.cards_home_bound, row.dollars_high, 1),
    ):
        dollars = 5 * cards_home - 52
        assert end == pytest.approx(dollars.mean() + sign * 1.96 * dollars.sem(), abs=1.5)
    assert row.dollars == pytest.approx(5 * records.cards_home.mean() - 52)


def test_the_spread_of_lengths_is_of_the_wins_and_stands_beside_ksolves(results, tables):
    records = api.load_records(results, "turn1", "fewest-moves")
    wins, (ours, theirs) = records[records.verdict == "winnable"], tables.fewest_moves
    assert records.length.isna().tolist() == (records.verdict != "winnable").tolist()
    assert (ours.deals, ours.wins) == (12, len(wins)) != (12, 12)
    assert ours.proved == (wins.length == wins.length_bound).sum()
    assert ours.mean == pytest.approx(wins.length.mean())
    assert (ours.percentile_5, ours.percentile_95) == (wins.length.min(), wins.length.max())
    assert (theirs.source, theirs.variant, theirs.mean) == ("KSolve", "turn1", 111.77)


def test_a_false_bound_fails_the_checks_and_the_audit(results, tmp_path):
    folder = shutil.copytree(results.parent, tmp_path / "copy")
    planned = plan_study(load_config(folder=folder), folder / "results")
    (series,) = planned.of(FewestMoves)
    *_, bounds = series.task.cross_check(series, planned)
    assert (bounds.check, bounds.deals) == ("bounds held against players", 12)
    won = api.load_records(results, "turn1", "simple").won.idxmax()
    for row, column in ((won, "length_bound"), (4, "length_bound"), (4, "length")):
        shutil.copy(results / "shards.csv", folder / "results")
        forge(series.shards[0].path, column, row, 400)
    with pytest.raises(MismatchError, match="passed in games/turn1/simple"):
        list(series.task.cross_check(series, planned))
    with pytest.raises(MismatchError, match="seed 5: length is stored as 400"):
        series.task.referee(series, 3)
    audit = "audit", 5, "--goal", "fewest-moves", "--max-nodes", 1000
    assert "length is stored as 400" in klondike(*audit, cwd=folder, status=1)


def test_the_gamblers_tables_equal_pandas(results, tables):
    simple, guide = (
        api.load_records(results, "vegas1", name).score for name in ("simple", "guide")
    )
    row, (pair,), gaps = tables.gambler[0], tables.dollar_pairs, (guide - simple).dropna()
    assert (row.player, row.median_dollars) == ("simple", simple.median())
    assert row.losing == pytest.approx((simple < 0).mean())
    sums = np.random.RandomState(0).choice(simple, (50_000, 10)).sum(axis=1)
    assert row.ahead_10 == pytest.approx((sums > 0).mean(), abs=0.01)
    assert (pair.player, pair.deals, pair.player_made_more) == ("guide", 1700, (gaps > 0).sum())
    assert pair.low < pair.difference == pytest.approx(gaps.mean())


def test_ksolves_vegas_deals_are_taken_for_another_sample():
    full = Tables(ROOT / "results/full")
    (row,) = (row for row in full.comparison if row.source == "KSolve")
    assert (row.variant, row.published, row.test) == (
        "vegas1",
        0.2785,
        "interval for the difference",
    )
    assert row.deals == next(each.deals for each in full.winnability if each.variant == "vegas1")


def test_each_step_of_knowledge_is_paired_with_the_one_before(results, tables):
    def wins(variant, player):
        records = load_records(results, variant, player)[:60]
        return records.verdict == "winnable" if player == "solver" else records.won

    steps = [
        ("turn1", "simple"),
        ("turn1", "planner"),
        ("turn1-undo", "planner"),
        ("turn1", "solver"),
    ]
    assert [(row.played_at, row.player) for row in tables.knowledge] == steps
    assert [row.wins for row in tables.knowledge] == [wins(*step).sum() for step in steps]
    for row, before in zip(tables.knowledge[1:], steps, strict=False):
        gains = wins(row.played_at, row.player).astype(int) - wins(*before)
        margin = 1.96 * gains.std() / 60**0.5
        assert row.gain == pytest.approx(gains.mean())
        assert (row.gain_low, row.gain_high) == pytest.approx(
            (row.gain - margin, row.gain + margin), abs=0.04
        )


def test_a_variant_that_differs_only_in_sight_has_the_rows_of_the_records_that_it_shares(
    whole, tables
):
    assert [str(each.task) for each in whole.series if each.task.variant == "turn1-undo"] == [
        "games/turn1-undo/planner"
    ]
    rates = {(row.variant, row.player): row.wins for row in tables.win_rates}
    assert rates["turn1-undo", "simple"] == rates["turn1", "simple"]
    assert rates["turn1-undo", "planner"] > rates["turn1", "planner"]
    ceilings = {row.variant: row.winnable for row in tables.winnability}
    assert ceilings["turn1-undo"] == ceilings["turn1"]
    for player in ("solver", "simple"):
        shared, own = (
            load_records(whole.results, name, player) for name in ("turn1-undo", "turn1")
        )
        assert shared.equals(own)
