"""shards.csv: the shards behind a study's tables, each with its content hash."""

import csv
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from klondike._game.errors import InputError, MismatchError
from klondike._game.verdicts import SOLVER
from klondike._io.files import atomically, write_rows
from klondike._io.text import read_text
from klondike._records.reader import read_metadata, shard_hash, written_hash
from klondike._records.series import RECORDS, SHARD_FILE, SHARD_FOLDER, Shard
from klondike._records.study import Study
from klondike._records.tasks import Kind

LISTING = "shards.csv"

# The first release left no hash in a shard, so its listing is kept when another replaces it.
FIRST_LISTING = f"{RECORDS}/first-release.csv"

_MOST_BYTES = 2**26


@dataclass(frozen=True)
class Listed:
    shard: str
    deals: int
    sha256: str
    kind: str
    variant: str
    player: str
    fingerprint: str  # of the code that made it

    @property
    def folder(self) -> str:
        return self.shard.rpartition("/")[0]

    @property
    def seeds(self) -> range:
        ends = SHARD_FILE.fullmatch(self.shard.rpartition("/")[2])
        return range(int(ends["first"]), int(ends["last"]) + 1) if ends else range(0)


def write_listing(study: Study, path: Path) -> None:
    write_rows(path, Listed, map(_listed, study.shards))


def read_listing(results: Path, name: str = LISTING) -> list[Listed]:
    path = results / name
    if not path.exists():
        raise MismatchError(f"{path} is missing")
    rows = csv.DictReader(_lines_of(path))
    try:
        listing = list(map(_parsed, rows))
    except (ValueError, KeyError, AttributeError, TypeError, csv.Error) as error:
        raise MismatchError(
            f"{path} is damaged at line {rows.line_num}: expected a shard, its deals and its hash, "
            "apart by commas. Restore it, or run the study again"
        ) from error
    if not listing:
        raise MismatchError(f"{path} is damaged: it lists no shard")
    return listing


def listed_hashes(results: Path, names: Iterable[str] = (FIRST_LISTING, LISTING)) -> dict[str, str]:
    """By shard. A listing that cannot be read gives none."""
    hashes: dict[str, str] = {}
    for name in names:
        with suppress(MismatchError):
            hashes |= {row.shard: row.sha256 for row in read_listing(results, name)}
    return hashes


def keep_first_listing(results: Path) -> None:
    with suppress(MismatchError):
        rows = read_listing(results)
        if not rows[0].fingerprint and any((results / row.shard).exists() for row in rows):
            with atomically(results / FIRST_LISTING) as draft:
                shutil.copyfile(results / LISTING, draft)


def _lines_of(path: Path) -> list[str]:
    try:
        return read_text(path, _MOST_BYTES).splitlines()
    except InputError as error:
        raise MismatchError(str(error)) from error


def _listed(shard: Shard) -> Listed:
    task, content = shard.task, written_hash(shard.path) or shard_hash(shard)
    made_by = read_metadata(shard.path).get("fingerprint", task.engine_digest)
    return Listed(shard.name, len(shard.seeds), content, task.kind, task.variant, task.who, made_by)


def _parsed(row: dict[str, str]) -> Listed:
    """Names are taken from the path, since the first release had no columns for them."""
    names = SHARD_FOLDER.fullmatch(row["shard"].rpartition("/")[0])
    if names is None or not re.fullmatch("[0-9a-f]{64}", row["sha256"]):
        raise ValueError(row["shard"])
    player = names["player"] or SOLVER * (names["kind"] == Kind.SOLVES)
    about = names["kind"], names["variant"] or "", player, row.get("fingerprint") or ""
    listed = Listed(row["shard"], int(row["deals"]), row["sha256"], *about)
    if not 0 < listed.deals == len(listed.seeds):
        raise ValueError(row["shard"])
    return listed
