# The config, checked before anything runs, and what every rule shares.

import sys

from klondike._analysis.tables import TABLE_NAMES
from klondike._pipeline import work
from klondike._pipeline.workflow import Run
from klondike._report.figures import FIGURE_NAMES

study_run = Run(workflow)
PYTHON, PLAN = sys.executable, study_run.plan

# Every job is told only its output. The plan says how that is made, and from what.
JOB = "{PYTHON:q} -P -m klondike._pipeline.jobs {PLAN:q} {output[0]:q} > {log:q} 2>&1"

in_results, inputs_of = study_run.path, study_run.inputs


def log_of(name, suffix="log"):
    return in_results(f"logs/{name.removeprefix(work.WORK + '/')}.{suffix}")
