"""The ceiling: how many deals can be won with every card known."""

from dataclasses import dataclass

from klondike._analysis.tables import Tables
from klondike._analysis.tallies import mean, tally
from klondike._game.verdicts import Proof, Verdict
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import wilson_with_unknowns


@dataclass(frozen=True)
class Winnability:
    """`low` counts every unknown deal as lost, and `high` as won."""

    variant: str
    rules: str
    knowledge: str
    deals: int
    winnable: int
    unwinnable: int
    unknown: int
    rate: float  # of deals shown to be winnable
    low: float
    high: float
    max_nodes: int
    mean_nodes: float
    lost_blocked: int
    lost_easier_game: int
    lost_search: int


def series(study: Study) -> list[Series]:
    return study.solves


def rows(study: Study, _tables: Tables) -> list[Winnability]:
    return list(map(winnability, study.solves))


def winnability(solves: Series, first: int | None = None) -> Winnability:
    counts = tally(solves, "verdict", "proof", "nodes", first=first)
    verdicts, proofs = counts["verdict"], counts["proof"]
    deals, won, unknown = verdicts.total(), verdicts[Verdict.WINNABLE], verdicts[Verdict.UNKNOWN]
    return Winnability(
        solves.task.variant,
        str(solves.task.rules),
        solves.task.knowledge,
        deals,
        won,
        verdicts[Verdict.UNWINNABLE],
        unknown,
        *wilson_with_unknowns(won, unknown, deals),
        max_nodes=solves.task.budget or 0,
        mean_nodes=mean(counts["nodes"]),
        lost_blocked=proofs[Proof.BLOCKED],
        lost_easier_game=proofs[Proof.EASIER_GAME],
        lost_search=proofs[Proof.SEARCH],
    )
