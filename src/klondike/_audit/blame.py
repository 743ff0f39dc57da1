"""Where a game that could have been won was lost."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

from klondike._game.deal import Deal
from klondike._game.moves import Move
from klondike._game.outcome import replay
from klondike._game.position import Position
from klondike._records.goals import short_moves
from klondike._records.solvers import AnySolver
from klondike._solver.verdicts import SearchResult, Verdict


@dataclass(frozen=True)
class Blame:
    """Both counts are of moves made. Any between them are in doubt."""

    alive_after: int
    lost_after: int | None  # None if no position was shown to be lost
    rescue: list[Move]  # wins from where the game was last known to be alive

    @property
    def fatal_move(self) -> int | None:
        return self.lost_after if self.lost_after == self.alive_after + 1 else None


def find_blame(
    start: Deal | Position, moves: list[Move], solver: AnySolver, at_start: SearchResult
) -> Blame:
    """A lost position never becomes winnable, so the turning point can be found by halving."""

    @cache
    def solution(made: int) -> SearchResult:
        return solver.solve(replay(start, solver.rules, moves[:made])) if made else at_start

    def first(earliest: int, verdicts: set[Verdict]) -> int:
        counts = range(len(moves) + 1)
        return bisect_left(
            counts, True, earliest, key=lambda made: solution(made).verdict in verdicts
        )

    alive = first(1, {Verdict.UNWINNABLE, Verdict.UNKNOWN}) - 1
    is_sharp = alive < len(moves) and solution(alive + 1).verdict is Verdict.UNWINNABLE
    lost = alive + 1 if is_sharp else first(alive + 1, {Verdict.UNWINNABLE})
    rescue = short_moves(replay(start, solver.rules, moves[:alive]), solution(alive))
    # The game is alive for as long as it follows a winning line, whatever the solver could show.
    while alive < len(moves) and rescue[:1] == [moves[alive]]:
        alive, rescue = alive + 1, rescue[1:]
    return Blame(alive, lost if lost <= len(moves) else None, rescue)
