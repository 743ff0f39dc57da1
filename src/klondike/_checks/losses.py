"""No win anywhere in a study may belie one of the solver's losses."""

from collections.abc import Iterator

from klondike._analysis.wins import side_by_side
from klondike._checks.check import Check
from klondike._checks.referee import mismatch
from klondike._records.series import Series
from klondike._records.tasks import Kind


def check_losses(series: Series, others: list[Series]) -> Iterator[Check]:
    """One check for the players, and one for the solver in other variants."""
    rules = series.task.rules
    for kind, name in ((Kind.GAMES, "players"), (Kind.SOLVES, "other variants")):
        witnesses = [
            other
            for other in others
            if other.task.kind is kind and other != series
            if rules and other.task.rules and other.task.rules.wins_carry_over_to(rules)
        ]
        if witnesses:
            deals = max(_check_against(series, witness) for witness in witnesses)
            yield Check(f"losses held against {name}", series.task.variant, series.task.who, deals)


def _check_against(series: Series, witness: Series) -> int:
    """The number of lost deals that both series have."""
    losses = 0
    for ours, theirs in side_by_side(series, witness):
        if (seed := ours.first_seed_where(ours.lost & theirs.won)) is not None:
            raise mismatch(series, seed, f"stored as unwinnable, but won in {witness.task}")
        losses += int(ours.lost.sum())
    return losses
