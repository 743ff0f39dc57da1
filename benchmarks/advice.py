"""Does following `advise` win as often as it says?

It writes docs/advice.csv and its figure. With --fit it fits the calibration, on other seeds. With
--endgames it follows the advice through every arrangement of a few unknown cards. With --gain it
sets the advice against `lookahead` itself, over whole games.
"""

import argparse
import csv
import json
from collections import Counter
from itertools import count, islice, permutations
from pathlib import Path
from random import Random
from time import process_time

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from rich.console import Console
from rich.progress import track

from klondike._deals.solvitaire import deal_from_seed
from klondike._game.cards import UNKNOWN
from klondike._game.moves import CardMove
from klondike._game.outcome import Ending, replay
from klondike._game.rules import Build, Rules, Spaces, scoring_scheme
from klondike._game.sight import Shows, Sight
from klondike._game.table import RefereeTable
from klondike._game.verdicts import DEFAULT_MEMORY_MB
from klondike._players.advice.adviser import games_at
from klondike._players.advice.column_rollouts import ColumnSampler
from klondike._players.advice.edge import CALIBRATION, share_to_come
from klondike._players.advice.knowledge import MOST_EXACT, as_seen, glimpsed
from klondike._players.advice.rollouts import PlanSampler
from klondike._players.advice.weighing import adviser_at
from klondike._players.catalogue import GUIDE, LOOKAHEAD, PLANNER, SIMPLE
from klondike._players.games import play_from, play_game
from klondike._statistics import paired_difference, paired_p, wilson
from klondike._study.config import load_config

DOCS = Path(__file__).parents[1] / "docs"
VARIANTS = load_config().variants
MAIN = ("turn1", "turn3", "turn3-top", "vegas1", "vegas3", "vegas3-top")
OTHER_RULES, HOUSE_RULES = "other rules", "house rules"
CLASSIC_KINDS = (*MAIN, "turn1-undo", "turn3-undo", OTHER_RULES)
KINDS = (*CLASSIC_KINDS, "yukon", "easthaven", HOUSE_RULES)
FITS = {
    "classic": MAIN,
    "with a waste": [HOUSE_RULES],
    "yukon": ["yukon"],
    "easthaven": ["easthaven"],
}

FIRST_TUNING_SEED = 2_500_000_001
LATEST_STOP = 50  # card moves
EFFORT = 4  # which gives the plans of the default effort, and a chance from fewer games


def game_of(kind, random_state):
    """Rules and a sight. Other rules are the other shipped variants, and some made up at random."""
    others = [name for name in VARIANTS if name not in KINDS and VARIANTS[name].rules.is_classic]
    name = kind if kind in VARIANTS else random_state.choice([*others, None, None, None])
    if name and kind != HOUSE_RULES:
        return VARIANTS[name].rules, VARIANTS[name].sight
    draw, passes = random_state.randint(1, 5), random_state.choice([None, None, 2, 3, 4])
    scoring = scoring_scheme(random_state.choice(["standard", "vegas"]), draw)
    sight = Sight(random_state.choice(list(Shows)))
    rules = Rules(draw, passes, random_state.random() < 0.5, scoring)
    while kind == HOUSE_RULES and rules.is_classic:
        house = random_state.choice(list(Build)), random_state.choice(list(Spaces))
        rules = Rules(draw, passes, rules.returns, scoring, rules.game, *house)
    return rules, sight


def stopped_games(kind, first_seed):
    """One position a deal. Where to stop is chosen first, so it cannot tell how the game ends."""
    players = [GUIDE, PLANNER.at_effort(0)] if kind in CLASSIC_KINDS else [SIMPLE, LOOKAHEAD]
    for seed in count(first_seed):
        random_state = Random(seed)
        player = random_state.choice(players)
        stop, (rules, sight) = random_state.randrange(LATEST_STOP), game_of(kind, random_state)
        deal = deal_from_seed(seed, rules.patience)
        moves = play_game(deal, rules, player, 0, sight).moves
        ends = [0, *(made for made, move in enumerate(moves, 1) if isinstance(move, CardMove))]
        if stop < len(ends):
            yield replay(deal, rules, moves[: ends[stop]], sight)


def adviser(table):
    return adviser_at(table, EFFORT, 0, DEFAULT_MEMORY_MB)


def followed(table):
    """The table once the advice has been followed to the end."""
    table = table.copy()
    while not table.won and (advised := adviser(table)).plan:
        for move in advised.plan:
            table.play(move)
    return table


def stated_and_got(table):
    advice, end = adviser(table).advice(), followed(table)
    dollars = (np.nan, np.nan) if advice.dollars is None else (advice.dollars, end.score)
    return advice.chance, end.won, *dollars


def quick_and_got(table):
    """The quick player's wins and points after the advised plan, and those of following on."""
    if table.rules.is_classic:
        advised, end = adviser(table), followed(table)
        quick = np.mean(PlanSampler(advised.known, 0).rollouts(advised.plan, 20)[:2], 1)
        got = end.won, end.score
    else:
        steps = np.array(list(quick_values(table)))
        quick = steps[0, 1]
        got = quick + (steps[1:, 1] - steps[1:, 0]).sum(0)
    gains = (each[1] - table.score if table.rules.scoring.stake else 0 for each in (quick, got))
    return share_to_come(table), quick[0], got[0], *gains


def quick_values(table):
    """At each turn, the quick player's wins and score: left alone, and after the advised plan.

    The gaps add up to what the advice gains, with far less noise than the game's result has.
    """
    table = table.copy()
    while not table.won:
        advised = adviser(table)
        alone = ColumnSampler(advised.known, 0).rollouts((), range(games_at(EFFORT)), 1)
        if advised.plan and not advised.certain:
            after = advised.quick_games()
            both = alone[: len(after)], after
            yield [(games["won"].mean(), games["score"].mean()) for games in both]
        else:
            advice = advised.advice()
            yield (alone["won"].mean(), alone["score"].mean()), (advice.chance, advice.dollars or 0)
            return
        for move in advised.plan:
            table.play(move)


def measured(measure, tables, cores, doing):
    tables = list(tables)
    rows = Parallel(cores, return_as="generator")(map(delayed(measure), tables))
    return np.array(list(track(rows, doing, len(tables), console=Console(stderr=True))), float).T


def fit(kinds, positions, cores):
    """So that the wins and the dollars add up, over these kinds of game together."""
    from scipy.optimize import brentq

    tables = (
        table
        for place, kind in enumerate(kinds)
        for table in islice(stopped_games(kind, FIRST_TUNING_SEED + place * 10**6), positions)
        if as_seen(table).start.unknown_count > MOST_EXACT
    )
    share, rate, won, quick_gain, gain = measured(quick_and_got, tables, cores, ", ".join(kinds))

    def missed(log_odds):
        odds = np.exp(log_odds * share)
        return (won - rate * odds / (rate * odds + 1 - rate)).sum()

    extra = (gain - quick_gain).sum() / ((quick_gain * share).sum() or 1)
    fitted = {"log_odds": brentq(missed, -3, 3), "gain": extra}
    return {"positions": len(won)} | {name: round(float(v), 3) for name, v in fitted.items()}


# The check, in fifths


def fifths(kind, stated, won, dollars, made):
    """Of the scale of chances, of the positions by their chances, and of those by their dollars."""
    by_chance = [np.flatnonzero(np.minimum(stated * 5, 4).astype(int) == k) for k in range(5)]
    staked = np.flatnonzero(~np.isnan(dollars))
    cuts = {
        "scale": by_chance,
        "positions": np.array_split(np.argsort(stated, kind="stable"), 5),
        "dollars": np.array_split(staked[np.argsort(dollars[staked], kind="stable")], 5),
    }
    for fifth_of, parts in cuts.items():
        for fifth, part in enumerate(parts, 1):
            if not len(part):
                continue
            if fifth_of == "dollars":
                said, got = dollars[part].mean(), made[part].mean()
                margin = 1.96 * (made[part] - dollars[part]).std(ddof=1) / np.sqrt(len(part))
                low, high, holds = got - margin, got + margin, abs(said - got) <= margin
            else:
                said, (got, low, high) = (
                    stated[part].mean(),
                    wilson(int(won[part].sum()), len(part)),
                )
                holds = abs(said - got) <= 0.03 or low <= said <= high
            figures = {"stated": said, "got": got, "low": low, "high": high}
            about = {"game": kind, "fifth_of": fifth_of, "fifth": fifth, "positions": len(part)}
            yield (
                about | {key: round(value, 4) for key, value in figures.items()} | {"holds": holds}
            )


def draw(rows):
    from matplotlib.figure import Figure

    checks = [row for row in rows if row["fifth_of"] == "positions"]
    figure = Figure((9, 11), layout="constrained")
    figure.suptitle(
        f"The stated chance matches the wins in {sum(row['holds'] for row in checks)} of "
        f"{len(checks)} fifths of the positions"
    )
    for axes, kind in zip(figure.subplots(4, 3, sharex=True, sharey=True).flat, KINDS, strict=True):
        shown = [row for row in checks if row["game"] == kind]
        stated, won, low, high = (
            100 * np.array([row[key] for row in shown]) for key in ("stated", "got", "low", "high")
        )
        axes.plot([0, 100], [0, 100], color="grey", linestyle="--", label="Perfect agreement")
        errors = np.maximum([won - low, high - won], 0)
        axes.errorbar(stated, won, errors, fmt="o", capsize=3, label="With 95% interval")
        axes.set_title(f"{kind}, {sum(row['positions'] for row in shown):,} positions", size=10)
    figure.supxlabel("Stated chance, %")
    figure.supylabel("Games won by following the advice, %")
    figure.axes[0].legend()
    figure.savefig(DOCS / "advice.png", dpi=100)


def check(kinds, positions, cores):
    """The other kinds keep the rows that they have."""
    rows = pd.read_csv(DOCS / "advice.csv").to_dict("records")
    rows = [row for row in rows if row["game"] not in kinds]
    for kind in kinds:
        tables = islice(stopped_games(kind, 1), positions if kind in MAIN else positions // 2)
        rows += fifths(kind, *measured(stated_and_got, tables, cores, kind))
    rows.sort(key=lambda row: KINDS.index(row["game"]))
    with (DOCS / "advice.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    draw(rows)
    print((DOCS / "advice.csv").read_text())


# Endgames


def endgame_of(seed):
    """A game of `guide` or the planner, at the first move that leaves only a few cards unknown."""
    deal, random_state = deal_from_seed(seed), Random(seed)
    rules, sight = game_of(random_state.choice(CLASSIC_KINDS), random_state)
    unknown = random_state.choices(range(2, MOST_EXACT + 1), [10, 10, 8, 2, 1])[0]
    player = random_state.choice([GUIDE, PLANNER.at_effort(0)])
    table = RefereeTable(deal, rules, sight)
    for move in play_game(deal, rules, player, 0, sight).moves:
        table.play(move)
        is_late = sum(len(column.face_down) for column in table.columns) <= unknown
        if is_late and (known := as_seen(table)).start.unknown_count <= unknown:
            if not known.start.unknown_count:
                return None
            # Most games that come so far are certain wins, which would be too easy a test.
            is_open = 0 < adviser(table).advice().chance < 1
            return known if is_open or random_state.random() < 0.1 else None
    return None


def as_notes(position, game):
    """The table of a player who writes down each card that shows."""
    table = RefereeTable(position.as_known(), game.rules, game.sight)
    table.score = game.score
    return table


def mean_end(notes, ends):
    """The wins and the score over every arrangement, if the advice is followed."""
    if (key := (notes.start, notes.score)) not in ends:
        advised = adviser(notes)
        table = advised.known.copy()
        if advised.tries:
            tried = replay(table.start, table.rules, advised.tries[0])
            column = next(n for n, each in enumerate(tried.columns) if UNKNOWN in each.face_up)
            spots = [(table.columns[column].face_down, -1)]
        else:
            for move in advised.plan:
                table.play(move)
            spots = glimpsed(table)
        if table.won or not (advised.plan or spots):
            return table.won, table.score
        found = []
        for cards in permutations(table.start.unnamed, len(spots)):
            for (pile, index), card in zip(spots, cards, strict=True):
                pile[index] = card
            found.append(mean_end(as_notes(table.position, table), ends))
        ends[key] = np.mean(found, 0)
    return ends[key]


def share_won(seed):
    """The stated chance and dollars, and those of following the advice, if there is an endgame."""
    if (known := endgame_of(seed)) is None:
        return None
    notes = as_notes(known.start, known)
    advice, (won, score) = adviser(notes).advice(), mean_end(notes, {})
    dollars = (score, score) if advice.dollars is None else (advice.dollars, score)
    return seed, known.start.unknown_count, advice.chance, advice.high - advice.low, won, *dollars


def check_endgames(positions, cores):
    found = filter(None, Parallel(cores, return_as="generator")(map(delayed(share_won), count(1))))
    rows = list(
        track(islice(found, positions), "Endgames", positions, console=Console(stderr=True))
    )
    seeds, unknown, stated, width, won, dollars, made = np.array(rows, float).T
    is_right = (abs(stated - won) < 1e-9) & (abs(dollars - made) < 0.01) & (width == 0)
    print("By unknown cards:", sorted(Counter(unknown.astype(int).tolist()).items()))
    print(f"{((stated > 0) & (stated < 1)).sum()} are neither certain wins nor certain losses.")
    print(f"{is_right.sum()} of {positions} are exact. Not so: seeds {seeds[~is_right].tolist()}")


# The advice against the player that it is made from


def both_won(table):
    """And the CPU seconds of one whole answer, at a move that is picked before the game."""
    own = play_from(table, LOOKAHEAD, 0)
    asked = replay(table.start, table.rules, own.moves[: Random(str(table.start)).randrange(30)])
    started = process_time()
    adviser_at(asked, None, 0, DEFAULT_MEMORY_MB).advice()
    return process_time() - started, followed(table).won, own.ending is Ending.WON


def check_gain(kind, games, cores):
    rules = VARIANTS[kind].rules
    deals = (deal_from_seed(seed, rules.patience) for seed in range(1, games + 1))
    tables = (RefereeTable(deal, rules) for deal in deals)
    seconds, advised, own = measured(both_won, tables, cores, kind)
    only = int((advised > own).sum()), int((advised < own).sum())
    print(f"{kind}: the advice wins {advised.sum():.0f} of {games}, and lookahead {own.sum():.0f}.")
    print("Gain {:.3f}, from {:.3f} to {:.3f}.".format(*paired_difference(*only, games)))
    print(f"p is {paired_p(*only):.2g}. CPU seconds an answer, at 50% and 95%:", end=" ")
    print(np.percentile(seconds, [50, 95]).round(2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", nargs="*", choices=FITS, help="by default, all")
    parser.add_argument("--endgames", action="store_true")
    parser.add_argument("--gain", choices=VARIANTS)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--positions", type=int, default=600, help="for each main variant")
    parser.add_argument("--cores", type=int, default=-1)
    given = parser.parse_args()
    size = given.positions, given.cores
    if given.fit is not None:
        for name in given.fit or FITS:
            fitted = {name: fit(FITS[name], *size)}
            fits = json.loads(CALIBRATION.read_bytes()) | fitted
            CALIBRATION.write_text(json.dumps(fits, indent=2) + "\n")
    elif given.endgames:
        check_endgames(*size)
    elif given.gain:
        check_gain(given.gain, *size)
    else:
        check(given.kinds, *size)


if __name__ == "__main__":
    main()
