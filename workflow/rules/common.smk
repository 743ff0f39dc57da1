# The config, checked before anything runs, and what every rule shares.

import os
import sys

from klondike.study._publish import is_published, new_receipt
from klondike.study._workflow import (
    COMPILED,
    checked_plan,
    compile_settings,
    kernels_of,
    plan_settings,
    results_folder,
    shard_settings,
)

plan = checked_plan(workflow)

# Never a glob: shards of earlier ranges and engines stay on disk.
SHARDS = {str(shard.path): shard for shard in plan.shards}

PYTHON = sys.executable


def compiled_first(pattern):
    """Only a missing shard waits for the compiler, or every compile would redo all of them."""

    def needed(wildcards):
        path = pattern.format(**wildcards)
        if os.path.exists(path):
            return []
        return COMPILED.format(kernels=kernels_of(SHARDS[path].task))

    return needed


def job(step):
    """The command for one step of klondike.study._jobs."""
    return (
        "{PYTHON:q} -m klondike.study._jobs " + step + " {params.settings:q} {output:q} 2> {log:q}"
    )


wildcard_constraints:
    shard=r".+/\d+-\d+",
