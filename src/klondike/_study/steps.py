"""What the rules run: `python -m klondike._study STEP ...`. A shard has its own command.

Each step works on the plan of the run that started it, which it finds in the environment.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from klondike._analysis.tables import Tables
from klondike._game.errors import InputError, MismatchError, StudyFailedError
from klondike._io.cache import write_cached
from klondike._io.files import read_rows, write_rows
from klondike._io.terminal import FAILURE
from klondike._stages.series import Series, Study
from klondike._stages.stage import Check
from klondike._study import outputs
from klondike._study.folder import (
    is_as_written,
    sources_digest,
    writing,
)
from klondike._study.plan import PLAN_VARIABLE, SOURCES_VARIABLE, check_run_is_latest, read_plan
from klondike._study.shards import CODE_EDITED, cost_so_far, make_shard

# The steps. Each is given the names of its targets, within the results folder.


def _compile(study: Study, targets: list[str], given: argparse.Namespace) -> None:
    (kernels,) = given.words
    tasks = [series.task for series in study.series if series.task.kernels == kernels]
    for task in {(task.who, task.patience, task.is_classic): task for task in tasks}.values():
        task.warm_up()
    stamp = study.results / targets[0]
    stamp.touch()
    write_cached(stamp.name, b"")  # so that no other study has a job for these


def _record(study: Study, targets: list[str], _given: argparse.Namespace) -> None:
    """For a stage that has no command of its own."""
    make_shard(study, study.results / targets[0])


def _referee(study: Study, targets: list[str], given: argparse.Namespace) -> None:
    group = outputs.referee_groups(study)[given.words[0]]
    with writing(study.results, targets[0]) as draft:
        write_rows(draft, Check, (c for series in group for c in outputs.refereed(series, study)))


def _cross_check(study: Study, targets: list[str], given: argparse.Namespace) -> None:
    names = [_name(study, Path(word)) for word in given.words]
    _check_inputs(study, names)
    passed: dict[Series, list[Check]] = {}
    for name, group in zip(names, outputs.referee_groups(study).values(), strict=True):
        checks = read_rows(study.results / name, Check)
        for series in group:
            own = series.task.variant, series.task.who
            passed[series] = [check for check in checks if (check.variant, check.player) == own]
    with writing(study.results, targets[0]) as draft:
        write_rows(draft, Check, outputs.all_checks(study, passed.__getitem__))


def _list_shards(study: Study, targets: list[str], _given: argparse.Namespace) -> None:
    with writing(study.results, targets[0]) as draft:
        outputs.write_listing(study, draft)


def _derive(study: Study, targets: list[str], given: argparse.Namespace) -> None:
    """Make tables, figures or pages, in order, from inputs that are as their jobs left them."""
    _check_inputs(study, [_name(study, Path(word)) for word in given.words])
    tables = Tables.of(study)
    for name in targets:
        with writing(study.results, name) as draft:
            outputs.make_file(study, tables, name, draft)


def _seal(study: Study, targets: list[str], given: argparse.Namespace) -> None:
    makers = dict(zip(outputs.output_files(study), given.words, strict=True))
    _check_inputs(study, makers)
    with writing(study.results, targets[0]) as draft:
        outputs.write_provenance(study, makers, draft)


def _train(study: Study, targets: list[str], given: argparse.Namespace) -> None:
    from klondike._players.planner.settings import TRAININGS
    from klondike._players.planner.training import save_weights, train

    training = TRAININGS[given.words[0]]
    with tempfile.TemporaryDirectory() as scratch:
        weights, results = train(training, (study.results / targets[0]).parent)
        save_weights(Path(scratch, Path(targets[0]).name), training, weights, results)
        for name in targets:
            with writing(study.results, name) as draft:
                shutil.copyfile(Path(scratch, Path(name).name), draft)


def _check_inputs(study: Study, names: Iterable[str]) -> None:
    for name in names:
        if not is_as_written(study.results, name):
            raise MismatchError(f"{study.results / name} is not as its job left it. Run again")


def _name(study: Study, path: Path) -> str:
    return path.relative_to(study.results).as_posix()


_STEPS = {
    "compile": _compile,
    "record": _record,
    "referee": _referee,
    "cross-check": _cross_check,
    "list-shards": _list_shards,
    "tabulate": _derive,
    "draw": _derive,
    "typeset": _derive,
    "write-report": _derive,
    "seal": _seal,
    "train": _train,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=_STEPS)
    parser.add_argument("words", nargs="*", help="what the step works on")
    parser.add_argument("--out", nargs="+", type=Path, required=True)
    given = parser.parse_args()
    try:
        study = read_plan(Path(os.environ[PLAN_VARIABLE]))
        check_run_is_latest(study.results)
        # The rule's params have the fingerprints of the code as it was.
        if given.step != "record" and sources_digest() != os.environ[SOURCES_VARIABLE]:
            raise InputError(CODE_EDITED)
        _STEPS[given.step](study, [_name(study, path) for path in given.out], given)
    except (InputError, MismatchError, StudyFailedError, OSError) as error:
        sys.exit(f"{FAILURE}{error}")
    print(cost_so_far(), file=sys.stderr)
