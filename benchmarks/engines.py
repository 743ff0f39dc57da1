"""The solvers against those of another checkout, on the same deals, one after the other."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

FIRST_SEED = 55_000_001  # no search was tuned on these


def solve(python, variant, deals, options):
    """The verdicts, the CPU seconds and the peak megabytes of `klondike solve`."""
    with tempfile.TemporaryDirectory() as folder:
        seeds, out = f"{FIRST_SEED}-{FIRST_SEED + deals - 1}", Path(folder, "solves.parquet")
        command = [python, "-m", "klondike", "solve", "--variant", variant, "--seeds", seeds]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        running = subprocess.Popen([*command, "--out", out, *options], cwd=folder, **quiet)
        _, status, usage = os.wait4(running.pid, 0)
        if status:
            raise SystemExit(f"{' '.join(command)} failed")
        verdicts = pd.read_parquet(out).verdict.astype(str)
    return verdicts, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(python, variant, deals, options):
    solve(python, variant, 1, options)  # compiling is not timed, and nor is starting
    starting = solve(python, variant, 1, options)[1]
    verdicts, seconds, megabytes = solve(python, variant, deals, options)
    unknown = (verdicts == "unknown").sum()
    print(f"  {seconds - starting:7.1f} s  {megabytes:5.0f} MB  {unknown:,} unknown  {python}")
    return verdicts, seconds - starting


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="+")
    parser.add_argument("--against", required=True, metavar="PYTHON", help="of the other checkout")
    parser.add_argument("--deals", type=int, default=30_000)
    given, options = parser.parse_known_args()
    for variant in given.variants:
        print(variant)
        (ours, seconds), (theirs, their_seconds) = (
            measure(python, variant, given.deals, options)
            for python in (sys.executable, given.against)
        )
        differing = ((ours != theirs) & (ours != "unknown") & (theirs != "unknown")).sum()
        print(f"  {their_seconds / seconds:.2f} times as fast; {differing} verdicts differ")


if __name__ == "__main__":
    main()
