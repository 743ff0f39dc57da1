"""A series is one task over a range of seeds, stored as shards."""

from dataclasses import dataclass
from pathlib import Path

from klondike.study._tasks import Task

RECORDS = Path("records")


@dataclass(frozen=True)
class Shard:
    task: Task
    seeds: range

    @property
    def path(self) -> Path:
        """Relative to the results folder."""
        name = f"{self.seeds[0]}-{self.seeds[-1]}.parquet"
        budget = f"budget-{self.task.budget}" if self.task.budget is not None else ""
        return RECORDS / str(self.task) / self.task.digest / budget / name


@dataclass(frozen=True)
class Series:
    task: Task
    seeds: range
    shard_size: int

    @property
    def shards(self) -> list[Shard]:
        """Cut from the first seed on, so a longer series has the same whole shards."""
        starts = range(0, len(self.seeds), self.shard_size)
        return [Shard(self.task, self.seeds[start : start + self.shard_size]) for start in starts]
