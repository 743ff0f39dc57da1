"""The job that makes one shard of a run."""

import os
import resource
import sys
import time
from pathlib import Path

from klondike._game.errors import InputError, MismatchError
from klondike._io.files import atomically
from klondike._stages.series import Shard, Study
from klondike._store.listing import LISTING, listed_hashes, provenance_if_any
from klondike._study.plan import check_run_is_latest

CODE_EDITED = "the code has been edited since this run began. Run it again"


def shard_at(study: Study, path: Path) -> Shard:
    name = Path(os.path.relpath(path, study.results)).as_posix()
    if shard := study.shard_named(name):
        return shard
    raise InputError(f"{path} is not a shard of this study")


def make_shard(study: Study, path: Path) -> None:
    from klondike._stages.compute import record_seeds

    shard = shard_at(study, path)
    check_run_is_latest(shard.results)
    if not shard.task.is_current:
        raise InputError(CODE_EDITED)
    hashes = listed_hashes(shard.results)
    others = shard.under_other_budgets() if shard.task.improves_with_budget else ()
    earlier = [other.path for other in others if not other.fault(hashes.get(other.name))]
    with atomically(shard.path) as draft:
        content = record_seeds(shard.task, shard.seeds, draft, earlier)
        if not study.has_player_of(shard.task):
            raise InputError(f"{shard.task.player} has changed since this run began. Run it again")
        if hashes.get(shard.name, content) != content and not shard.task.source:
            _check_listing_is_to_blame(shard)


def _check_listing_is_to_blame(shard: Shard) -> None:
    """Other rows under one record ID would mean that a certified sample has missed an edit."""
    provenance = provenance_if_any(shard.results)
    if provenance and provenance.vouches_for(shard.results, LISTING):
        raise MismatchError(
            f"{shard.path} comes out with other rows than {LISTING} lists, under one record ID. "
            f"If the code was meant to change them: make certify NEW={shard.task.engine.name}"
        )


def cost_so_far() -> str:
    """The last line of a job's log. Snakemake's benchmark only polls, and misses a short job."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return f"Done in {time.process_time():.2f} CPU seconds, with at most {megabytes:.0f} MB."
