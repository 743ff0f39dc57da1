"""The ceiling: how many deals can be won with every card known."""

from klondike.players._catalogue import Knowledge
from klondike.solver._verdicts import Proof, Verdict
from klondike.study._rows import Winnability
from klondike.study._series import Series
from klondike.study._tables.statistics import wilson_with_unknowns
from klondike.study._tables.tallies import mean, tally


def winnability(series: Series, first: int | None = None) -> Winnability:
    counts = tally(series, "verdict", "proof", "nodes", first=first)
    verdicts, proofs = counts["verdict"], counts["proof"]
    deals, won, unknown = verdicts.total(), verdicts[Verdict.WINNABLE], verdicts[Verdict.UNKNOWN]
    return Winnability(
        series.task.variant,
        str(series.task.rules),
        Knowledge.THOUGHTFUL,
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
