"""`klondike verify`: a stored study's records, and each published file made again from them."""

import csv
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from klondike._analysis.tables import Tables, table_file, table_recipes
from klondike._analysis.tables.published import SUBSET_TEST
from klondike._game.errors import InputError, MismatchError
from klondike._io.files import write_rows
from klondike._stages.series import Series, Shard, Study
from klondike._stages.stage import Check
from klondike._store.listing import (
    FIRST_LISTING,
    LISTING,
    PROVENANCE,
    Provenance,
    content_of,
    listed_hashes,
    read_listing,
    read_provenance,
)
from klondike._store.parquet import MissingFileError, read_batches, records_in
from klondike._study import outputs
from klondike._study.config import stored_config
from klondike._study.folder import (
    FIRST_RELEASE_TABLES,
    first_release_files,
    is_as_written,
    requested_files,
)
from klondike._study.outputs import CHECKS, REPORT_PAGE, REPORT_TEXT
from klondike._study.plan import planned_task, planned_tasks, stored_study, with_player_found

_MOST_FAULTS_SHOWN = 10


def verify(results: Path) -> Iterator[str]:
    """Yield a line as each check passes, and raise MismatchError at one that does not."""
    provenance = read_provenance(results)
    stored = list(provenance.files) or first_release_files(results)
    names = [name for name in stored if name not in (LISTING, PROVENANCE)]
    edited = {name: fault for name in names if (fault := _edit_in(results, name, provenance))}
    try:
        study = verified_records(results, provenance)
        here = replace(study, series=list(filter(_is_here, study.series)))
        yield from _on_records(study, here)
        checks, unplayed = _replay_sample(here)
    except MismatchError as error:
        raise MismatchError("\n".join([str(error), *edited.values()])) from error
    replayed = sum(check.deals for check in checks if check.check.endswith("replayed"))
    if here.series:
        yield f"The referee replayed {replayed:,} games and solutions, and agrees with each."
    yield from (f"Checked only by hash: {reason}." for reason in unplayed)

    is_whole = here == study and not unplayed and all(s.task.is_current for s in study.series)
    with tempfile.TemporaryDirectory() as scratch:
        again = _Remake(study, Path(scratch), provenance, checks if is_whole else None)
        faults = again.faults_in([*names, *requested_files(results)])
    # A file that was made again by its name has a new hash, and is right all the same.
    edited = {name: edited[name] for name in edited if name not in again.confirmed}
    _raise_faults(list((edited | faults).values()))
    yield from again.findings()


def verify_shard(results: Path, name: str) -> str:
    """Recompute one shard, which need not be on disk, and compare it with its committed hash."""
    from klondike._stages.compute import record_seeds

    provenance, typed = read_provenance(results), Path(name.strip()).as_posix()
    row = next((r for r in read_listing(results) if f"/{typed}".endswith(f"/{r.shard}")), None)
    if row is None:
        raise InputError(
            f"unknown shard {name!r}. The first column of {results / LISTING} has them"
        )
    task = with_player_found(
        planned_task(planned_tasks(results, provenance), row), results, provenance
    )
    with tempfile.TemporaryDirectory() as scratch:
        if record_seeds(task, row.seeds, Path(scratch, "fresh")) != row.sha256:
            older = "" if task.is_current else ", which other code made"
            raise MismatchError(f"{row.shard}, recomputed, is not the committed shard{older}")
    return f"{row.shard}, recomputed, has the committed hash."


def _raise_faults(faults: list[str]) -> None:
    if (more := len(faults) - _MOST_FAULTS_SHOWN) > 0:
        faults = [*faults[:_MOST_FAULTS_SHOWN], f"and {more:,} more"]
    if faults:
        raise MismatchError("\n".join(faults))


# The records


def verified_records(results: Path, provenance: Provenance) -> Study:
    """The study, once its provenance, its listing and its shards are seen to agree."""
    provenance.check_seal(results)
    listing = read_listing(results)
    if provenance.files and not provenance.vouches_for(results, LISTING):
        raise MismatchError(f"{results / LISTING} has been edited since it was written")
    if not provenance.files and listing[0].fingerprint and not (results / FIRST_LISTING).exists():
        raise MismatchError(f"{results / PROVENANCE} has lost its hashes")
    study, hashes = stored_study(results, provenance), listed_hashes(results)
    _check_provenance(study, provenance)
    shards = (shard for series in filter(_is_here, study.series) for shard in series.shards)
    _raise_faults(
        [fault for shard in shards if (fault := _fault_in(study, shard, hashes[shard.name]))]
    )
    return study


def _is_here(series: Series) -> bool:
    """A fresh clone has only the costly records. A series that is here must be whole."""
    return (series.results / series.folder).exists()


def _on_records(study: Study, here: Study) -> Iterator[str]:
    every, present = (sum(len(series.seeds) for series in each.series) for each in (study, here))
    if present == every:
        yield f"All {every:,} records are there, each seed once, with the committed hashes."
        return
    if present:
        yield f"{present:,} records are there, each seed once, with the committed hashes."
    yield (
        f"Not checked: {every - present:,} records whose series are not in this folder. Run the "
        "study to make them, or recompute one shard with --shard."
    )


def _check_provenance(study: Study, provenance: Provenance) -> None:
    """It has no seal if the first release wrote it."""
    path = study.results / PROVENANCE
    ids, tasks = provenance.engine_digests, (series.task for series in study.series)
    engines = {(task.engine.named_in(ids), task.engine_digest) for task in tasks}
    if (outputs.records_of(study), engines) != (provenance.records, set(ids.items())):
        raise MismatchError(f"{path} and {study.results / LISTING} name different records")
    try:
        config = stored_config(provenance.config, path)
    except InputError as error:
        raise MismatchError(str(error)) from error
    rules = {name: variant.rules for name, variant in config.variants.items()}
    longest = max((series.seeds for series in study.series), key=len)
    if study.seeds != longest or not study.rules.items() <= rules.items():
        raise MismatchError(f"the config in {path} is not that of the records")


def _fault_in(study: Study, shard: Shard, listed_hash: str) -> str | None:
    try:
        if shard.content_hash() == listed_hash:
            return None
    except (InputError, MismatchError) as error:
        return str(error)
    if not (shard.task.is_current and shard.task.is_repeatable and study.has_player_of(shard.task)):
        return f"{shard.path} does not have the hash in {LISTING}"
    return next(_wrong_records(shard), f"{shard.path} is right, but its hash in {LISTING} is not")


def _wrong_records(shard: Shard) -> Iterator[str]:
    from klondike._stages.compute import record_seeds

    columns = shard.task.columns
    with tempfile.TemporaryDirectory() as scratch:
        record_seeds(shard.task, shard.seeds, Path(scratch, "fresh"))
        stored, fresh = (
            (
                record
                for batch in read_batches(path, columns)
                for record in records_in(batch, columns)
            )
            for path in (shard.path, Path(scratch, "fresh"))
        )
        for theirs, ours in zip(stored, fresh, strict=True):
            for name in (name for name in ours if theirs[name] != ours[name]):
                yield (
                    f"{shard.path}, seed {ours['seed']}: {name} is stored as {theirs[name]}, "
                    f"but comes out as {ours[name]}"
                )


def _replay_sample(study: Study) -> tuple[list[Check], list[str]]:
    """The checks that passed, and why any series could be checked only by hash."""
    reasons = []
    config = stored_config(dict(study.settings), study.results / PROVENANCE)
    study = replace(study, settings=config.settings)

    def checks_of(series: Series) -> list[Check]:
        task = series.task
        if task.source and not study.has_player_of(task):
            reasons.append(f"{task}: its player, {task.source.path}, is gone or has been edited")
            return []
        try:
            checks = outputs.refereed(series, study)
        except MismatchError:
            if task.is_repeatable:
                raise
            reasons.append(f"{task}: its player now plays otherwise, so what it uses has changed")
            return []
        if not checks:
            reasons.append(f"{task}: its games came from an earlier player")
        return checks

    return outputs.all_checks(study, checks_of), reasons


# The published files


def _edit_in(results: Path, name: str, provenance: Provenance) -> str | None:
    if not (results / name).is_file():
        return f"{results / name} is missing"
    if provenance.files and not provenance.vouches_for(results, name):
        if is_as_written(results, name):
            return f"{results / name} is from a later run than the rest: run the whole study"
        return f"{results / name} has been edited since it was written"
    return None


class _Remake(Tables):
    """A stored study's files, made again in another folder. A table is made when it is read."""

    def __init__(
        self, study: Study, scratch: Path, provenance: Provenance, checks: list[Check] | None
    ) -> None:
        super().__init__(scratch)
        self._stored, self._provenance = study.results, provenance
        self._study = replace(study, results=scratch)  # whose series still know where they are
        self._lacking_records: list[str] = []
        self._by_other_code: list[str] = []
        self.confirmed: list[str] = []
        for name in (LISTING, CHECKS):
            if (self._stored / name).is_file():
                shutil.copyfile(self._stored / name, scratch / name)
        if checks is not None or not (scratch / CHECKS).exists():
            write_rows(scratch / CHECKS, Check, checks or [])
        self._has_own_checks = checks is not None

    def _read(self, name: str) -> list[Any]:
        self._made(table_file(name))
        return super()._read(name)

    def _made(self, name: str) -> Path:
        path = self._study.results / name
        if path.exists():
            return path
        if name in (REPORT_TEXT, REPORT_PAGE):
            for earlier in self._offered[: self._offered.index(name)]:
                self._made(earlier)
        elif name.endswith(".tex"):
            self._made(outputs.other_forms()[name])
        path.parent.mkdir(exist_ok=True)
        try:
            outputs.make_file(self._study, self, name, path)
        except MissingFileError:
            self._lacking_records.append(name)
            if not (self._stored / name).is_file():
                raise MismatchError(f"{self._stored / name} is missing") from None
            shutil.copyfile(self._stored / name, path)  # for what follows from it
        return path

    @property
    def _offered(self) -> list[str]:
        return outputs.output_files(self._study)

    def faults_in(self, names: list[str]) -> dict[str, str]:
        """By name. The tables come first, since a change of code to one excuses what follows."""
        faults = {}
        for name in sorted(names, key=lambda name: not name.endswith(".csv")):
            if not (self._stored / name).is_file():
                faults[name] = f"{self._stored / name} is missing"
            elif not self._provenance.files:
                faults |= self._fault_in_first_release(name)
            elif (how := self._difference(name)) and not self._is_by_other_code(name):
                faults[name] = f"{self._stored / name}{how}"
            elif how and not self._has_only_gained_columns(name):
                self._by_other_code.append(name)
            elif name not in self._lacking_records and (name != CHECKS or self._has_own_checks):
                self.confirmed.append(name)
        return faults

    def _can_make(self, name: str) -> bool:
        """A table can always be made, if only with no rows."""
        twin = outputs.other_forms().get(name, name)
        return twin in self._offered or twin in map(table_file, table_recipes())

    def _difference(self, name: str) -> str | None:
        if not self._can_make(name):
            return " is not a file of this study"
        theirs, ours = content_of(self._stored / name), content_of(self._made(name))
        if theirs == ours:
            return None
        if name.startswith("figures/"):
            return " is not what the tables give"
        lines = zip_longest(*(text.decode(errors="replace").split("\n") for text in (theirs, ours)))
        number, (said, right) = next((n, two) for n, two in enumerate(lines, 1) if two[0] != two[1])
        return f", line {number}: it says {said!r:.200}, but the records give {right!r:.200}"

    def _has_only_gained_columns(self, name: str) -> bool:
        if not (name.startswith("tables/") and name.endswith(".csv") and self._can_make(name)):
            return False
        theirs, ours = _rows_in(self._stored / name), _rows_in(self._made(name))
        return bool(theirs) and theirs == [row[: len(theirs[0])] for row in ours]

    def _is_by_other_code(self, name: str) -> bool:
        """Is it as it was written, by other code than today's or from a file that was?"""
        files, twin = self._provenance.files, outputs.other_forms().get(name, name)
        vouches = is_as_written if twin != name else self._provenance.vouches_for
        if not vouches(self._stored, name):
            return False
        if twin not in files or not self._can_make(name):
            return True
        sources = [
            twin,
            *(file for file in files if file.endswith(".csv") and self._can_make(file)),
        ]
        if twin in (REPORT_TEXT, REPORT_PAGE):
            sources = list(filter(self._can_make, files))
        return any(
            outputs.code_behind(self._study, each) != files[each].made_by for each in sources
        )

    def _fault_in_first_release(self, name: str) -> dict[str, str]:
        """It stored no hashes, so only its tables can be checked. They have grown since."""
        if not name.endswith(".csv"):
            self._by_other_code.append(name)
            return {}
        paths = self._stored / name, self._made(name)
        theirs, ours = (_first_release_rows(name, path) for path in paths)
        if name in (CHECKS, table_file("comparison")):  # more is checked, and known, today
            ours = [row for row in ours if row in theirs]
        for number, (said, right) in enumerate(zip_longest(theirs, ours), 1):
            if said != right:
                return {name: f"{paths[0]}, line {number}: it is not what the records give"}
        if name not in self._lacking_records:
            self.confirmed.append(name)
        return {}

    def findings(self) -> Iterator[str]:
        if names := ", ".join(sorted(self._lacking_records)):
            yield f"Checked only by hash, since their records are not here: {names}."
        if (names := ", ".join(self._by_other_code)) and self._provenance.files:
            yield f"Checked only by hash, since other code made them: {names}."
        elif names:
            yield f"Not checked, since their release stored no hash of them: {names}."
        tables, figures = (
            sum(n.startswith(k) for n in self.confirmed) for k in ("tables/", "figures/")
        )
        report = ", and the report" if {REPORT_TEXT, REPORT_PAGE} <= set(self.confirmed) else ""
        yield f"{tables} tables come out of the records as stored. So do {figures} figures{report}."


def _rows_in(path: Path) -> list[list[str]]:
    return list(csv.reader(content_of(path).decode(errors="replace").splitlines()))


def _first_release_rows(name: str, path: Path) -> list[list[str]]:
    """With only the columns that it had. Its test of a subset lacked a correction."""
    width = FIRST_RELEASE_TABLES.get(Path(name).stem)
    rows = (row[:width] for row in _rows_in(path))
    return [row[: row.index(SUBSET_TEST)] if SUBSET_TEST in row else row for row in rows]
