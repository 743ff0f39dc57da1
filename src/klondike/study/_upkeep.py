"""Looking after a results folder: its lock, damaged shards, and shards that nothing uses."""

import fcntl
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from klondike.game._errors import InputError, MismatchError
from klondike.study._plan import WORK, Plan
from klondike.study._series import RECORDS

_SHARD = re.compile(
    r"(openings|games/[^/]+/[^/]+|solves/[^/]+(/[^/]+)?)/[0-9a-f]{12}(/budget-\d+)?/"
    r"(\d+-\d+\.parquet|\.[0-9a-f]{12}\.draft)"
)


@contextmanager
def locked(folder: Path) -> Iterator[IO[str]]:
    """The kernel holds this lock, so unlike Snakemake's own it ends with a run that is killed."""
    (folder / WORK).mkdir(parents=True, exist_ok=True)
    with (folder / WORK / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise InputError(
                f"another study is running in {folder}. Wait for it, or choose another folder"
            ) from error
        yield lock


def remove_damaged_shards(plan: Plan, folder: Path) -> Iterator[str]:
    """Yield what was wrong with each. One that is whole but wrong is left to fail its check."""
    from klondike.study._reading import checked_batches

    for shard in plan.shards:
        if (folder / shard.path).is_file():
            try:
                for _ in checked_batches(shard, folder):
                    pass
            except (InputError, MismatchError) as fault:
                if not shard.task.is_current:
                    raise  # it cannot be made again, and may yet be mended
                (folder / shard.path).unlink()
                yield str(fault)


def missing_shards(plan: Plan, folder: Path) -> list[Path]:
    """Those that an earlier run of this very plan had made."""
    if not (folder / plan.checks).exists():
        return []
    paths = (folder / shard.path for shard in plan.shards if shard.task.is_current)
    return [path for path in paths if not path.exists()]


def unused_shards(plans: Iterable[Plan], folder: Path) -> list[Path]:
    """With the drafts of shards that killed jobs left behind."""
    used, records = (
        {folder / shard.path for plan in plans for shard in plan.shards},
        folder / RECORDS,
    )
    return [
        path
        for path in sorted(records.rglob("*"))
        if path.is_file() and not path.is_symlink() and path not in used
        if _SHARD.fullmatch(path.relative_to(records).as_posix())
    ]


def remove_shard(path: Path, folder: Path) -> None:
    path.unlink()
    with suppress(OSError):  # stops at the first folder that holds anything else
        for parent in path.relative_to(folder / RECORDS).parents[:-1]:
            (folder / RECORDS / parent).rmdir()
