"""Exact values against published counts, and intervals against worked examples and simulation."""

from fractions import Fraction
from itertools import groupby, product

import numpy as np
import pytest
from scipy import stats

from klondike import _statistics as statistics
from klondike._analysis import exact
from klondike._analysis.tables.published import chances_of_streaks
from klondike._classic.openings import inspect_openings
from klondike._classic.shuffle import shuffle


def test_exact_values_equal_the_published_counts():
    assert 1 - exact.aces_among(21)[0] == Fraction(6836, 7735)
    assert exact.opening_moves()[0] == Fraction(11_723_496, 133_784_560)
    assert exact.unplayable(3) == Fraction(72_099_595_172_416, 28_837_689_349_669_200)
    assert exact.unplayable(1) == Fraction(89_367_495_137_280, 504_856_874_125_287_684_000)


def test_the_distribution_of_opening_moves_fits_a_sample():
    chances = exact.opening_moves()
    assert sum(chances.values()) == 1
    moves = inspect_openings(shuffle(np.arange(200_000))).opening_moves
    expected = [float(chances[n]) for n in range(7)]
    expected = np.array([*expected, 1 - sum(expected)]) * len(moves)
    assert stats.chisquare(np.bincount(np.minimum(moves, 7)), expected).pvalue > 0.01


def test_wilson_equals_its_formula():
    z, n, p = 1.959964, 10_000, 0.4158
    centre, margin = p + z * z / (2 * n), z * (p * (1 - p) / n + z * z / (4 * n * n)) ** 0.5
    ends = [(centre + sign * margin) / (1 + z * z / n) for sign in (-1, 1)]
    assert statistics.wilson(4158, n) == pytest.approx((p, *ends))


@pytest.mark.parametrize(("count", "deals"), [(0, 1), (1, 1), (0, 50), (3, 50), (7, 10**7)])
def test_wilson_equals_scipys(count, deals):
    theirs = stats.binomtest(count, deals).proportion_ci(0.95, "wilson")
    assert statistics.wilson(count, deals)[1:] == pytest.approx(theirs, rel=1e-12, abs=0)


def binomial_cases():
    random_state = np.random.RandomState(3)
    for deals in (1, 2, 7, 200, 10**6, 10**9):
        for chance in (0, 1.77e-10, 0.0025, 0.25, 0.5, 6836 / 7735, 1):
            spread = (deals * chance * (1 - chance)) ** 0.5 + 1
            away = [0, -30, 30, *random_state.normal(0, 2, 2)]  # in standard deviations
            counts = np.clip(np.round(deals * chance + spread * np.array(away)), 0, deals)
            yield from ((int(count), deals, chance) for count in sorted({0, deals, *counts}))


def test_the_binomial_test_equals_scipys():
    cases = list(binomial_cases())
    theirs = [stats.binomtest(*case).pvalue for case in cases]
    assert any(0 < p < 1e-150 for p in theirs)
    for case, p in zip(cases, theirs, strict=True):
        assert statistics.binomial_p(*case) == pytest.approx(p, rel=0.005, abs=1e-300), case


def test_a_p_value_that_is_a_tie_is_rounded_as_scipys_is():
    for deals in range(1, 13):
        for count in range(deals + 1):
            theirs = stats.binomtest(count, deals).pvalue
            assert statistics.binomial_p(count, deals, 0.5) == float(f"{theirs:.3g}")


def covered(intervals, truth):
    return np.mean([low <= truth <= high for *_, low, high in intervals])


def test_the_interval_for_a_difference_covers_the_truth():
    counts = np.random.RandomState(1).binomial([300, 500], [0.3, 0.1], (400, 2)).tolist()
    rates = [(statistics.wilson(a, 300), statistics.wilson(b, 500)) for a, b in counts]
    assert 0.92 < covered([statistics.difference(*pair) for pair in rates], 0.2) < 0.98


def test_the_paired_interval_covers_the_truth():
    splits = np.random.RandomState(2).multinomial(500, [0.08, 0.03, 0.89], 4000)
    intervals = [statistics.paired_difference(a, b, 500) for a, b, _ in splits]
    assert 0.935 < covered(intervals, 0.05) < 0.965


def test_mcnemars_test_is_a_sign_test():
    assert statistics.paired_p(1, 9) == pytest.approx(22 / 1024, rel=0.01)
    assert statistics.paired_p(0, 0) == 1


def test_the_bootstrap_leans_with_a_skewed_payoff():
    counts = {-52: 490, 208: 10}
    low, high = statistics.bootstrap_mean(counts)
    ends = -52 + 260 * stats.binom.ppf([0.025, 0.975], 500, 0.02) / 500
    assert (low, high) == pytest.approx(ends, abs=0.53)
    assert statistics.bootstrap_mean({-52: 5}) == (None, None)


PAYOFFS, SHARES = np.array([-10, -5, 0, 40]), np.array([0.3, 0.35, 0.25, 0.1])


def ahead(times, terms):
    return statistics.chance_of_positive_sum(dict(zip(PAYOFFS, times, strict=True)), terms)


@pytest.mark.parametrize("terms", [1, 10, 100, 1000])
def test_the_chance_of_being_ahead_equals_a_simulation_and_its_interval_covers_it(terms):
    chance = np.random.RandomState(terms)
    truth = (chance.multinomial(terms, SHARES, 200_000) @ PAYOFFS > 0).mean()
    assert ahead(np.int64(1000 * SHARES), terms).value == pytest.approx(truth, abs=0.003)
    samples = [ahead(times, terms) for times in chance.multinomial(2000, SHARES, 300)]
    assert 0.91 < np.mean([low <= truth <= high for _, low, high in samples]) < 0.985


def test_breaking_even_is_not_ahead_and_a_short_sample_says_nothing():
    assert statistics.chance_of_positive_sum({-5: 50, 5: 50}, 2).value == 0.25
    assert statistics.chance_of_positive_sum({-5: 100}, 10) == (0, 0, 0)
    assert statistics.chance_of_positive_sum({-5: 50, 5: 50}, 1000) == (None, None, None)


@pytest.mark.parametrize(("deals", "population"), [(1_000_000, 1_071_884), (20_000, 1_000_000)])
def test_a_subsets_interval_is_as_wide_as_the_hypergeometrics(deals, population):
    least, most = stats.hypergeom.interval(0.95, population, round(0.8193 * population), deals)
    _, low, high = statistics.wilson(round(0.8193 * deals), deals, population)
    assert (low * deals, high * deals) == pytest.approx((least, most), abs=2.5)


@pytest.mark.parametrize("rate", [0, 0.17, 0.54, 1])
def test_the_chances_of_losing_streaks_equal_a_count_of_every_sitting(rate):
    chances = np.zeros(10)
    for wins in product([0, 1], repeat=10):
        longest = max((len(list(run)) for won, run in groupby(wins) if not won), default=0)
        chances[:longest] += rate ** sum(wins) * (1 - rate) ** (10 - sum(wins))
    assert chances_of_streaks(rate, 10) == pytest.approx(chances)


def test_the_test_for_trend_is_that_of_a_correlation():
    """Cochran and Armitage's statistic is the deals times the square of Pearson's r."""
    counts = {0: (10, 50), 1: (19, 60), 2: (0, 0), 4: (17, 40)}
    values = [value for value, (_, deals) in counts.items() for _ in range(deals)]
    won = [place < wins for wins, deals in counts.values() for place in range(deals)]
    fit = stats.linregress(values, won)
    slope, p = statistics.trend(counts)
    assert slope.value == pytest.approx(fit.slope)
    assert p == pytest.approx(stats.chi2.sf(len(won) * fit.rvalue**2, 1), rel=5e-3)
    assert statistics.trend({0: (0, 5), 1: (0, 9)}) is statistics.trend({3: (2, 9)}) is None


def test_holms_method_stops_at_the_first_test_that_fails():
    assert statistics.holm([0.03, 0.012, 0.016, 0.04]) == [False, True, True, False]
    assert statistics.holm([0.04, 0.02]) == [True, True]
