"""The most cards that can be brought home, and so the most that Vegas can pay."""

from collections import Counter
from dataclasses import dataclass

from klondike._analysis.tables import Tables
from klondike._analysis.tallies import mean, tally_together
from klondike._game.rules import payoff
from klondike._game.verdicts import MEASURES, Goal
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import bootstrap_mean


@dataclass(frozen=True)
class MostHome:
    """A deal that is not proved counts as its line at a low end, and as its bound at a high one."""

    variant: str
    rules: str
    knowledge: str
    deals: int
    unproved: int
    cards_home: float  # the mean of the lines found
    cards_home_low: float | None
    cards_home_high: float | None
    dollars: float | None
    dollars_low: float | None
    dollars_high: float | None
    max_nodes: int


def series(study: Study) -> list[Series]:
    return study.solves_for(Goal.MOST_HOME)


def rows(study: Study, _tables: Tables) -> list[MostHome]:
    return list(map(_most_home, series(study)))


def _most_home(solves: Series) -> MostHome:
    task, counts = solves.task, tally_together(solves, *MEASURES[Goal.MOST_HOME])
    lines, bounds = Counter[int](), Counter[int]()
    for (line, bound), deals in counts.items():
        lines[line] += deals
        bounds[bound] += deals
    cards, low, high = mean(lines), bootstrap_mean(lines)[0], bootstrap_mean(bounds)[1]

    def dollars(cards_home: float | None) -> float | None:
        return None if cards_home is None else payoff(task.played_rules.scoring, cards_home)

    return MostHome(
        task.variant,
        str(task.rules),
        task.knowledge,
        counts.total(),
        sum(deals for (line, bound), deals in counts.items() if line != bound),
        cards,
        low,
        high,
        dollars(cards),
        dollars(low),
        dollars(high),
        task.budget or 0,
    )
