"""What it costs the ceiling to send low cards home at once."""

from klondike._analysis.tables import Tables
from klondike._analysis.tables.rules import Freedom, worth_of
from klondike._records.series import Series
from klondike._records.study import Study


def series(study: Study) -> list[Series]:
    return [solves for both in _pairs(study) for solves in both]


def rows(study: Study, _tables: Tables) -> list[Freedom]:
    return [worth_of("holding low cards back", *both) for both in _pairs(study)]


def _pairs(study: Study) -> list[tuple[Series, Series]]:
    return [
        (free, hasty)
        for hasty in study.hasty_solves
        for free in study.solves
        if free.task.variant == hasty.task.variant
    ]
