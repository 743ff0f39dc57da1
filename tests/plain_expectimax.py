"""The best fair play by brute force, on the referee's tables. It shares nothing with the product.

A position is the list of all the tables that it might be. They are told apart only by what shows.
"""

from collections import defaultdict
from itertools import permutations

from klondike._game.moves import FOUNDATION, CardMove
from klondike._game.table import RefereeTable


def arrangements(position, rules, sight):
    orders = permutations(position.unnamed)
    return [RefereeTable(position.filled_with(list(order)), rules, sight) for order in orders]


class TooLongError(Exception):
    pass


def best_total(tables, worth, returns_left, moves_left, known=None):
    """The most that `worth` can add up to at the ends of these games, with so many returns.

    Each move that it makes takes an item from the iterator `moves_left`.
    """
    known = {} if known is None else known
    key = frozenset(map(_layout, tables)), returns_left
    if key in known:
        return known[key]
    most, best = sum(worth(52) for _ in tables), 0
    waiting, visited = [(tables, returns_left)], set()
    while waiting and best < most:
        tables, returns_left = waiting.pop()
        best = max(best, sum(worth(table.cards_home) for table in tables))
        for move in tables[0].legal_moves():
            is_return = isinstance(move, CardMove) and tables[0].source_of(move) == FOUNDATION
            if is_return > returns_left:
                continue
            groups = defaultdict(list)
            for table in map(RefereeTable.copy, tables):
                if next(moves_left, None) is None:
                    raise TooLongError
                table.play(move)
                groups[_showing(table, len(tables[0].waste))].append(table)
            left, (first, *others) = returns_left - is_return, groups.values()
            if others:
                best = max(
                    best,
                    sum(
                        best_total(each, worth, left, moves_left, known) for each in groups.values()
                    ),
                )
            elif (here := (_layout(first[0]), left)) not in visited:
                visited.add(here)
                waiting.append((first, left))
    known[key] = best
    return best


def _showing(table, waste_before):
    shown = max(len(table.waste) - waste_before, 1) if table.sight.shows == "all" else 1
    return tuple(table.waste[-shown:]), tuple(tuple(each.face_up) for each in table.columns)


def _layout(table):
    columns = frozenset((*each.face_down, None, *each.face_up) for each in table.columns)
    return columns, tuple(table.stock), tuple(table.waste), table.rules.passes and table.passes
