"""From a table to its advice, by whichever adviser takes its rules."""

from klondike._game.table import RefereeTable
from klondike._players.advice import Advice
from klondike._players.advice.adviser import Adviser
from klondike._players.advice.knowledge import Moves, as_seen
from klondike._players.catalogue import HEADLINE_EFFORT


def advice_at(
    table: RefereeTable, effort: int | None, stream: int, memory_mb: int, tried: Moves | None = None
) -> Advice:
    """The best plans, from what a player can know. `memory_mb` is for the solver."""
    return adviser_at(table, effort, stream, memory_mb).advice(tried)


def adviser_at(table: RefereeTable, effort: int | None, stream: int, memory_mb: int) -> Adviser:
    """With Undo, it first makes each try of its own whose card the table can show it."""
    table, effort = table.copy(), HEADLINE_EFFORT if effort is None else effort
    while True:
        adviser, seen = _kind_for(table)(as_seen(table), effort, stream, memory_mb), table.seen
        for plan in adviser.tries:
            table.try_out(plan)
        if table.seen == seen or as_seen(table).start == adviser.known.start:
            return adviser


def _kind_for(table: RefereeTable) -> type[Adviser]:
    """Only that one is imported."""
    if table.rules.is_classic:
        from klondike._players.advice.by_planner import PlannerAdviser

        return PlannerAdviser
    from klondike._players.advice.by_lookahead import LookaheadAdviser

    return LookaheadAdviser
