"""What each rule of pruning gains: the CPU time without it, as a ratio to that with them all."""

import argparse
import time

import numpy as np

from klondike._classic.solver.solver import Solver
from klondike._classic.solver.start import Pruning
from klondike._general.bridge import shuffle_for
from klondike._general.solver.solver import ColumnSolver
from klondike._general.solver.state import ColumnPruning
from klondike._study.config import load_config

FIRST_SEED = 55_000_001


def seconds(solver, deals):
    solver.solve_deals(deals[:1])  # compiling is not timed
    start = time.process_time()
    solver.solve_deals(deals)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="+")
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--max-nodes", type=int, default=20_000, help="so a gain is a floor")
    given = parser.parse_args()
    for variant in given.variants:
        rules = load_config().variants[variant].rules
        kind, flags = (Solver, Pruning) if rules.is_classic else (ColumnSolver, ColumnPruning)
        deals = shuffle_for(rules.patience, np.arange(given.deals) + FIRST_SEED)
        usual = seconds(kind(rules, given.max_nodes), deals)
        without = {f.name: seconds(kind(rules, given.max_nodes, pruning=~f), deals) for f in flags}
        print(f"{variant}:", ", ".join(f"{name} {s / usual:.2f}" for name, s in without.items()))


if __name__ == "__main__":
    main()
