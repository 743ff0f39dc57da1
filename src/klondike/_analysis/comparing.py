"""Two players on the same deals: in a study's tables, or from any two files of records."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from klondike._analysis import Difference
from klondike._deals.choice import IN_FILE
from klondike._game.errors import InputError
from klondike._stages import task_from
from klondike._stages.series import Wins
from klondike._stages.stage import Stage
from klondike._statistics import bootstrap_mean, mean, paired_difference, paired_p
from klondike._store.exports import is_export
from klondike._store.parquet import (
    Batch,
    content_hash,
    has_changed,
    part_of,
    read_batches,
    read_metadata,
)

_MOST_SEEDS = 5  # that are named for each side


@dataclass
class Side:
    wins: int = 0
    alone: int = 0  # wins of deals that the other loses
    seeds: list[int] = field(default_factory=list)  # the first few of those


class Duel:
    """Counts of two sides' wins. A deal that is unknown to one is won by neither alone."""

    def __init__(self, batches: Iterable[tuple[Wins, Wins]] = ()) -> None:
        self.deals, self.unknown, self.first, self.second = 0, 0, Side(), Side()
        for both in batches:
            self.add(*both)

    def add(self, first: Wins, second: Wins) -> None:
        self.deals += len(first.seeds)
        self.unknown += int((~(first.won | first.lost) | ~(second.won | second.lost)).sum())
        for side, ours, theirs in ((self.first, first, second), (self.second, second, first)):
            seeds = ours.seeds[ours.won & theirs.lost]
            side.wins += int(ours.won.sum())
            side.alone += len(seeds)
            side.seeds += seeds[: _MOST_SEEDS - len(side.seeds)].tolist()

    @property
    def test(self) -> tuple[float, float, float, float]:
        """The first's rate less the second's, its interval, and McNemar's p."""
        alone = self.first.alone, self.second.alone
        return *paired_difference(*alone, self.deals), paired_p(*alone)


def leads_in(first: Batch, second: Batch) -> dict[int, int]:
    """How often the first's score is ahead by each amount."""
    amounts, times = np.unique(first["score"].astype(int) - second["score"], return_counts=True)
    return dict(zip(amounts.tolist(), times.tolist(), strict=True))


def difference_between(a: Path, b: Path) -> Difference:
    (task_a, about_a), (task_b, about_b) = _opened(a), _opened(b)
    if task_a.rules != task_b.rules:
        raise InputError(
            f"{a} and {b} were played under other rules: {_rules_of(task_a)}; and "
            f"{_rules_of(task_b)}"
        )
    if _deals_of(about_a) != _deals_of(about_b):
        raise InputError(
            f"{a} and {b} are of other deals: {_deals_in_words(about_a)}; and "
            f"{_deals_in_words(about_b)}"
        )
    has_dollars = (
        task_a.played_rules.scoring.stake and "score" in task_a.columns.keys() & task_b.columns
    )
    duel, leads = Duel(), Counter[int]()
    for ours, theirs in _joined(read_batches(a, task_a.columns), read_batches(b, task_b.columns)):
        seeds = ours["seed"]
        duel.add(Wins(seeds, *task_a.won_and_lost(ours)), Wins(seeds, *task_b.won_and_lost(theirs)))
        leads.update(leads_in(ours, theirs) if has_dollars else {})
    if not duel.deals:
        spans = ("{first_seed}-{last_seed}".format_map(about) for about in (about_a, about_b))
        raise InputError(f"{a} and {b} share no deal: their seeds are in {' and '.join(spans)}")

    first, second = duel.first, duel.second
    rates = first.wins / duel.deals, second.wins / duel.deals
    counts = first.alone, second.alone, duel.unknown
    found = Difference(duel.deals, *rates, *duel.test, *counts, first.seeds, second.seeds)
    if not has_dollars:
        return found
    low, high = bootstrap_mean(leads)
    return replace(found, dollars=mean(leads), dollars_low=low, dollars_high=high)


def _opened(path: Path) -> tuple[Stage, dict[str, Any]]:
    if is_export(path):
        raise InputError(f"{path} does not say its rules or its numbering. Write it as Parquet")
    about = read_metadata(path)
    task = task_from(about)
    if not task.wins_column:
        raise InputError(f"{path} holds {task.kind}, and not games or verdicts")
    if has_changed(path, content_hash(read_batches(path, task.columns))):
        raise InputError(f"{path} has been changed: its rows do not have their stored hash")
    return task, about


def _rules_of(task: Stage) -> str:
    return f"{task.variant} ({task.rules}, {task.played_rules.scoring.name} scoring)"


def _deals_of(about: dict[str, Any]) -> tuple[str, str | None]:
    return about["numbering"], about["deals_digest"] if about["numbering"] == IN_FILE else None


def _deals_in_words(about: dict[str, Any]) -> str:
    if about["numbering"] == IN_FILE:
        return f"those that {about['deal_file']} had"
    return f"the numbering {about['numbering']}"


def _joined(first: Iterator[Batch], second: Iterator[Batch]) -> Iterator[tuple[Batch, Batch]]:
    """The rows of the seeds that both have. A file's seeds rise, so one batch of each will do."""
    ours, theirs = next(first, None), next(second, None)
    while ours and theirs:
        _, here, there = np.intersect1d(ours["seed"], theirs["seed"], True, return_indices=True)
        yield part_of(ours, here), part_of(theirs, there)
        if ours["seed"][-1] < theirs["seed"][-1]:
            ours = next(first, None)
        else:
            theirs = next(second, None)
