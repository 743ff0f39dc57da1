"""`simple` in any game: the same five moves, in the same order."""

from klondike._columns.layout import (
    Layout,
    card_at,
    deepest_movable,
    lies_on_parent,
    size_of,
    top_of,
    wanted_home,
)
from klondike._columns.moves import (
    DRAW,
    HOME,
    NOWHERE,
    REDEAL,
    WASTE,
    card_move,
    column_for,
    parts_of,
)
from klondike._columns.rules import ColumnRules, children_under
from klondike._engine.bits import lowest
from klondike._engine.compile import inlined, kernel
from klondike._players.habits import NO_MOVE, NO_PASSES_LEFT, NO_PROGRESS


@kernel
def choose(rules: ColumnRules, layout: Layout, has_moved_in_this_pass: bool) -> int:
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
