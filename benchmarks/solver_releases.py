"""The solver beside the first release's, on the same deals and one core.

They take turns on small pieces, since a shared machine's speed drifts.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from releases import ROOT, first_release

from klondike._deals.solvitaire import LAST_SEED
from klondike._io.numbers import seed_range

PIECE = 250
TODAY = """
from klondike._config.files import load_config
from klondike._classic.shuffle import shuffle
from klondike._classic.solver.solver import Solver
"""
FIRST = """
from klondike.study._config_files import load_config
from klondike.engine._shuffle import shuffle
from klondike.solver._solver import Solver
"""
WORKER = """
import functools, json, sys, time, numpy as np

@functools.cache
def solver_at(variant):
    solver = Solver(load_config().variants[variant].rules)
    solver.solve_deals(shuffle(np.arange(1)))  # compiling is not timed
    return solver

for variant, seeds in map(json.loads, sys.stdin):
    solver, deals = solver_at(variant), shuffle(np.array(seeds))
    start = time.process_time()
    rows = solver.solve_deals(deals)
    seconds = time.process_time() - start
    print(json.dumps([seconds, int(rows.nodes.sum()), rows.verdict.tolist()]), flush=True)
"""


def worker(imports, root):
    return subprocess.Popen(
        [sys.executable, "-c", imports + WORKER],
        cwd=root,
        env=os.environ | {"PYTHONPATH": str(root / "src")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def ask(running, variant, seeds):
    print(json.dumps([variant, list(seeds)]), file=running.stdin, flush=True)
    return json.loads(running.stdout.readline())


def compare(workers, variant, seeds):
    pieces = (seeds[first : first + PIECE] for first in range(0, len(seeds), PIECE))
    turns = [[ask(each, variant, piece) for each in workers] for piece in pieces]
    (now, nodes, ours), (before, first_nodes, theirs) = (
        (sum(seconds), sum(nodes), [verdict for piece in verdicts for verdict in piece])
        for seconds, nodes, verdicts in (
            zip(*side, strict=True) for side in zip(*turns, strict=True)
        )
    )
    differing = [seed for seed, a, b in zip(seeds, ours, theirs, strict=True) if a != b]
    print(
        f"{variant}: {now:.1f} CPU seconds against {before:.1f}, {before / now:.2f} times as fast; "
        f"{nodes:,} nodes against {first_nodes:,}; seeds whose verdict differs: {differing}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seeds", default="700001-720000", type=lambda s: seed_range(s, 0, LAST_SEED)
    )
    parser.add_argument("--variants", nargs="+", default=["turn1", "turn3", "vegas1", "vegas3"])
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        worker(TODAY, ROOT) as today,
        worker(FIRST, first_release(Path(scratch))) as first,
    ):
        for variant in given.variants:
            compare((today, first), variant, given.seeds)


if __name__ == "__main__":
    main()
