"""A command's `--out` file. The records in one that is there already are never lost unasked."""

import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from klondike._deals.choice import DealList
from klondike._game.errors import InputError
from klondike._io.files import atomically
from klondike._stages import STAGES, task_from
from klondike._stages.compute import origin_of, record_deals
from klondike._stages.stage import Stage
from klondike._store.exports import export, exported_columns, is_export, read_export
from klondike._store.parquet import (
    Batch,
    content_hash,
    has_changed,
    is_parquet,
    part_of,
    read_batches,
    read_metadata,
    stored_seeds,
)


class OutFile:
    """Making one refuses at once what can be seen to be in the way."""

    def __init__(
        self, path: Path, task: Stage, deals: DealList, deal_file: str, may_replace: bool
    ) -> None:
        self._path, self._task, self._deals = path, task, deals
        self._origin = origin_of(deals, deal_file)
        self._must_keep = path.exists() and path.stat().st_size > 0 and not may_replace
        self._stored: Stage | None = None  # its task, if that is this one but for the effort spent
        self._is_done = False
        if path.exists() and path.stat().st_size:
            objection = self._look_at_parquet() if is_parquet(path) else self._look_at_export()
            if objection and not may_replace:
                raise self._refusal(objection)

    def write(self, cores: int, advance: Callable[[int], None]) -> str:
        """Returns a line on what the file then holds."""
        task, path = self._task, self._path
        if self._stored and self._is_done:
            kept = f"{path} has these from a budget of {self._stored.budget:,} nodes, and is kept"
            return f"{self._summary_of(path)}. {kept}"
        is_reusable = self._stored and replace(self._stored, budget=task.budget) == task
        with (
            atomically(path) as draft,
            tempfile.TemporaryDirectory(".draft", ".", path.parent) as spare,
        ):
            records = Path(spare, "records") if is_export(path) else draft
            earlier = [path] if is_reusable else []
            record_deals(task, self._deals, self._origin, records, earlier, cores, advance)
            if self._must_keep:
                self._check_nothing_is_lost(records)
            if is_export(path):
                export(records, task.columns, path.suffix, draft)
            return f"{self._summary_of(records)}. Written to {path}"

    def _look_at_parquet(self) -> str | None:
        """Returns what it holds that this run would lose, if anything."""
        task = self._task
        try:
            metadata = read_metadata(self._path)
            stored = task_from(metadata)
        except InputError as error:
            raise InputError(f"{error}, so it is left alone") from error
        if stored.kind != task.kind:
            raise InputError(
                f"{self._path} holds {stored.kind}, not {task.kind}, so it is left alone"
            )
        if str(stored) != str(task):
            return f"the records of {stored}"
        efforts: dict[str, Any] = {"engine_digest": task.engine_digest}
        if task.improves_with_budget:
            efforts |= {"budget": task.budget, "memory_mb": task.memory_mb}
        if replace(stored, **efforts) != task:
            return f"records of {stored} under other rules or settings, or by an earlier player"
        if any(metadata.get(key) != self._origin.get(key) for key in ("numbering", "deals_digest")):
            return "the records of other deals"
        if has_changed(self._path, content_hash(read_batches(self._path, task.columns))):
            return "records that have been edited"
        self._stored = stored
        return self._compare_sizes(stored, metadata)

    def _compare_sizes(self, stored: Stage, metadata: Mapping[str, Any]) -> str | None:
        theirs, ours = stored_seeds(metadata), stored_seeds(self._origin)
        if theirs[0] not in ours or theirs[-1] not in ours:
            return f"the records of seeds {theirs[0]}-{theirs[-1]}"
        if (stored.budget or 0) > (self._task.budget or 0):
            self._is_done = theirs == ours and self._must_keep
            return None if self._is_done else f"records from a budget of {stored.budget:,} nodes"
        return None

    def _look_at_export(self) -> str | None:
        kind, columns = self._task.kind, exported_columns(self._path)
        ours = [list(stage.columns) for stage in STAGES if stage.kind == kind]
        if not is_export(self._path) or columns not in ours:
            raise InputError(
                f"{self._path} exists and is not a file of {kind}, so it is left alone"
            )
        if columns != list(self._task.columns):
            return "records with other columns"
        wanted = stored_seeds(self._origin)
        for batch in self._old_batches() if self._must_keep else ():
            if batch["seed"].min() not in wanted or batch["seed"].max() not in wanted:
                return "the records of other seeds"
        return None

    def _old_batches(self) -> Iterable[Batch]:
        read = read_batches if is_parquet(self._path) else read_export
        return read(self._path, self._task.columns)

    def _check_nothing_is_lost(self, records: Path) -> None:
        """An export does not say what made it, and other code or data may give other rows."""
        task = self._task
        for old in self._old_batches():
            first, last = int(old["seed"].min()), int(old["seed"].max())
            parts = list(read_batches(records, task.columns, range(first, last + 1)))
            new = {name: np.concatenate([part[name] for part in parts]) for name in old}
            new = part_of(new, np.searchsorted(new["seed"][:-1], old["seed"]))
            is_kept = np.logical_and.reduce([old[name] == new[name] for name in old])
            if self._stored and task.improves_with_budget:
                is_kept = task.is_settled(new)
            for seed in old["seed"][task.is_settled(old) & ~is_kept][:1].tolist():
                raise self._refusal(f"a record of seed {seed} that this run does not give again")

    def _summary_of(self, records: Path) -> str:
        deals = len(self._deals.seeds)
        summary = self._task.summary(iter(read_batches(records, self._task.columns)))
        return f"{deals:,} {'deal' if deals == 1 else 'deals'}: {summary}"

    def _refusal(self, held: str) -> InputError:
        return InputError(f"{self._path} holds {held}. Choose another --out, or add --replace")
