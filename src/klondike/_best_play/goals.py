"""Going after a goal on one table, with whichever solver takes its rules."""

from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from klondike._game.errors import InputError
from klondike._game.moves import Move
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._game.verdicts import DEFAULT_MEMORY_MB, Aim, Best, Goal, Proof, SearchResult, Verdict

if TYPE_CHECKING:
    from klondike._classic.solver.solver import Solver
    from klondike._general.solver.solver import ColumnSolver

AnySolver: TypeAlias = "Solver | ColumnSolver"


def solver_under(
    rules: Rules, max_nodes: int, memory_mb: int = DEFAULT_MEMORY_MB, hurried_ranks: int = 0
) -> AnySolver:
    """The solver for these rules. Only that one is imported."""
    if hurried_ranks and not rules.is_classic:
        raise InputError(rules.needs_classic("the hasty solver"))
    if rules.is_classic:
        from klondike._classic.solver.solver import Solver

        return Solver(rules, max_nodes, memory_mb, hurried_ranks=hurried_ranks)
    from klondike._general.solver.solver import ColumnSolver

    return ColumnSolver(rules, max_nodes, memory_mb)


def pursue(goal: Goal, solver: AnySolver, table: RefereeTable, memory_mb: int) -> Best:
    """Search for the goal within the solver's budget. Shortening a win has a budget of its own."""
    if goal is Goal.FEWEST_MOVES:
        return fewest_moves(solver, table, memory_mb)
    best = most_home(solver, table) if goal is Goal.MOST_HOME else Best(goal, solver.solve(table))
    return best._replace(
        result=best.result._replace(moves=partial(short_moves, table.copy(), best.result))
    )


def short_moves(table: RefereeTable, found: SearchResult) -> list[Move]:
    """A solver's line from this table, made short if it is a win."""
    if found.verdict is not Verdict.WINNABLE:
        return found.moves()
    from klondike._best_play.shortener import short_line

    return short_line(table, found.moves())


def fewest_moves(solver: AnySolver, table: RefereeTable, memory_mb: int) -> Best:
    """The shortest win that the budget finds, and a length that no win can beat."""
    found = solver.solve(table)
    if found.verdict is not Verdict.WINNABLE:
        return Best(Goal.FEWEST_MOVES, found)
    from klondike._best_play.shortener import length_of, shortest_line

    moves, bound, nodes, lacked_memory = shortest_line(
        table, found.moves(), solver.max_nodes - found.nodes, memory_mb
    )
    found = found._replace(nodes=found.nodes + nodes, moves=moves.copy)
    return Best(Goal.FEWEST_MOVES, found, length_of(moves), bound, lacked_memory)


def most_home(solver: AnySolver, table: RefereeTable, loss: SearchResult | None = None) -> Best:
    """The most cards that can be brought home.

    It searches first for a win, unless the loss is known, and then for ever more cards. If that
    gives out, it searches for ever fewer, to lower the bound.
    """
    every_card, budget = table.rules.patience.cards, solver.max_nodes
    line = SearchResult(Verdict.UNKNOWN, 0, Proof.NONE, cards_home=table.cards_home)
    bound, nodes, lacked_memory = every_card - (loss is not None), 0, False

    def decide(target: int, until: int) -> bool:
        """Search for so many cards home, and say whether that came to a verdict."""
        nonlocal line, bound, nodes, loss, lacked_memory
        found = solver.reach(table, Aim(target), until - nodes)
        nodes += found.nodes
        if found.verdict is Verdict.WINNABLE:
            line = found
        elif found.verdict is Verdict.UNWINNABLE:
            bound, loss = target - 1, loss or found
        else:
            # The classic solver's stack has a fixed size, so more memory would not help it.
            lacked_memory = nodes < until and not table.rules.is_classic
        return found.verdict is not Verdict.UNKNOWN

    if loss is None:
        decide(every_card, budget // 2)
    while line.cards_home < bound and decide(line.cards_home + 1, budget - budget // 8):
        pass
    while line.cards_home < bound and decide(bound, budget):
        pass

    told = loss or (line if line.cards_home == every_card else None)
    verdict, proof = (told.verdict, told.proof) if told else (Verdict.UNKNOWN, Proof.NONE)
    result = line._replace(verdict=verdict, proof=proof, nodes=nodes)
    return Best(Goal.MOST_HOME, result, line.cards_home, bound, lacked_memory)
