"""Running the workflow from the `klondike study` command."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from klondike._game.errors import InputError
from klondike._io.files import PROJECT
from klondike._stages.series import Study
from klondike._store.tasks import RECORDS
from klondike._study.config import parse_overrides
from klondike._study.folder import check_folder, locked
from klondike._study.outputs import other_forms, possible_files
from klondike._study.plan import PARENT_VARIABLE, PLAN_VARIABLE, WORK, save_plan

_SECONDS_TO_STOP = 5
_STANDARD_ERROR = 2

_SNAKEMAKE = (
    "from klondike._io.processes import start_lean; start_lean(); "
    "from snakemake.cli import main; main()"
)

# Snakemake would take these from its own working folder, which is the results folder.
_PATH_OPTIONS = ("report", "report_stylesheet", "report_metadata", "archive", "generate_unit_tests")
_USUAL_RUN_REPORT = Path("run.html")

# A container's limit, under each version of Linux's control groups.
_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class SnakemakeArguments(NamedTuple):
    """What a user passes on to Snakemake, with the parts that `klondike` must see first."""

    words: Sequence[str] = ()
    config_files: Sequence[Path] = ()
    overrides: dict[str, Any] | None = None
    is_dry_run: bool = False


def read_arguments(words: list[str], results: Path) -> SnakemakeArguments:
    if not words:
        return SnakemakeArguments()
    from snakemake.cli import get_argument_parser

    parser = get_argument_parser()
    next(a for a in parser._actions if a.dest == "report").const = _USUAL_RUN_REPORT
    given = parser.parse_args(words)
    if given.directory:
        raise InputError("choose the results folder with --out, not with Snakemake's --directory")
    words = [_as_target(word, results) for word in words]
    for option in _PATH_OPTIONS:
        if path := getattr(given, option, None):
            _check_is_not_the_studys(Path(path), results)
            words.append(f"--{option.replace('_', '-')}={Path(path).absolute()}")  # the last counts
    files, overrides = list(map(Path, given.configfile or [])), parse_overrides(given.config or [])
    return SnakemakeArguments(words, files, overrides, given.dryrun)


def _as_target(word: str, results: Path) -> str:
    """Snakemake runs inside the folder, and `results/report.html` is what a person types."""
    is_inside = results.parts and Path(word).is_relative_to(results) and Path(word) != results
    is_config = Path(word).suffix in (".yaml", ".yml") or word.endswith("provenance.json")
    if is_config and Path(word).exists():
        return word
    return str(Path(word).relative_to(results)) if is_inside else word


def _check_is_not_the_studys(path: Path, results: Path) -> None:
    if path.resolve().is_relative_to(results.resolve()):
        name = path.resolve().relative_to(results.resolve())
        if name.as_posix() in (*possible_files(), *other_forms()) or name.parts[:1] == (RECORDS,):
            raise InputError(f"{path} is the study's own file. Choose another name")


def run_study(study: Study, cores: int | None, slurm: bool, words: Sequence[str]) -> int:
    """Returns Snakemake's exit status. Given words, which may ask it to print, it is not quiet."""
    check_folder(study)
    results = study.results.absolute()
    profile = PROJECT / "profiles" / ("slurm" if slurm else "default")
    with locked(study.results) as lock:
        command = [
            # -P, or a file such as random.py in the working folder would replace Python's own.
            *(sys.executable, "-P", "-c", _SNAKEMAKE, "--snakefile", str(PROJECT / "Snakefile")),
            *(["--workflow-profile", str(profile)] if words else _quietly(profile)),
            *(["--jobs" if slurm else "--cores", str(cores)] if cores else []),
            *("--directory", str(results)),
            *words,
        ]
        told = {
            PLAN_VARIABLE: str(save_plan(study).relative_to(study.results)),
            PARENT_VARIABLE: str(os.getpid()),
        }
        with subprocess.Popen(
            command,
            env=os.environ | _caches(results) | told,
            pass_fds=[lock.fileno()],  # so the folder stays locked for as long as either lives
            # A quiet run shows only its progress. All else waits, since a Ctrl-C that lands at a
            # bad moment makes Snakemake print a traceback.
            stdout=None if words else _STANDARD_ERROR,
            stderr=None if words else subprocess.PIPE,
        ) as snakemake:
            try:
                _, cause = snakemake.communicate()
            except KeyboardInterrupt:
                _stop(snakemake)
                raise
    # Only here is it certain that the jobs did not end because of a Ctrl-C.
    print((cause or b"").decode(errors="replace"), end="", file=sys.stderr)
    return snakemake.returncode


def _stop(snakemake: "subprocess.Popen[bytes]") -> None:
    """A terminal has told it of the Ctrl-C already, and a second one would break off its exit."""
    try:
        snakemake.communicate(timeout=_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        snakemake.send_signal(signal.SIGINT)
        snakemake.communicate()
    print("Stopped. Run the same command to go on.", file=sys.stderr)


def _quietly(profile: Path) -> list[str]:
    """The profile as options, since Snakemake announces one before any logger can stop it."""
    import yte

    with (profile / "config.yaml").open(encoding="utf-8") as file:
        settings = yte.process_yaml(file, require_use_yte=True)
    options = []
    for key, value in settings.items():
        values = value if isinstance(value, list) else [] if value is True else [value]
        options += [f"--{key}", *map(str, values)]
    return [*options, "--workflow-profile=none", "--logger=klondike"]


def _caches(results: Path) -> dict[str, str]:
    """Many clusters give a job no home to write to, and Snakemake cannot start without a cache."""
    try:
        user_cache_path("snakemake").mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=user_cache_path("snakemake")).close()
    except OSError:
        cache = results / WORK / "cache"
        return {"XDG_CACHE_HOME": str(cache), "MPLCONFIGDIR": str(cache / "matplotlib")}
    return {}


def usable_memory_mb() -> int:
    """The machine's memory, or its container's if that is less. The default profile asks this."""
    import psutil

    limits = [psutil.virtual_memory().total]
    for file in _MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # it may be absent, or say "max"
            limits.append(int(Path(file).read_text(encoding="ascii")))
    return int(min(limits)) // 2**20
