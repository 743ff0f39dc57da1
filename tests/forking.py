"""Running `klondike study` in a fork of a process that has loaded Snakemake already.

Loading it takes several times as long as a dry run does. The jobs are real processes all the same.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from contextlib import chdir, nullcontext
from pathlib import Path
from types import SimpleNamespace

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "pandas",
        "snakemake.cli",
        "snakemake.persistence.file",
        "snakemake.executors.local",
        "klondike._cli.app",
        "klondike._report.headlines",
        "klondike._study.runner",
        "klondike._study.workflow",
    ]
)


def run_forked(words, cwd):
    with tempfile.NamedTemporaryFile() as printed:
        child = _FORKS.Process(target=_run, args=(words, Path(cwd).absolute(), printed.name))
        child.start()
        child.join()
        return subprocess.CompletedProcess(words, child.exitcode, "", printed.read().decode())


def _run(words, cwd, printed):
    from klondike._cli.app import run
    from klondike._io.processes import start_lean
    from klondike._study import runner

    start_lean()
    os.chdir(cwd)
    for stream in (1, 2):
        os.dup2(os.open(printed, os.O_WRONLY | os.O_APPEND), stream)
    runner.subprocess = SimpleNamespace(Popen=_snakemake, PIPE=None)
    sys.exit(run(words))


def _snakemake(command, env, **_):
    """In place of a process of its own."""
    from snakemake.cli import main

    from klondike._study.plan import PARENT_VARIABLE

    os.environ |= env
    del os.environ[PARENT_VARIABLE]
    sys.argv, status = ["snakemake", *command[command.index("--snakefile") :]], 0
    try:
        with chdir("."):
            main()
    except SystemExit as ended:
        status = ended.code
    return nullcontext(SimpleNamespace(communicate=lambda: (None, b""), returncode=status))
