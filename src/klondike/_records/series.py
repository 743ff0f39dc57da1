"""A series is one task over a range of seeds, stored as shards."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from klondike._records.tasks import Kind, Task

RECORDS = "records"

_NAME = r"[a-z0-9][a-z0-9_.-]*"
SHARD_FOLDER = re.compile(
    rf"{RECORDS}/(?P<kind>openings|games|solves)(?:/(?P<variant>{_NAME})(?:/(?P<player>{_NAME}))??)??"
    r"/[0-9a-f]{12}(?:/budget-\d+)?"
)
SHARD_FILE = re.compile(r"(?P<first>\d+)-(?P<last>\d+)\.parquet")


@dataclass(frozen=True)
class Shard:
    task: Task
    seeds: range
    results: Path
    name: str  # its path within the results folder

    @property
    def path(self) -> Path:
        return self.results / self.name

    def under_other_budgets(self) -> list["Shard"]:
        """The stored shards of these very solves."""
        is_solves = self.task.kind is Kind.SOLVES
        paths = self.path.parents[1].glob(f"budget-[0-9]*/{self.path.name}") if is_solves else []
        return [
            replace(
                self,
                task=replace(self.task, budget=int(budget)),
                name=path.relative_to(self.results).as_posix(),
            )
            for path in sorted(paths)
            if (budget := path.parent.name.removeprefix("budget-")).isdecimal()
        ]


@dataclass(frozen=True)
class Series:
    task: Task
    seeds: range
    shard_size: int
    results: Path
    folder: str  # of its shards, within the results folder

    @property
    def shards(self) -> list[Shard]:
        """Cut from the first seed on, so a longer series has the same whole shards."""
        return list(map(self.shard_from, self.seeds[:: self.shard_size]))

    def shard_from(self, first: int) -> Shard:
        seeds = range(first, min(first + self.shard_size, self.seeds.stop))
        name = f"{self.folder}/{first}-{seeds.stop - 1}.parquet"
        return Shard(self.task, seeds, self.results, name)


def folder_for(task: Task) -> str:
    budget = "" if task.budget is None else f"/budget-{task.budget}"
    return f"{RECORDS}/{task}/{task.digest}{budget}"
