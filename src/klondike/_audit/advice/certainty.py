"""Proofs that a game is won, or dead, however its unknown cards lie."""

from itertools import permutations

from klondike._audit.advice.sampling import MOST_TO_ENUMERATE
from klondike._audit.advice.sight import shows_unknown
from klondike._best_play.goals import short_moves
from klondike._game.moves import FOUNDATION, CardMove, Move
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict

_PROOF_NODES = 2_000_000  # shared among the arrangements
_MOST_POSITIONS = 15_000  # that a stuck game is followed through


def winning_plan(table: RefereeTable) -> list[Move] | None:
    """One that certainly wins. With no card unknown, the solver is as fair as anyone."""
    if table.start.unknown_count:
        return _sending_home(table.copy()) if _needs_only_draws(table) else None
    from klondike._classic.solver.solver import Solver

    found = Solver(table.rules, _PROOF_NODES).solve(table)
    return short_moves(table, found) if found.verdict is Verdict.WINNABLE else None


def _needs_only_draws(table: RefereeTable) -> bool:
    """With nothing face down and every stock card in reach, the lowest card can always go home."""
    is_open = not any(column.face_down for column in table.columns)
    return is_open and table.rules.draw == 1 and table.rules.passes is None


def _sending_home(table: RefereeTable) -> list[Move]:
    while not shows_unknown(table):
        legal = table.legal_moves()
        homeward = (move for move in legal if isinstance(move, CardMove) and move.to == FOUNDATION)
        table.play(next(homeward, legal[-1]))
    return table.moves


def is_dead(table: RefereeTable) -> bool:
    if table.start.unknown_count <= MOST_TO_ENUMERATE:
        return _loses_every_arrangement(table)
    return _is_stuck(table)


def _loses_every_arrangement(table: RefereeTable) -> bool:
    from klondike._classic.solver.solver import Solver

    positions = [
        table.start.filled_with(list(order)) for order in permutations(table.start.unnamed)
    ]
    solver = Solver(table.rules, _PROOF_NODES // len(positions))
    tables = (RefereeTable(position, table.rules) for position in positions)
    return all(solver.solve(each).verdict is Verdict.UNWINNABLE for each in tables)


def _is_stuck(table: RefereeTable) -> bool:
    """No unknown card can ever be brought to the top of a pile. The referee tries every move."""
    waiting, visited = [table], set[object]()
    while waiting:
        table = waiting.pop()
        for move in table.legal_moves():
            after = table.copy()
            after.play(move)
            if shows_unknown(after) or len(visited) == _MOST_POSITIONS:
                return False
            runs = frozenset((len(column.face_down), *column.face_up) for column in after.columns)
            here = runs, tuple(after.waste), tuple(after.stock), after.rules.passes and after.passes
            if here not in visited:
                visited.add(here)
                after.moves.clear()  # or each copy would cost more than the last
                waiting.append(after)
    return True
