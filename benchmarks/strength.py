"""The planner's strength against its cost, beside lonelybot's player on the same deals.

Writes docs/strength.csv and docs/strength.png. Rows for lonelybot are kept from the CSV; to add
one, give a file with a line `seed,won,seconds` for each game that it played.
"""

import argparse
import time
from pathlib import Path

import matplotlib.style
import numpy as np
import pandas as pd

from klondike._analysis.statistics import wilson
from klondike._config.files import load_config
from klondike._engine.shuffle import shuffle
from klondike._players.catalogue import PLANNER
from klondike._players.games import play_games
from klondike._report import style

TABLE = Path(__file__).parents[1] / "docs/strength.csv"
COLUMNS = ["variant", "player", "effort", "deals", "wins", "seconds"]
SEEDS = np.arange(1, 1001)
LOOKS = {"planner": (style.BLUE, "o"), "lonelybot": (style.VERMILION, "s")}


def planner_row(variant, effort):
    rules, player = load_config().variants[variant].rules, PLANNER.at_effort(effort)
    play_games(shuffle(SEEDS[:1]), rules, player, 0)  # compiling is not timed
    start = time.process_time()
    wins = play_games(shuffle(SEEDS), rules, player, 0).won.sum()
    return variant, "planner", effort, len(SEEDS), wins, (time.process_time() - start) / len(SEEDS)


def peer_row(variant, samples, path):
    games = pd.read_csv(path, names=["seed", "won", "seconds"])
    if games.seed.tolist() != SEEDS.tolist():
        raise SystemExit(f"{path} must have seeds {SEEDS[0]} to {SEEDS[-1]}, in order")
    return variant, "lonelybot", int(samples), len(games), games.won.sum(), games.seconds.mean()


def draw(table):
    best = table.groupby(["variant", "player"]).wins.max() / len(SEEDS)
    finding = "\n".join(
        f"At {variant} the planner wins up to {rates[variant, 'planner']:.1%}"
        + (f", and lonelybot {rates[variant, 'lonelybot']:.1%} here" if len(rates) > 1 else "")
        for variant, rates in best.groupby("variant")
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
        axes.set(xscale="log", xlabel="CPU seconds a game; labels give the samples")
        axes.set(title=f"{variant}, seeds 1 to {SEEDS[-1]:,}", ylabel="Won, with 95% interval")
        style.percent_axis(axes.yaxis)
        axes.xaxis.set(major_formatter=lambda seconds, _: f"{seconds:g}")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
        axes.grid()
        axes.legend(loc="lower left")
    figure.savefig(TABLE.with_suffix(".png"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--efforts", type=int, nargs="*", default=[0, 1, 4, PLANNER.effort])
    parser.add_argument("--peer", nargs=3, action="append", metavar=("VARIANT", "SAMPLES", "FILE"))
    given = parser.parse_args()
    rows = list(pd.read_csv(TABLE).itertuples(index=False)) if TABLE.exists() else []
    rows += [peer_row(*peer) for peer in given.peer or []]
    rows += [planner_row(v, effort) for v in ("turn1", "turn3") for effort in given.efforts]
    table = pd.DataFrame(rows, columns=COLUMNS).drop_duplicates(COLUMNS[:3], keep="last")
    table = table.sort_values(COLUMNS[:3])
    table.to_csv(TABLE, index=False, float_format="%.4f")
    print(table.to_string(index=False))
    with matplotlib.style.context(["default", style.SETTINGS]):
        draw(table)


if __name__ == "__main__":
    main()
