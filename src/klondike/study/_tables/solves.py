"""The ceiling: how many deals can be won with every card known."""

import numpy as np

from klondike.solver._verdicts import Proof, Verdict
from klondike.study._reading import batches
from klondike.study._rows import BudgetRate, Winnability
from klondike.study._series import Series
from klondike.study._tables.statistics import wilson, wilson_with_unknowns
from klondike.study._tables.tallies import mean, tally

_BUDGETS = [lead * 10**power for power in range(1, 16) for lead in (1, 3)]


def winnability(series: Series, first: int | None = None) -> Winnability:
    counts = tally(series, "verdict", "proof", "nodes", first=first)
    verdicts, proofs = counts["verdict"], counts["proof"]
    deals, won, unknown = verdicts.total(), verdicts[Verdict.WINNABLE], verdicts[Verdict.UNKNOWN]
    return Winnability(
        series.task.variant,
        str(series.task.rules),
        series.task.knowledge,
        deals,
        won,
        verdicts[Verdict.UNWINNABLE],
        unknown,
        *wilson_with_unknowns(won, unknown, deals),
        max_nodes=series.task.budget or 0,
        mean_nodes=mean(counts["nodes"]),
        lost_blocked=proofs[Proof.BLOCKED],
        lost_easier_game=proofs[Proof.EASIER_GAME],
        lost_search=proofs[Proof.SEARCH],
    )


def wins_by_budget(series: Series) -> list[BudgetRate]:
    """The search does not depend on its budget, so one run answers for every smaller one."""
    most = series.task.budget or 0
    budgets = [*(nodes for nodes in _BUDGETS if nodes < most), most]
    wins, deals = np.zeros(len(budgets), np.int64), len(series.seeds)
    for batch in batches(series, ["verdict", "nodes"]):
        needed = np.sort(batch["nodes"][batch["verdict"] == Verdict.WINNABLE].to_numpy())
        wins += np.searchsorted(needed, budgets, "right")
    return [
        BudgetRate(series.task.variant, nodes, deals, won, *wilson(won, deals))
        for nodes, won in zip(budgets, wins.tolist(), strict=True)
    ]
