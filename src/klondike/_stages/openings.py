"""Openings: the facts of each layout before the first move."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Self

from klondike._deals.solvitaire import deal_from_seed
from klondike._game.opening import opening_of
from klondike._game.rules import Rules
from klondike._stages.samples import FAMILY_RULES, QUICK_DEALS
from klondike._stages.series import Series
from klondike._stages.settings import Config, Entry
from klondike._stages.stage import SEED, Check, Planned, Stage, shares
from klondike._store.identity import Engine, Worker
from klondike._store.parquet import Batch, ColumnType
from klondike._store.tasks import Task

_COUNTS = "hidden_aces ace_depth buried_kings face_up_aces face_up_kings opening_moves"
_FLAGS = "no_opening_move unplayable_turn1 unplayable_turn3"
_COLUMNS = (
    SEED
    | dict.fromkeys(_COUNTS.split(), ColumnType("int32"))
    | dict.fromkeys(_FLAGS.split(), ColumnType("bool"))
)


def _classic_worker(_task: Task) -> Worker:
    from klondike._classic.openings import inspect_openings

    return inspect_openings


def _general_worker(task: Task) -> Worker:
    from klondike._general.openings import inspect_openings_under

    return partial(inspect_openings_under, task.played_rules)


@dataclass(frozen=True)
class Openings(Stage):
    """Of every deal of the study. All classic variants share them."""

    kind: str = "openings"
    name = "openings"
    doing = "Inspecting layouts"
    columns = _COLUMNS
    engines = (Engine("openings", _classic_worker, _COLUMNS),)

    @classmethod
    def claims(cls, variant: str, player: str) -> bool:
        return not variant

    @classmethod
    def plan(cls, config: Config, earlier: list[Planned]) -> Iterator[Planned]:
        yield Planned(cls(), [Entry.model_construct()])

    @classmethod
    def certifying_sample(cls) -> Iterator[tuple[Self, int]]:
        yield cls(), 100_000

    def summary(self, batches: Iterator[Batch]) -> str:
        flags = [(len(each["seed"]), int(each["no_opening_move"].sum())) for each in batches]
        deals, stuck = map(sum, zip(*flags, strict=True))
        return shares(deals, {"with no opening move": stuck})

    def referee_size(self, sizes: Mapping[str, int]) -> int:
        return sizes["others" if self.variant else "original"]

    def referee(self, series: Series, size: int) -> list[Check]:
        records = list(series.sample(size))
        for record in records:
            deal = deal_from_seed(record["seed"], self.patience)
            series.compare(record, opening_of(deal, self.played_rules)._asdict())
        return [series.passed("openings inspected", len(records))]


class FamilyOpenings(Openings):
    """Of a variant with other than the classic rules, for as many deals as it is played on."""

    name = "family_openings"
    engines = (Engine("column_openings", _general_worker, _COLUMNS),)

    @classmethod
    def claims(cls, variant: str, player: str) -> bool:
        return bool(variant)

    @classmethod
    def plan(cls, config: Config, earlier: list[Planned]) -> Iterator[Planned]:
        most: dict[str, int] = {}
        for task, entries in earlier:
            if not task.is_classic:
                (variant,) = config.shared([task.variant])
                most[variant] = max(most.get(variant, 0), *(entry.at_most for entry in entries))
        for variant, deals in most.items():
            task = cls(variant=variant, rules=config.rules_of(variant))
            yield Planned(task, [Entry.model_construct(at_most=deals)])

    @classmethod
    def certifying_sample(cls) -> Iterator[tuple[Self, int]]:
        for variant, rules in FAMILY_RULES.items():
            yield cls(variant=variant, rules=rules), QUICK_DEALS


def openings_task(variant: str, rules: Rules) -> Openings:
    return Openings() if rules.is_classic else FamilyOpenings(variant=variant, rules=rules)
