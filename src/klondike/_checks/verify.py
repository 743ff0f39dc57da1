"""Checking a stored study's records: against their hashes, the referee and today's code."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from klondike._checks.check import Check
from klondike._checks.series import check_series, check_study, sample_size
from klondike._config.files import stored_config
from klondike._game.errors import InputError, MismatchError
from klondike._players.own_files import is_unchanged, stored_player_file
from klondike._records.compute import record_seeds
from klondike._records.listing import FIRST_LISTING, LISTING, listed_hashes, read_listing
from klondike._records.provenance import PROVENANCE, Provenance, check_seal, records_of
from klondike._records.reader import file_batches, shard_hash
from klondike._records.series import Series, Shard
from klondike._records.stored import stored_study
from klondike._records.study import Study
from klondike._records.tasks import Task

_MOST_FAULTS_SHOWN = 10


def verified_records(results: Path, provenance: Provenance) -> Study:
    """The study, once its provenance, its listing and its shards are seen to agree."""
    check_seal(provenance, results)
    listing = read_listing(results)
    if provenance.files and not provenance.vouches_for(results, LISTING):
        raise MismatchError(f"{results / LISTING} has been edited since it was written")
    if not provenance.files and listing[0].fingerprint and not (results / FIRST_LISTING).exists():
        raise MismatchError(f"{results / PROVENANCE} has lost its hashes")
    if not (results / listing[0].shard).parent.exists():  # as in a fresh clone
        raise MismatchError(
            f"{results} has tables but lacks records of theirs, such as {listing[0].shard}. "
            "Run the study to make them all, or recompute one with --shard"
        )
    study, hashes = stored_study(results, provenance), listed_hashes(results)
    _check_provenance(study, provenance)
    raise_faults([fault for s in study.shards if (fault := _fault_in(s, hashes[s.name]))])
    return study


def replay_sample(study: Study) -> tuple[list[Check], list[str]]:
    """The checks that passed, and why any series could be checked only by hash."""
    sizes, reasons = stored_config(dict(study.settings), study.results / PROVENANCE).referee, []

    def checks_of(series: Series) -> list[Check]:
        task = series.task
        if task.source and not is_unchanged(task.source):
            reasons.append(f"{task}: its player, {task.source.path}, is gone or has been edited")
            return []
        if not (checks := check_series(series, sample_size(task, dict(sizes)))):
            reasons.append(f"{task}: its games came from an earlier player")
        return checks

    return check_study(study, checks_of), reasons


def verify_shard(study: Study, name: str) -> str:
    """Recompute one shard, which need not be on disk, and compare it with its committed hash."""
    typed = Path(name.strip()).as_posix()
    row = next(
        (r for r in read_listing(study.results) if f"/{typed}".endswith(f"/{r.shard}")), None
    )
    if row is None:
        raise InputError(
            f"unknown shard {name!r}. The first column of {study.results / LISTING} has them"
        )
    tasks = {(s.task.kind.value, s.task.variant, s.task.who): s.task for s in study.series}
    task = tasks.get((row.kind, row.variant, row.player))
    if task is None:
        raise MismatchError(f"{row.shard} is not a shard of the study in {PROVENANCE}")
    if task.source:
        file = stored_player_file(task.source.path, study.results)
        task = replace(task, source=replace(task.source, path=str(file)))
    with tempfile.TemporaryDirectory() as scratch:
        if record_seeds(task, row.seeds, Path(scratch, "fresh")) != row.sha256:
            older = "" if task.is_current else ", which other code made"
            raise MismatchError(f"{row.shard}, recomputed, is not the committed shard{older}")
    return f"{row.shard}, recomputed, has the committed hash."


def raise_faults(faults: list[str]) -> None:
    if faults:
        more = len(faults) - _MOST_FAULTS_SHOWN
        raise MismatchError(
            "\n".join(faults[:_MOST_FAULTS_SHOWN] + [f"and {more:,} more"] * (more > 0))
        )


def _check_provenance(study: Study, provenance: Provenance) -> None:
    """It has no seal if the first release wrote it."""
    path = study.results / PROVENANCE
    engines = {series.task.engine: series.task.engine_digest for series in study.series}
    if (records_of(study), engines) != (provenance.records, provenance.engine_digests):
        raise MismatchError(f"{path} and {study.results / LISTING} name different records")
    try:
        config = stored_config(provenance.config, path)
    except InputError as error:
        raise MismatchError(str(error)) from error
    seeds = range(config.first_seed, config.first_seed + config.deals)
    rules = {name: variant.rules for name, variant in config.variants.items()}
    if seeds != study.openings.seeds or not study.rules.items() <= rules.items():
        raise MismatchError(f"the config in {path} is not that of the records")


def _fault_in(shard: Shard, listed_hash: str) -> str | None:
    try:
        if shard_hash(shard) == listed_hash:
            return None
    except (InputError, MismatchError) as error:
        return str(error)
    if not _can_recompute(shard.task):
        return f"{shard.path} does not have the hash in {LISTING}"
    return next(_wrong_records(shard), f"{shard.path} is right, but its hash in {LISTING} is not")


def _can_recompute(task: Task) -> bool:
    return task.is_current and (task.source is None or is_unchanged(task.source))


def _wrong_records(shard: Shard) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        record_seeds(shard.task, shard.seeds, Path(scratch, "fresh"))
        stored, fresh = (
            (record for batch in file_batches(path) for record in batch.to_pylist())
            for path in (shard.path, Path(scratch, "fresh"))
        )
        for theirs, ours in zip(stored, fresh, strict=True):
            for column in (column for column in ours if theirs[column] != ours[column]):
                yield (
                    f"{shard.path}, seed {ours['seed']}: {column} is stored as {theirs[column]}, "
                    f"but comes out as {ours[column]}"
                )
