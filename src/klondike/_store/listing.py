"""What a results folder says of itself: shards.csv and provenance.json.

The first lists the shards behind the tables, and the second what made the study. Between them
they have a hash of every record and of every published file. Neither holds a time, so two runs
of one study give equal files.
"""

import codecs
import csv
import hashlib
import json
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from klondike._game.errors import InputError, MismatchError
from klondike._io.files import atomically
from klondike._io.text import read_text
from klondike._store.parquet import FORMAT_VERSION
from klondike._store.tasks import RECORDS, SHARD_FOLDER, seeds_in

LISTING, PROVENANCE = "shards.csv", "provenance.json"

# The first release left no hash in a shard, so its listing is kept when another replaces it.
FIRST_LISTING = f"{RECORDS}/first-release.csv"

_MOST_BYTES = 2**26
_BINARY = (".png", ".pdf", ".npz")
_BLANK_SEAL = "0" * 64


# shards.csv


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
        return seeds_in(self.shard.rpartition("/")[2])


def read_listing(results: Path, name: str = LISTING) -> list[Listed]:
    """A row's kind, variant and player are those of its path, which every release wrote."""
    path = results / name
    if not path.exists():
        raise MismatchError(f"{path} is missing")
    try:
        rows = csv.DictReader(read_text(path, _MOST_BYTES).splitlines())
    except InputError as error:
        raise MismatchError(str(error)) from error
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


def _parsed(row: dict[str, str]) -> Listed:
    names = SHARD_FOLDER.fullmatch(row["shard"].rpartition("/")[0])
    if names is None or not re.fullmatch("[0-9a-f]{64}", row["sha256"]):
        raise ValueError(row["shard"])
    kind, variant, player = names.groups("")
    made_by = row.get("fingerprint") or ""
    listed = Listed(row["shard"], int(row["deals"]), row["sha256"], kind, variant, player, made_by)
    if not 0 < listed.deals == len(listed.seeds):
        raise ValueError(row["shard"])
    return listed


def listed_hashes(results: Path, names: Iterable[str] = (FIRST_LISTING, LISTING)) -> dict[str, str]:
    """The content hash of each listed shard. A listing that cannot be read gives none."""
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


# provenance.json


@dataclass(frozen=True)
class PublishedFile:
    sha256: str
    made_by: str  # a digest of the code


class Provenance(BaseModel, defer_build=True):
    format_version: int
    versions: dict[str, str] = {}
    config: dict[str, Any]
    engine_digests: dict[str, str]
    fingerprints: dict[str, str] = {}
    records: dict[str, dict[str, str]]
    files: dict[str, PublishedFile] = {}  # the first release stored no hashes, and no seal
    seal: str = ""  # the hash of this very file, with zeros in this place

    def vouches_for(self, results: Path, name: str) -> bool:
        path = results / name
        return name in self.files and path.is_file() and hash_of(path) == self.files[name].sha256

    def write_sealed(self, path: Path) -> None:
        text = json.dumps(self.model_dump() | {"seal": _BLANK_SEAL}, indent=2) + "\n"
        before, _, after = text.rpartition(_BLANK_SEAL)
        seal = hashlib.sha256(text.encode()).hexdigest()
        path.write_text(before + seal + after, encoding="utf-8", newline="\n")

    def check_seal(self, results: Path) -> None:
        if self.seal or self.files:
            path = results / PROVENANCE
            blanked = content_of(path).replace(self.seal.encode(), _BLANK_SEAL.encode())
            if hashlib.sha256(blanked).hexdigest() != self.seal:
                raise MismatchError(f"{path} has been edited since it was written")


def read_provenance(results: Path) -> Provenance:
    path = results / PROVENANCE
    if not path.is_file():
        raise InputError(f"{results} holds no finished study: it has no {PROVENANCE}")
    try:
        provenance = Provenance.model_validate_json(content_of(path))
    except ValueError as error:
        raise MismatchError(f"{path} is damaged") from error
    if provenance.format_version > FORMAT_VERSION:
        raise InputError(f"{path} has format {provenance.format_version}: upgrade to read it")
    return provenance


def provenance_if_any(results: Path) -> Provenance | None:
    with suppress(InputError, MismatchError):
        return read_provenance(results)
    return None


def hash_of(path: Path) -> str:
    return hashlib.sha256(content_of(path)).hexdigest()


def content_of(path: Path) -> bytes:
    """A published file's bytes. A byte-order mark or Windows line ends do not alter a text."""
    content = path.read_bytes()
    if path.suffix in _BINARY:
        return content
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
