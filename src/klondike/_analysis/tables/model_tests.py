"""Each layout model on deals that it was not fitted to."""

from dataclasses import dataclass

import numpy as np

from klondike._analysis.tables import Tables, model
from klondike._records.series import Series
from klondike._records.study import Study

TABLES = ("model",)


@dataclass(frozen=True)
class ModelTest:
    variant: str
    player: str
    knowledge: str
    fitted_on: int
    tested_on: int
    first_tested: int  # a seed
    brier: float  # the mean squared error of its chances
    brier_of_constant: float  # of giving every deal the win rate of the fitted deals


def series(study: Study) -> list[Series]:
    return model.series(study)


def rows(study: Study, tables: Tables) -> list[ModelTest]:
    tests = []
    for split in model.splits(study):
        task, won = split.task, split.won[split.tested]
        forecasts = split.tested_chances(tables.model), split.won[split.fitted].mean()
        briers = (float(np.mean((chances - won) ** 2)) for chances in forecasts)
        sizes = len(split.fitted), len(won), split.seeds[split.tested[0]]
        tests.append(ModelTest(task.variant, task.who, task.knowledge, *sizes, *briers))
    return tests
