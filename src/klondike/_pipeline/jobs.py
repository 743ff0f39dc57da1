"""What every rule runs: `python -m klondike._pipeline.jobs PLAN OUTPUT`.

Each step imports only what it needs, since a job can be shorter than its imports.
"""

import resource
import sys
import time
from pathlib import Path

from klondike._game.errors import InputError, MismatchError, StudyFailedError
from klondike._io.files import atomically
from klondike._io.processes import skip_linear_algebra, skip_pandas, start_lean
from klondike._io.terminal import FAILURE
from klondike._pipeline.plan_files import read_plan
from klondike._pipeline.work import (
    COMPILED,
    TRAINED,
    WORK,
    check_run_is_latest,
    compiled_file,
    general_solver_file,
)
from klondike._records.series import Shard
from klondike._records.study import Study


def run_job(study: Study, name: str) -> None:
    check_run_is_latest(study.results)
    shard = study.shard_named(name)
    has_own_player = any(s.task.source and s.task.player in name for s in study.series)
    if not has_own_player:  # which may want either library
        skip_pandas()
        if shard or name.startswith(WORK):
            skip_linear_algebra()
    if shard:
        _make_shard(shard)
    elif name.startswith(COMPILED):
        _compile(study, name)
    elif name.startswith(TRAINED):
        _train(study.results / name)
    else:
        from klondike._pipeline.receipts import make_output

        make_output(study, name)


def _compile(study: Study, name: str) -> None:
    from klondike._records.compute import warm_up

    # One task for each player and game will do.
    ours = (s.task for s in study.series if not s.task.source and compiled_file(s.task) == name)
    warm_up({(task.who, task.patience): task for task in ours}.values())
    if name == general_solver_file():
        from klondike._checks.second_opinion import warm_up_second_opinion

        warm_up_second_opinion()
    (study.results / name).touch()


def _make_shard(shard: Shard) -> None:
    from klondike._records.compute import record_seeds
    from klondike._records.listing import listed_hashes
    from klondike._records.reader import fault_in_shard

    if not shard.task.is_current:
        raise InputError("the code has been edited since this run began. Run it again")
    hashes = listed_hashes(shard.results)
    earlier = [
        other.path
        for other in shard.under_other_budgets()
        if fault_in_shard(other, hashes.get(other.name)) is None
    ]
    with atomically(shard.path) as draft:
        content = record_seeds(shard.task, shard.seeds, draft, earlier)
        if hashes.get(shard.name, content) != content:
            _check_change_is_harmless(shard)


def _check_change_is_harmless(shard: Shard) -> None:
    """Other rows under one record ID would mean that a certified sample missed an edit."""
    from klondike._records.listing import LISTING
    from klondike._records.provenance import check_seal, read_provenance

    try:
        provenance = read_provenance(shard.results)
        check_seal(provenance, shard.results)
    except (InputError, MismatchError):
        return
    if provenance.vouches_for(shard.results, LISTING) and not shard.task.source:
        raise MismatchError(
            f"{shard.path} comes out with other rows than {LISTING} lists, under one record ID. "
            f"If the code was meant to change them: make certify NEW={shard.task.engine}"
        )


def _train(path: Path) -> None:
    from klondike._players.planner.settings import TRAININGS
    from klondike._players.planner.training import save_weights, train

    save_weights(path, TRAININGS[path.stem], *train(TRAININGS[path.stem]))


def _cost() -> str:
    """Snakemake's benchmark only polls, so it misses much of a short job."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return f"Done in {time.process_time():.2f} CPU seconds, with at most {megabytes:.0f} MB."


if __name__ == "__main__":
    start_lean()
    try:
        planned = read_plan(Path(sys.argv[1]))
        run_job(planned, Path(sys.argv[2]).relative_to(planned.results).as_posix())
    except (InputError, MismatchError, StudyFailedError, OSError) as error:
        sys.exit(f"{FAILURE}{error}")
    print(_cost(), file=sys.stderr)
