"""Late positions with their best play, from exhaustive search. Run this file to make them again.

Only a position's number is stored. The solvers help to choose ones that are small enough to
exhaust, and in which there is something to find.
"""

import json
import random
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import count, islice, product

import family_positions
import late_positions
import plain_search
from helpers import DATA
from klondike._best_play.goals import pursue, solver_under
from klondike._best_play.shortener import shortest_line
from klondike._game.verdicts import Goal
from klondike._general.solver.state import ColumnPruning

PATH = DATA / "best-play.json"
TURN1 = "classic"
GROUPS = [TURN1, *family_positions.GROUPS]
WANTED = {Goal.MOST_HOME: (2000, 100), Goal.FEWEST_MOVES: (200, 20)}  # classic, and in each other


def position(group, number):
    if group == TURN1:
        return late_positions.random_position(random.Random(number))
    return family_positions.position(group, number)


@cache
def solver(rules):
    return solver_under(rules, 10**6, 16)


def best(goal, table):
    return pursue(goal, solver(table.rules), table, 16)


def most_home(table):
    """Of a lost position in which some card can still go home."""
    if (
        family_positions.solver(table.rules, ColumnPruning(0), 60).solve(table).verdict
        != "unwinnable"
    ):
        return None
    if best(Goal.MOST_HOME, table).bound == table.cards_home:
        return None
    return plain_search.most_home(table, 400)


def fewest_moves(table):
    """Of a position that takes more than sending each card home."""
    cards_out = table.rules.patience.cards - table.cards_home
    found = solver(table.rules).solve(table)
    if cards_out > 20 or found.verdict != "winnable":
        return None
    shortest = shortest_line(table, found.moves(), 200, 1, ColumnPruning(0))
    if not 1 < shortest.bound - cards_out < 7 or shortest.nodes > 60:
        return None
    return plain_search.fewest_moves(table, 500)


def choose(goal, group):
    search = most_home if goal is Goal.MOST_HOME else fewest_moves
    numbers = count(0, 1 if group == TURN1 else family_positions.VARIATIONS)
    if group != TURN1 and goal is Goal.MOST_HOME:
        numbers = json.loads(family_positions.PATH.read_text())[group]["unwinnable"][::3]
    values = ((number, search(position(group, number))) for number in numbers)
    found = ((number, value) for number, value in values if value is not None)
    return dict(islice(found, WANTED[goal][group != TURN1]))


def stored(goal, group, every=1):
    values = json.loads(PATH.read_text())[f"{goal} {group}"]
    for number, value in islice(values.items(), 0, None, every):
        yield position(group, int(number)), value


if __name__ == "__main__":
    goals, groups = zip(*product(WANTED, GROUPS), strict=True)
    with ProcessPoolExecutor() as pool:
        chosen = zip(goals, groups, pool.map(choose, goals, groups), strict=True)
        lines = [
            f'"{g} {group}": {json.dumps(found, separators=",:")}' for g, group, found in chosen
        ]
    PATH.write_text("{" + ",\n".join(lines) + "}\n")
