"""`simple` in any game of the family, with its own game loop on real columns."""

from typing import NamedTuple

import numpy as np

from klondike._classic.bridge import points_under
from klondike._classic.cards import ALL_CARDS
from klondike._classic.position import Points
from klondike._game.deal import MOST_STOCK
from klondike._game.moves import MOVE_NUMBERS, TRACE_PRIME, TRACE_START, StockMove
from klondike._game.outcome import CARD_MOVE_CAP
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._general.bridge import UNNAMED, move_numbers, starts_at, starts_of
from klondike._general.layout import (
    ColumnRules,
    ColumnStart,
    Layout,
    card_at,
    children_under,
    deepest_movable,
    how_many,
    lies_on_parent,
    rules_for,
    size_of,
    top_of,
    wanted_home,
)
from klondike._general.moves import (
    DRAW,
    HOME,
    MOST_MOVES,
    NOWHERE,
    REDEAL,
    WASTE,
    card_move,
    column_for,
    legal_moves,
    make,
    parts_of,
)
from klondike._kernels.bits import lowest
from klondike._kernels.compile import Array, inlined, kernel
from klondike._players.habits import MOVE_CAP, NO_MOVE, NO_PASSES_LEFT, NO_PROGRESS, WON
from klondike._players.loop import GameRow

_LONGEST_GAME = (CARD_MOVE_CAP + 1) * 2 * (MOST_STOCK + 1)
_SLICE = 2048  # Ctrl-C is not seen inside a kernel
_DRAW_NUMBER, _REDEAL_NUMBER = MOVE_NUMBERS[StockMove.DRAW], MOVE_NUMBERS[StockMove.REDEAL]


@kernel
def choose(rules: ColumnRules, layout: Layout, has_moved_in_this_pass: bool) -> int:
    """The same five moves as under the classic rules, in the same order."""
    wanted, tops, takers = wanted_home(layout.piles.home), 0, 0
    for column in range(rules.columns):
        tops |= top_of(layout, column)
        takers |= 0 if layout.sizes[column] else rules.space_takers
    housed = children_under(rules, tops)

    # The best move of each kind. Columns with more face-down cards come first, then the leftmost.
    homing = building = uncovering = NO_MOVE
    for column in range(rules.columns):
        size = size_of(layout, column)
        if top_of(layout, column) & wanted and _comes_before(layout, column, homing):
            homing = card_move(card_at(layout, column, size - 1), column, size - 1, HOME)
        for depth in range(deepest_movable(rules, layout, column), size):
            card = card_at(layout, column, depth)
            fills_a_space = depth == 0 and layout.face_down[column] == 0
            if not 1 << card & (housed if fills_a_space else housed | takers):
                continue
            destination = column_for(rules, layout, card, column)
            if destination == NOWHERE or (fills_a_space and not layout.sizes[destination]):
                continue
            if not lies_on_parent(rules, layout, column, depth):
                if _comes_before(layout, column, building):
                    building = card_move(card, column, depth, destination)
            elif 1 << card_at(layout, column, depth - 1) & wanted and _comes_before(
                layout, column, uncovering
            ):
                uncovering = card_move(card, column, depth, destination)

    if homing != NO_MOVE:
        return homing
    if layout.waste_top & wanted:
        return card_move(lowest(layout.waste_top), WASTE, 0, HOME)
    if building != NO_MOVE:
        return building
    if layout.waste_top & (housed | takers):
        card = lowest(layout.waste_top)
        return card_move(card, WASTE, 0, column_for(rules, layout, card, WASTE))
    return (
        _turn_stock(rules, layout, has_moved_in_this_pass) if uncovering == NO_MOVE else uncovering
    )


@inlined
def _comes_before(layout: Layout, column: int, move: int) -> bool:
    return move == NO_MOVE or bool(layout.face_down[column] > layout.face_down[parts_of(move)[1]])


@inlined
def _turn_stock(rules: ColumnRules, layout: Layout, has_moved_in_this_pass: bool) -> int:
    if layout.piles.stock:
        return DRAW
    if layout.piles.passes == rules.pass_limit:
        return NO_PASSES_LEFT
    return REDEAL if has_moved_in_this_pass and layout.piles.waste else NO_PROGRESS


# The game loop


class _Room(NamedTuple):
    rules: ColumnRules
    points: Points
    numbers: Array  # the referee's, of the card moves
    legal: Array
    transcript: Array  # the moves of the last game


def play_on_columns(deals: Array, rules: Rules) -> Array:
    """A GameRow for each deal."""
    rows, room = GameRow.zeros(len(deals)), _room_for(rules)
    rows["score"] = -rules.scoring.stake
    for first in range(0, len(deals), _SLICE):
        _play_all(room, starts_of(deals[first : first + _SLICE], rules.patience), rows[first:])
    return rows


def play_on_columns_from(table: RefereeTable) -> tuple[GameRow, Array]:
    """Play on from a table. Returns how the game ended, and the numbers of its moves."""
    rows, room = GameRow.zeros(1), _room_for(table.rules)
    rows["score"] = table.score
    _play_all(room, starts_at([table]), rows)
    return rows[0], room.transcript


def _room_for(rules: Rules) -> _Room:
    legal, transcript = np.empty(MOST_MOVES, np.int64), np.empty(_LONGEST_GAME, np.int16)
    return _Room(rules_for(rules), points_under(rules), move_numbers(), legal, transcript)


@kernel
def _play_all(room: _Room, starts: Array, rows: Array) -> None:
    for index in range(len(starts)):
        _play_out(room, starts[index], rows[index])


@inlined
def _play_out(room: _Room, start: ColumnStart, row: GameRow) -> None:
    rules, layout, card_moves, stop = room.rules, start.layout, 0, WON
    has_moved = layout.piles.waste != 0  # in this pass
    row.trace = np.uint64(TRACE_START)
    while layout.piles.home.twice != ALL_CARDS:
        move = MOVE_CAP if card_moves == CARD_MOVE_CAP else choose(rules, layout, has_moved)
        if move < 0:
            stop = move
            break
        room.transcript[row.moves] = number = _number_of(room, layout, move)
        row.trace = (row.trace ^ np.uint64(number)) * np.uint64(TRACE_PRIME)
        row.score += _points_for(room.points, layout, move)
        row.score = max(row.score, 0) if room.points.floored else row.score
        row.moves += 1
        make(rules, layout, start.hidden, move)
        card_moves += move < DRAW
        has_moved = move < DRAW or (has_moved and move == DRAW)
    row.won, row.ending = stop == WON, ~stop
    row.cards_home, row.passes = how_many(rules, layout.piles.home), layout.piles.passes


@inlined
def _number_of(room: _Room, layout: Layout, move: int) -> int:
    """The referee's number. It names a source only if the card's other copy could go too."""
    if move >= DRAW:
        return _DRAW_NUMBER if move == DRAW else _REDEAL_NUMBER
    card, source, _, destination = parts_of(move)
    ways = 0
    for index in range(legal_moves(room.rules, layout, room.legal) if room.rules.packs > 1 else 0):
        other, _, _, to = parts_of(room.legal[index])
        ways += room.legal[index] < DRAW and (other, to) == (card, destination)
    return int(room.numbers[card, source if ways > 1 else UNNAMED, destination])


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
