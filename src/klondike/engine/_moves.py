"""Listing and making moves. A move is its number in the referee's list of all moves."""

import numpy as np

from klondike.engine._bits import lowest
from klondike.engine._cards import (
    KINGS,
    PACK,
    foundation_tops,
    lying_on,
    next_for_foundation,
    parents_of,
)
from klondike.engine._compile import Array, inlined, kernel
from klondike.engine._position import (
    Position,
    View,
    add_to_score,
    columns_showing,
    update_welcome,
)
from klondike.engine._shuffle import column_start
from klondike.engine._stock import can_redeal, draw, lift_from_waste, redeal
from klondike.game._moves import MOVE_NUMBERS, TRACE_PRIME, StockMove

DRAW = MOVE_NUMBERS[StockMove.DRAW]
REDEAL = MOVE_NUMBERS[StockMove.REDEAL]
HOME = -1  # as a destination, beside columns 0 to 6

MOST_MOVES = 64  # on one table: 2 cards a column or 4 Kings a space, 4 cards home, a stock move


@inlined
def card_move(card: int, destination: int) -> int:
    return card * 8 + destination + 1


@inlined
def card_of(move: int) -> int:
    return move >> 3


@inlined
def destination_of(move: int) -> int:
    return (move & 7) - 1


@inlined
def columns_taking(view: View, card: int) -> int:
    if 1 << card & KINGS:
        return view.spaces
    return columns_showing(view, parents_of(1 << card) & view.tops)


@kernel
def legal_moves(view: View, moves: Array) -> int:
    """Fill `moves`, and return how many there are."""
    if view.home == PACK:
        return 0
    found = 0
    cards = view.face_up | view.waste_top | (foundation_tops(view.home) if view.returns else 0)
    going_home = (view.tops | view.waste_top) & next_for_foundation(view.home)
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        if 1 << card & going_home:
            moves[found] = card_move(card, HOME)
            found += 1
        columns = columns_taking(view, card)
        while columns:
            moves[found] = card_move(card, lowest(columns))
            found += 1
            columns &= columns - 1
    if view.stock or can_redeal(view):
        moves[found] = DRAW if view.stock else REDEAL
        found += 1
    return found


@inlined
def make(position: Position, move: int) -> None:
    """Make a move, unchecked."""
    if move == DRAW:
        draw(position)
    elif move == REDEAL:
        redeal(position)
    else:
        _move_cards(position, card_of(move), destination_of(move))
    position.moves += 1
    position.trace = (position.trace ^ np.uint64(move)) * np.uint64(TRACE_PRIME)


@inlined
def _move_cards(position: Position, card: int, destination: int) -> None:
    view, points = position.visible, position.points
    going_home = destination == HOME
    cards = 1 << card
    earned = points.to_foundation if going_home else 0

    if cards & view.face_up:
        if cards & view.covering:
            earned += (
                points.turn_up_by_foundation_move if going_home else points.turn_up_by_tableau_move
            )
        cards = _lift_from_column(position, card)
    elif cards & view.waste_top:
        earned += 0 if going_home else points.waste_to_tableau
        lift_from_waste(position)
    else:
        earned += points.from_foundation
        view.home ^= cards

    if going_home:
        view.home |= cards
    else:
        _place_on_column(view, card, cards, destination)
    view.idle_passes = 0
    update_welcome(view)
    add_to_score(position, earned)


@inlined
def _lift_from_column(position: Position, card: int) -> int:
    """Take up a card with all that lies on it, and turn up what it uncovers."""
    view = position.visible
    column = lowest(columns_showing(view, 1 << card))
    cards = 1 << card | lying_on(view.runs[column], card)
    left = view.runs[column] ^ cards
    if left == 0:
        view.bases &= ~cards
        view.covering &= ~cards
        if view.face_down[column]:
            view.face_down[column] -= 1
            left = 1 << position.deal[column_start(column) + view.face_down[column]]
            view.bases |= left
            view.covering |= left if view.face_down[column] else 0
        else:
            view.spaces |= 1 << column
    view.runs[column] = left
    view.face_up = view.face_up & ~cards | left
    view.tops = view.tops & ~cards | left & -left
    return cards


@inlined
def _place_on_column(view: View, card: int, cards: int, column: int) -> None:
    run = view.runs[column]
    view.bases |= 0 if run else 1 << card
    view.spaces &= ~(1 << column)
    view.runs[column] = run | cards
    view.face_up |= cards
    view.tops = view.tops & ~run | cards & -cards
