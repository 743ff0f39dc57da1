"""What `play`, `replay` and `solve` return."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from klondike._api.tables import Table
from klondike._io.numbers import whole_number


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
    moves: _LazyMoves = _LazyMoves()  # a short win, the line that brings the most home, or nothing

    # Each pair is for its own goal. A value is proved when it equals its bound.
    cards_home: int | None = None
    cards_home_bound: int | None = None
    length: int | None = None
    length_bound: int | None = None

    def __repr__(self) -> str:
        shown = ((n, v) for n, v in vars(self).items() if n != "moves" and v is not None)
        return f"Solution({', '.join(f'{name}={value!r}' for name, value in shown)})"
