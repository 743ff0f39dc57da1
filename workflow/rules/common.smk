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

# The command that users type, and the project's own smaller steps. Every job reads the plan, which
# is a file in .work/plans/. It is no rule's input, since the params have the parts that matter.
PYTHON, PLAN = sys.executable, pipeline.plan
KLONDIKE = "{PYTHON:q} -P -m klondike"
STEP = "{PYTHON:q} -P -m klondike._study"
LOGGED = " > {log:q} 2>&1"


def shards(stages=None):
    """The files of records of these stages, such as "games"; or of all."""
    return lambda _: pipeline.shards_of(pipeline.series_of(stages))


def referee_checks(stages=None):
    """The referee's findings on these stages; or on all."""
    return [results(f".work/checks/{group}.csv") for group in pipeline.groups_of(stages)]


def code_of(*files):
    """A param that changes with the code behind these files, so that an edit to it reruns them.

    The report's templates and workflow/published.yaml count as code.
    """
    return lambda wildcards: pipeline.code(*(file.format(**wildcards) for file in files))


def which_series():
    """A param that changes with the study's variants and series, since one may be dropped."""
    return pipeline.summed_up(study.rules, [(each.folder, each.seeds) for each in study.series])


# On a cluster, each further attempt at a job asks for as much again.
def memory_mb(wildcards, attempt):
    return pipeline.memory_mb(attempt)


def minutes(wildcards, attempt):
    return pipeline.minutes(attempt)
