"""What `play`, `replay` and `solve` return."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from klondike._api.tables import Table
from klondike._numbers import whole_number


@dataclass(frozen=True)
class Game:
    """A game whose every move the referee has checked."""

    won: bool
    cards_home: int
    score: int
    passes: int
    trace: int = field(repr=False)
    ending: str
    moves: list[str] = field(repr=False)
    _start: Table = field(repr=False)

    def table(self, after: int | None = None) -> Table:
        """The table after so many moves; by default, after them all."""
        made = (
            len(self.moves) if after is None else whole_number("after", after, 0, len(self.moves))
        )
        return reduce(Table.play, self.moves[:made], self._start)


class _LazyMoves:
    """A dataclass's field that may be given a function, which is called when it is first read."""

    def __get__(self, solution: Any, _owner: Any = None) -> list[str]:
        if solution is None:
            raise AttributeError  # so the field has no default
        moves = vars(solution)["moves"]
        found: list[str] = moves() if callable(moves) else moves
        vars(solution)["moves"] = found
        return found

    def __set__(self, solution: Any, moves: list[str] | Callable[[], list[str]]) -> None:
        vars(solution)["moves"] = moves


@dataclass(frozen=True, repr=False)
class Solution:
    verdict: str
    proof: str
    nodes: int
    moves: _LazyMoves = _LazyMoves()  # a winning line, or nothing

    def __repr__(self) -> str:
        return f"Solution(verdict={self.verdict!r}, proof={self.proof!r}, nodes={self.nodes})"
