"""Running the workflow from the `klondike study` command."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from klondike._files import atomically
from klondike._sources import PROJECT
from klondike.game._errors import StudyFailedError, printable
from klondike.study._jobs import FAILURE
from klondike.study._plan import WORK, Plan
from klondike.study._progress import follow
from klondike.study._upkeep import locked, missing_shards, remove_damaged_shards
from klondike.study._workflow import RESOLVED_CONFIG

_ALMOST_NOTHING = 2**20  # bytes


def run_study(plan: Plan, folder: Path, cores: int | None, extra: Sequence[str]) -> None:
    """With extra arguments Snakemake speaks for itself, since they may ask it to print."""
    log_path = folder / "logs" / "snakemake.log"
    with locked(folder) as lock:
        if not {"-n", "--dry-run", "--dryrun"} & set(extra):
            _report_damage(plan, folder)
        config_path = folder / WORK / "config.json"
        with atomically(config_path) as draft:
            draft.write_text(json.dumps(plan.config.settings), encoding="utf-8")
        command = [
            *(sys.executable, "-m", "snakemake", "--nolock"),
            *("--snakefile", str(PROJECT / "Snakefile"), "--directory", str(folder.absolute())),
            *(["--cores", str(cores)] if cores else []),
            *extra,
        ]
        environment = os.environ | {RESOLVED_CONFIG: str(config_path.absolute())}
        with subprocess.Popen(
            command,
            env=environment,
            pass_fds=[lock.fileno()],  # the folder stays locked for as long as either lives
            stdout=None if extra else subprocess.PIPE,
            stderr=None if extra else subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as snakemake:
            try:
                if snakemake.stdout:
                    follow(_logged(snakemake.stdout, log_path))
                snakemake.wait()
            except BaseException:
                snakemake.send_signal(signal.SIGINT)
                snakemake.communicate()
                raise
    if snakemake.returncode:
        raise StudyFailedError("see above" if extra else _cause(folder, log_path))


def _report_damage(plan: Plan, folder: Path) -> None:
    faults = [f"{path} is missing" for path in missing_shards(plan, folder)]
    for fault in [*faults, *remove_damaged_shards(plan, folder)]:
        print(printable(f"{fault}. It will be made again."), file=sys.stderr)


def _logged(lines: IO[str], path: Path) -> Iterator[str]:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", buffering=1) as log:
        for line in lines:
            log.write(line)
            yield line


def _cause(folder: Path, log_path: Path) -> str:
    """The last word of the job that failed, if it left one."""
    failed = re.search(r"log: (\S+) \(check log", log_path.read_text(encoding="utf-8"))
    if failed and (folder / failed[1]).exists():
        log_path = folder / failed[1]
    last_line = ["", *log_path.read_text(encoding="utf-8", errors="replace").splitlines()][-1]
    if not last_line:
        is_full = shutil.disk_usage(folder).free < _ALMOST_NOTHING
        last_line = (
            "the disk is full" if is_full else "a job was killed, perhaps for lack of memory"
        )
    return f"{last_line.removeprefix(FAILURE)}\nDetails are in {log_path}"
