"""Running the workflow from the `klondike study` command."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import yaml
from platformdirs import user_cache_path

from klondike._io.files import PROJECT
from klondike._pipeline.ownership import check_folder
from klondike._pipeline.plan_files import save_plan
from klondike._pipeline.upkeep import locked
from klondike._pipeline.work import PLAN_VARIABLE, WORK
from klondike._records.study import Study

_SECONDS_TO_STOP = 5


def run_study(study: Study, cores: int | None, slurm: bool, extra: Sequence[str]) -> int:
    """Snakemake's exit status. Given arguments it speaks for itself: they may ask it to print."""
    check_folder(study)
    results = study.results.absolute()
    profile = PROJECT / "profiles" / ("slurm" if slurm else "default")
    with locked(study.results) as lock:
        command = [
            # -P, or a file such as random.py in the working folder would replace Python's own.
            *(sys.executable, "-P", "-m", "snakemake", "--snakefile", str(PROJECT / "Snakefile")),
            *(["--workflow-profile", str(profile)] if extra else _quietly(profile)),
            *(["--jobs" if slurm else "--cores", str(cores)] if cores else []),
            *("--directory", str(results)),
            *(_as_target(word, study.results) for word in extra),
        ]
        plan = {PLAN_VARIABLE: str(save_plan(study).relative_to(study.results))}
        # The folder stays locked for as long as either process lives.
        with subprocess.Popen(
            command, env=os.environ | _caches(results) | plan, pass_fds=[lock.fileno()]
        ) as snakemake:
            try:
                return snakemake.wait()
            except KeyboardInterrupt:
                _stop(snakemake)
                raise


def _stop(snakemake: "subprocess.Popen[bytes]") -> None:
    """A terminal has told it of the Ctrl-C already, and a second one would break off its exit."""
    try:
        snakemake.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        snakemake.send_signal(signal.SIGINT)
        snakemake.wait()
    print("Stopped. Run the same command to go on.", file=sys.stderr)


def _quietly(profile: Path) -> list[str]:
    """The profile as options, since Snakemake announces one before any logger can stop it."""
    settings = yaml.safe_load((profile / "config.yaml").read_bytes())
    options = [
        f"--{key}" if value is True else f"--{key}={value}" for key, value in settings.items()
    ]
    return [*options, "--workflow-profile=none", "--logger=klondike"]


def _as_target(word: str, results: Path) -> str:
    """Snakemake runs inside the folder, and `results/report.html` is what a person types."""
    is_inside = results.parts and Path(word).is_relative_to(results) and Path(word) != results
    is_config = Path(word).suffix in (".yaml", ".yml") or word.endswith("provenance.json")
    return str(Path(word).relative_to(results)) if is_inside and not is_config else word


def _caches(results: Path) -> dict[str, str]:
    """Many clusters give a job no home to write to, and Snakemake cannot start without a cache."""
    try:
        user_cache_path("snakemake").mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=user_cache_path("snakemake")).close()
    except OSError:
        cache = results / WORK / "cache"
        return {"XDG_CACHE_HOME": str(cache), "MPLCONFIGDIR": str(cache / "matplotlib")}
    return {}
