"""Opening layouts: each statistic beside its exact value, and the published one."""

from fractions import Fraction

from klondike.study._literature import literature
from klondike.study._rows import OpeningRate
from klondike.study._series import Series
from klondike.study._tables import exact
from klondike.study._tables.statistics import binomial_p, wilson
from klondike.study._tables.tallies import tally


def opening_rates(series: Series, first: int | None = None) -> list[OpeningRate]:
    distributions = {
        "hidden_aces": exact.aces_among(exact.FACE_DOWN),
        "face_up_aces": exact.aces_among(exact.FACE_UP),
        "opening_moves": exact.opening_moves(),
    }
    events = {
        "no_opening_move": distributions["opening_moves"][0],
        "unplayable_turn1": exact.unplayable(1),
        "unplayable_turn3": exact.unplayable(3),
    }
    counts = tally(series, *distributions, *events, first=first)
    deals = counts["hidden_aces"].total()

    def row(statistic: str, value: int | None, count: int, chance: Fraction) -> OpeningRate:
        figure = next((f for f in literature().every_figure if f.measure == statistic), None)
        return OpeningRate(
            statistic,
            value,
            deals,
            count,
            *wilson(count, deals),
            exact=float(chance),
            exact_fraction=str(chance),
            p_value=binomial_p(count, deals, float(chance)),
            published=figure.published if figure else None,
            source=figure.source if figure else "",
        )

    rows = [
        row(name[:-1], None, deals - counts[name][0], 1 - distributions[name][0])
        for name in ("hidden_aces", "face_up_aces")
    ]
    rows += [row(name, None, counts[name][True], chance) for name, chance in events.items()]
    for name, chances in distributions.items():
        rows += [row(name, value, counts[name][value], chances[value]) for value in chances]
    return rows
