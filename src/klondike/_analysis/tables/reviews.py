"""How much of each player's result is skill and how much is luck, and what its mistakes cost."""

from collections import Counter
from dataclasses import dataclass

from klondike._analysis.tables import TableRecipe, Tables
from klondike._players.advice import Label, Slip, unit_under
from klondike._stages.reviews import PARTS, Reviews
from klondike._stages.series import Series, Study
from klondike._statistics import bootstrap_mean, mean


@dataclass(frozen=True)
class Luck:
    """Means over a player's reviews. `start`, `skill` and `luck` add up to `end`."""

    variant: str
    player: str
    unit: str
    deals: int
    start: float
    skill: float
    skill_low: float | None
    skill_high: float | None
    luck: float
    luck_low: float | None
    luck_high: float | None
    end: float
    steps: int
    inaccuracies: int
    mistakes: int
    blunders: int
    losses: int
    faultless_losses: int  # with no step that is even an inaccuracy
    skill_in_losses: float | None
    luck_in_losses: float | None


@dataclass(frozen=True)
class Mistake:
    """One kind, among a player's steps that are at least inaccuracies."""

    variant: str
    player: str
    unit: str
    kind: str
    deals: int
    steps: int
    cost: float  # for each deal
    example: int  # the first seed in which this kind cost the most


def luck_rows(study: Study, _tables: Tables) -> list[Luck]:
    return list(map(_luck, study.of(Reviews)))


def _luck(series: Series) -> Luck:
    counts, lost = series.tally("start", "skill", "luck", "end", "steps", *Label), Counter[str]()
    for batch in series.batches(["won", "skill", "luck", *Label]):
        is_lost = ~batch["won"]
        lost["all"] += int(is_lost.sum())
        lost["faultless"] += int((is_lost & (sum(batch[label] for label in Label) == 0)).sum())
        lost.update({part: int(batch[part][is_lost].sum()) for part in ("skill", "luck")})

    def with_interval(name: str) -> tuple[float, float | None, float | None]:
        low, high = (end and end / PARTS for end in bootstrap_mean(counts[name]))
        return mean(counts[name]) / PARTS, low, high

    task, losses = series.task, lost["all"]
    steps, inaccuracies, mistakes, blunders = (
        sum(n * times for n, times in counts[name].items()) for name in ("steps", *Label)
    )
    return Luck(
        task.variant,
        task.player,
        unit_under(task.played_rules),
        len(series.seeds),
        mean(counts["start"]) / PARTS,
        *with_interval("skill"),
        *with_interval("luck"),
        mean(counts["end"]) / PARTS,
        steps,
        inaccuracies,
        mistakes,
        blunders,
        losses,
        lost["faultless"],
        lost["skill"] / losses / PARTS if losses else None,
        lost["luck"] / losses / PARTS if losses else None,
    )


def mistake_rows(study: Study, _tables: Tables) -> list[Mistake]:
    return [row for series in study.of(Reviews) for row in _mistakes(series)]


def _mistakes(series: Series) -> list[Mistake]:
    task, deals, totals = series.task, len(series.seeds), Counter[str]()
    dearest = dict.fromkeys(Slip, (0, 0))
    for batch in series.batches():
        totals.update({name: int(column.sum()) for name, column in batch.items()})
        for slip in Slip:
            costs = batch[f"{slip}_cost"]
            if costs.max() > dearest[slip][0]:
                dearest[slip] = int(costs.max()), int(batch["seed"][costs.argmax()])
    about = task.variant, task.player, unit_under(task.played_rules)
    rows = (
        Mistake(
            *about, slip, deals, steps, totals[f"{slip}_cost"] / deals / PARTS, dearest[slip][1]
        )
        for slip in Slip
        if (steps := totals[f"{slip}_slips"])
    )
    return sorted(rows, key=lambda row: -row.cost)


RECIPES = {
    "luck": TableRecipe(luck_rows, lambda study: study.of(Reviews)),
    "mistakes": TableRecipe(mistake_rows, lambda study: study.of(Reviews)),
}
