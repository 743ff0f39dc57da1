"""Best play on one core: short lines, the most cards home, and the fewest moves beside KSolve."""

import argparse
import csv
import re
import resource
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean

from klondike._best_play.goals import pursue, solver_under
from klondike._best_play.shortener import length_of
from klondike._deals.files import parse_positions
from klondike._deals.solvitaire import LAST_SEED, deal_from_seed
from klondike._game.table import RefereeTable
from klondike._game.verdicts import DEFAULT_MAX_NODES, Goal
from klondike._io.numbers import seed_range
from klondike._study.config import load_config

ROOT = Path(__file__).parents[1]
VARIANTS = {name: variant.rules for name, variant in load_config().variants.items()}
MEMORY_MB = 2048
PEERS_MOVES = 30_000_000  # in its tree, which is about what fits in that memory


def timed(goal, table, max_nodes=DEFAULT_MAX_NODES):
    start = time.process_time()
    best = pursue(goal, solver_under(table.rules, max_nodes, MEMORY_MB), table, MEMORY_MB)
    moves = best.result.moves() if goal is Goal.WIN else []
    return best, moves, time.process_time() - start


def warm_up():
    for seed in range(5):
        timed(Goal.FEWEST_MOVES, RefereeTable(deal_from_seed(seed), VARIANTS["turn3"]), 1000)


def short_lines():
    ratios, seconds = [], []
    with (ROOT / "tests/data/fewest-moves.csv").open() as file:
        for row in csv.DictReader(file):
            passes = None if row["passes"] == "unlimited" else int(row["passes"])
            changes = {
                "draw": int(row["draw"]),
                "passes": passes,
                "returns": row["returns"] == "true",
            }
            table = RefereeTable(
                *parse_positions(row["deal"]), replace(VARIANTS["turn1"], **changes)
            )
            _, moves, spent = timed(Goal.WIN, table)
            ratios.append(length_of(moves) / int(row["length"]))
            seconds.append(spent)
    print(
        f"Short lines on {len(ratios)} deals: {mean(ratios):.3f} times the published length, in "
        f"{mean(seconds):.3f} s. {ratios.count(1)} equal it, and {sum(r < 1 for r in ratios)} beat "
        f"it. The longest is {max(ratios):.2f} times, and the slowest took {max(seconds):.1f} s"
    )


def most_home(seeds):
    for name in (name for name, rules in VARIANTS.items() if rules.scoring.stake):
        tables = (RefereeTable(deal_from_seed(seed), VARIANTS[name]) for seed in seeds)
        runs = [timed(Goal.MOST_HOME, table) for table in tables]
        unproved = sum(best.value != best.bound for best, _, _ in runs)
        print(
            f"{name}: {unproved} unproved, {mean(s for _, _, s in runs):.4f} s a deal", flush=True
        )


def peer(program, table, folder):
    """What it proved, a length or "unwinnable", or None; its CPU seconds; and its megabytes.

    GNU time starts it, since a child of this process would inherit our own peak.
    """
    piles = [table.start.stock, *table.start.deal.tableau]
    (folder / "deal").write_text("Talon: " + "".join(" ".join(map(str, p)) + "\n" for p in piles))
    options = f"-t 1 -o 2 -dc {table.rules.draw} -mxm {PEERS_MOVES}".split()
    command = ["time", "-f", "%U %S %M", "-o", folder / "used", program, *options, folder / "deal"]
    said = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    user, system, kilobytes = map(float, (folder / "used").read_text().split()[-3:])
    length = re.search(r"Minimal solution in (\d+) moves", said)
    proved = int(length[1]) if length else "unwinnable" if "Unsolvable" in said else None
    return proved, user + system, int(kilobytes) // 1024


def fewest_moves(program, variant, seeds):
    runs = []
    for seed in seeds:
        table = RefereeTable(deal_from_seed(seed), VARIANTS[variant])
        with tempfile.TemporaryDirectory() as scratch:
            theirs, their_seconds, megabytes = peer(program, table, Path(scratch))
        best, _, seconds = timed(Goal.FEWEST_MOVES, table)
        is_lost = best.result.verdict == "unwinnable"
        ours = "unwinnable" if is_lost else best.value if best.value == best.bound else None
        their_cost = f"{their_seconds:.1f} s and {megabytes} MB"
        print(f"  {seed}: {ours} in {seconds:.1f} s; KSolve {theirs} in {their_cost}", flush=True)
        runs.append((ours, theirs, seconds, their_seconds))

    both_won = [run for run in runs if isinstance(run[0], int) and isinstance(run[1], int)]
    for name, some in (("all deals", runs), ("the wins that both prove", both_won)):
        ours, theirs, seconds, their_seconds = zip(*some, strict=True)
        print(
            f"{variant}, {name}: {len(some) - ours.count(None)} proved in {sum(seconds):.1f} s; "
            f"KSolve {len(some) - theirs.count(None)} in {sum(their_seconds):.1f} s, which is "
            f"{sum(their_seconds) / sum(seconds):.1f} times as long"
        )
    print("Answers that differ:", [run[:2] for run in runs if None not in run and run[0] != run[1]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peer", help="the path of KSolve, which you have built; runs only that part"
    )
    parser.add_argument("--seeds", type=lambda text: seed_range(text, 0, LAST_SEED))
    parser.add_argument("--variants", nargs="+", default=["turn1", "turn3"], help="beside KSolve")
    given = parser.parse_args()
    warm_up()
    if given.peer:
        for variant in given.variants:
            fewest_moves(given.peer, variant, given.seeds or range(1, 21))
        print(f"Our peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    else:
        short_lines()
        most_home(given.seeds or range(1, 10_001))


if __name__ == "__main__":
    main()
