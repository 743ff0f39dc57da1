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

from klondike._analysis.tables import Tables, table_file, tables_in
from klondike._game.errors import InputError, MismatchError, StudyFailedError
from klondike._io.cache import write_cached
from klondike._io.files import read_rows, write_rows
from klondike._io.terminal import FAILURE
from klondike._stages.series import Series, Study
from klondike._stages.stage import Check
from klondike._study import published
from klondike._study.folder import (
    is_as_written,
    sources_digest,
    writing,
)
from klondike._study.plan import PLAN_VARIABLE, SOURCES_VARIABLE, check_run_is_latest, read_plan
from klondike._study.shards import CODE_EDITED, cost_so_far, make_shard, shard_at

# The steps. Each is given the names of its outputs, within the results folder.


def _compile(study: Study, outputs: list[str], given: argparse.Namespace) -> None:
    (kernels,) = given.words
    tasks = [series.task for series in study.series if series.task.kernels == kernels]
    for task in {(task.who, task.patience, task.is_classic): task for task in tasks}.values():
        task.warm_up()
    stamp = study.results / outputs[0]
    stamp.touch()
    write_cached(stamp.name, b"")  # so that no other study has a job for these


def _record(study: Study, outputs: list[str], _given: argparse.Namespace) -> None:
    """For a stage that has no command of its own."""
    make_shard(shard_at(study, study.results / outputs[0]))


def _referee(study: Study, outputs: list[str], given: argparse.Namespace) -> None:
    group = published.referee_groups(study)[given.words[0]]
    with writing(study.results, outputs[0]) as draft:
        write_rows(draft, Check, (c for series in group for c in published.refereed(series, study)))


def _cross_check(study: Study, outputs: list[str], given: argparse.Namespace) -> None:
    names = [_name(study, Path(word)) for word in given.words]
    _check_inputs(study, names)
    passed: dict[Series, list[Check]] = {}
    for name, group in zip(names, published.referee_groups(study).values(), strict=True):
        checks = read_rows(study.results / name, Check)
        for series in group:
            own = series.task.variant, series.task.who
            passed[series] = [check for check in checks if (check.variant, check.player) == own]
    with writing(study.results, outputs[0]) as draft:
        write_rows(draft, Check, published.all_checks(study, passed.__getitem__))


def _list_shards(study: Study, outputs: list[str], _given: argparse.Namespace) -> None:
    with writing(study.results, outputs[0]) as draft:
        published.write_listing(study, draft)


def _derive(study: Study, outputs: list[str], given: argparse.Namespace) -> None:
    """Make tables, figures or pages, each from no more than its rule names as inputs."""
    _check_inputs(study, [_name(study, Path(word)) for word in given.words])
    present = tables_in(study)
    for name, reads in zip(outputs, given.reads or [":"], strict=True):
        stages, readable = (names.split(",") for names in reads.split(":"))
        _check_inputs(study, [table_file(table) for table in readable if table in present])
        # The report reads no record, but it names every series.
        seen = study if name == published.REPORT_TEXT else study.reading(stages)
        with writing(study.results, name) as draft:
            published.make_file(seen, Tables.of(study, readable), name, draft)


def _seal(study: Study, outputs: list[str], given: argparse.Namespace) -> None:
    makers = dict(zip(published.published_files(study), given.words, strict=True))
    _check_inputs(study, makers)
    with writing(study.results, outputs[0]) as draft:
        published.write_provenance(study, makers, draft)


def _train(study: Study, outputs: list[str], given: argparse.Namespace) -> None:
    from klondike._players.planner.settings import TRAININGS
    from klondike._players.planner.training import save_weights, train

    training = TRAININGS[given.words[0]]
    with tempfile.TemporaryDirectory() as scratch:
        save_weights(Path(scratch, Path(outputs[0]).name), training, *train(training))
        for name in outputs:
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
    "write": _derive,
    "seal": _seal,
    "train": _train,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=_STEPS)
    parser.add_argument("words", nargs="*", help="what the step works on")
    parser.add_argument(
        "--reads", nargs="*", help="for each output, STAGES:TABLES that it may read"
    )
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
