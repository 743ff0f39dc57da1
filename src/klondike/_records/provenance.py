"""provenance.json: what made a study, and a hash of each file that it published.

It holds no time, so reruns are equal.
"""

import codecs
import hashlib
import json
import os
import platform
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from klondike._game.errors import InputError, MismatchError
from klondike._records.format import FORMAT_VERSION
from klondike._records.identity import engine_fingerprint
from klondike._records.study import Study

PROVENANCE = "provenance.json"

_PACKAGES = "klondike-study matplotlib numba numpy pandas pyarrow scipy snakemake"
_BINARY = (".png", ".pdf", ".npz")
_BLANK_SEAL = "0" * 64


@dataclass(frozen=True)
class PublishedFile:
    sha256: str
    made_by: str  # a digest of the code


class Provenance(BaseModel, defer_build=True):
    format_version: int
    config: dict[str, Any]
    engine_digests: dict[str, str]
    records: dict[str, dict[str, str]]
    files: dict[str, PublishedFile] = {}  # the first release stored no hashes, and no seal
    seal: str = ""  # the hash of this very file, with zeros in this place

    def vouches_for(self, results: Path, name: str) -> bool:
        path = results / name
        return name in self.files and path.is_file() and hash_of(path) == self.files[name].sha256


def hash_of(path: Path) -> str:
    return hashlib.sha256(content_of(path)).hexdigest()


def content_of(path: Path) -> bytes:
    """A byte-order mark or Windows line ends do not make a text another."""
    content = path.read_bytes()
    if path.suffix in _BINARY:
        return content
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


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


def check_seal(provenance: Provenance, results: Path) -> None:
    if provenance.seal or provenance.files:
        blanked = content_of(results / PROVENANCE).replace(
            provenance.seal.encode(), _BLANK_SEAL.encode()
        )
        if hashlib.sha256(blanked).hexdigest() != provenance.seal:
            raise MismatchError(f"{results / PROVENANCE} has been edited since it was written")


def write_provenance(study: Study, makers: Mapping[str, str], path: Path) -> None:
    """`makers` has a digest of the code behind each published file."""
    tasks = [series.task for series in study.series]
    provenance = {
        "format_version": FORMAT_VERSION,
        "versions": versions(),
        "config": _portable(study),
        "engine_digests": {task.engine: task.engine_digest for task in tasks},
        "fingerprints": {task.engine: engine_fingerprint(task.engine) for task in tasks},
        "records": records_of(study),
        "files": {
            name: vars(PublishedFile(hash_of(study.results / name), maker))
            for name, maker in makers.items()
        },
        "seal": _BLANK_SEAL,
    }
    text = json.dumps(provenance, indent=2) + "\n"
    provenance["seal"] = hashlib.sha256(text.encode()).hexdigest()
    path.write_text(json.dumps(provenance, indent=2) + "\n", encoding="utf-8", newline="\n")


def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{p: version(p) for p in _PACKAGES.split()}}


def records_of(study: Study) -> dict[str, dict[str, str]]:
    return {
        str(series.task): {
            "digest": series.task.digest,
            "seeds": f"{series.seeds[0]}-{series.seeds[-1]}",
        }
        for series in study.series
    }


def _portable(study: Study) -> dict[str, Any]:
    """An own player's path starts from the results, so that the two can be moved together."""
    settings = deepcopy(dict(study.settings))
    for entry in settings["players"].values():
        source = entry["source"]
        source["path"] = os.path.relpath(Path(source["path"]).resolve(), study.results.resolve())
        entry["file"] = "{path}:{class_name}".format(**source)
    return settings
