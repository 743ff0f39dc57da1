"""Where the project's own files are, and digests that change whenever they do."""

import hashlib
import json
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# A wheel bundles the Snakefile and its files; in a checkout they are at the top level.
PROJECT = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parents[1]

# All that is compiled, and the referee, whose constants are compiled in.
KERNEL_SOURCES = ("game", "engine", "solver", "players", "players/_planner")

_SOURCE_SUFFIXES = {".py", ".jinja", ".css", ".npz"}


def digest(*parts: object) -> str:
    """A short name for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


@cache
def source_digest(*names: str) -> str:
    """A digest of these files of the package. A folder stands for the files directly in it."""
    paths = [PACKAGE / name for name in names]
    files = [file for path in paths for file in (_sources_in(path) if path.is_dir() else [path])]
    return digest([(file.name, hashlib.sha256(file.read_bytes()).hexdigest()) for file in files])


def _sources_in(folder: Path) -> list[Path]:
    """Editors' backups are left out, or saving one would rerun the study."""
    return sorted(file for file in folder.glob("[!.]*") if file.suffix in _SOURCE_SUFFIXES)
