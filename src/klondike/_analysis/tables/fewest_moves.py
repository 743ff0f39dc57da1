"""How few moves a win takes, beside the published figures for the same rules."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from klondike._analysis.literature import literature
from klondike._analysis.tables import Tables
from klondike._analysis.tallies import mean, quantile, tally_together
from klondike._analysis.wins import wins_of
from klondike._game.verdicts import MEASURES, Goal
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import bootstrap_mean

OURS = "this study"


@dataclass(frozen=True)
class Lengths:
    """Of the shortest wins found. At `low`, one that is not proved counts as its bound."""

    variant: str
    rules: str
    source: str
    deals: int
    wins: int
    proved: int
    mean: float
    low: float | None
    high: float | None
    percentile_5: int
    median: int
    percentile_95: int
    max_nodes: int | None
    example: int | None  # the first seed that is won


def series(study: Study) -> list[Series]:
    return study.solves_for(Goal.FEWEST_MOVES)


def rows(study: Study, _tables: Tables) -> list[Lengths]:
    return [row for solves in series(study) for row in _lengths(solves)]


def _lengths(solves: Series) -> Iterator[Lengths]:
    task, counts = solves.task, tally_together(solves, *MEASURES[Goal.FEWEST_MOVES])
    lengths, bounds, proved = Counter[int](), Counter[int](), 0
    for (length, bound), deals in counts.items():
        if length is not None:
            lengths[length] += deals
            bounds[bound] += deals
            proved += deals * (length == bound)
    if not lengths:
        return

    variant, rules = task.variant, str(task.rules)
    short, median, long = (quantile(lengths, share) for share in (0.05, 0.5, 0.95))
    low, high = bootstrap_mean(bounds)[0], bootstrap_mean(lengths)[1]
    ours = counts.total(), lengths.total(), proved, mean(lengths), low, high
    example = next(wins.first_seed_where(wins.won) for wins in wins_of(solves) if wins.won.any())
    yield Lengths(variant, rules, OURS, *ours, short, median, long, task.budget, example)
    for each in literature().fewest_moves:
        if each.rules.match(task.played_rules):
            theirs = each.sample, each.proved, each.proved, each.mean, None, None
            yield Lengths(variant, rules, each.source, *theirs, *each.percentiles, None, None)
