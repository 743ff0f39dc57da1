"""`klondike clean`: the shards that nothing uses."""

import re
from contextlib import suppress
from pathlib import Path

from klondike._config.model import Config
from klondike._game.errors import InputError
from klondike._pipeline.plan import plan_study
from klondike._pipeline.plan_files import unfinished_plans
from klondike._records.listing import LISTING, read_listing
from klondike._records.provenance import PROVENANCE
from klondike._records.reader import read_metadata
from klondike._records.series import RECORDS, SHARD_FILE, SHARD_FOLDER

_DRAFT = re.compile(r"\.[0-9a-f]{12}\.draft")


def unused_shards(results: Path, configs: list[Config], keeps_unfinished: bool) -> list[Path]:
    """With the drafts of shards that killed jobs left behind."""
    used = _used_names(results, configs, keeps_unfinished)
    return [
        path
        for path in sorted((results / RECORDS).rglob("*"))
        if path.is_file() and not path.is_symlink()
        if SHARD_FOLDER.fullmatch(path.parent.relative_to(results).as_posix())
        if path.relative_to(results).as_posix() not in used
        if _DRAFT.fullmatch(path.name) or (SHARD_FILE.fullmatch(path.name) and _holds_records(path))
    ]


def remove_shard(path: Path, results: Path) -> None:
    path.unlink()
    with suppress(OSError):  # stops at the first folder that holds anything else
        for parent in path.relative_to(results / RECORDS).parents[:-1]:
            (results / RECORDS / parent).rmdir()


def _used_names(results: Path, configs: list[Config], keeps_unfinished: bool) -> set[str]:
    studies = [plan_study(config, results) for config in configs]
    studies += unfinished_plans(results) if keeps_unfinished else []
    used = {shard.name for study in studies for shard in study.shards}
    if (results / LISTING).exists() or (results / PROVENANCE).exists():
        used |= {row.shard for row in read_listing(results)}
    return used


def _holds_records(path: Path) -> bool:
    with suppress(InputError):
        return bool(read_metadata(path))
    return False
