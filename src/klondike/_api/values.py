"""What the Python functions return: tables, games and solutions."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property, reduce

from klondike._audit.drawing import table_as_html, table_as_text
from klondike._game.moves import Move, name_of, parse_move
from klondike._game.table import RefereeTable
from klondike._game.verdicts import DEFAULT_MEMORY_MB
from klondike._io.numbers import whole_number
from klondike._players.own import View, random_state_at, view_of


class Table:
    """A position under its rules. It never changes, and draws itself in a terminal or notebook."""

    def __init__(
        self, table: RefereeTable, _stream: int = 0, _memory_mb: int = DEFAULT_MEMORY_MB
    ) -> None:
        self._table, self._stream, self._memory_mb = table, _stream, _memory_mb

    @property
    def legal_moves(self) -> list[str]:
        return list(map(name_of, self._table.legal_moves()))

    @property
    def view(self) -> View:
        """What a player with memory is shown here."""
        return view_of(self._table.copy(), True, random_state_at(self._table, self._stream))

    @property
    def won(self) -> bool:
        return self._table.won

    @property
    def cards_home(self) -> int:
        return self._table.cards_home

    @property
    def score(self) -> int:
        return self._table.score

    def play(self, move: str) -> "Table":
        """The table after this move. An illegal one raises InputError, which says why."""
        table = self._table.copy()
        table.play(parse_move(str(move)))
        return Table(table, self._stream, self._memory_mb)

    def __eq__(self, other: object) -> bool:
        """Compare the cards, the pass, the rules and the sight, and not the moves that led here."""
        return isinstance(other, Table) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> object:
        return self._table.position, self._table.rules, self._table.sight

    def __repr__(self) -> str:
        return table_as_text(self._table)

    def _repr_html_(self) -> str:
        return table_as_html(self._table)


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


@dataclass(frozen=True, repr=False)
class Solution:
    """The solver's verdict, and its line."""

    verdict: str
    proof: str
    nodes: int
    _start: Table
    _find_moves: Callable[[], list[Move]] = field(compare=False)

    # Each pair is for its own goal. A value is proved when it equals its bound.
    cards_home: int | None = None
    cards_home_bound: int | None = None
    length: int | None = None
    length_bound: int | None = None

    @cached_property
    def moves(self) -> list[str]:
        """A short win, the line that brings the most home, or nothing. It is made on first use."""
        return list(map(name_of, self._find_moves()))

    def __repr__(self) -> str:
        names = (each.name for each in fields(self) if not each.name.startswith("_"))
        values = ((name, getattr(self, name)) for name in names)
        return f"Solution({', '.join(f'{n}={v!r}' for n, v in values if v is not None)})"
