# What every rule shares.
#
# The config is config.yaml, with the user's own laid over it. It is checked before any job starts,
# and turned into a plan: the series of records that this study needs, each cut into shards.

import sys

from klondike._study.workflow import Run

pipeline = Run(workflow)
study = pipeline.study

# A file in the results folder, which is `results/` unless `klondike study --out` names another.
results = pipeline.path

# The command that users type, and the project's own smaller steps. Each reads the plan.
PYTHON, PLAN = sys.executable, pipeline.plan
KLONDIKE = "{PYTHON:q} -P -m klondike"
STEP = "{PYTHON:q} -P -m klondike._study.steps"
LOGGED = " > {log:q} 2>&1"


def shards(*stages):
    """The files of records of these stages, such as "games"; or of all."""
    return lambda _: pipeline.shards_of(pipeline.series_of(stages or None))


def referee_checks(*stages):
    """The referee's findings on these stages; or on all."""
    return [results(f".work/checks/{group}.csv") for group in pipeline.groups_of(stages or None)]


def code_of(*files):
    """A param that changes with the code behind these files, so that an edit to it reruns them."""
    return lambda wildcards: pipeline.code(*(file.format(**wildcards) for file in files))


def which_series(*stages):
    """A param that changes with the set of series, since a rerun must follow if one is dropped."""
    return pipeline.summed_up([(s.folder, s.seeds) for s in pipeline.series_of(stages or None)])


# On a cluster, each further attempt at a job asks for as much again.
def memory_mb(wildcards, attempt):
    return pipeline.memory_mb(attempt)


def minutes(wildcards, attempt):
    return pipeline.minutes(attempt)
