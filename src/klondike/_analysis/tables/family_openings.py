"""Opening layouts in each variant that has a layout or a way of building of its own."""

from dataclasses import dataclass

from klondike._analysis.tables import Tables
from klondike._analysis.tallies import tally
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import wilson

# Each statistic counts the deals in which this column is not 0.
_COLUMNS = {
    "hidden_ace": "hidden_aces",
    "face_up_ace": "face_up_aces",
    "no_opening_move": "no_opening_move",
}


@dataclass(frozen=True)
class FamilyOpeningRate:
    variant: str
    statistic: str
    deals: int
    count: int
    rate: float
    low: float
    high: float


def series(study: Study) -> list[Series]:
    return study.family_openings


def rows(study: Study, _tables: Tables) -> list[FamilyOpeningRate]:
    rates = []
    for openings in study.family_openings:
        counts, deals = tally(openings, *_COLUMNS.values()), len(openings.seeds)
        for statistic, column in _COLUMNS.items():
            count = deals - counts[column][0]
            about = openings.task.variant, statistic
            rates.append(FamilyOpeningRate(*about, deals, count, *wilson(count, deals)))
    return rates
