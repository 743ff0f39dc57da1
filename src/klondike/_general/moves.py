"""Listing and making moves. A move packs its card, source, depth there and destination."""

from klondike._game.deal import MOST_COLUMNS
from klondike._general.layout import (
    ColumnRules,
    Hidden,
    Layout,
    add_card,
    card_at,
    cut_column,
    deepest_movable,
    home_tops,
    move_pile,
    parents_under,
    place_card,
    show_waste,
    size_of,
    take_card,
    top_of,
    wanted_home,
    welcome_on,
)
from klondike._kernels.bits import highest, lowest, without_lowest
from klondike._kernels.compile import Array, inlined, kernel

HOME, WASTE = MOST_COLUMNS, MOST_COLUMNS + 1  # as places, beside the columns
NOWHERE = -1
DRAW, REDEAL = 1 << 24, 2 << 24

MOST_MOVES = 1024  # on one table: no more than every card that shows to every other place


@inlined
def card_move(card: int, source: int, depth: int, destination: int) -> int:
    return card | source << 6 | depth << 12 | destination << 18


@inlined
def parts_of(move: int) -> tuple[int, int, int, int]:
    """The arguments of `card_move`."""
    return move & 63, move >> 6 & 63, move >> 12 & 63, move >> 18 & 63


@inlined
def column_for(rules: ColumnRules, layout: Layout, card: int, source: int) -> int:
    """The first other column with a parent for it, or else the first space that takes it."""
    parents, space = parents_under(rules, 1 << card), NOWHERE
    for column in range(rules.columns):
        top = top_of(layout, column)
        if top & parents and column != source:
            return column
        if top == 0 and space == NOWHERE and 1 << card & rules.space_takers:
            space = column
    return space


@kernel
def legal_moves(rules: ColumnRules, layout: Layout, moves: Array) -> int:
    """Fill `moves`, and return how many there are. The game must not be won yet."""
    piles, found, welcome = layout.piles, 0, 0
    homeward = wanted_home(piles.home)
    for column in range(rules.columns):
        welcome |= welcome_on(rules, layout, column)

    for column in range(rules.columns):
        size = size_of(layout, column)
        for depth in range(deepest_movable(rules, layout, column), size):
            card = card_at(layout, column, depth)
            goes_home = depth == size - 1 and 1 << card & homeward != 0
            if goes_home or 1 << card & welcome:
                found = offer(rules, layout, (card, column, depth), goes_home, moves, found)
    if layout.waste_top & (welcome | homeward):
        lifted = lowest(layout.waste_top), WASTE, 0
        found = offer(rules, layout, lifted, layout.waste_top & homeward != 0, moves, found)
    returning = home_tops(piles.home) & welcome if rules.returns else 0
    while returning:
        found = offer(rules, layout, (lowest(returning), HOME, 0), False, moves, found)
        returning = without_lowest(returning)

    if piles.stock or (piles.waste and piles.passes != rules.pass_limit):
        moves[found] = DRAW if piles.stock else REDEAL
        found += 1
    return found


@kernel
def offer(
    rules: ColumnRules,
    layout: Layout,
    lifted: tuple[int, int, int],
    goes_home: bool,
    moves: Array,
    found: int,
) -> int:
    """Add each move of one lifted card to the `found` so far, and return how many there are."""
    card, source, depth = lifted
    if goes_home:
        moves[found] = card_move(card, source, depth, HOME)
        found += 1
    for column in range(rules.columns):
        if column != source and 1 << card & welcome_on(rules, layout, column):
            moves[found] = card_move(card, source, depth, column)
            found += 1
    return found


@kernel
def make(rules: ColumnRules, layout: Layout, hidden: Hidden, move: int) -> None:
    """Make a move, unchecked."""
    piles = layout.piles
    card, source, depth, destination = parts_of(move)
    if move == DRAW:
        for column in range(rules.draw if rules.has_waste else rules.columns):
            if piles.stock and rules.has_waste:
                piles.waste |= piles.stock & -piles.stock
            elif piles.stock:
                place_card(layout, column, hidden.stock[lowest(piles.stock)])
            piles.stock &= piles.stock - 1
    elif move == REDEAL:
        piles.stock, piles.waste = piles.waste, 0
        piles.passes += 1
    elif source < HOME and destination < HOME:
        move_pile(layout, hidden, source, depth, destination)
    else:
        if source == WASTE:
            piles.waste ^= 1 << highest(piles.waste)
        elif source == HOME:
            take_card(rules, piles.home, card)
        else:
            cut_column(layout, hidden, source, depth)
        if destination == HOME:
            add_card(rules, piles.home, card)
        else:
            place_card(layout, destination, card)
    show_waste(layout, hidden)
