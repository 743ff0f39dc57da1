"""Intervals and tests, all at 95%. docs/method.md says which is used where."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from math import ceil, erfc, exp, floor, hypot, inf, lgamma, log, log1p, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

LEVEL = 0.05
_Z = NormalDist().inv_cdf(1 - LEVEL / 2)

_RESAMPLES = 10_000
_FEWEST_TO_RESAMPLE = 100  # below this a sample may hold no big win, and so look far too steady
_AS_LIKELY = 1e-7  # two chances whose logarithms are this close count as equal
_MOST_SUMS = 2**22
_NEGLIGIBLE = 1e-9  # a chance that is lost in a Fourier transform's rounding


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def mean(counts: Mapping[int, int]) -> float:
    """The mean of a sample, from how often each value came up."""
    return sum(value * times for value, times in counts.items()) / sum(counts.values())


def quantile(counts: Mapping[int, int], share: float) -> int:
    """The least value that so large a share does not pass."""
    times = list(counts.values())
    return int(np.quantile(list(counts), share, weights=times, method="inverted_cdf"))


def wilson(count: int, deals: int, population: float = inf) -> Estimate:
    """Wilson's interval for a rate. It is narrower if the sample is much of its population."""
    z = _Z * sqrt(1 - (deals - 1) / (population - 1))
    centre, scale = count + z**2 / 2, deals + z**2
    margin = z * sqrt(count * (deals - count) / deals + z**2 / 4)
    low = (centre - margin) / scale if count else 0.0
    return Estimate(count / deals, low, (centre + margin) / scale if count < deals else 1.0)


def wilson_with_unknowns(won: int, unknown: int, deals: int, population: float = inf) -> Estimate:
    """Blake and Gent's interval: unknowns count as lost at the low end, and won at the high end."""
    low, high = wilson(won, deals, population).low, wilson(won + unknown, deals, population).high
    return Estimate(won / deals, low, high)


def binomial_p(count: int, deals: int, chance: float) -> float:
    """The two-sided exact test, to three digits: the chance of any count that is no likelier.

    `scipy.stats.binomtest` gives the same, but takes a second to import.
    """
    expected = deals * chance
    if count == expected:
        return 1.0
    if chance in (0, 1):
        return 0.0

    def log_chance(k: int) -> float:
        ways = lgamma(deals + 1) - lgamma(k + 1) - lgamma(deals - k + 1)
        return ways + k * log(chance) + (deals - k) * log1p(-chance)

    # The two tails are the counts up to `low`, and those from `high` on.
    level = log_chance(count) + _AS_LIKELY
    if count < expected:
        others = range(ceil(expected), deals + 1)
        low, high = count, others.start + bisect_left(others, -level, key=lambda k: -log_chance(k))
    else:
        low, high = bisect_right(range(floor(expected) + 1), level, key=log_chance) - 1, count
    total, odds = 0.0, chance / (1 - chance)
    if low >= 0:
        total += exp(log_chance(low)) * _tail_over_its_first(deals - low, deals, 1 / odds)
    if high <= deals:
        total += exp(log_chance(high)) * _tail_over_its_first(high, deals, odds)
    # Rounding to ten digits first keeps a tie, such as 1/32, from being decided by float error.
    return float(f"{float(f'{min(total, 1):.10g}'):.3g}")


def _tail_over_its_first(first: int, deals: int, odds: float) -> float:
    """The chance of `first` or more, over that of just `first`, which is no less than the mean."""
    reach = 5 * ceil(sqrt(deals))  # at least ten standard deviations, past which nothing is left
    counts = np.arange(first, min(first + reach, deals))
    return 1 + float(np.cumprod((deals - counts) / (counts + 1) * odds).sum())


def difference(ours: Estimate, theirs: Estimate) -> Estimate:
    """The difference of two independent rates, from their Wilson intervals: Newcombe's method."""
    gap = ours.value - theirs.value
    below = hypot(ours.value - ours.low, theirs.high - theirs.value)
    above = hypot(ours.high - ours.value, theirs.value - theirs.low)
    return Estimate(gap, gap - below, gap + above)


def paired_difference(only_first: int, only_second: int, deals: int) -> Estimate:
    """The difference of two rates on the same deals, with Bonett and Price's interval.

    That is Wald's, with one more deal each way.
    """
    first, second = (only_first + 1) / (deals + 2), (only_second + 1) / (deals + 2)
    margin = _Z * sqrt((first + second - (first - second) ** 2) / (deals + 2))
    low, high = first - second - margin, first - second + margin
    return Estimate((only_first - only_second) / deals, max(low, -1.0), min(high, 1.0))


def paired_p(only_first: int, only_second: int) -> float:
    """McNemar's exact test."""
    split = only_first + only_second
    return binomial_p(only_first, split, 0.5) if split else 1.0


def trend(counts: Mapping[int, tuple[int, int]]) -> tuple[Estimate, float] | None:
    """Cochran and Armitage's test, given the wins and the deals at each value of a fact.

    It returns the slope of the rate on the value, and the two-sided p to three digits.
    """
    wins, deals = (sum(each) for each in zip(*counts.values(), strict=True))
    if not 0 < wins < deals or sum(n > 0 for _, n in counts.values()) < 2:
        return None
    middle = sum(value * n for value, (_, n) in counts.items()) / deals
    spread = sum(n * (value - middle) ** 2 for value, (_, n) in counts.items())
    slope = sum(won * (value - middle) for value, (won, _) in counts.items()) / spread
    error = sqrt(wins / deals * (1 - wins / deals) / spread)
    p = erfc(abs(slope) / error / sqrt(2))
    return Estimate(slope, slope - _Z * error, slope + _Z * error), float(f"{p:.3g}")


def holm(p_values: Sequence[float]) -> list[bool]:
    """Which of many tests are significant, with LEVEL the chance of any false one among them."""
    ranked = sorted(p_values)
    failed = (p for rank, p in enumerate(ranked) if p * (len(ranked) - rank) >= LEVEL)
    limit = next(failed, inf)
    return [p < limit for p in p_values]


def bootstrap_mean(counts: Mapping[int, int]) -> tuple[float, float] | tuple[None, None]:
    """The percentile interval for a mean, from how often each value came up."""
    values, times = np.array(sorted(counts.items())).T
    deals = times.sum()
    if deals < _FEWEST_TO_RESAMPLE:
        return None, None
    random_state = np.random.RandomState(0)  # NumPy keeps this generator's stream the same for ever
    means = random_state.multinomial(deals, times / deals, _RESAMPLES) @ values / deals
    low, high = np.quantile(means, [LEVEL / 2, 1 - LEVEL / 2])
    return float(low), float(high)


def chance_of_positive_sum(
    counts: Mapping[int, int], terms: int
) -> Estimate | tuple[None, None, None]:
    """The chance that so many values, drawn from these, add up to more than 0. To four places.

    Its interval is the delta method's, on the probit scale. It needs a sample as long as the sum.
    """
    values, times = np.array(sorted(counts.items())).T
    deals, step = times.sum(), np.gcd.reduce(values - values[0]) or 1
    places, shares = (values - values[0]) // step, times / deals
    sums = (terms - 1) * places[-1] + 1
    if deals < max(terms, _FEWEST_TO_RESAMPLE) or sums > _MOST_SUMS:
        return None, None, None

    size = 2 ** int(sums).bit_length()
    others = np.fft.irfft(np.fft.rfft(np.bincount(places, shares), size) ** (terms - 1))[:sums]
    totals = (terms - 1) * values[0] + step * np.arange(sums)
    tails = np.append(others[::-1].cumsum()[::-1], 0)
    given_last = tails[np.searchsorted(totals, -values, "right")]
    chance = float(shares @ given_last)
    if not _NEGLIGIBLE < chance < 1 - _NEGLIGIBLE:
        return Estimate(*[float(round(chance))] * 3)
    normal, error = NormalDist(), terms * sqrt(shares @ (given_last - chance) ** 2 / deals)
    probit = normal.inv_cdf(chance)
    margin = _Z * error / normal.pdf(probit)
    return Estimate(*(round(normal.cdf(probit + shift), 4) for shift in (0, -margin, margin)))
