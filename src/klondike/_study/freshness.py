"""The one thing that Snakemake cannot see: whether a file is still the one that it knows.

Snakemake decides what is fresh, from file times and from each rule's params. That is sound for a
file which it has itself recorded, and which is as its job left it. Any other gets an input that is
newer than itself, and Snakemake does the rest. So a dry run tells the truth, and loses nothing.
"""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from snakemake.io import IOFile
from snakemake.settings.enums import RerunTrigger

from klondike._game.errors import InputError, MismatchError
from klondike._io.files import save_text
from klondike._stages.series import Shard, Study
from klondike._store.listing import PROVENANCE, listed_hashes
from klondike._store.tasks import RECORDS
from klondike._study import folder
from klondike._study.outputs import other_forms, output_files, possible_files
from klondike._study.plan import RUN_VARIABLE, WORK

_STALE = f"{WORK}/stale"


class Inspector:
    """It looks at each file that a run needs, once, before any job starts."""

    def __init__(self, study: Study, workflow: Any) -> None:
        self._study, self._results, self._workflow = study, study.results, workflow
        self._faults: dict[str, str | None] = {}  # by name
        self._replayed: set[Shard] = set()
        self._is_publishing = False

    def inputs_to_force(self, outputs: list[str]) -> list[str]:
        """For one job. An output that is a user's file, or not this study's, is refused."""
        if self._workflow.touch:
            raise InputError("--touch would pass old files off as new. Run without it")
        paths = (self._results / name for name in outputs if not self._is_trusted(name))
        doubted = [path for path in paths if path.exists()]
        for path in doubted:
            if path.stat().st_mtime_ns >= self._stale_since:
                os.utime(path, (1, 1))  # its time was another machine's. Snakemake takes 0 for none
        return [str(self._results / _STALE)] if doubted else []

    def require(self, shard: Shard) -> None:
        """Refuse to go on without a sound shard, where today's code cannot make it."""
        if fault := self._fault_in(shard):
            task = shard.task
            raise (InputError if shard.path.exists() else MismatchError)(
                f"{fault}, and only the earlier engine {task.engine_digest} can make it. To "
                f"compute them afresh, set earlier_engines: {{{task.engine.name}: current}}"
            )

    def clear_the_way(self) -> Iterator[str]:
        """Set aside each file that has changed, since it may hold a user's work, and say so."""
        folder.remove_drafts(self._results)
        for name, fault in self._faults.items():
            path = self._results / name
            if fault and path.exists():
                kept = folder.set_aside(self._results, name)
                yield f"{fault}. It will be made again, and is kept in {kept}."
            elif fault and name in self._listed_hashes and path.parent.exists():
                yield f"{fault}. It will be made again."  # a fresh clone lacks the folder too
        for shard in self._replayed:  # Snakemake deletes it, and its player may then fail
            folder.keep_a_copy(self._results, shard.name)
        if self._is_publishing:
            requested = folder.requested_files(self._results, self._outputs)
            wanted = {*self._outputs, *requested, PROVENANCE}
            for name in {*possible_files(), *other_forms()} - wanted:
                if folder.is_ours(self._results, name):  # an earlier study's
                    folder.remove_output(self._results, name)

    def _is_trusted(self, name: str) -> bool:
        if name.startswith(RECORDS):
            shard = self._study.shard_named(name)
            if shard is None:
                raise InputError(f"{self._results / name} is not a shard of this study")
            is_sound = self._fault_in(shard) is None
            if is_sound and not shard.task.is_repeatable:
                self._replayed.add(shard)
            return is_sound and shard.task.is_repeatable
        file = PurePosixPath(other_forms().get(name, name))
        if file.parts[0] in ("tables", "figures") and str(file) not in self._outputs:
            what = file.parts[0].removesuffix("s")
            raise InputError(f"this study has nothing for the {what} {file.stem} to show")
        folder.check_replaceable(self._results, name)
        self._is_publishing |= name == PROVENANCE
        if folder.is_edited(self._results, name):
            self._faults[name] = f"{self._results / name} has been edited"
        return folder.is_as_written(self._results, name) and self._is_recorded(name)

    def _is_recorded(self, name: str) -> bool:
        """Will Snakemake compare today's params with those that made this very file?

        It has no record of them after a clone, a killed job, or a run from another working folder.
        """
        if not {RerunTrigger.MTIME, RerunTrigger.PARAMS} <= set(self._workflow.rerun_triggers):
            return False
        path = self._results / name
        record = self._workflow.persistence.metadata(IOFile(str(path), rule=None))
        return record is not None and record.endtime == path.stat().st_mtime

    def _fault_in(self, shard: Shard) -> str | None:
        if shard.name not in self._faults:
            # A later run than the listing's may have had other rows from an own player.
            listed = self._listed_hashes.get(shard.name)
            is_bound = shard.task.is_repeatable or not shard.path.exists()
            self._faults[shard.name] = shard.fault(listed if is_bound else None)
        return self._faults[shard.name]

    @cached_property
    def _listed_hashes(self) -> dict[str, str]:
        return listed_hashes(self._results)

    @cached_property
    def _outputs(self) -> list[str]:
        return output_files(self._study)

    @cached_property
    def _stale_since(self) -> int:
        """Its content is new too, since Snakemake overlooks an input whose checksum is the same."""
        save_text(self._results / _STALE, os.environ[RUN_VARIABLE])
        return (self._results / _STALE).stat().st_mtime_ns
