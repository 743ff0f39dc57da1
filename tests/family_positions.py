"""Late positions in every game and cell of the grid, with verdicts from exhaustive search.

Run this file to make them again, and to hold the solver to every one, under each setting of its
pruning. Only a position's number is stored. The solver, with no pruning, helps to choose ones that
are small enough to exhaust.
"""

import json
import random
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import count, product

from helpers import DATA, rules_of
from klondike._game.cards import KING, SUITS, Card
from klondike._game.deal import FAMILY, KLONDIKE
from klondike._game.position import ColumnCards, Position
from klondike._game.rules import Build, Spaces
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._general.solver.solver import ColumnSolver
from klondike._general.solver.state import EVERY_RULE, ColumnPruning
from plain_search import can_win

PATH = DATA / "family-positions.json"
MOST_POSITIONS = 400
WANTED = {"double": 1000, "easthaven": 1000, "yukon": 2000}  # of each verdict; in a cell, 500
VARIATIONS = 20  # position N is position N // 20 * 20, with some cards swapped
CELLS = {f"{build} {spaces}": (build, spaces) for build, spaces in product(Build, Spaces)}
GROUPS = [*CELLS, *(game for game in FAMILY if game != KLONDIKE)]
PRUNINGS = [EVERY_RULE, ColumnPruning(0), *(~rule for rule in ColumnPruning)]


def random_rules(group, random_state):
    """A relative has its usual house rules more often than not."""
    game = KLONDIKE if group in CELLS else group
    usual = Build.ALTERNATE_COLOURS, Spaces.ANY if game == "easthaven" else Spaces.KINGS
    build, spaces = CELLS.get(group) or random_state.choice([*CELLS.values(), *[usual] * 12])
    draw, passes = random_state.choice([1, 2, 3, 3]), random_state.choice([None, None, 1, 2])
    stock_rules = (draw, passes) if FAMILY[game].has_waste else ()
    rules = rules_of(*stock_rules, returns=random_state.random() < 0.6)
    return replace(rules, game=game, build=build, spaces=spaces)


def position(group, number):
    random_state = random.Random(f"{group} {number // VARIATIONS}")
    rules = random_rules(group, random_state)
    patience, suits = rules.patience, list(SUITS * rules.patience.packs)
    # Uneven foundations leave cards without parents, which is when a small thing decides.
    behind = random_state.sample(range(len(suits)), random_state.randint(1, 3))
    tops = [
        Card(random_state.randint(*(4, 9) if place in behind else (10, KING)), suit)
        for place, suit in enumerate(suits)
    ]
    left = [Card(rank + 1, top.suit) for top in tops for rank in range(top.rank, KING)]
    random_state.shuffle(left)
    in_stock = random_state.randint(0, min(len(left) // 2, patience.stock_size, 10))
    stock, piles = left[:in_stock], [[] for _ in patience.face_down]
    room = [down + (1 if patience.shows_only_runs else 4) for down in patience.face_down]
    for card in left[in_stock:]:
        open_piles = [pile for pile, most in zip(piles, room, strict=True) if len(pile) < most]
        random_state.choice(open_piles or [stock]).append(card)

    for pile in random_state.sample(piles, random_state.randint(0, len(piles))):
        pile.sort()  # the low cards deepest
    if number % VARIATIONS:
        swapping = random.Random(number)
        places = [(pile, place) for pile in (stock, *piles) for place in range(len(pile))]
        for _ in range(swapping.randint(1, 3)):
            (one, here), (other, there) = swapping.choices(places, k=2)
            one[here], other[there] = other[there], one[here]

    tableau = []
    for pile, dealt in zip(piles, patience.face_down, strict=True):
        most = max(min(len(pile) - 1, dealt), 0)
        down = most if patience.shows_only_runs else random_state.randint(0, most)
        tableau.append(ColumnCards(tuple(pile[:down]), tuple(pile[down:])))
    table = RefereeTable(Position(tuple(tableau), tuple(stock), (), tuple(tops)), rules)
    for _ in range(random_state.randrange(3)):
        if moves := [move for move in table.legal_moves() if move != "redeal"]:
            table.play(random_state.choice(moves))
    return table


@cache
def solver(rules, pruning, nodes):
    return ColumnSolver(rules, nodes, 64, pruning)


def guesses(group):
    """Lost positions and their variations, whose wins are narrow."""
    for first in count(0, VARIATIONS):
        for number in range(first, first + VARIATIONS):
            table = position(group, number)
            guess = solver(table.rules, ColumnPruning(0), 80).solve(table)
            if number == first and guess.verdict is not Verdict.UNWINNABLE:
                break
            yield number, table, guess


def choose_numbers(group):
    numbers, wanted = {"winnable": [], "unwinnable": []}, WANTED.get(group, 500)
    for number, table, guess in guesses(group):
        if guess.verdict is Verdict.UNKNOWN or len(numbers[guess.verdict]) >= wanted:
            continue
        if guess.nodes >= 3 and (truth := can_win(table, MOST_POSITIONS)) is not None:
            numbers["winnable" if truth else "unwinnable"].append(number)
        if min(map(len, numbers.values())) >= wanted:
            break
    return numbers


def stored(group, every=1):
    for verdict, numbers in json.loads(PATH.read_text())[group].items():
        yield from ((position(group, number), verdict) for number in numbers[::every])


def disagreements(positions, pruning):
    """A win's line is replayed too, when every rule is on."""
    for table, verdict in positions:
        found = solver(table.rules, pruning, 10**5).solve(table)
        if found.verdict is Verdict.UNKNOWN:  # with no pruning, a win can need more memory
            found = ColumnSolver(table.rules, pruning=pruning).solve(table)
        if found.verdict != verdict:
            yield table.rules, table.position, verdict, found.verdict
        elif pruning == EVERY_RULE:
            assert bool(found.moves()) == (verdict == "winnable")


def check(group):
    positions = list(stored(group))
    return len(positions), [each for p in PRUNINGS for each in disagreements(positions, p)]


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        chosen = zip(GROUPS, pool.map(choose_numbers, GROUPS), strict=True)
        lines = (f'"{group}": {json.dumps(found, separators=",:")}' for group, found in chosen)
        PATH.write_text("{" + ",\n".join(lines) + "}\n")
        for group, (positions, wrong) in zip(GROUPS, pool.map(check, GROUPS), strict=True):
            print(f"{group}: {positions:,} positions, {len(wrong)} disagreements", *wrong[:1])
