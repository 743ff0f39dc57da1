"""What the Snakefile needs: its plan, and each job's settings as one argument."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from klondike._sources import KERNEL_SOURCES, source_digest
from klondike.game._errors import InputError
from klondike.study._config import Config
from klondike.study._config_files import load_config
from klondike.study._plan import WORK, Plan
from klondike.study._series import Shard
from klondike.study._tasks import Kind, Task

# `klondike study` has laid the configs over each other already, and names the result here.
RESOLVED_CONFIG = "KLONDIKE_RESOLVED_CONFIG"

COMPILED = str(WORK / f"compiled-{source_digest(*KERNEL_SOURCES)}" / "{kernels}")
TRAINED = WORK / f"weights-{source_digest(*KERNEL_SOURCES)}"


def results_folder() -> str:
    """Absolute where possible: a cluster job reads the Snakefile again from inside the folder."""
    resolved = os.environ.get(RESOLVED_CONFIG)
    return str(Path(resolved).parents[1]) if resolved else "results"


def checked_plan(workflow: Any) -> Plan:
    if resolved := os.environ.get(RESOLVED_CONFIG):
        return Plan(Config.model_validate_json(Path(resolved).read_bytes()))
    given = workflow.config_settings
    try:
        return Plan(load_config(list(map(Path, given.configfiles)), given.config))
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)


def kernels_of(task: Task) -> str:
    """The tasks with one name here share their compiled code."""
    return Kind.OPENINGS.value if task.source else task.engine.partition("-")[0]


def compile_settings(plan: Plan, kernels: str) -> str:
    tasks = (series.task for series in plan.series if kernels_of(series.task) == kernels)
    return json.dumps(asdict(next(tasks)))


def shard_settings(shard: Shard) -> str:
    return json.dumps(asdict(shard.task) | {"seeds": [shard.seeds.start, shard.seeds.stop]})


def plan_settings(plan: Plan) -> str:
    return json.dumps(plan.config.settings)
