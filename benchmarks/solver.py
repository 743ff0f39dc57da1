"""The solver beside lonelybot, the fastest other solver known, on the same deals and one core."""

import argparse
import csv
import os
import re
import subprocess
import time
from itertools import islice
from pathlib import Path

import numpy as np

from klondike._classic.shuffle import shuffle
from klondike._classic.solver.solver import Solver
from klondike._deals.solvitaire import LAST_SEED
from klondike._game.verdicts import Verdict
from klondike._io.numbers import seed_range
from klondike._study.config import load_config

REFERENCE = Path(__file__).parents[1] / "tests/data/lonelybot-verdicts.csv"
PEER_LINE = re.compile(r"Run \S+ (Solved|Unsolvable): \(.*?\) (\d+) ")


def ours(rules, seeds):
    solver = Solver(rules)
    solver.solve_deals(shuffle(np.arange(1)))  # compiling is not timed
    start = time.process_time()
    rows = solver.solve_deals(shuffle(np.array(seeds)))
    seconds = time.process_time() - start
    return [list(Verdict)[index] for index in rows.verdict], rows.nodes.sum(), seconds


def peer(program, draw, seeds):
    """Its `rate` command goes on for ever, so it is stopped after the last seed."""
    before = os.times()
    command = [program, "rate", "solvitaire", str(seeds[0]), str(draw)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        found = list(islice(filter(None, map(PEER_LINE.match, running.stdout)), len(seeds)))
        running.kill()
    after = os.times()
    seconds = sum(after[2:4]) - sum(before[2:4])
    verdicts = ["winnable" if line[1] == "Solved" else "unwinnable" for line in found]
    return verdicts, sum(int(line[2]) for line in found), seconds


def recorded(variant, seeds):
    with REFERENCE.open() as file:
        rows = [row for row in csv.DictReader(file) if int(row["seed"]) in seeds]
    if len(rows) < len(seeds):
        raise SystemExit("lonelybot's nodes are recorded only for seeds 1-10000. Give --peer")
    return [row[variant] for row in rows], sum(int(row[f"{variant}_nodes"]) for row in rows), None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the path of lonelybot's lonecli, which you have built")
    parser.add_argument("--seeds", default="1-10000", type=lambda s: seed_range(s, 0, LAST_SEED))
    given = parser.parse_args()
    if not given.peer:
        print("No --peer, so this compares node counts, not times. Our nodes do more work each.")
    for variant in ("turn1", "turn3"):
        rules, seeds = load_config().variants[variant].rules, given.seeds
        other = peer(given.peer, rules.draw, seeds) if given.peer else recorded(variant, seeds)
        (verdicts, nodes, seconds), (theirs, their_nodes, their_seconds) = ours(rules, seeds), other
        differing = [seed for seed, a, b in zip(seeds, verdicts, theirs, strict=True) if a != b]
        print(f"{variant}: {verdicts.count('winnable'):,} winnable; seeds that differ: {differing}")
        print(f"  nodes        {nodes:15,} against {their_nodes:15,}  {their_nodes / nodes:6.0f}x")
        if their_seconds:
            ratio = their_seconds / seconds
            print(f"  CPU seconds  {seconds:15.1f} against {their_seconds:15.1f}  {ratio:6.0f}x")


if __name__ == "__main__":
    main()
