"""Listing and making moves. A move is its number in the referee's list of all moves."""

import numpy as np

from klondike._engine.bits import lowest
from klondike._engine.cards import (
    KINGS,
    lying_on,
    parents_of,
)
from klondike._engine.compile import inlined
from klondike._engine.position import (
    PackedPosition,
    Visible,
    add_to_score,
    columns_showing,
    update_welcome,
)
from klondike._engine.shuffle import column_start
from klondike._engine.stock import draw, lift_from_waste, redeal
from klondike._game.moves import MOVE_NUMBERS, TRACE_PRIME, StockMove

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
def columns_taking(visible: Visible, card: int) -> int:
    if 1 << card & KINGS:
        return visible.spaces
    return columns_showing(visible, parents_of(1 << card) & visible.tops)


@inlined
def make(position: PackedPosition, move: int) -> None:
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
def _move_cards(position: PackedPosition, card: int, destination: int) -> None:
    visible, points = position.visible, position.points
    going_home = destination == HOME
    cards = 1 << card
    earned = points.to_foundation if going_home else 0

    if cards & visible.face_up:
        if cards & visible.covering:
            earned += (
                points.turn_up_by_foundation_move if going_home else points.turn_up_by_tableau_move
            )
        cards = _lift_from_column(position, card)
    elif cards & visible.waste_top:
        earned += 0 if going_home else points.waste_to_tableau
        lift_from_waste(position)
    else:
        earned += points.from_foundation
        visible.home ^= cards

    if going_home:
        visible.home |= cards
    else:
        _place_on_column(visible, card, cards, destination)
    visible.idle_passes = 0
    update_welcome(visible)
    add_to_score(position, earned)


@inlined
def _lift_from_column(position: PackedPosition, card: int) -> int:
    """Take up a card with all that lies on it, and turn up what it uncovers."""
    visible = position.visible
    column = lowest(columns_showing(visible, 1 << card))
    cards = 1 << card | lying_on(visible.runs[column], card)
    left = visible.runs[column] ^ cards
    if left == 0:
        visible.bases &= ~cards
        visible.covering &= ~cards
        if visible.face_down[column]:
            visible.face_down[column] -= 1
            left = 1 << position.deal[column_start(column) + visible.face_down[column]]
            visible.bases |= left
            visible.covering |= left if visible.face_down[column] else 0
        else:
            visible.spaces |= 1 << column
    visible.runs[column] = left
    visible.face_up = visible.face_up & ~cards | left
    visible.tops = visible.tops & ~cards | left & -left
    return cards


@inlined
def _place_on_column(visible: Visible, card: int, cards: int, column: int) -> None:
    run = visible.runs[column]
    visible.bases |= 0 if run else 1 << card
    visible.spaces &= ~(1 << column)
    visible.runs[column] = run | cards
    visible.face_up |= cards
    visible.tops = visible.tops & ~run | cards & -cards
