"""Opening a stored study through its listing and its shards, never by planning it again."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from klondike._game.errors import InputError, MismatchError
from klondike._players.own_files import stored_player_file
from klondike._records.listing import LISTING, Listed, read_listing
from klondike._records.provenance import Provenance
from klondike._records.reader import read_metadata
from klondike._records.series import Series, folder_for
from klondike._records.study import Study
from klondike._records.tasks import Task


def stored_study(results: Path, provenance: Provenance) -> Study:
    by_folder = defaultdict(list)
    for row in read_listing(results):
        by_folder[row.folder].append(row)
    series = [stored_series(results, rows) for rows in by_folder.values()]
    return Study.of(results, provenance.config, [_with_player_found(s, provenance) for s in series])


def stored_series(results: Path, rows: list[Listed]) -> Series:
    """Of these lines of the listing, which share a folder."""
    seeds = range(rows[0].seeds.start, rows[-1].seeds.stop)
    series = Series(_task_of(results, rows), seeds, rows[0].deals, results, rows[0].folder)
    is_whole = len(seeds[:: series.shard_size]) == len(rows)
    if not is_whole or [shard.name for shard in series.shards] != [row.shard for row in rows]:
        raise MismatchError(f"{results / LISTING} does not list each seed of {series.task} once")
    return series


def _task_of(results: Path, rows: list[Listed]) -> Task:
    """From the first shard that is what its path says."""
    faults = []
    for row in rows:
        try:
            task = Task.from_settings(read_metadata(results / row.shard))
        except InputError as error:
            faults.append(str(error))
            continue
        if folder_for(task) == row.folder:
            return task
        faults.append(f"{results / row.shard} holds other records than its name says")
    raise MismatchError(faults[0])


def _with_player_found(series: Series, provenance: Provenance) -> Series:
    """Its shards say where an own player's file was, and the provenance where it is."""
    source = series.task.source
    if source is None:
        return series
    match provenance.config.get("players", {}).get(series.task.player):
        case {"source": {"path": str(path)}}:
            source = replace(source, path=str(stored_player_file(path, series.results)))
    return replace(series, task=replace(series.task, source=source))
