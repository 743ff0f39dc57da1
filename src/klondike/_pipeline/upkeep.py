"""Looking after a results folder: its lock, and faulty shards."""

import fcntl
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO

from klondike._game.errors import InputError, MismatchError
from klondike._io.terminal import printable
from klondike._pipeline.work import RECEIPTS, SET_ASIDE, WORK, checks_file
from klondike._records.listing import listed_hashes
from klondike._records.reader import fault_in_shard
from klondike._records.series import Shard
from klondike._records.study import Study


@contextmanager
def locked(results: Path) -> Iterator[IO[str]]:
    """The kernel holds this lock, so unlike Snakemake's own it ends with a run that is killed."""
    (results / WORK).mkdir(parents=True, exist_ok=True)
    with (results / WORK / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise InputError(
                f"another study is running in {results}. Wait for it, or choose another folder"
            ) from error
        except OSError as error:
            note = (
                f"{results} cannot be locked ({error.strerror}): a second run would stop this one"
            )
            print(printable(f"{note}."), file=sys.stderr)
        yield lock


class ShardInspector:
    """Reads each stored shard that a run needs, once, before any job does."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._faults: dict[Shard, str | None] = {}

    def is_sound(self, shard: Shard) -> bool:
        if shard not in self._faults:
            self._faults[shard] = fault_in_shard(shard, self._hashes.get(shard.name))
        return self._faults[shard] is None

    def require(self, shard: Shard) -> None:
        """For one that today's code cannot make."""
        if not self.is_sound(shard):
            task = shard.task
            raise (InputError if shard.path.exists() else MismatchError)(
                f"{self._faults[shard]}, and only the earlier engine {task.engine_digest} can make "
                f"it. To compute them afresh, set earlier_engines: {{{task.engine}: current}}"
            )

    def set_aside_faulty(self) -> Iterator[str]:
        """Yield what was wrong with each. None is deleted, since it may not be ours."""
        results = self._study.results
        checked = {s.task for s in self._study.series if (results / checks_file(s)).exists()}
        for shard, fault in self._faults.items():
            if fault and shard.path.exists():
                kept = set_aside(results, shard.name)
                yield f"{fault}. It will be made again, and is kept in {kept}."
            elif fault and shard.task in checked and shard.name in self._hashes:
                yield f"{fault}. It will be made again."

    @cached_property
    def _hashes(self) -> dict[str, str]:
        return listed_hashes(self._study.results)


def set_aside(results: Path, name: str) -> Path:
    """Returns the folder that it is kept under."""
    path = results / name
    aside = results / SET_ASIDE / f"{name}.{path.stat().st_ctime_ns}"
    aside.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(path, aside)
    return results / SET_ASIDE


def remove_output(results: Path, name: str) -> None:
    (results / name).unlink()
    (results / RECEIPTS / name).unlink(missing_ok=True)
