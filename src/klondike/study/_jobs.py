"""What the workflow's rules run: `python -m klondike.study._jobs STEP SETTINGS OUTPUT`.

Each step imports only what it needs, since a job can be shorter than its imports.
"""

import json
import resource
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import Any

from klondike._files import atomically
from klondike._startup import skip_linear_algebra, start_lean
from klondike.game._errors import InputError, MismatchError
from klondike.players._planner.schools import COURSES
from klondike.study._tasks import Task

FAILURE = "error: "


def run_job(step: str, settings: Any, output: Path) -> None:
    match step:
        case "compile":
            _compile(Task.from_settings(settings))
        case "shard":
            _make_shard(Task.from_settings(settings), range(*settings["seeds"]), output)
        case "train":
            _train(settings, output)
        case _:
            _aggregate(step, settings, output)


def _compile(task: Task) -> None:
    skip_linear_algebra()
    from klondike.study._compute import warm_up

    warm_up([task])


def _make_shard(task: Task, seeds: range, output: Path) -> None:
    if not task.is_current:
        raise InputError(
            f"{output} is missing, and only the earlier engine {task.engine_digest} can make it. "
            f"To compute the records afresh, set earlier_engines: {{{task.engine}: current}}"
        )
    if not task.source:
        skip_linear_algebra()
    from klondike.study._compute import record_seeds

    record_seeds(task, seeds, output, sorted(output.parents[1].glob(f"budget-*/{output.name}")))


def _train(school: str, output: Path) -> None:
    from klondike.players._planner.storage import save_weights
    from klondike.players._planner.training import train

    save_weights(output, COURSES[school], *train(COURSES[school]))


def _aggregate(step: str, settings: Any, output: Path) -> None:
    from klondike.study._config import Config
    from klondike.study._plan import Plan
    from klondike.study._publish import publish

    plan = Plan(Config.model_validate(settings))
    if step == "publish":
        publish(plan)
    else:
        with atomically(output) as draft:
            import_module(f"klondike.study._{step}").build(plan, draft)


def _cost() -> str:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return f"Done in {time.process_time():.2f} CPU seconds, with at most {megabytes:.0f} MB."


if __name__ == "__main__":
    start_lean()
    try:
        run_job(sys.argv[1], json.loads(sys.argv[2]), Path(sys.argv[3]))
    except (InputError, MismatchError, OSError) as error:
        sys.exit(f"{FAILURE}{error}")
    print(_cost(), file=sys.stderr)
