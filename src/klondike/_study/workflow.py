"""What the rule files ask of a run: the study's files, and each job's params and resources."""

import os
import re
import secrets
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from math import ceil
from pathlib import Path
from threading import Thread
from typing import Any

from snakemake.cli import get_argument_parser

from klondike._analysis.tables import table_file, tables_in
from klondike._fingerprints import digest, fingerprint
from klondike._game.errors import InputError, MismatchError, StudyFailedError
from klondike._io.cache import read_cached
from klondike._io.files import save_text
from klondike._io.processes import start_lean
from klondike._io.terminal import FAILURE, printable
from klondike._stages.series import Series, Shard
from klondike._store.listing import keep_first_listing
from klondike._study import folder, outputs
from klondike._study.freshness import Inspector
from klondike._study.plan import (
    LATEST_RUN,
    PARENT_VARIABLE,
    PLAN_VARIABLE,
    RUN_VARIABLE,
    SOURCES_VARIABLE,
    WORK,
    check_run_is_latest,
    note_unfinished,
    plan_study,
    read_plan,
    save_plan,
)

_COMPILED = f"{WORK}/compiled"

_PROCESS_MB, _STARTING_MINUTES = 1000, 10
_SLOWER_NODE = 5  # times the benchmarks' machine
_SECONDS_TO_READ, _SECONDS_TO_REPLAY = 1e-6, 0.01  # one deal

Wildcards = Any


class Run:
    """A name is a path within the results folder. Snakemake's paths start from its working one."""

    def __init__(self, workflow: Any) -> None:
        start_lean()
        self._workflow, self._held = workflow, ExitStack()
        self._is_main: bool = workflow.is_main_process  # or else one job, on a cluster
        with _ending_on_error():
            self.plan = os.environ.get(PLAN_VARIABLE) or self._plan_for_bare_snakemake()
            self.study = read_plan(Path(self.plan))
            if self._is_main:
                os.environ[RUN_VARIABLE] = secrets.token_hex(8)
                os.environ[SOURCES_VARIABLE] = folder.sources_digest()
            else:
                check_run_is_latest(self.study.results)
        if self._is_main and (parent := os.environ.pop(PARENT_VARIABLE, None)):
            Thread(target=_end_with, args=[int(parent)], daemon=True).start()
        self._inspector = Inspector(self.study, workflow)
        self._groups = outputs.referee_groups(self.study)
        self._by_identity = {each.task.digest: each for each in self.study.series}

    def _plan_for_bare_snakemake(self) -> str:
        from klondike._study.config import load_config

        given = self._workflow.config_settings
        config = load_config(list(map(Path, given.configfiles)), given.config)
        study = plan_study(config, Path("results"))
        folder.check_folder(study)
        self._held.enter_context(folder.locked(study.results))
        os.environ[PLAN_VARIABLE] = path = str(save_plan(study))
        return path

    # Files

    def path(self, name: str) -> str:
        return str(self.study.results / name)

    def paths(self, names: Iterable[str]) -> list[str]:
        return list(map(self.path, names))

    def series_of(self, stages: Iterable[str] | None = None) -> list[Series]:
        """Of these stages, or of all."""
        return [each for each in self.study.series if stages is None or each.task.name in stages]

    def in_group(self, wildcards: Wildcards) -> list[Series]:
        return self._groups[wildcards.group]

    def shards_of(self, series: Iterable[Series]) -> list[str]:
        shards = [shard for each in series for shard in each.shards]
        with _ending_on_error():
            for shard in shards if self._is_main else ():
                if not shard.task.is_current:
                    self._inspector.require(shard)
        return self.paths(shard.name for shard in shards)

    def groups_of(self, stages: Iterable[str] | None = None) -> list[str]:
        """The names of the referee's groups of series in these stages, or in all."""
        groups = self._groups.items()
        return [name for name, group in groups if stages is None or group[0].task.name in stages]

    def tables_among(self, tables: Iterable[str]) -> list[str]:
        """The files of those that this study has."""
        return self.paths(table_file(name) for name in tables if name in self.tables)

    @cached_property
    def tables(self) -> list[str]:
        return tables_in(self.study)

    @cached_property
    def outputs(self) -> list[str]:
        return outputs.output_files(self.study)

    def requested(self) -> list[str]:
        """The other forms that were once asked for, so that none of them is left stale."""
        return folder.requested_files(self.study.results, self.outputs)

    @cached_property
    def names_single_files(self) -> bool:
        """Is the run asked only for some tables or figures, each by its own name?"""
        # Snakemake gives the workflow its targets only after it has read the rules.
        asked, _ = get_argument_parser().parse_known_args(sys.argv[1:])
        targets = [Path(each) for each in (*(asked.targets or ()), *(asked.forcerun or ()))]
        return bool(targets) and all(each.parent.name in ("tables", "figures") for each in targets)

    # Shards

    @property
    def identities(self) -> str:
        """A pattern for those that today's code can make: Snakemake deletes an output first."""
        series = self._by_identity.items()
        ours = [name for name, each in series if not self._is_main or each.task.is_current]
        return "|".join(ours) or "(?!)"

    def shard(self, wildcards: Wildcards) -> Shard:
        return self._by_identity[wildcards.identity].shard_from(int(wildcards.first))

    def kernels_for_shard(self, wildcards: Wildcards) -> list[str]:
        """None for a shard that is there, or every compile would have every shard made again."""
        is_there = self.shard(wildcards).path.exists()
        return [] if is_there else self.kernels_for([self._by_identity[wildcards.identity]])

    def kernels_for(self, series: Iterable[Series]) -> list[str]:
        """The stamps of the compile jobs that these need, unless the cache has their work."""
        if not self._is_main:
            return []
        stamps = {self._stamps[each.task.kernels] for each in series if not each.task.source}
        due = sorted(stamp for stamp in stamps if read_cached(stamp) is None)
        return self.paths(f"{_COMPILED}/{stamp}" for stamp in due)

    @cached_property
    def _stamps(self) -> dict[str, str]:
        needs: dict[str, set[tuple[str, ...]]] = {}
        for task in (series.task for series in self.study.series if not series.task.source):
            need = task.engine.fingerprint, task.who, task.played_rules.game
            needs.setdefault(task.kernels, set()).add(need)
        return {kernels: f"{kernels}-{digest(sorted(needs[kernels]))}" for kernels in needs}

    # Params. Each is short, since Snakemake stores and prints it.

    def code(self, *names: str) -> str:
        """The fingerprint of the code behind each of these files."""
        return " ".join(outputs.code_behind(self.study, name) for name in names)

    def referee_code(self, wildcards: Wildcards) -> str:
        return outputs.code_of_referee(self.in_group(wildcards))

    def training_code(self, _wildcards: Wildcards) -> str:
        planner = "klondike._players.planner"
        return fingerprint(f"{planner}.training", f"{planner}.settings:TRAININGS")

    @staticmethod
    def summed_up(*values: object) -> str:
        """A param for what is too long to be one, such as a list of inputs."""
        return digest(repr(values))

    # Resources. Each further attempt asks for that much again.

    @staticmethod
    def memory_mb(attempt: int, series: Iterable[Series] = ()) -> int:
        """A search's tables are of a fixed size, so they get no more."""
        return attempt * _PROCESS_MB + max((each.task.tables_mb for each in series), default=0)

    @staticmethod
    def minutes(attempt: int, seconds: float = 0) -> int:
        return attempt * (_STARTING_MINUTES + ceil(_SLOWER_NODE * seconds / 60))

    def shard_memory_mb(self, wildcards: Wildcards, attempt: int) -> int:
        return self.memory_mb(attempt, [self._by_identity[wildcards.identity]])

    def shard_minutes(self, wildcards: Wildcards, attempt: int) -> int:
        shard = self.shard(wildcards)
        return self.minutes(attempt, len(shard.seeds) * shard.task.seconds_a_deal)

    def referee_minutes(self, wildcards: Wildcards, attempt: int) -> int:
        seconds = 0.0
        for each in self.in_group(wildcards):
            sample = min(each.task.referee_size(self.study.settings["referee"]), len(each.seeds))
            seconds += sample * (each.task.seconds_a_deal + _SECONDS_TO_REPLAY)
            seconds += len(each.seeds) * _SECONDS_TO_READ
        return self.minutes(attempt, seconds)

    def reading_minutes(self, wildcards: Wildcards, attempt: int) -> int:
        deals = sum(len(each.seeds) for each in self.study.series)
        return self.minutes(attempt, deals * _SECONDS_TO_READ)

    # Before the first job, and after the last. A dry run does neither.

    def guard_rules(self) -> None:
        """Give each rule one more input, which is there only if its output cannot be trusted."""
        for rule in self._workflow.rules if self._is_main else ():
            patterns = [str(Path(output).relative_to(self.study.results)) for output in rule.output]
            if patterns and not patterns[0].startswith(_COMPILED):
                rule.set_input(partial(self._guard, patterns))

    def _guard(self, patterns: list[str], wildcards: Wildcards) -> list[str]:
        # A wildcard in a pattern may carry its constraint, after a comma.
        names = [re.sub(r"\{(\w+).*?\}", lambda m: wildcards[m[1]], each) for each in patterns]
        with _ending_on_error():
            return self._inspector.inputs_to_force(names)

    def start(self) -> None:
        if self._workflow.local_exec:
            # It is there to spare a cluster's queue. Each job leaves it one more timer that never
            # ends, and in a long run those take a whole core. No option switches it off.
            self._workflow.scheduler.job_rate_limiter = None
        with _ending_on_error():
            save_text(self.study.results / LATEST_RUN, os.environ[RUN_VARIABLE])
            note_unfinished(Path(self.plan), True)
            keep_first_listing(self.study.results)
            for line in self._inspector.clear_the_way():
                print(printable(line), file=sys.stderr)

    def finish(self) -> None:
        note_unfinished(Path(self.plan), not outputs.is_published(self.study))


def _end_with(parent: int) -> None:
    """If `klondike study` is killed, its run must not go on unseen, holding the folder's lock."""
    while os.getppid() == parent:
        time.sleep(0.1)
    import psutil

    for job in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            job.kill()
    os._exit(1)


@contextmanager
def _ending_on_error() -> Iterator[None]:
    """Snakemake would bury the message in a traceback."""
    try:
        yield
    except (InputError, MismatchError, StudyFailedError, OSError) as error:
        print(f"{FAILURE}{printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
