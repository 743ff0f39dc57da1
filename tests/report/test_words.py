"""Rounding never makes a rare event impossible, or a likely one certain."""

from types import SimpleNamespace as Row

from klondike._report.words import percent, rate_and_span, share_winnable, span


def test_rates_near_the_ends_get_more_places():
    assert [percent(rate) for rate in (0, 0.0004, 0.421, 0.9996, 1)] == [
        "0.0%",
        "0.040%",
        "42.1%",
        "99.96%",
        "100.0%",
    ]
    assert rate_and_span(0.0004, 0.00016, 0.001) == ("0.040%", "0.016% to 0.10%")


def test_a_lower_bound_is_rounded_down():
    rows = (Row(winnable=won, unknown=1, deals=10_000, rate=won / 10_000) for won in (9, 8299))
    assert list(map(share_winnable, rows)) == ["at least 0.090%", "at least 82.9%"]


def test_an_interval_gets_places_until_it_has_a_width():
    assert span(0.00246, 0.00251) == "0.246% to 0.251%"
    assert span(0.5, 0.5) == "50.00% to 50.00%"
