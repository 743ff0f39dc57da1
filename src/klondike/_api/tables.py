"""A table, as programs see it."""

from klondike._audit.drawing import table_as_html, table_as_text
from klondike._game.moves import name_of, parse_move
from klondike._game.table import RefereeTable
from klondike._game.verdicts import DEFAULT_MEMORY_MB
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
        return view_of(self._table, True, random_state_at(self._table, self._stream))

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
        """By the cards, the pass and the rules, and not by the moves that led here."""
        return isinstance(other, Table) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> object:
        return self._table.position, self._table.rules

    def __repr__(self) -> str:
        return table_as_text(self._table)

    def _repr_html_(self) -> str:
        return table_as_html(self._table)
