"""Games by a user's own player, on the referee's table, and the view that it is shown."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from types import MappingProxyType
from typing import Any, NamedTuple

from klondike._game.cards import PACK, UNKNOWN, Card
from klondike._game.errors import IllegalMoveError, InputError, Message, PlayerError
from klondike._game.moves import CardMove, Move, name_of, parse_move
from klondike._game.outcome import CARD_MOVE_CAP, Ending
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._players.catalogue import Knowledge, Source
from klondike._players.own_files import class_in, fault_in, knowledge_of

_KNOWN_NAMES = {card: str(card) for card in PACK}
_NAMES = _KNOWN_NAMES | {UNKNOWN: str(UNKNOWN)}

# A player with memory may come back to a position for a reason, but not this often.
MOST_VISITS = 8


class ColumnView(NamedTuple):
    face_down: int
    face_up: tuple[str, ...]  # deepest first


@dataclass(frozen=True)
class View:
    """A copy of all that the player may know. docs/add-a-player.md describes each field."""

    columns: tuple[ColumnView, ...]
    foundations: Mapping[str, int]
    waste_top: str | None
    waste_size: int
    stock_size: int
    waste: tuple[str | None, ...] | None
    stock: tuple[str | None, ...] | None
    passes: int
    score: int
    draw: int
    pass_limit: int | None
    returns: bool
    random: Random
    game: str = Rules.game
    build: str = Rules.build.value
    spaces: str = Rules.spaces.value
    face_down: tuple[tuple[str | None, ...], ...] | None = None
    shows: str | None = None
    undo: int | None = None
    _try_out: Callable[[Iterable[Move]], Card | None] | None = field(
        default=None, repr=False, compare=False
    )

    def try_out(self, moves: str | Iterable[str]) -> str | None:
        """Make a plan's moves and take them back. Returns the card that the last one turned up."""
        if self._try_out is None:
            raise InputError("only a player with memory can try a plan, and only with undo: 1")
        words = moves.split() if isinstance(moves, str) else moves
        card = self._try_out([parse_move(str(word)) for word in words])
        return card and _KNOWN_NAMES.get(card)


def columns_of(table: RefereeTable) -> tuple[ColumnView, ...]:
    return tuple([ColumnView(len(c.face_down), _names(c.face_up)) for c in table.columns])


def view_of(
    table: RefereeTable,
    remembers: bool,
    random_state: Random,
    columns: tuple[ColumnView, ...] | None = None,
) -> View:
    """What a player sees of this table. Pass `columns` if no card has moved since the last view."""
    memory = _memory_of(table) if remembers else {"waste": None, "stock": None}
    return View(
        columns=columns or columns_of(table),
        foundations=MappingProxyType({suit: len(p) for suit, p in table.foundations.items()}),
        waste_top=_NAMES[table.waste[-1]] if table.waste else None,
        waste_size=len(table.waste),
        stock_size=len(table.stock),
        passes=table.passes,
        score=table.score,
        draw=table.rules.draw,
        pass_limit=table.rules.passes,
        returns=table.rules.returns,
        random=random_state,
        game=table.rules.game,
        build=table.rules.build.value,
        spaces=table.rules.spaces.value,
        **memory,
    )


def _memory_of(table: RefereeTable) -> dict[str, Any]:
    """The fields that only a player with memory has."""
    places, beneath = table.seen
    row = enumerate(table.stock + table.waste[::-1])
    names = tuple([_KNOWN_NAMES.get(card) if place in places else None for place, card in row])
    face_down: list[list[str | None]] = [[None] * len(each.face_down) for each in table.columns]
    for column, depth in beneath:
        if depth < len(face_down[column]):
            face_down[column][depth] = _KNOWN_NAMES.get(table.columns[column].face_down[depth])
    return {
        "stock": names[: len(table.stock)][::-1],
        "waste": names[len(table.stock) :][::-1],
        "face_down": tuple(map(tuple, face_down)),
        "shows": table.sight.shows.value,
        "undo": table.sight.undo,
        "_try_out": table.try_out if table.sight.undo else None,
    }


def _names(cards: list[Card]) -> tuple[str, ...]:
    return tuple(map(_NAMES.__getitem__, cards))


class SeatedPlayer(NamedTuple):
    name: str
    knowledge: str
    path: str  # of its code, to give a fault's line
    for_new_game: Callable[[], Any]


@contextmanager
def seated(name: str, source: Source) -> Iterator[SeatedPlayer]:
    """The player in a file, for as many games as are played within."""
    with class_in(source) as player:
        yield SeatedPlayer(name, source.knowledge, source.path, player)


def seated_object(player: Any) -> SeatedPlayer:
    """Seat a class, which gives a new object for each game, or an object, which plays itself."""
    is_class = inspect.isclass(player)
    name = (player if is_class else type(player)).__name__
    if not callable(getattr(player, "choose", None)):
        raise InputError(
            f"a player is a name, a file, or a class or object with `choose`, not {player!r}"
        )
    path = getattr(getattr(player.choose, "__code__", None), "co_filename", "")
    return SeatedPlayer(
        name, knowledge_of(player, name), path, player if is_class else lambda: player
    )


def random_state_at(table: RefereeTable, stream: int) -> Random:
    """A player's random numbers. They start from what shows, as the seed would tell the rest."""
    shown = (str(card) for column in table.columns for card in column.face_up)
    return Random(f"{stream} {' '.join(shown)}")


def play_own(table: RefereeTable, own: SeatedPlayer, stream: int) -> Ending:
    """Play on this table until the game ends."""
    random_state, remembers = random_state_at(table, stream), own.knowledge == Knowledge.MEMORY
    player, card_moves, columns = None, 0, columns_of(table)
    visits: dict[object, int] = {}
    while not table.won:
        if card_moves == CARD_MOVE_CAP:
            return Ending.MOVE_CAP
        here = columns, len(table.stock), len(table.waste), table.rules.passes and table.passes
        visits[here] = times = visits.get(here, 0) + 1
        if times == MOST_VISITS:
            return Ending.REPEATED_POSITION
        legal = list(map(name_of, table.legal_moves()))
        if not legal:
            is_last_pass = table.passes == table.rules.passes
            return Ending.NO_PASSES_LEFT if is_last_pass else Ending.NO_PROGRESS

        view = view_of(table, remembers, random_state, columns)
        try:
            player = own.for_new_game() if player is None else player
            answer = player.choose(view, legal)
        except (Exception, SystemExit) as error:
            raise _fault(own, table, fault_in(own.path, error)) from error
        if answer is None:
            return Ending.RESIGNED
        is_card_move = isinstance(_make(own, table, answer), CardMove)
        card_moves += is_card_move
        if is_card_move or not table.rules.patience.has_waste:
            columns = columns_of(table)
    return Ending.WON


def _make(own: SeatedPlayer, table: RefereeTable, answer: object) -> Move:
    try:
        move = parse_move(str(answer))
        table.play(move)
    except IllegalMoveError as error:
        raise _fault(own, table, f"{move} is illegal: {table.objection(move)}") from error
    except InputError as error:
        raise _fault(own, table, str(error)) from error
    return move


def _fault(own: SeatedPlayer, table: RefereeTable, cause: Message) -> PlayerError:
    return PlayerError(f"player {own.name}, move {len(table.moves) + 1}: {cause}")
