"""How the workflow scales: ten times the deals, and two cores against one.

It runs the stages that `deals` sizes: openings, and `simple` and `guide` at Turn 1 and Turn 3.
Each figure is a ratio within this run, so keep the machine otherwise idle.
"""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from klondike._study.config import load_config

ONLY_THE_LARGE_STAGES = {
    "games": [{"players": ["simple", "guide"], "variants": ["turn1", "turn3"]}],
    "solves": [],
    "tips": {"variants": []},
}
SHARD_STEPS = ("openings", "games")
STEPS = {"checks.log": "checks", "shards.log": "checks", "figures.log": "figures"}


class Job(NamedTuple):
    step: str
    cpu: float
    megabytes: int


class Run(NamedTuple):
    wall: float
    cpu: float
    jobs: list[Job]
    disk: int

    def of(self, *steps):
        return [job for job in self.jobs if job.step in steps]


def run_study(cores, **settings):
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "config.yaml").write_text(json.dumps(ONLY_THE_LARGE_STAGES | settings))
        command = [sys.executable, "-m", "klondike", "study", "--cores", str(cores)]
        wall, cpu = time.monotonic(), children_cpu()
        subprocess.run(command, cwd=scratch, check=True, capture_output=True)
        wall, cpu, results = time.monotonic() - wall, children_cpu() - cpu, Path(scratch, "results")
        disk = sum(path.stat().st_size for path in results.rglob("*.parquet"))
        return Run(wall, cpu, list(jobs_in(results / "logs")), disk)


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def jobs_in(logs):
    for path in logs.rglob("*.log"):
        if cost := re.search(r"Done in (\S+) CPU seconds, with at most (\d+)", path.read_text()):
            first, *rest = path.relative_to(logs).parts
            step = rest[0] if first == "records" else STEPS.get(first, first if rest else "report")
            yield Job(step, float(cost[1]), int(cost[2]))


def describe(deals, cores, run):
    peak = max(job.megabytes for job in run.jobs)
    print(
        f"{deals:,} deals, --cores {cores}: {run.wall:.0f} s, {run.cpu:.0f} CPU s, "
        f"largest job {peak} MB, records {run.disk / 1e6:,.0f} MB",
        flush=True,
    )
    return run


def compare(deals):
    run_study(2, deals=1)  # to compile
    empty = run_study(2, deals=1)
    small, large, alone = (
        describe(size, cores, run_study(cores, deals=size))
        for size, cores in ((deals, 2), (10 * deals, 2), (10 * deals, 1))
    )
    print(f"CPU for ten times the deals: {large.cpu / small.cpu:.1f} times")
    print(f"Two cores against one: {alone.wall / large.wall:.2f} times")
    for step in sorted({job.step for job in large.jobs}):
        before, after = (max(job.megabytes for job in run.of(step)) for run in (small, large))
        print(f"Peak memory of {step}: {before} to {after} MB, {after / before - 1:+.0%}")

    starts = [job.cpu for job in empty.of(*SHARD_STEPS)]
    shares = {
        "Snakemake": large.cpu - sum(job.cpu for job in large.jobs),
        "imports": sum(starts) / len(starts) * len(large.of(*SHARD_STEPS, "compile")),
        "aggregation": sum(job.cpu for job in large.of("tables", "figures", "report")),
    }
    shares["these three"] = sum(shares.values())
    shares["checking the records"] = sum(job.cpu for job in large.of("checks"))
    for name, cpu in shares.items():
        print(f"Share of {name}: {cpu / large.cpu:.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simple", type=int, metavar="DEALS", help="only time `simple` at Turn 1")
    if deals := parser.parse_args().simple:
        games = [{"players": ["simple"], "variants": ["turn1"]}]
        describe(deals, 2, run_study(2, deals=deals, games=games))
    else:
        compare(load_config().deals)


if __name__ == "__main__":
    main()
