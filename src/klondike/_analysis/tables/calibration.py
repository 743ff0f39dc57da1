"""What each layout model said of its tested deals, against how they went."""

from dataclasses import dataclass

import numpy as np

from klondike._analysis.tables import Tables, model
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import wilson

TABLES = ("model",)


@dataclass(frozen=True)
class Calibration:
    """A tenth of the tested deals, from the least promising up."""

    variant: str
    player: str
    tenth: int
    deals: int
    predicted: float
    rate: float
    low: float
    high: float


def series(study: Study) -> list[Series]:
    return model.series(study)


def rows(study: Study, tables: Tables) -> list[Calibration]:
    tenths = []
    for split in model.splits(study):
        task, won, chances = split.task, split.won[split.tested], split.tested_chances(tables.model)
        for tenth, deals in enumerate(np.array_split(np.argsort(chances, kind="stable"), 10), 1):
            predicted, rate = (
                float(chances[deals].mean()),
                wilson(int(won[deals].sum()), len(deals)),
            )
            tenths.append(Calibration(task.variant, task.who, tenth, len(deals), predicted, *rate))
    return tenths
