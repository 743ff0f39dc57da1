"""A solver or the planner against another checkout's, on the same deals, one after the other."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

FIRST_SEED = 55_000_001  # nothing was tuned on these


def run(python, arguments, deals):
    """The records, the CPU seconds and the peak megabytes of a command."""
    with tempfile.TemporaryDirectory() as folder:
        seeds, out = f"{FIRST_SEED}-{FIRST_SEED + deals - 1}", Path(folder, "records.parquet")
        command = [python, "-m", "klondike", *arguments, "--seeds", seeds, "--out", str(out)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder, **quiet).pid, 0)
        if status:
            raise SystemExit(f"{' '.join(command)} failed")
        return pd.read_parquet(out), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(python, arguments, deals):
    """Each deal's outcome, and the CPU seconds."""
    run(python, arguments, 1)  # compiling is not timed, and nor is starting
    starting = run(python, arguments, 1)[1]
    records, seconds, megabytes = run(python, arguments, deals)
    if "verdict" in records:
        outcomes = records.verdict.astype(str)
    else:
        outcomes = records.won.map({True: "won", False: "lost"})
    counts = ", ".join(f"{count:,} {name}" for name, count in outcomes.value_counts().items())
    print(f"  {seconds - starting:7.1f} s  {megabytes:5.0f} MB  {counts}  {python}", flush=True)
    return outcomes, seconds - starting


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="+")
    parser.add_argument("--against", required=True, metavar="PYTHON", help="of the other checkout")
    parser.add_argument("--deals", type=int, default=30_000)
    parser.add_argument("--planner", action="store_true")
    given, options = parser.parse_known_args()
    command = ["simulate", "--player", "planner"] if given.planner else ["solve"]
    for variant in given.variants:
        print(variant)
        (ours, seconds), (theirs, their_seconds) = (
            measure(python, [*command, "--variant", variant, *options], given.deals)
            for python in (sys.executable, given.against)
        )
        differing = ((ours != theirs) & (ours != "unknown") & (theirs != "unknown")).sum()
        print(f"  {their_seconds / seconds:.2f} times as fast; {differing} outcomes differ")


if __name__ == "__main__":
    main()
