"""One line on a file of records, for the command that wrote it."""

from collections import Counter
from pathlib import Path
from typing import Any

from klondike._game.verdicts import MEASURES, Goal, Verdict
from klondike._records.reader import file_batches
from klondike._records.tasks import Kind, Task

_COUNTED: dict[Kind, tuple[str, dict[Any, str]]] = {
    Kind.OPENINGS: ("no_opening_move", {True: "with no opening move"}),
    Kind.GAMES: ("won", {True: "won"}),
    Kind.SOLVES: (
        "verdict",
        {v: v for v in (Verdict.WINNABLE, Verdict.UNWINNABLE, Verdict.UNKNOWN)},
    ),
}


def summary_of(path: Path, task: Task) -> str:
    column, words = _COUNTED[task.kind]
    counts: Counter[Any] = Counter()
    for batch in file_batches(path, [column]):
        counts.update(dict(row.values() for row in batch[0].value_counts().to_pylist()))
    deals = counts.total()
    found = (f"{counts[v]:,} {word} ({counts[v] / deals:.2%})" for v, word in words.items())
    return f"{deals:,} deal{'s' * (deals > 1)}: {', '.join(found)}{_of_goal(path, task.goal)}"


def _of_goal(path: Path, goal: Goal) -> str:
    deals = total = proved = 0
    for batch in file_batches(path, MEASURES[goal]) if MEASURES[goal] else ():
        values, bounds = (column.drop_null().to_numpy() for column in batch.columns)
        deals, total = deals + len(values), total + int(values.sum())
        proved += int((values == bounds).sum())
    what = "cards home" if goal is Goal.MOST_HOME else "moves to a win"
    return f"; {total / deals:.1f} {what} on average, {proved:,} proved the best" if deals else ""
