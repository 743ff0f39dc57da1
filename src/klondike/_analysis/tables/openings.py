"""Opening layouts: each statistic beside its exact value, and the published one."""

from dataclasses import dataclass
from fractions import Fraction

from klondike._analysis import exact
from klondike._analysis.literature import literature
from klondike._analysis.tables import Tables
from klondike._analysis.tallies import tally
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import binomial_p, wilson


@dataclass(frozen=True)
class OpeningRate:
    statistic: str
    value: int | None  # for a distribution: the number of Aces or moves
    deals: int
    count: int
    rate: float
    low: float
    high: float
    exact: float
    exact_fraction: str
    p_value: float  # binomial test of the count against the exact value
    published: float | None
    source: str


def series(study: Study) -> list[Series]:
    return [study.openings]


def rows(study: Study, _tables: Tables) -> list[OpeningRate]:
    return opening_rates(study.openings)


def opening_rates(openings: Series, first: int | None = None) -> list[OpeningRate]:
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
    counts = tally(openings, *distributions, *events, first=first)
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
