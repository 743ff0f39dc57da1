"""`simple` in any game of the family, on real columns."""

from klondike._general.layout import (
    ColumnRules,
    Layout,
    card_at,
    children_under,
    deepest_movable,
    lies_on_parent,
    size_of,
    top_of,
    wanted_home,
)
from klondike._general.moves import HOME, NOWHERE, WASTE, card_move, column_for, parts_of
from klondike._kernels.bits import lowest
from klondike._kernels.compile import Array, inlined, kernel
from klondike._players.column_loop import Seat, play_out, turn_stock
from klondike._players.habits import NO_MOVE


@kernel
def play_simple(seat: Seat, starts: Array, rows: Array) -> None:
    for index in range(len(starts)):
        play_out(seat, starts[index], rows[index], choose, ())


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
        turn_stock(rules, layout, has_moved_in_this_pass) if uncovering == NO_MOVE else uncovering
    )


@inlined
def _comes_before(layout: Layout, column: int, move: int) -> bool:
    return move == NO_MOVE or bool(layout.face_down[column] > layout.face_down[parts_of(move)[1]])
