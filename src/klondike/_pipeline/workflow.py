"""What the Snakefile asks: each job's inputs and resources, and what to do as a run starts."""

import os
import re
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from klondike._game.errors import InputError, MismatchError, StudyFailedError
from klondike._io.files import save_text
from klondike._io.processes import start_lean
from klondike._io.terminal import printable
from klondike._pipeline import resources, work
from klondike._pipeline.outputs import is_offered, output_named, published_files
from klondike._pipeline.ownership import (
    check_folder,
    check_replaceable,
    is_edited,
    leftovers,
    requested_files,
)
from klondike._pipeline.plan_files import note_unfinished, read_plan, save_plan
from klondike._pipeline.receipts import is_fresh
from klondike._pipeline.upkeep import ShardInspector, locked, remove_output, set_aside
from klondike._records.listing import keep_first_listing
from klondike._records.provenance import PROVENANCE
from klondike._records.series import RECORDS, Shard
from klondike._records.study import Study

Wildcards = Any


def is_published(study: Study) -> bool:
    checks = map(work.checks_file, study.series)
    names = (*checks, *published_files(study), PROVENANCE)
    return all(is_fresh(study, output_named(study, name)) for name in names)


class Run:
    """Names are paths within the results folder. Snakemake's paths start from its working one."""

    def __init__(self, workflow: Any) -> None:
        start_lean()
        self._is_main: bool = workflow.is_main_process  # or else one job, on a cluster
        self._workflow, self._held = workflow, ExitStack()
        self._is_publishing = False
        self._edited: set[str] = set()
        with _ending_on_error():
            self.plan = os.environ.get(work.PLAN_VARIABLE) or self._plan(workflow.config_settings)
            self.study = read_plan(Path(self.plan))
            self._inspector = ShardInspector(self.study)
            if self._is_main:
                os.environ[work.RUN_VARIABLE] = secrets.token_hex(8)
            else:
                work.check_run_is_latest(self.study.results)

    def path(self, name: str) -> str:
        return str(self.study.results / name)

    def paths(self, names: list[str]) -> list[str]:
        return list(map(self.path, names))

    def shard_pattern(self, kind: str) -> str:
        """Only shards that today's code can make: Snakemake deletes an output before its job."""
        folders = [
            re.escape(series.folder.removeprefix(f"{RECORDS}/{kind}/"))
            for series in self.study.series
            if series.task.kind == kind and (not self._is_main or series.task.is_current)
        ]
        return rf"(?:{'|'.join(folders) or '(?!)'})/\d+-\d+"

    def inputs(self, pattern: str) -> Callable[[Wildcards], list[str]]:
        def inputs(wildcards: Wildcards) -> list[str]:
            with _ending_on_error():
                name = pattern.format_map(dict(wildcards.items()))
                is_shard = name.startswith(RECORDS)
                return self.paths(self._for_shard(name) if is_shard else self._for_output(name))

        return inputs

    def resources(self, pattern: str) -> dict[str, Callable[..., int]]:
        def needs(wildcards: Wildcards, attempt: int) -> tuple[int, int]:
            name = pattern.format_map(dict(wildcards.items()))
            return resources.needs_of(self.study, name, attempt)

        return {
            "mem_mb": lambda wildcards, attempt: needs(wildcards, attempt)[0],
            "runtime": lambda wildcards, attempt: needs(wildcards, attempt)[1],
        }

    def shards(self) -> list[str]:
        return self.paths([shard.name for shard in self.study.shards])

    def published(self, folder: str = "") -> list[str]:
        names = [*published_files(self.study), PROVENANCE, *self._requested()]
        return self.paths([name for name in names if name.startswith(folder)])

    def start(self) -> None:
        if self._workflow.local_exec:
            # It is there to spare a cluster's queue. Each job leaves it one more timer that never
            # ends, and in a long run those take a whole core. No option switches it off.
            self._workflow.scheduler.job_rate_limiter = None
        results = self.study.results
        save_text(results / work.LATEST_RUN, os.environ[work.RUN_VARIABLE])
        note_unfinished(Path(self.plan), True)
        keep_first_listing(results)
        for name in sorted(self._edited):
            note = f"It will be made again, and is kept in {set_aside(results, name)}."
            print(printable(f"{results / name} has been edited. {note}"), file=sys.stderr)
        for fault in self._inspector.set_aside_faulty():
            print(printable(fault), file=sys.stderr)
        for name in leftovers(self.study) if self._is_publishing else ():
            (set_aside if is_edited(results, name) else remove_output)(results, name)

    def finish(self) -> None:
        note_unfinished(Path(self.plan), not is_published(self.study))

    def _plan(self, given: Any) -> str:
        """For bare `snakemake`. `klondike study` has done all this already."""
        from klondike._config.files import load_config
        from klondike._pipeline.plan import plan_study

        config = load_config(list(map(Path, given.configfiles)), given.config)
        study = plan_study(config, Path("results"))
        check_folder(study)
        self._held.enter_context(locked(study.results))
        os.environ[work.PLAN_VARIABLE] = path = str(save_plan(study))
        return path

    def _for_shard(self, name: str) -> list[str]:
        shard = self._shard(name)
        if not self._is_main or self._inspector.is_sound(shard):
            return []  # or every compile would redo every shard
        return [work.compiled_file(shard.task), *self._force(name)]

    def _for_output(self, name: str) -> list[str]:
        output = output_named(self.study, name)
        shards = [shard for series in output.series for shard in series.shards]
        inputs = [*(shard.name for shard in shards), *output.files, *output.waits_for]
        if not self._is_main:
            return inputs
        check_replaceable(self.study.results, name)
        if is_edited(self.study.results, name):
            self._edited.add(name)
        if name == PROVENANCE:
            self._is_publishing = True
            inputs += self._requested()
        for shard in shards:
            if not shard.task.is_current:
                self._inspector.require(shard)
        if is_fresh(self.study, output):
            return inputs
        if name.startswith(work.CHECKS) and output.series[0].task.gets_second_opinion:
            inputs.append(work.general_solver_file())
        return [*inputs, *self._force(name)]

    def _requested(self) -> list[str]:
        """The files that were once asked for, so that none of them is left stale."""
        return [n for n in requested_files(self.study.results) if is_offered(self.study, n)]

    def _shard(self, name: str) -> Shard:
        if shard := self.study.shard_named(name):
            return shard
        raise InputError(f"{self.path(name)} is not a shard of this study")

    def _force(self, name: str) -> list[str]:
        """An input that is newer than this output, so that Snakemake makes it again."""
        path = self.study.results / name
        if not path.exists():
            return []
        if path.stat().st_mtime_ns >= self._stale_since:
            os.utime(path, (1, 1))  # its time was another machine's. Snakemake takes 0 for none
        return [work.STALE]

    @cached_property
    def _stale_since(self) -> int:
        """The content is new too, since Snakemake overlooks an input whose checksum is the same."""
        save_text(self.study.results / work.STALE, os.environ[work.RUN_VARIABLE])
        return (self.study.results / work.STALE).stat().st_mtime_ns


@contextmanager
def _ending_on_error() -> Iterator[None]:
    """Snakemake would bury the message in a traceback."""
    try:
        yield
    except (InputError, MismatchError, StudyFailedError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
