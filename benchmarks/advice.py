"""Does the chance that `advise` states match how often the planner then wins?

It writes docs/advice.csv and its figure. With --fit it fits the calibration, on other seeds.
"""

import argparse
import csv
import json
from itertools import count, islice
from pathlib import Path
from random import Random

import numpy as np
from joblib import Parallel, delayed

from klondike._deals.solvitaire import deal_from_seed
from klondike._game.moves import CardMove
from klondike._game.outcome import replay
from klondike._game.verdicts import DEFAULT_MEMORY_MB
from klondike._players.advice.sight import table_as_seen
from klondike._players.advice.weighing import CALIBRATION, PlanSampler, advice_at, share_face_down
from klondike._players.catalogue import GUIDE, PLANNER
from klondike._players.games import play_game
from klondike._players.planner.rollouts import new_quick_planner
from klondike._statistics import wilson
from klondike._study.config import load_config

DOCS = Path(__file__).parents[1] / "docs"
RULES = {name: variant.rules for name, variant in load_config().variants.items()}
FITTED_ON = {"turn1": 3000, "turn3": 3000, "vegas1": 2000, "vegas3": 2000}
FIRST_TUNING_SEED = 2_500_000_001
LATEST_STOP = 50  # card moves


def stopped_games(variant, first_seed):
    """One position a deal. Where to stop is chosen first, so it cannot tell how the game ends."""
    for seed in count(first_seed):
        deal, random_state = deal_from_seed(seed), Random(seed)
        player = random_state.choice([GUIDE, PLANNER.at_effort(0)])
        stop = random_state.randrange(LATEST_STOP)
        moves = play_game(deal, RULES[variant], player, 0).moves
        ends = [0, *(made for made, move in enumerate(moves, 1) if isinstance(move, CardMove))]
        if stop < len(ends):
            yield replay(deal, RULES[variant], moves[: ends[stop]])


def planners_end(table):
    moves = play_game(table.position, table.rules, PLANNER, 0).moves
    return replay(table.position, table.rules, moves)


def stated_and_won(table):
    return advice_at(table, None, 0, DEFAULT_MEMORY_MB).chance, planners_end(table).won


def quick_and_real(table):
    seen, end = table_as_seen(table), planners_end(table)
    homes = PlanSampler(seen, new_quick_planner(table.rules), 100, 0).rollouts((), 100)[
        "cards_home"
    ]
    gains = homes.mean() - table.cards_home, end.cards_home - table.cards_home
    return share_face_down(table), np.mean(homes == 52), end.won, *gains


def measured(measure, variant, first_seed, positions, cores):
    tables = islice(stopped_games(variant, first_seed), positions)
    return np.array(Parallel(cores)(map(delayed(measure), tables)), float).T


def fit(variant, cores):
    """So that the wins, and the cards brought home, add up to the planner's."""
    from scipy.optimize import fsolve

    share, rate, won, quick_gain, gain = measured(
        quick_and_real, variant, FIRST_TUNING_SEED, FITTED_ON[variant], cores
    )

    def misses(terms):
        odds = np.exp(terms[0] + terms[1] * share)
        errors = won - rate * odds / (rate * odds + 1 - rate)
        return errors.mean(), (errors * share).mean()

    log_odds, more_log_odds = fsolve(misses, [0, 0])
    extra = (gain - quick_gain).sum() / (quick_gain * share).sum()
    fitted = {"log_odds": log_odds, "more_log_odds": more_log_odds, "gain": extra}
    return {"positions": len(won)} | {name: round(float(v), 3) for name, v in fitted.items()}


def fifths(variant, stated, won):
    """Of the scale of chances, and of the positions in the order of their chances."""
    by_chance = [np.flatnonzero(np.minimum(stated * 5, 4).astype(int) == k) for k in range(5)]
    by_count = np.array_split(np.argsort(stated, kind="stable"), 5)
    for fifth_of, parts in (("scale", by_chance), ("positions", by_count)):
        for fifth, part in enumerate(parts, 1):
            said, (rate, low, high) = stated[part].mean(), wilson(int(won[part].sum()), len(part))
            yield {
                "variant": variant,
                "fifth_of": fifth_of,
                "fifth": fifth,
                "positions": len(part),
                "stated": round(said, 4),
                "won": round(rate, 4),
                "low": round(low, 4),
                "high": round(high, 4),
                "holds": abs(said - rate) <= 0.03 or low <= said <= high,
            }


def draw(rows):
    from matplotlib.figure import Figure

    figure = Figure((9, 4.8), layout="constrained")
    figure.suptitle("The chance that advice states, and how often the planner then wins")
    for axes, variant in zip(figure.subplots(1, 2, sharey=True), ("turn1", "turn3"), strict=True):
        shown = [row for row in rows if (row["variant"], row["fifth_of"]) == (variant, "scale")]
        stated, won, low, high = (
            100 * np.array([row[key] for row in shown]) for key in ("stated", "won", "low", "high")
        )
        axes.plot([0, 100], [0, 100], color="grey", linestyle="--", label="Perfect agreement")
        axes.errorbar(
            stated, won, [won - low, high - won], fmt="o", capsize=3, label="With 95% interval"
        )
        positions = sum(row["positions"] for row in shown)
        axes.set(title=f"Turn {variant[-1]}, {positions:,} positions", xlabel="Stated chance, %")
    figure.axes[0].set_ylabel("Games won, %")
    figure.axes[0].legend()
    figure.savefig(DOCS / "advice.png", dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--positions", type=int, default=2000, help="for each variant")
    parser.add_argument("--cores", type=int, default=-1)
    given = parser.parse_args()
    if given.fit:
        fitted = {variant: fit(variant, given.cores) for variant in FITTED_ON}
        CALIBRATION.write_text(json.dumps(fitted, indent=2) + "\n")
        return
    rows = []
    for variant in ("turn1", "turn3"):
        rows += fifths(variant, *measured(stated_and_won, variant, 1, given.positions, given.cores))
    with (DOCS / "advice.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    draw(rows)
    print((DOCS / "advice.csv").read_text())


if __name__ == "__main__":
    main()
