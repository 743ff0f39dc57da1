"""A plan as a file, so that no job needs to read a config or to list every shard."""

import json
from dataclasses import asdict
from pathlib import Path

from klondike._fingerprints import digest
from klondike._io.files import save_text
from klondike._pipeline.work import PLANS
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._records.tasks import Task

_UNFINISHED = ".unfinished"


def save_plan(study: Study) -> Path:
    series = [
        [asdict(each.task), each.seeds.start, each.seeds.stop, each.shard_size, each.folder]
        for each in study.series
    ]
    plan = {"config": study.settings, "series": series}
    path = study.results / PLANS / f"{digest(plan)}.json"
    save_text(path, json.dumps(plan))
    return path


def read_plan(path: Path) -> Study:
    results, plan = path.parents[len(Path(PLANS).parts)], json.loads(path.read_bytes())
    series = [
        Series(Task.from_settings(task), range(start, stop), size, results, folder)
        for task, start, stop, size, folder in plan["series"]
    ]
    return Study.of(results, plan["config"], series)


def note_unfinished(path: Path, is_unfinished: bool) -> None:
    if is_unfinished:
        path.with_suffix(_UNFINISHED).touch()
    else:
        path.with_suffix(_UNFINISHED).unlink(missing_ok=True)


def unfinished_plans(results: Path) -> list[Study]:
    paths = (mark.with_suffix(".json") for mark in (results / PLANS).glob(f"*{_UNFINISHED}"))
    return [read_plan(path) for path in paths if path.exists()]
