"""Stored records for a reader: a file or a series as a DataFrame, or one deal's record."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from klondike._game.errors import InputError, MismatchError, pick_name
from klondike._stages import stage_for, task_from
from klondike._stages.settings import shared_name
from klondike._stages.stage import Stage
from klondike._store.listing import (
    LISTING,
    PROVENANCE,
    Listed,
    listed_hashes,
    provenance_if_any,
    read_listing,
    read_provenance,
)
from klondike._store.parquet import (
    Record,
    arrow_batches,
    content_hash,
    is_parquet,
    part_of,
    read_batches,
    read_metadata,
    records_in,
    written_hash,
)
from klondike._store.tasks import RECORDS, seeds_in
from klondike._study.plan import planned_task, planned_tasks

if TYPE_CHECKING:
    import pandas as pd

_MOST_SHARDS_NAMED = 10
_DIGEST = "[0-9a-f]" * 12


def file_as_frame(path: Path, listed_hash: str | None = None) -> "pd.DataFrame":
    if path.is_file() and path.suffix.lower() in (".csv", ".jsonl") and not is_parquet(path):
        raise InputError(f"{path} is not Parquet, and has no metadata. Read it with pandas")
    metadata, expected = read_metadata(path), listed_hash or written_hash(path)
    if expected and content_hash(read_batches(path, task_from(metadata).columns)) != expected:
        raise InputError(f"{path} has been changed: its rows do not have their stored hash")
    frame: pd.DataFrame = pa.Table.from_batches(arrow_batches(path)).to_pandas()
    frame.attrs.update(metadata)
    return frame


def series_as_frame(results: Path, variant: str | None, player: str | None) -> "pd.DataFrame":
    import pandas as pd

    rows = _rows_of(results, variant, player)
    if missing := [row.shard for row in rows if not (results / row.shard).exists()]:
        targets = missing if len(missing) <= _MOST_SHARDS_NAMED else [RECORDS]
        options = "--config", str(results / PROVENANCE), "--out", str(results)
        raise InputError(
            f"{results / missing[0]} is missing, as most records are in a fresh clone. "
            f"Make them with: {shlex.join(['klondike', 'study', *options, '--', *targets])}"
        )
    frames = [file_as_frame(results / row.shard, row.sha256) for row in rows]
    whole = pd.concat(frames, ignore_index=True)
    whole.attrs = frames[0].attrs | {"last_seed": rows[-1].seeds[-1]}
    return whole


def _rows_of(results: Path, variant: str | None, player: str | None) -> list[Listed]:
    if not (results / LISTING).exists():
        raise InputError(f"{results} holds no finished study: it has no {LISTING}")
    try:
        rows = read_listing(results)
    except MismatchError as error:
        raise InputError(str(error)) from error
    if not (variant or player):
        return [row for row in rows if not row.variant]
    provenance = provenance_if_any(results)
    entries = provenance.config["variants"] if provenance else {}
    variants = dict.fromkeys(row.variant for row in rows if row.variant)
    variants |= dict.fromkeys(name for name in entries if shared_name(entries, name) in variants)
    if not variant:
        raise InputError(f"with a player, give variant= too. Allowed: {', '.join(variants)}")
    name = pick_name("variant", variant, variants)
    by_player: dict[str, list[Listed]] = {}
    for row in (row for row in rows if _serves(row, name, entries, results)):
        who = row.player or stage_for(row.kind, row.variant, row.player).unnamed_player
        is_taken = who in by_player and by_player[who][0].kind != row.kind
        by_player.setdefault(f"{who}-{row.kind}" if is_taken else who, []).append(row)
    players = list(filter(None, by_player))
    if not player and "" not in by_player:
        raise InputError(f"with a variant, give player= too. Allowed: {', '.join(players)}")
    return by_player[pick_name("player", player, players) if player else ""]


def _serves(row: Listed, variant: str, entries: dict[str, Any], results: Path) -> bool:
    """Is it of this variant, or a record that no sight changes of the one that it shares with?"""
    if row.variant == variant or row.variant != shared_name(entries, variant):
        return row.variant == variant
    if (results / row.shard).exists():
        return not task_from(read_metadata(results / row.shard)).uses_sight
    return not planned_task(planned_tasks(results, read_provenance(results)), row).uses_sight


class StoredRecord(NamedTuple):
    path: Path
    task: Stage
    record: Record


def find_record(results: Path, seed: int, stage: type[Stage], *names: str) -> StoredRecord | None:
    """One deal's, given its variant and player: the one behind the tables, or else the newest."""
    listed = listed_hashes(results, [LISTING])
    stored = results.joinpath(RECORDS, stage.kind, *names).glob(f"{_DIGEST}/**/*")
    paths = [path for path in stored if seed in seeds_in(path.name)]
    if not paths:
        return None
    path = max(
        paths, key=lambda p: (p.relative_to(results).as_posix() in listed, p.stat().st_mtime)
    )
    try:
        task = task_from(read_metadata(path))
        for batch in read_batches(path, task.columns, range(seed, seed + 1)):
            for record in records_in(part_of(batch, np.equal(batch["seed"], seed)), task.columns):
                return StoredRecord(path, task, record)
    except InputError as error:
        raise MismatchError(str(error)) from error
    raise MismatchError(f"{path}, seed {seed}: its record is missing")
