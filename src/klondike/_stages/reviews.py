"""Reviews: how much of each game's result was its player's skill, and how much was luck."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from klondike._deals.solvitaire import deal_from_seed
from klondike._fingerprints import PACKAGE
from klondike._game.deal import Deal
from klondike._game.errors import pick_name
from klondike._game.table import RefereeTable
from klondike._game.verdicts import DEFAULT_MEMORY_MB
from klondike._players.advice import Label, Slip
from klondike._players.catalogue import GUIDE, PLANNER, PLAYERS, SIMPLE, Player
from klondike._stages import samples
from klondike._stages.games import Games
from klondike._stages.series import Series, Study
from klondike._stages.settings import Config, Entry, Names
from klondike._stages.stage import SEED, Check, Planned, Stage
from klondike._store.identity import Engine, Worker
from klondike._store.parquet import ColumnType
from klondike._store.tasks import Task

PARTS = 10_000  # of a win, or of a dollar: a record holds whole numbers

# Sums over many games need fewer samples than one game's graph does.
_EFFORT = 4
_SAMPLE_DEALS, _MOST_REPLAYED = 3, 3

_COUNTS = ("steps", *Label, *(f"{slip}_slips" for slip in Slip))
_COLUMNS = (
    SEED
    | {"won": ColumnType("bool")}
    | dict.fromkeys(("start", "skill", "luck", "end"), ColumnType("int64"))
    | dict.fromkeys(map(str, _COUNTS), ColumnType("int32"))
    | {f"{slip}_cost": ColumnType("int64") for slip in Slip}
)
_MEASURES = [name for name in _COLUMNS if name not in SEED]


class ReviewsEntry(Entry):
    players: Names = []


def _seated(task: Task) -> Player:
    player = PLAYERS[task.player]
    return player if player.effort is None else player.at_effort(task.budget)


def _record_of(task: Task, deal: Deal) -> dict[str, int]:
    from klondike._players.games import play_from
    from klondike._players.review import Judging, review_of

    table = RefereeTable(deal, task.played_rules, task.sight)
    moves, ending = play_from(table, _seated(task), task.random_stream)
    review = review_of(table, moves, True, Judging(_EFFORT, task.random_stream, DEFAULT_MEMORY_MB))
    record = dict.fromkeys(_MEASURES, 0) | {"won": ending == "won", "steps": len(review.steps)}
    for name in ("start", "skill", "luck", "end"):
        record[name] = round(getattr(review, name) * PARTS)
    for step in review.steps:
        if step.label:
            record[step.label] += 1
            record[f"{step.kind}_slips"] += 1
            record[f"{step.kind}_cost"] -= round(step.skill * PARTS)
    return record


def _worker(task: Task) -> Worker:
    from klondike._classic.bridge import deal_from_row

    def review(deals: NDArray[Any]) -> NDArray[Any]:
        rows = [tuple(_record_of(task, deal_from_row(deal)).values()) for deal in deals]
        return np.array(rows, [(name, _COLUMNS[name].dtype) for name in _MEASURES])

    return review


_DATA = (
    *sorted((PACKAGE / "_players/planner/weights").glob("*.npz")),
    PACKAGE / "_players/advice/calibration.json",
)


@dataclass(frozen=True)
class Reviews(Stage):
    """Its budget is its player's effort, and 0 for one that takes none."""

    kind: str = "reviews"
    name = "reviews"
    doing = "Reviewing games"
    columns = _COLUMNS
    engines = (Engine("reviews", _worker, _COLUMNS, files=_DATA),)
    sections = {"reviews": ReviewsEntry}

    @classmethod
    def check_config(cls, config: Config) -> None:
        for name in config.section("reviews").players:
            pick_name("player to review", name, PLAYERS)

    @classmethod
    def plan(cls, config: Config, earlier: list[Planned]) -> Iterator[Planned]:
        """Only of games that the study plays, under classic rules."""
        entry, wanted = config.section("reviews"), config.variants_of(config.section("reviews"))
        for task, entries in earlier:
            is_ours = isinstance(task, Games) and task.player in entry.players and not task.source
            if is_ours and task.variant in wanted and task.is_classic:
                about = task.variant, task.rules, task.player, task.budget or 0
                review = cls(cls.kind, *about, config.random_stream, sight=task.sight)
                at_most = min(entry.at_most, max(each.at_most for each in entries))
                yield Planned(review, [entry.model_copy(update={"at_most": at_most})])

    @classmethod
    def certifying_sample(cls) -> Iterator[tuple[Self, int]]:
        for variant, rules in samples.MAIN_RULES.items():
            for player in (SIMPLE, GUIDE, PLANNER):
                yield cls(cls.kind, variant, rules, player.name, 0), _SAMPLE_DEALS
        for variant in ("turn3-top", "turn3-undo"):
            rules, sight = samples.SIGHTS[variant]
            yield cls(cls.kind, variant, rules, PLANNER.name, 0, 1, sight=sight), _SAMPLE_DEALS

    @property
    def uses_sight(self) -> bool:
        return True

    @property
    def knowledge(self) -> str:
        return _seated(self).knowledge

    def referee_size(self, sizes: Mapping[str, int]) -> int:
        return min(sizes["planner"], _MOST_REPLAYED)

    def referee(self, series: Series, size: int) -> list[Check]:
        """A review puts every move of its game to the referee."""
        if not self.is_current:
            return []
        records = list(series.sample(size))
        for record in records:
            series.compare(record, _record_of(self, deal_from_seed(record["seed"])))
        return [series.passed("games reviewed again", len(records))]

    def cross_check(self, series: Series, study: Study) -> Iterator[Check]:
        for batch in series.batches(["start", "skill", "luck", "end"]):
            is_wrong = batch["start"] + batch["skill"] + batch["luck"] != batch["end"]
            for seed in batch["seed"][is_wrong][:1]:
                raise series.mismatch(seed, "its start, skill and luck do not add up to its end")
        yield series.passed("reviews add up", len(series.seeds))

    @property
    def seconds_a_deal(self) -> float:
        return 10 + 0.02 * (self.budget or 0)
