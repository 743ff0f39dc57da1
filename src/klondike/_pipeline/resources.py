"""What a job asks of a cluster. Each further attempt asks for that much again."""

from math import ceil

from klondike._game.verdicts import Goal
from klondike._pipeline.work import TRAINED, checks_file
from klondike._records.study import Study
from klondike._records.tasks import Kind, Task

_PROCESS_MB, _STARTING_MINUTES = 1000, 10
_SLOWER_NODE = 5  # times the benchmarks' machine
_SECONDS_TO_READ, _SECONDS_TO_REPLAY = 1e-6, 0.01  # a deal
_SECONDS_TO_TRAIN = 5000


def needs_of(study: Study, name: str, attempt: int) -> tuple[int, int]:
    """Megabytes and minutes. The solver's tables are of a fixed size, so they get no more."""
    task, seconds = _work_of(study, name)
    tables = (task.memory_mb or 0) if task else 0
    if task and task.goal is Goal.FEWEST_MOVES:
        tables *= 2  # the solver's are kept while the line is shortened
    minutes = _STARTING_MINUTES + ceil(_SLOWER_NODE * seconds / 60)
    return attempt * _PROCESS_MB + tables, attempt * minutes


def _work_of(study: Study, name: str) -> tuple[Task | None, float]:
    if shard := study.shard_named(name):
        return shard.task, len(shard.seeds) * _seconds_a_deal(shard.task)
    if name.startswith(TRAINED):
        return None, _SECONDS_TO_TRAIN
    for series in study.series:
        if checks_file(series) == name:
            sample = min(max(study.settings["referee"].values()), len(series.seeds))
            replaying = sample * (_seconds_a_deal(series.task) + _SECONDS_TO_REPLAY)
            return series.task, replaying + len(series.seeds) * _SECONDS_TO_READ
    may_read_records = name.endswith(".csv")
    return None, may_read_records * sum(len(s.seeds) for s in study.series) * _SECONDS_TO_READ


def _seconds_a_deal(task: Task) -> float:
    if task.goal is Goal.FEWEST_MOVES:
        return 0.1 + min((task.budget or 0) * 3e-6, 10)
    if task.kind is Kind.SOLVES:
        return 0.05 if task.is_classic else 0.2
    if task.source:
        return 0.5
    if task.budget is not None:
        return 0.02 * (task.budget + 1)
    return 3e-4 if task.kind is Kind.GAMES and task.seated.needs_unlimited_passes else 1e-5
