"""How well some scales of difficulty foretell the wins of players that are not on the jury."""

from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

import klondike
from klondike._audit.lists import JURY, difficulties
from klondike._classic.shuffle import shuffle
from klondike._players.catalogue import PLAYERS
from klondike._players.games import play_games
from klondike._study.config import load_config

FULL = Path(__file__).parents[1] / "results/full"
SEEDS = slice(4001, 10_000)  # the jury was chosen on those before


def score(scale, won):
    return mannwhitneyu(scale[~won], scale[won]).statistic / won.sum() / (~won).sum()


def main():
    for variant in ("turn1", "turn3"):
        rules = load_config().rules_of(variant)
        solves, games = (
            klondike.load_records(FULL, variant, who).set_index("seed").loc[SEEDS]
            for who in ("solver", "planner")
        )
        solves = solves[solves.verdict == "winnable"]
        deals = shuffle(solves.index.to_numpy())
        wins = {"planner": games.won[solves.index].to_numpy()}
        wins |= {p: play_games(deals, rules, PLAYERS[p], 0)["won"] for p in ("greedy", "random")}
        scales = {
            "difficulty": np.array(difficulties(deals, rules)),
            "face-up jurors": -sum(play_games(deals, rules, p, 0)["cards_home"] for p in JURY),
            "nodes": solves.nodes.to_numpy(),
        }
        for name, scale in scales.items():
            print(variant, name, *(f"{p} {score(scale, won):.2f}" for p, won in wins.items()))
        grades = np.minimum(scales["difficulty"] // 25, 3)
        print(
            "planner by grade:", *(f"{wins['planner'][grades == g].mean():.0%}" for g in range(4))
        )


if __name__ == "__main__":
    main()
