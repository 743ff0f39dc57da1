"""`klondike verify`: the records, then each published file against its hash and made again."""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from klondike._checks.check import Check
from klondike._checks.verify import raise_faults, replay_sample, verified_records
from klondike._game.errors import MismatchError
from klondike._io.files import write_rows
from klondike._pipeline import first_release
from klondike._pipeline.outputs import PAGES, is_offered, output_named, published_files
from klondike._pipeline.ownership import requested_files
from klondike._pipeline.receipts import is_as_written
from klondike._records.listing import LISTING
from klondike._records.provenance import PROVENANCE, Provenance, content_of, read_provenance
from klondike._records.study import Study

_CHECKS = "checks.csv"


def verify(results: Path) -> Iterator[str]:
    """Yield a line as each check passes, and raise MismatchError at one that does not."""
    provenance = read_provenance(results)
    stored = list(provenance.files) or first_release.published_files(results)
    names = [name for name in stored if name not in (LISTING, PROVENANCE)]
    edited = {name: fault for name in names if (fault := _edit_in(results, name, provenance))}
    try:
        study = verified_records(results, provenance)
        records = sum(len(series.seeds) for series in study.series)
        yield f"All {records:,} records are there, each seed once, with the committed hashes."
        checks, unplayed = replay_sample(study)
    except MismatchError as error:
        raise MismatchError("\n".join([str(error), *edited.values()])) from error
    replayed = sum(check.deals for check in checks if check.check.endswith("replayed"))
    yield f"The referee replayed {replayed:,} games and solutions, and agrees with each."
    yield from (f"Checked only by hash: {reason}." for reason in unplayed)

    names += requested_files(results)
    with tempfile.TemporaryDirectory() as scratch:
        is_whole = not unplayed and all(series.task.is_current for series in study.series)
        again = _Remake(
            replace(study, results=Path(scratch)), results, checks if is_whole else None
        )
        differing = {name: how for name in names if (how := again.difference(name))}
        faults = {
            name: f"{results / name}{how}"
            for name, how in differing.items()
            if not _is_excused(again, name, provenance)
        }
    # A file that was made again by its name has a new hash, and is right all the same.
    edited = {name: edited[name] for name in edited if name in (*differing, _CHECKS)}
    raise_faults(list((edited | faults).values()))

    if not provenance.files:  # every column that the first release wrote has been compared
        differing = {name: how for name, how in differing.items() if not name.endswith(".csv")}
    same = [name for name in names if name not in differing]
    tables, figures = (sum(n.startswith(kind) for n in same) for kind in ("tables/", "figures/"))
    report = ", and the report" if set(PAGES) <= set(same) else ""
    if differing:
        yield _unconfirmed(list(differing), provenance)
    yield f"{tables} tables come out of the records as stored. So do {figures} figures{report}."


class _Remake:
    """A stored study's files, made again in another folder."""

    def __init__(self, study: Study, stored: Path, checks: list[Check] | None) -> None:
        self.study, self.stored = study, stored
        self.requested = requested_files(stored)
        offered = (name for name in self.requested if is_offered(study, name))
        self._possible = [*published_files(study), *offered]
        shutil.copyfile(stored / LISTING, study.results / LISTING)
        if checks is None and (stored / _CHECKS).is_file():
            shutil.copyfile(stored / _CHECKS, study.results / _CHECKS)
        else:
            write_rows(study.results / _CHECKS, Check, checks or [])

    def path(self, name: str) -> Path:
        path = self.study.results / name
        if not path.exists():
            output = output_named(self.study, name)
            for file in output.files:
                self.path(file)
            path.parent.mkdir(exist_ok=True)
            output.make(path)
        return path

    def can_make(self, name: str) -> bool:
        return name in self._possible

    def difference(self, name: str) -> str | None:
        if not (self.stored / name).is_file():
            return " is missing"
        if not self.can_make(name):
            return " is not a file of this study"
        theirs, ours = content_of(self.stored / name), content_of(self.path(name))
        if theirs == ours:
            return None
        if name.startswith("figures/"):
            return " is not what the tables give"
        lines = zip_longest(*(text.decode(errors="replace").split("\n") for text in (theirs, ours)))
        number, (said, right) = next((n, two) for n, two in enumerate(lines, 1) if two[0] != two[1])
        return f", line {number}: it says {said!r:.200}, but the records give {right!r:.200}"


def _edit_in(results: Path, name: str, provenance: Provenance) -> str | None:
    if not (results / name).is_file():
        return f"{results / name} is missing"
    if provenance.files and not provenance.vouches_for(results, name):
        if is_as_written(results, name):
            return f"{results / name} is from a later run than the rest: run the whole study"
        return f"{results / name} has been edited since it was written"
    return None


def _is_excused(again: _Remake, name: str, provenance: Provenance) -> bool:
    """Does it differ from today's only because other code made it?"""
    stored = again.stored
    if not (stored / name).is_file():
        return False
    if name in again.requested:
        twin = Path(name).with_suffix(".csv" if name.endswith(".tex") else ".png").as_posix()
        is_intact = again.can_make(name) and is_as_written(stored, name)
        return is_intact and _has_other_maker(again, twin, provenance)
    if provenance.files:
        return provenance.vouches_for(stored, name) and _has_other_maker(again, name, provenance)
    if name.endswith(".csv"):
        return (
            again.can_make(name)
            and first_release.wrong_row(name, stored / name, again.path(name)) is None
        )
    if name == "README.md" and first_release.wrong_answer(stored, again.path(name).parent):
        return False
    return first_release.page_holds_the_report(stored)


def _has_other_maker(again: _Remake, name: str, provenance: Provenance) -> bool:
    """Has the code changed behind this file, or behind any that it is made from?"""
    if name not in provenance.files or not again.can_make(name):
        return True
    output = output_named(again.study, name)
    sources = (file for file in output.files if again.can_make(file))
    return output.maker != provenance.files[name].made_by or any(
        _has_other_maker(again, file, provenance) for file in sources
    )


def _unconfirmed(names: list[str], provenance: Provenance) -> str:
    if provenance.files:
        return f"Checked only by hash, since other code made them: {', '.join(names)}."
    return (
        f"Checked only in part, since their release stored no hash of them: {', '.join(names)}. "
        "They agree with each other, and the report's opening answers with the tables."
    )
