"""The game loop on real columns, for the players that know every game of the family."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from klondike._classic.bridge import points_under
from klondike._classic.cards import ALL_CARDS
from klondike._classic.position import Points
from klondike._game.deal import MOST_STOCK
from klondike._game.moves import MOVE_NUMBERS, TRACE_PRIME, TRACE_START, StockMove
from klondike._game.outcome import CARD_MOVE_CAP
from klondike._game.rules import Rules
from klondike._game.sight import Shows, Sight
from klondike._game.table import RefereeTable
from klondike._general.bridge import UNNAMED, move_numbers, starts_at, starts_of
from klondike._general.layout import ColumnRules, ColumnStart, Hidden, Layout, how_many, rules_for
from klondike._general.moves import (
    DRAW,
    HOME,
    MOST_MOVES,
    REDEAL,
    WASTE,
    legal_moves,
    make,
    parts_of,
)
from klondike._kernels.bits import highest, lowest, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, template
from klondike._players.habits import MOVE_CAP, NO_PASSES_LEFT, NO_PROGRESS, WON
from klondike._players.loop import GameRow

# No player makes three trips through the stock between one card move and the next.
_LONGEST_GAME = (CARD_MOVE_CAP + 1) * 3 * (MOST_STOCK + 1)
_SLICE = 256  # deals; Ctrl-C is not seen inside a kernel
_DRAW_NUMBER, _REDEAL_NUMBER = MOVE_NUMBERS[StockMove.DRAW], MOVE_NUMBERS[StockMove.REDEAL]


class ColumnMemory(Struct):
    cards: Hidden  # those of the stock that have shown. Every other is blank
    holes: int  # the places whose cards have not
    top_only: int


class Seat(NamedTuple):
    """Where games are played, one after another."""

    rules: ColumnRules
    memory: ColumnMemory
    seen_at_first: int  # a set of places
    points: Points
    numbers: Array  # the referee's, of the card moves
    legal: Array
    transcript: Array  # the moves of the last game


# Given a seat, it plays each ColumnStart out and fills in its GameRow.
Playing = Callable[[Seat, Array, Array], None]


def play_on_columns(deals: Array, rules: Rules, sight: Sight, playing: Playing) -> Array:
    """A GameRow for each deal."""
    rows, seat = GameRow.zeros(len(deals)), _seat_under(rules, sight)
    rows["score"] = -rules.scoring.stake
    for first in range(0, len(deals), _SLICE):
        playing(seat, starts_of(deals[first : first + _SLICE], rules.patience), rows[first:])
    return rows


def play_on_columns_from(table: RefereeTable, playing: Playing) -> tuple[GameRow, Array]:
    """Play on from a table. Returns how the game ended, and the numbers of its moves."""
    rows, seat = GameRow.zeros(1), seat_at(table)
    rows["score"] = table.score
    playing(seat, starts_at([table]), rows)
    return rows[0], seat.transcript


def seat_at(table: RefereeTable) -> Seat:
    last = len(table.stock) + len(table.waste) - 1
    seen = sum(1 << last - cards_after for cards_after in table.seen.stock)
    return _seat_under(table.rules, table.sight)._replace(seen_at_first=seen)


def _seat_under(rules: Rules, sight: Sight) -> Seat:
    memory: ColumnMemory = ColumnMemory.new()
    memory.top_only = sight.shows is Shows.TOP
    legal, transcript = np.empty(MOST_MOVES, np.int64), np.empty(_LONGEST_GAME, np.int16)
    return Seat(rules_for(rules), memory, 0, points_under(rules), move_numbers(), legal, transcript)


@inlined
def turn_stock(rules: ColumnRules, layout: Layout, has_moved_in_this_pass: bool) -> int:
    """Draw or redeal, or stop after a whole pass in which no card moved."""
    if layout.piles.stock:
        return DRAW
    if layout.piles.passes == rules.pass_limit:
        return NO_PASSES_LEFT
    return REDEAL if has_moved_in_this_pass and layout.piles.waste else NO_PROGRESS


@inlined
def begin_memory(seat: Seat, start: ColumnStart) -> None:
    memory, piles = seat.memory, start.layout.piles
    memory.holes = piles.stock | piles.waste
    for place in range(MOST_STOCK):
        memory.cards.stock[place] = 0
    _remember(memory, start.hidden, seat.seen_at_first)


@inlined
def _remember(memory: ColumnMemory, hidden: Hidden, places: int) -> None:
    places &= memory.holes
    memory.holes ^= places
    while places:
        memory.cards.stock[lowest(places)] = hidden.stock[lowest(places)]
        places = without_lowest(places)


@template
def play_out(
    seat: Seat, start: ColumnStart, row: GameRow, choose: Callable[..., int], given: tuple[Any, ...]
) -> None:
    """The player gets the rules, the layout, whether a card has moved in this pass, and `given`."""
    rules, layout, card_moves, stop = seat.rules, start.layout, 0, WON
    has_moved = layout.piles.waste != 0
    row.trace = np.uint64(TRACE_START)
    begin_memory(seat, start)
    while layout.piles.home.twice != ALL_CARDS:
        move = MOVE_CAP if card_moves == CARD_MOVE_CAP else choose(rules, layout, has_moved, *given)
        if move < 0:
            stop = move
            break
        _play(seat, start, row, move)
        card_moves += move < DRAW
        has_moved = move < DRAW or (has_moved and move == DRAW)
    row.won, row.ending = stop == WON, ~stop
    row.cards_home, row.passes = how_many(rules, layout.piles.home), layout.piles.passes


@inlined
def _play(seat: Seat, start: ColumnStart, row: GameRow, move: int) -> None:
    layout, piles = start.layout, start.layout.piles
    seat.transcript[row.moves] = number = _number_of(seat, layout, move)
    row.trace = (row.trace ^ np.uint64(number)) * np.uint64(TRACE_PRIME)
    row.score += _points_for(seat.points, layout, move)
    row.score = max(row.score, 0) if seat.points.floored else row.score
    row.moves += 1
    undrawn = piles.stock
    make(seat.rules, layout, start.hidden, move)
    if piles.waste:
        drawn = 0 if seat.memory.top_only else piles.waste & undrawn
        _remember(seat.memory, start.hidden, drawn | 1 << highest(piles.waste))


@inlined
def _number_of(seat: Seat, layout: Layout, move: int) -> int:
    """The referee's number. It names a source only if the card's other copy could go too."""
    if move >= DRAW:
        return _DRAW_NUMBER if move == DRAW else _REDEAL_NUMBER
    card, source, _, destination = parts_of(move)
    ways = 0
    for index in range(legal_moves(seat.rules, layout, seat.legal) if seat.rules.packs > 1 else 0):
        other, _, _, to = parts_of(seat.legal[index])
        ways += seat.legal[index] < DRAW and (other, to) == (card, destination)
    return int(seat.numbers[card, source if ways > 1 else UNNAMED, destination])


@inlined
def _points_for(points: Points, layout: Layout, move: int) -> int:
    if move >= DRAW:
        return points.redeal if move == REDEAL and layout.piles.passes >= points.free_passes else 0
    _, source, depth, destination = parts_of(move)
    turns_up = source < HOME and depth == 0 and layout.face_down[source] > 0
    if destination == HOME:
        return points.to_foundation + points.turn_up_by_foundation_move * turns_up
    if source < HOME:
        return points.turn_up_by_tableau_move * turns_up
    return points.waste_to_tableau if source == WASTE else points.from_foundation
