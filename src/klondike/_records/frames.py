"""Records as pandas DataFrames."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from klondike._game.errors import InputError, MismatchError, pick_name
from klondike._records.exports import PARQUET_MARK
from klondike._records.listing import LISTING, Listed, read_listing
from klondike._records.reader import (
    content_hash_of,
    file_batches,
    read_metadata,
    written_hash,
)


def file_as_frame(path: Path, listed_hash: str | None = None) -> pd.DataFrame:
    if not path.exists():
        raise InputError(f"{path} is missing. A study's records are not committed: run it first")
    if path.suffix.lower() in (".csv", ".jsonl") and not _is_parquet(path):
        raise InputError(f"{path} is not Parquet, and has no metadata. Read it with pandas")
    metadata, expected = read_metadata(path), listed_hash or written_hash(path)
    if expected and content_hash_of(path) != expected:
        raise InputError(f"{path} has been changed: its rows do not have their stored hash")
    frame: pd.DataFrame = pa.Table.from_batches(file_batches(path)).to_pandas()
    frame.attrs.update(metadata)
    return frame


def _is_parquet(path: Path) -> bool:
    """The first release wrote Parquet under any name."""
    with path.open("rb") as file:
        return file.read(len(PARQUET_MARK)) == PARQUET_MARK


def series_as_frame(results: Path, variant: str | None, player: str | None) -> pd.DataFrame:
    rows = _rows_of(results, variant, player)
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
    variants = dict.fromkeys(row.variant for row in rows if row.variant)
    if not variant:
        raise InputError(f"with a player, give variant= too. Allowed: {', '.join(variants)}")
    name = pick_name("variant", variant, variants)
    rows = [row for row in rows if row.variant == name]
    players = dict.fromkeys(row.player for row in rows if row.player)
    if not player:
        if openings := [row for row in rows if not row.player]:
            return openings
        raise InputError(f"with a variant, give player= too. Allowed: {', '.join(players)}")
    name = pick_name("player", player, players)
    rows = [row for row in rows if row.player == name]
    # An own player may share its name with a solver's goal. Its games are listed first.
    return [row for row in rows if row.kind == rows[0].kind]
