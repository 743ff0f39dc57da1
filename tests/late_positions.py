"""Late positions with verdicts from exhaustive search. Run this file to make them again.

The search takes too long for every test run, so its verdicts are stored. The solver helps only to
choose positions: ones small enough to exhaust, with many in which a pass or a return decides.
"""

import csv
import random
from dataclasses import replace
from functools import cache
from itertools import chain, count

from helpers import DATA, cards, read_csv, rules_of
from klondike._classic.solver.solver import Solver
from klondike._classic.solver.start import Pruning
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.cards import PACK, SUITS
from klondike._game.table import Column, RefereeTable
from plain_search import can_win

PATH = DATA / "late-positions.csv"
MOST_POSITIONS = 500
WANTED = {"winnable": 900, "unwinnable": 1100, "pass": 400}
RETURN_PAIRS = 100


def table_with(rules, columns, stock, waste):
    """Every card that is not named is home."""
    table = RefereeTable(deal_from_seed(0), rules)
    table.columns, table.stock, table.waste = columns, stock, waste
    out = {*stock, *waste, *(card for c in columns for card in c.face_down + c.face_up)}
    table.foundations = {s: [c for c in PACK if c.suit == s and c not in out] for s in SUITS}
    return table


def random_position(random_state):
    draw, passes = (
        random_state.choice([1, 1, 2, 3, 3, 3, 4, 7]),
        random_state.choice([None, None, 1, 1, 2, 3]),
    )
    # Uneven foundations leave cards without parents, which is when passes and returns matter.
    behind = random_state.sample(SUITS, random_state.randint(1, 3))
    heights = {
        s: random_state.randint(4, 9) if s in behind else random_state.randint(10, 13)
        for s in SUITS
    }
    left = [card for card in PACK if card.rank > heights[card.suit]]
    random_state.shuffle(left)
    stock = [left.pop() for _ in range(random_state.randint(min(2, len(left)), min(len(left), 12)))]
    piles = [[] for _ in range(7)]
    for card in left:
        random_state.choice([pile for size, pile in enumerate(piles) if len(pile) <= size]).append(
            card
        )
    columns = [Column(pile[:-1], pile[-1:]) for pile in piles]
    table = table_with(rules_of(draw, passes, random_state.random() < 0.6), columns, stock, [])
    for _ in range(random_state.randrange(8)):
        if moves := [move for move in table.legal_moves() if move != "redeal"]:
            table.play(random_state.choice(moves))
    table.moves = []
    return table


def under(table, **changes):
    table = table.copy()
    table.rules = replace(table.rules, **changes)
    return table


def stored():
    for row in read_csv(PATH):
        rules = rules_of(int(row["draw"]), int(row["passes"]) or None, row["returns"] == "1")
        yield table_from(rules, row["columns"], row["stock"], row["waste"]), row


def table_from(rules, columns, stock="", waste=""):
    """Columns are written `face down/face up|...`, and in every pile the top card is last."""
    piles = [text.split("/") for text in columns.split("|")] + [["", ""]] * 7
    columns = [Column(cards(down), cards(up)) for down, up in piles[:7]]
    return table_with(rules, columns, cards(stock), cards(waste))


def as_row(number, table, winnable):
    def names(pile):
        return " ".join(map(str, pile))

    return {
        "number": number,
        "draw": table.rules.draw,
        "passes": table.rules.passes or 0,
        "returns": int(table.rules.returns),
        "columns": "|".join(f"{names(c.face_down)}/{names(c.face_up)}" for c in table.columns),
        "stock": names(table.stock),
        "waste": names(table.waste),
        "winnable": int(winnable),
    }


def choose_positions():
    solvers, wanted = {}, dict(WANTED)

    def solve(table):
        if table.rules not in solvers:
            solvers[table.rules] = Solver(table.rules, 40, 1, Pruning.KNOWN_LOSSES)
        return solvers[table.rules].solve(table).verdict

    for number in count():
        table = random_position(random.Random(number))
        groups = {solve(table): [table]}
        if table.rules.passes:
            groups["pass"] = [table, under(table, passes=table.rules.passes + 1)]
        for kind, tables in reversed(groups.items()):
            guesses = [solve(each) for each in tables] if wanted.get(kind) else ["unknown"]
            if "unknown" in guesses or len(set(guesses)) < len(tables):
                continue
            verdicts = [can_win(each, MOST_POSITIONS) for each in tables]
            if None not in verdicts:
                yield from (as_row(number, *pair) for pair in zip(tables, verdicts, strict=True))
                wanted[kind] -= 1
                break
        if not any(wanted.values()):
            return


def choose_return_pairs():
    solver_under, found = cache(lambda rules: Solver(rules, 200, 1)), 0
    for number in count(10**6):
        table = random_position(random.Random(number))
        pair = [under(table, returns=False), under(table, returns=True)]
        if len({solver_under(each.rules).solve(each).verdict for each in pair}) == 2:
            verdicts = [can_win(each, MOST_POSITIONS) for each in pair]
            if None not in verdicts:
                yield from (as_row(number, *each) for each in zip(pair, verdicts, strict=True))
                found += 1
        if found == RETURN_PAIRS:
            return


if __name__ == "__main__":
    with PATH.open("w", newline="", buffering=1) as file:
        writer = csv.writer(file, lineterminator="\n")
        for index, row in enumerate(chain(choose_positions(), choose_return_pairs())):
            writer.writerows([row.keys(), row.values()] if index == 0 else [row.values()])
