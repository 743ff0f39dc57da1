"""The planner's strength against its cost, beside lonelybot's player on the same deals.

Writes docs/strength.csv and its figure. The peer is run as `PATH DRAW SAMPLES FIRST LAST`,
and must print `seed,won` for each game, where `won` is 0 or 1.
"""

import argparse
import os
import subprocess
import time
from pathlib import Path

import matplotlib.style
import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from klondike._classic.shuffle import shuffle
from klondike._players.catalogue import PLANNER
from klondike._players.games import play_games
from klondike._report import style
from klondike._statistics import wilson
from klondike._study.config import load_config

TABLE = Path(__file__).parents[1] / "docs/strength.csv"
COLUMNS = ["variant", "player", "effort", "deals", "wins", "seconds"]
SEEDS = np.arange(1, 1001)
DRAWS = {"turn1": 1, "turn3": 3}
EFFORTS, PEER_SAMPLES = (0, 4, PLANNER.effort), (10, 30, 100)
LOOKS = {"planner": (style.BLUE, "o"), "lonelybot": (style.VERMILION, "s")}


def planner_row(variant, effort):
    rules, player = load_config().variants[variant].rules, PLANNER.at_effort(effort)
    play_games(shuffle(SEEDS[:1]), rules, player, 0)  # compiling is not timed
    start = time.process_time()
    wins = play_games(shuffle(SEEDS), rules, player, 0).won.sum()
    return variant, "planner", effort, len(SEEDS), wins, (time.process_time() - start) / len(SEEDS)


def peer_row(variant, samples, program):
    command = [program, *map(str, (DRAWS[variant], samples, SEEDS[0], SEEDS[-1]))]
    before = os.times()
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    seeds, won = np.loadtxt(printed.splitlines(), int, delimiter=",").T
    if seeds.tolist() != SEEDS.tolist():
        raise SystemExit(f"{program} must play seeds {SEEDS[0]} to {SEEDS[-1]}, in order")
    return variant, "lonelybot", samples, len(SEEDS), won.sum(), seconds / len(SEEDS)


def draw(table):
    best = table.groupby(["variant", "player"]).wins.max() / len(SEEDS)
    finding = "\n".join(
        f"At Turn {draw} the planner wins up to {best[variant, 'planner']:.1%} of these deals, "
        f"and lonelybot {best[variant, 'lonelybot']:.1%}"
        for variant, draw in DRAWS.items()
    )
    figure = style.new_figure(finding, 4.2)
    for axes, (variant, rows) in zip(figure.subplots(1, 2), table.groupby("variant"), strict=True):
        for player, runs in rows.groupby("player"):
            rate, low, high = np.array([wilson(wins, len(SEEDS)) for wins in runs.wins]).T
            colour, marker = LOOKS[player]
            margins = [rate - low, high - rate]
            axes.errorbar(runs.seconds, rate, margins, color=colour, marker=marker, label=player)
            for run, height in zip(runs.itertuples(), high, strict=True):
                axes.text(run.seconds, height + 0.003, run.effort, ha="center", fontsize=8)
        axes.set(xscale="log", xlabel="CPU seconds a game; labels give effort or samples")
        title = f"Turn {DRAWS[variant]}, seeds 1 to {SEEDS[-1]:,}"
        axes.set(title=title, ylabel="Won, with 95% interval")
        style.percent_axis(axes.yaxis)
        axes.xaxis.set(major_formatter=lambda seconds, _: f"{seconds:g}")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
        axes.grid()
        axes.legend(loc="lower left")
    figure.savefig(TABLE.with_suffix(".png"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", required=True, metavar="PATH")
    parser.add_argument("--cores", type=int, default=-1)
    given = parser.parse_args()
    runs = [delayed(peer_row)(v, n, given.peer) for n in PEER_SAMPLES[::-1] for v in DRAWS]
    runs += [delayed(planner_row)(v, effort) for effort in EFFORTS[::-1] for v in DRAWS]
    table = pd.DataFrame(Parallel(given.cores)(runs), columns=COLUMNS).sort_values(COLUMNS[:3])
    table.to_csv(TABLE, index=False, float_format="%.4f")
    print(table.to_string(index=False))
    with matplotlib.style.context(["default", style.SETTINGS]):
        draw(table)


if __name__ == "__main__":
    main()
