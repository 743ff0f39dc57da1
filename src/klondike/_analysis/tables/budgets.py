"""The deals that the solver wins within so many nodes."""

from dataclasses import dataclass

import numpy as np

from klondike._analysis.tables import Tables
from klondike._analysis.wins import has_label
from klondike._game.verdicts import Verdict
from klondike._records.reader import series_batches
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import wilson

_BUDGETS = [lead * 10**power for power in range(1, 16) for lead in (1, 3)]


@dataclass(frozen=True)
class BudgetRate:
    variant: str
    nodes: int
    deals: int
    wins: int
    rate: float
    low: float
    high: float


def series(study: Study) -> list[Series]:
    return study.solves


def rows(study: Study, _tables: Tables) -> list[BudgetRate]:
    return [row for solves in study.solves for row in _wins_by_budget(solves)]


def budgets_within(solves: Series) -> list[int]:
    most = solves.task.budget or 0
    return [*(nodes for nodes in _BUDGETS if nodes < most), most]


def _wins_by_budget(solves: Series) -> list[BudgetRate]:
    """The search does not depend on its budget, so one run answers for every smaller one."""
    budgets = budgets_within(solves)
    wins, deals = np.zeros(len(budgets), np.int64), len(solves.seeds)
    for batch in series_batches(solves, ["verdict", "nodes"]):
        needed = batch["nodes"].to_numpy()[has_label(batch["verdict"], Verdict.WINNABLE)]
        wins += np.searchsorted(np.sort(needed), budgets, "right")
    return [
        BudgetRate(solves.task.variant, nodes, deals, won, *wilson(won, deals))
        for nodes, won in zip(budgets, wins.tolist(), strict=True)
    ]
