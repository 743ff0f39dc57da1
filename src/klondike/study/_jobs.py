"""What the workflow's rules run: `python -m klondike.study._jobs STEP SETTINGS OUTPUT`.

Each step imports only what it needs, since a job can be shorter than its imports.
"""

import json
import sys
from pathlib import Path
from typing import Any

from klondike._files import atomically
from klondike.game._errors import InputError, MismatchError
from klondike.players._planner.schools import COURSES
from klondike.study._tasks import Task

FAILURE = "error: "


def run_job(step: str, settings: Any, output: Path) -> None:
    if step in ("compile", "shard"):
        from klondike.study._compute import record_seeds, warm_up

        if step == "compile":
            warm_up(map(Task.from_settings, settings))
        else:
            other_budgets = sorted(output.parents[1].glob(f"budget-*/{output.name}"))
            seeds = range(*settings["seeds"])
            record_seeds(Task.from_settings(settings), seeds, output, other_budgets)
        return
    if step == "train":
        from klondike.players._planner.storage import save_weights
        from klondike.players._planner.training import train

        course = COURSES[settings]
        save_weights(output, course, *train(course))
        return

    from importlib import import_module

    from klondike.study._config import Config
    from klondike.study._plan import Plan
    from klondike.study._publish import publish

    plan = Plan(Config.model_validate(settings))
    if step == "publish":
        publish(plan)
    else:
        with atomically(output) as draft:
            import_module(f"klondike.study._{step}").build(plan, draft)


if __name__ == "__main__":
    try:
        run_job(sys.argv[1], json.loads(sys.argv[2]), Path(sys.argv[3]))
    except (InputError, MismatchError, OSError) as error:
        sys.exit(f"{FAILURE}{error}")
