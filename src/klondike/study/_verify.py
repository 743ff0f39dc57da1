"""Checking a finished study against its own records, and its records against the code."""

import tempfile
from collections.abc import Iterator
from contextlib import chdir
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from klondike.game._errors import InputError, MismatchError
from klondike.study._checks import run_checks
from klondike.study._checks.content import content_hash
from klondike.study._compute import record_seeds
from klondike.study._csv_files import read_rows
from klondike.study._finished import finished_plan
from klondike.study._plan import Plan
from klondike.study._rows import ShardHash
from klondike.study._series import Shard
from klondike.study._tables import make_tables

_MOST_FAULTS_SHOWN = 10


def verify(folder: Path) -> Iterator[str]:
    """Yield a line as each check passes, and raise MismatchError at one that does not."""
    plan, hashes = finished_plan(folder), _committed_hashes(folder)
    if not any((folder / shard.path).exists() for shard in plan.shards):
        raise MismatchError(
            f"{folder} has tables but none of their records, such as {plan.shards[0].path}. "
            "Run the study to make them all, or recompute one with --shard"
        )
    _raise([fault for shard in plan.shards if (fault := _fault_in(shard, hashes, folder))])
    records = sum(len(shard.seeds) for shard in plan.shards)
    yield f"All {records:,} records are there, each seed once, with the committed hashes."

    with chdir(folder), tempfile.TemporaryDirectory() as scratch:
        checks = run_checks(plan)
        make_tables(plan).write(Path(scratch))
        faults = [_difference(Path("tables", t.name), t) for t in sorted(Path(scratch).iterdir())]
    replayed = sum(check.deals for check in checks if check.check.endswith("replayed"))
    yield f"The referee replayed {replayed:,} games and solutions, and agrees with each."
    _raise([f"{folder}/{fault}" for fault in faults if fault])
    yield f"All {len(faults)} tables come out of the records as stored."


def verify_shard(folder: Path, name: str) -> str:
    """Recompute one shard, which need not be on disk, and compare it with its committed hash."""
    plan, hashes = finished_plan(folder), _committed_hashes(folder)
    shard = _shard_named(plan, name, folder)
    with tempfile.TemporaryDirectory() as scratch:
        record_seeds(shard.task, shard.seeds, Path(scratch) / shard.path)
        if content_hash(shard, Path(scratch)) != hashes.get(str(shard.path)):
            older = "" if shard.task.is_current else ", which other code made"
            raise MismatchError(f"{shard.path}, recomputed, is not the committed shard{older}")
    return f"{shard.path}, recomputed, has the committed hash."


def _shard_named(plan: Plan, name: str, folder: Path) -> Shard:
    for shard in plan.shards:
        if Path(name.strip()).parts[-len(shard.path.parts) :] == shard.path.parts:
            return shard
    raise InputError(
        f"unknown shard {name!r}. The first column of {folder / 'shards.csv'} has them"
    )


def _committed_hashes(folder: Path) -> dict[str, str]:
    try:
        return {row.shard: row.sha256 for row in read_rows(folder / "shards.csv", ShardHash)}
    except (OSError, ValueError) as error:
        raise MismatchError(f"{folder / 'shards.csv'} is missing or damaged") from error


def _fault_in(shard: Shard, hashes: dict[str, str], folder: Path) -> str | None:
    try:
        if content_hash(shard, folder) == hashes.get(str(shard.path)):
            return None
    except (InputError, MismatchError) as error:
        return str(error)
    return f"{folder / shard.path}{_first_wrong_record(shard, folder)}"


def _first_wrong_record(shard: Shard, folder: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        record_seeds(shard.task, shard.seeds, Path(scratch, "fresh.parquet"))
        fresh = pd.read_parquet(Path(scratch, "fresh.parquet")).astype(object)
    with pa.OSFile(str(folder / shard.path)) as file:
        stored = pd.read_parquet(file).reindex(columns=fresh.columns).astype(object)
    for row, column in np.argwhere((stored != fresh).to_numpy())[:1].tolist():
        return (
            f", seed {shard.seeds[row]}: {fresh.columns[column]} is stored as "
            f"{stored.to_numpy()[row, column]}, but comes out as {fresh.to_numpy()[row, column]}"
        )
    return ": its records are right, but its hash in shards.csv is not"


def _difference(stored: Path, fresh: Path) -> str | None:
    if not stored.is_file():
        return f"{stored} is missing"
    texts = (path.read_text("utf-8-sig", "replace").splitlines() for path in (stored, fresh))
    for number, (theirs, ours) in enumerate(zip_longest(*texts), 1):
        if theirs != ours:
            return f"{stored}, line {number}: it says {theirs!r}, but the records give {ours!r}"
    return None


def _raise(faults: list[str]) -> None:
    if faults:
        more = len(faults) - _MOST_FAULTS_SHOWN
        raise MismatchError(
            "\n".join(faults[:_MOST_FAULTS_SHOWN] + [f"and {more:,} more"] * (more > 0))
        )
