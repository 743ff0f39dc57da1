"""How many lost deals get a reason that names cards, and how long that takes."""

import argparse
import time
from collections import Counter
from itertools import count, islice

from klondike._best_play.goals import solver_under
from klondike._best_play.losses import REASON_NODES, out_of_reach
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.table import RefereeTable
from klondike._study.config import load_config


def kind_of(limits):
    if limits.face_down:
        return "cards stay face down"
    if limits.not_home:
        return "cards never go home"
    return "not found" if None in limits else "only together"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=["turn1", "turn3", "vegas1", "vegas3"])
    parser.add_argument("--losses", type=int, default=200, help="that are not blocked")
    given = parser.parse_args()
    for variant in given.variants:
        rules = load_config().variants[variant].rules
        solver, kinds, seconds = solver_under(rules, REASON_NODES), Counter(), []
        tables = (RefereeTable(deal_from_seed(seed, rules.patience), rules) for seed in count(1))
        lost = (each for each in tables if solver.solve(each).proof in ("search", "easier_game"))
        for table in islice(lost, given.losses):
            start = time.process_time()
            kinds[kind_of(out_of_reach(table, solver))] += 1
            seconds.append(time.process_time() - start)
        median, slowest = sorted(seconds)[len(seconds) // 2], max(seconds)
        print(f"{variant}: {dict(kinds)}; median {median:.3f} s, slowest {slowest:.1f} s")


if __name__ == "__main__":
    main()
