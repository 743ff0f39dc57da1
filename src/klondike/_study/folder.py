"""Looking after a results folder: its lock, whose its files are, and clearing out old shards.

No file that this project did not write is ever replaced or deleted. One of ours that has been
edited is set aside. A job leaves a receipt with the hash of each file that it writes.
"""

import fcntl
import os
import re
import shutil
import socket
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from pathlib import Path
from typing import IO

from klondike._analysis.tables import table_recipes
from klondike._fingerprints import SOURCES, bytes_digest, digest
from klondike._game.errors import InputError
from klondike._io.files import PROJECT, atomically, save_text
from klondike._io.terminal import printable
from klondike._report import GENERATED, MARK, TEMPLATES
from klondike._stages.series import Study
from klondike._store.listing import (
    LISTING,
    PROVENANCE,
    content_of,
    provenance_if_any,
    read_listing,
)
from klondike._store.parquet import read_metadata
from klondike._store.tasks import RECORDS, SHARD_FOLDER, seeds_in
from klondike._study.outputs import (
    CHECKS,
    REPORT_PAGE,
    REPORT_TEXT,
    other_forms,
    output_files,
)
from klondike._study.plan import WORK, check_run_is_latest

_RECEIPTS = f"{WORK}/receipts"
_SET_ASIDE = f"{WORK}/set-aside"

# The first release listed no published file. These are its tables, each with its number of columns.
FIRST_RELEASE_TABLES = {
    "budgets": 7,
    "calibration": 8,
    "comparison": 21,
    "endings": 5,
    "haste": 11,
    "layouts": 13,
    "model": 6,
    "model_tests": 8,
    "openings": 12,
    "original": 21,
    "pairs": 13,
    "rules": 11,
    "tips": 13,
    "win_rates": 16,
    "winnability": 15,
}

_DRAFT = re.compile(r"\.[0-9a-f]{12}\.draft")


# One run at a time


@contextmanager
def locked(results: Path) -> Iterator[IO[str]]:
    """The kernel holds this lock, so unlike Snakemake's own it ends with a run that is killed."""
    (results / WORK).mkdir(parents=True, exist_ok=True)
    path = results / WORK / "lock"
    with path.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            holder = path.read_text(encoding="utf-8", errors="replace") or "another process"
            raise InputError(
                f"another study is running in {results}, as {holder}. Wait for it, stop it, or "
                "choose another folder"
            ) from error
        except OSError as error:
            note = f"cannot be locked ({error.strerror}): a second run would stop this one."
            print(printable(f"{results} {note}"), file=sys.stderr)
        with suppress(OSError):  # `clean` must work on a full disk
            path.write_text(f"process {os.getpid()} on {socket.gethostname()}", encoding="utf-8")
        yield lock


def sources_digest() -> str:
    """Of the bytes of all that a job may run. It is quick, unlike a fingerprint."""
    templates = sorted(TEMPLATES.glob("[!.]*.jinja"))
    files = *templates, PROJECT / "workflow/published.yaml", PROJECT / "CITATION.cff"
    return digest(SOURCES.digest, [bytes_digest(path.read_bytes()) for path in files])


# Receipts


@contextmanager
def writing(results: Path, name: str) -> Iterator[Path]:
    """Where a job writes a file. If the block succeeds, the file takes its place with a receipt."""
    with atomically(results / name) as draft:
        yield draft
        check_run_is_latest(results)
        save_text(results / _RECEIPTS / name, bytes_digest(draft.read_bytes()))


def is_as_written(results: Path, name: str) -> bool:
    try:
        receipt = (results / _RECEIPTS / name).read_text("utf-8", "replace")
        return bytes_digest((results / name).read_bytes()) in receipt.split()
    except FileNotFoundError:
        return False


def is_edited(results: Path, name: str) -> bool:
    """Does it differ from what its receipt, or else the provenance, says was written?"""
    if name.startswith(WORK) or not (results / name).is_file():
        return False
    if (results / _RECEIPTS / name).exists():
        return not is_as_written(results, name)
    provenance = provenance_if_any(results)
    return bool(
        provenance and name in provenance.files and not provenance.vouches_for(results, name)
    )


# Whose a file is


def check_folder(study: Study) -> None:
    """Refuse, before anything is written, a folder in which a user's file is in the way."""
    if study.results.exists() and not study.results.is_dir():
        raise InputError(f"{study.results} is a file. The study needs a folder for its results")
    for name in (*output_files(study), PROVENANCE):
        check_replaceable(study.results, name)


def check_replaceable(results: Path, name: str) -> None:
    if (results / name).exists() and not is_ours(results, name):
        raise InputError(
            f"the study would overwrite {results / name}, which it did not write. "
            "Move that file, or choose another folder"
        )


def is_ours(results: Path, name: str) -> bool:
    """Did this project write it? It may have been edited since."""
    path = results / name
    if not path.is_file():
        return False
    is_emptied = (results / _RECEIPTS / name).exists() and not path.stat().st_size
    if name.startswith(WORK) or is_emptied or is_as_written(results, name):
        return True
    if name == REPORT_TEXT or name in other_forms():
        return (GENERATED if name == REPORT_TEXT else MARK).encode() in path.read_bytes()
    provenance = provenance_if_any(results)
    if provenance and provenance.files:
        is_listed = name in (*provenance.files, PROVENANCE)
    else:  # a study of the first release, or one that has lost its provenance
        is_study = provenance is not None or is_ours(results, REPORT_TEXT)
        is_listed = is_study and name in first_release_files(results)
    return is_listed or _has_our_heading(path)


def first_release_files(results: Path) -> list[str]:
    """Those that it would have written here. Its figures have a title, and name no software."""
    starts = {path.name: path.read_bytes()[:500] for path in sorted(results.glob("figures/*.png"))}
    figures = [
        n for n, start in starts.items() if b"tEXtTitle" in start and b"tEXtSoftware" not in start
    ]
    return [
        *(LISTING, CHECKS, REPORT_TEXT, REPORT_PAGE, PROVENANCE),
        *(f"tables/{name}.csv" for name in FIRST_RELEASE_TABLES),
        *(f"figures/{name}" for name in figures),
    ]


def _has_our_heading(path: Path) -> bool:
    recipe = table_recipes().get(path.stem) if path.match("tables/*.csv") else None
    heading = recipe and ",".join(field.name for field in fields(recipe.row_type))
    return bool(heading) and content_of(path).startswith(f"{heading}\n".encode())


def requested_files(results: Path, among: Collection[str] | None = None) -> list[str]:
    """The other forms that someone once asked for, of these files or of any."""
    forms = (name for name, twin in other_forms().items() if among is None or twin in among)
    return [name for name in forms if is_ours(results, name)]


def set_aside(results: Path, name: str) -> Path:
    """Move a file out of the way, and return the folder that it is kept under."""
    path = results / name
    aside = results / _SET_ASIDE / f"{name}.{path.stat().st_ctime_ns}"
    aside.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(path, aside)
    return results / _SET_ASIDE


def keep_a_copy(results: Path, name: str) -> None:
    """Of the latest version alone, among the files that are set aside."""
    with atomically(results / _SET_ASIDE / f"{name}.latest") as draft:
        shutil.copyfile(results / name, draft)


def remove_drafts(results: Path) -> None:
    """Those that a killed job left beside the tables, the figures or the report."""
    for folder in (results, results / "tables", results / "figures"):
        for path in folder.glob(".*.draft"):
            if _DRAFT.fullmatch(path.name):
                path.unlink(missing_ok=True)


def remove_output(results: Path, name: str) -> None:
    if is_edited(results, name):
        set_aside(results, name)
    (results / name).unlink(missing_ok=True)
    (results / _RECEIPTS / name).unlink(missing_ok=True)


# Shards that nothing uses


def unused_shards(results: Path, kept: list[Study]) -> list[Path]:
    """Those behind neither the tables nor these studies, and drafts that killed jobs left."""
    used = {shard.name for study in kept for shard in study.shards}
    if (results / LISTING).exists() or (results / PROVENANCE).exists():
        used |= {row.shard for row in read_listing(results)}
    return [
        path
        for path in sorted((results / RECORDS).rglob("*"))
        if path.is_file() and not path.is_symlink()
        if SHARD_FOLDER.fullmatch(path.parent.relative_to(results).as_posix())
        if path.relative_to(results).as_posix() not in used
        if _DRAFT.fullmatch(path.name) or (seeds_in(path.name) and _holds_records(path))
    ]


def remove_shard(path: Path, results: Path) -> None:
    path.unlink()
    with suppress(OSError):  # it stops at the first folder that holds anything else
        for parent in path.relative_to(results / RECORDS).parents[:-1]:
            (results / RECORDS / parent).rmdir()


def _holds_records(path: Path) -> bool:
    with suppress(InputError):
        return bool(read_metadata(path))
    return False
