"""`lookahead`'s wins and its games a second on one core, at some efforts that the study lacks."""

import time

import numpy as np

from klondike._general.bridge import shuffle_for
from klondike._players.catalogue import LOOKAHEAD
from klondike._players.games import play_games
from klondike._statistics import wilson
from klondike._study.config import load_config

# A variant, an effort, and the deals from seed 1.
RUNS = [
    ("turn1", 4, 10_000),
    ("turn3", 4, 10_000),
    ("double", 4, 1_000),
    ("yukon", 4, 10_000),
    ("yukon", 6, 10_000),
    ("easthaven", 4, 10_000),
    ("easthaven", 7, 10_000),
]


def main():
    config = load_config()
    for variant, effort, count in RUNS:
        rules, player = config.rules_of(variant), LOOKAHEAD.at_effort(effort)
        deals = shuffle_for(rules.patience, np.arange(1, count + 1))
        play_games(deals[:1], rules, player, 0)
        start = time.process_time()
        wins = int(play_games(deals, rules, player, 0)["won"].sum())
        speed = count / (time.process_time() - start)
        won = "{:.1%} ({:.1%} to {:.1%})".format(*wilson(wins, count))
        print(
            f"{variant:10} effort {effort}  {won} of {count:,}  {speed:,.0f} a second", flush=True
        )


if __name__ == "__main__":
    main()
