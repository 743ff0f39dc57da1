"""A study's series: planned from a config, passed to its jobs, or read from a results folder."""

import json
import os
from collections import defaultdict
from dataclasses import asdict, replace
from pathlib import Path

from klondike._fingerprints import digest
from klondike._game.errors import InputError, MismatchError, StudyFailedError
from klondike._io.files import save_text
from klondike._players.own_files import stored_player_file
from klondike._stages import ENGINES, STAGES, stage_for, task_from
from klondike._stages.series import Series, Study
from klondike._stages.settings import Config
from klondike._stages.stage import Planned, Stage
from klondike._store.listing import (
    LISTING,
    PROVENANCE,
    Listed,
    Provenance,
    provenance_if_any,
    read_listing,
)
from klondike._store.parquet import read_metadata

MOST_SHARDS = 100_000

WORK = ".work"  # a results folder's working files, which git ignores
_PLANS = f"{WORK}/plans"
_UNFINISHED = ".unfinished"
LATEST_RUN = f"{WORK}/latest-run"

# A run tells its jobs, wherever they run, its plan's file, its own random name, and its code.
PLAN_VARIABLE, RUN_VARIABLE, SOURCES_VARIABLE = "KLONDIKE_PLAN", "KLONDIKE_RUN", "KLONDIKE_SOURCES"
PARENT_VARIABLE = "KLONDIKE_PARENT"  # the process of `klondike study`, if that started the run


def plan_study(config: Config, results: Path) -> Study:
    planned: list[Planned] = []
    for stage in STAGES:
        planned += list(stage.plan(config, planned))
    kept = config.earlier_engines
    ids = _equivalent_ids(results) | {
        name: kept[key]
        for name, engine in ENGINES.items()
        if (key := engine.named_in(kept)) in kept
    }
    series = [_series(config, each, ids, results) for each in planned]
    shards = sum(len(each.seeds[:: each.shard_size]) for each in series)
    if shards > MOST_SHARDS:
        raise InputError(
            f"{config.deals:,} deals make {shards:,} jobs, and the limit is {MOST_SHARDS:,}. "
            f"Raise shard_size ({config.shard_size:,}) or search_shard_size"
        )
    return Study(results, config.settings, series)


def _equivalent_ids(results: Path) -> dict[str, str]:
    """A folder keeps its records if they were stored under a fingerprint of today's record ID."""
    provenance = provenance_if_any(results)
    return {
        name: stored
        for name, stored in (provenance.engine_digests.items() if provenance else ())
        if name in ENGINES and ENGINES[name].record_id(stored) == ENGINES[name].record_id()
    }


def _series(config: Config, planned: Planned, ids: dict[str, str], results: Path) -> Series:
    task = replace(planned.task, engine_digest=ids.get(planned.task.engine.name, ""))
    deals = min(max(entry.at_most for entry in planned.entries), config.deals)
    is_slow = task.budget is not None or task.source is not None
    usual = config.search_shard_size if is_slow else config.shard_size
    size = min((entry.shard_size for entry in planned.entries if entry.shard_size), default=usual)
    seeds = range(config.first_seed, config.first_seed + deals)
    return Series(task, seeds, size, results, task.folder)


# A plan as a file, so that every job of a run works on the same one


def save_plan(study: Study) -> Path:
    series = [
        [asdict(each.task), each.seeds.start, each.seeds.stop, each.shard_size, each.folder]
        for each in study.series
    ]
    plan = {"config": study.settings, "series": series}
    path = study.results / _PLANS / f"{digest(plan)}.json"
    save_text(path, json.dumps(plan))
    return path


def read_plan(path: Path) -> Study:
    try:
        results, plan = path.parents[len(Path(_PLANS).parts)], json.loads(path.read_bytes())
        series = [
            Series(task_from(task), range(start, stop), size, results, folder)
            for task, start, stop, size, folder in plan["series"]
        ]
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a plan, such as a study keeps in {_PLANS}") from error
    return Study(results, plan["config"], series)


def check_run_is_latest(results: Path) -> None:
    """A cluster's jobs can outlive a killed run, and must not touch what the next one makes."""
    ours, latest = os.environ.get(RUN_VARIABLE), results / LATEST_RUN
    if ours and latest.exists() and latest.read_text(encoding="utf-8") != ours:
        raise StudyFailedError(f"a later run has taken over {results.absolute()}")


def note_unfinished(plan: Path, is_unfinished: bool) -> None:
    if is_unfinished:
        plan.with_suffix(_UNFINISHED).touch()
    else:
        plan.with_suffix(_UNFINISHED).unlink(missing_ok=True)


def give_up_unfinished(results: Path) -> None:
    for mark in (results / _PLANS).glob(f"*{_UNFINISHED}"):
        mark.unlink()


def unfinished_plans(results: Path) -> list[Study]:
    paths = (mark.with_suffix(".json") for mark in (results / _PLANS).glob(f"*{_UNFINISHED}"))
    return [read_plan(path) for path in paths if path.exists()]


# A stored study


def stored_study(results: Path, provenance: Provenance) -> Study:
    """As its listing and its shards say it is, whatever today's code would plan.

    Only a series that has no folder there, as in a fresh clone, is taken from the stored config.
    """
    by_folder = defaultdict(list)
    for row in read_listing(results):
        by_folder[row.folder].append(row)
    absent = {folder for folder in by_folder if not (results / folder).exists()}
    planned = planned_tasks(results, provenance) if absent else {}
    series = []
    for folder, rows in by_folder.items():
        task = planned_task(planned, rows[0]) if folder in absent else _stored_task(results, rows)
        seeds = range(rows[0].seeds.start, rows[-1].seeds.stop)
        each = Series(
            with_player_found(task, results, provenance), seeds, rows[0].deals, results, folder
        )
        is_whole = len(seeds[:: each.shard_size]) == len(rows)
        if not is_whole or [shard.name for shard in each.shards] != [row.shard for row in rows]:
            raise MismatchError(f"{results / LISTING} does not list each seed of {task} once")
        series.append(each)
    return Study(results, provenance.config, series)


def planned_tasks(results: Path, provenance: Provenance) -> dict[str, Stage]:
    """Those of a stored config, by their names."""
    from klondike._study.config import stored_config

    settings = provenance.config | {"earlier_engines": provenance.engine_digests}
    study = plan_study(stored_config(settings, results / PROVENANCE), results)
    return {str(series.task): series.task for series in study.series}


def planned_task(planned: dict[str, Stage], row: Listed) -> Stage:
    stage_for(row.kind, row.variant, row.player)  # which refuses a kind that is unknown here
    if task := planned.get("/".join(filter(None, (row.kind, row.variant, row.player)))):
        return task
    raise MismatchError(f"{row.shard} is not a shard of the study in {PROVENANCE}")


def _stored_task(results: Path, rows: list[Listed]) -> Stage:
    """From the first shard that is what its path says."""
    faults = []
    for row in rows:
        try:
            task = task_from(read_metadata(results / row.shard))
        except InputError as error:
            faults.append(str(error))
            continue
        if task.folder == row.folder:
            return task
        faults.append(f"{results / row.shard} holds other records than its name says")
    raise MismatchError(faults[0])


def with_player_found(task: Stage, results: Path, provenance: Provenance) -> Stage:
    """A shard has only the name of an own player's file, and the provenance has its path."""
    match task.source, provenance.config.get("players", {}).get(task.player):
        case source, {"source": {"path": str(path)}} if source:
            return replace(
                task, source=replace(source, path=str(stored_player_file(path, results)))
            )
    return task
