"""Which files in a results folder this project wrote. No other is ever replaced or deleted."""

from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from klondike._analysis.tables import row_type
from klondike._game.errors import InputError, MismatchError
from klondike._pipeline import first_release
from klondike._pipeline.outputs import ON_REQUEST, PAGES, TABLES, is_offered
from klondike._pipeline.receipts import is_as_written
from klondike._pipeline.work import RECEIPTS, WORK
from klondike._records.provenance import PROVENANCE, content_of, read_provenance
from klondike._records.study import Study
from klondike._report import GENERATED, MARK
from klondike._report.figures import FIGURE_NAMES

_ALWAYS = ["shards.csv", "checks.csv", PROVENANCE, *TABLES, *PAGES]
_FIGURES = [f"figures/{name}.png" for name in FIGURE_NAMES]


def check_folder(study: Study) -> None:
    """Before anything is written."""
    if study.results.exists() and not study.results.is_dir():
        raise InputError(f"{study.results} is a file. The study needs a folder for its results")
    for name in (*_ALWAYS, *_FIGURES):
        if _is_foreign(study.results, name) and is_offered(study, name):
            check_replaceable(study.results, name)


def check_replaceable(results: Path, name: str) -> None:
    if _is_foreign(results, name):
        raise InputError(
            f"the study would overwrite {results / name}, which it did not write. "
            "Move that file, or choose another folder"
        )


def requested_files(results: Path) -> list[str]:
    """Those that someone once asked for. A whole run keeps them as fresh as the rest."""
    return [name for name in ON_REQUEST if is_ours(results, name)]


def leftovers(study: Study) -> list[str]:
    """An earlier study's figures, for which this one has nothing."""
    ours = (name for name in (*_FIGURES, *ON_REQUEST) if is_ours(study.results, name))
    return [name for name in ours if not is_offered(study, name)]


def is_ours(results: Path, name: str) -> bool:
    """It may have been edited since."""
    path = results / name
    if not path.is_file():
        return False
    is_emptied = (results / RECEIPTS / name).exists() and not path.stat().st_size
    if name.startswith(WORK) or is_emptied or is_as_written(results, name):
        return True
    if name == "README.md" or name in ON_REQUEST:
        return _is_marked(path)
    return _is_listed(results, name) or (name in TABLES and _has_our_heading(path))


def is_edited(results: Path, name: str) -> bool:
    """Does it differ from what its receipt, or else the provenance, says was written?"""
    if name.startswith(WORK) or not (results / name).is_file():
        return False
    if (results / RECEIPTS / name).exists():
        return not is_as_written(results, name)
    with suppress(InputError, MismatchError):
        provenance = read_provenance(results)
        return name in provenance.files and not provenance.vouches_for(results, name)
    return False


def _is_listed(results: Path, name: str) -> bool:
    with suppress(InputError, MismatchError):
        files = read_provenance(results).files
        return name in (*files, PROVENANCE) if files else first_release.has_written(results, name)
    return is_ours(results, "README.md") and first_release.has_written(results, name)


def _has_our_heading(path: Path) -> bool:
    heading = ",".join(field.name for field in fields(row_type(path.stem)))
    return content_of(path).startswith(f"{heading}\n".encode())


def _is_foreign(results: Path, name: str) -> bool:
    return (results / name).exists() and not is_ours(results, name)


def _is_marked(path: Path) -> bool:
    return (GENERATED if path.suffix == ".md" else MARK).encode() in path.read_bytes()
