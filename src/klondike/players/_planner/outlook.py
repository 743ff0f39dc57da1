"""What the planner knows, in the solver's terms. It is built from the View and the Memory alone."""

from typing import Annotated

import numpy as np

from klondike.engine._bits import count, highest, lowest
from klondike.engine._cards import KINGS, PACK
from klondike.engine._compile import Array, Record, inlined, kernel
from klondike.engine._position import UNLIMITED, UNSEEN, Memory, View
from klondike.game._deal import COLUMNS, STOCK_SIZE
from klondike.solver._state import MOST_REDEALS, NO_CARD, Game, State, rewind

# What a position waits for: nothing, a draw of unseen cards, or the top of 1 to 6 face-down cards.
NOTHING, A_DRAW = 0, 7


class Outlook(Record):
    """The solver's Game has no card beneath any base here, so a step stops short of turning one."""

    game: Game
    face_down: Annotated[Array, np.int64, 52]  # how many cards lie under each base
    unturned: int  # stock cards not yet seen
    redeals_later: int  # no redeal can be planned before the whole stock has been seen


@kernel
def look(outlook: Outlook, state: State, view: View, memory: Memory) -> None:
    game = outlook.game
    game.draw, game.returns, game.raises = view.draw, view.returns, view.returns
    game.limited, game.forces_safe_cards = view.pass_limit != UNLIMITED, True
    is_loose = view.draw == 1 and not game.limited
    game.in_order, game.loose = (0, PACK) if is_loose else ((1 << STOCK_SIZE) - 1, 0)

    state.bases, state.built, state.home = 0, view.face_up & ~view.bases, view.home
    for column in range(COLUMNS):
        if view.runs[column]:
            _add_base(outlook, state, highest(view.runs[column]), view.face_down[column])

    state.stock = state.held = outlook.unturned = 0
    for place in range(STOCK_SIZE):
        if memory.turned[place] == UNSEEN:
            outlook.unturned += 1
        elif 1 << place & (view.stock | view.waste):
            _add_to_stock(game, state, memory.turned[place], place)
    state.waste, state.card = view.waste & game.in_order, NO_CARD
    outlook.redeals_later = min(view.pass_limit - view.passes, MOST_REDEALS) if game.limited else 0
    state.redeals = 0 if outlook.unturned else outlook.redeals_later
    if not game.limited:
        rewind(game, state)


@inlined
def unseen_in(state: State) -> int:
    return PACK & ~(state.bases | state.built | state.home | state.stock)


@inlined
def redeals_in(outlook: Outlook, state: State) -> int:
    return outlook.redeals_later if outlook.unturned else state.redeals


@kernel
def suppose(outlook: Outlook, state: State, awaited: int, cards: Array, used: int) -> int:
    """Let the next of these cards be what the position waits for. Returns how many are used."""
    if awaited == A_DRAW:
        for _ in range(min(outlook.game.draw, outlook.unturned)):
            _add_to_stock(outlook.game, state, cards[used], STOCK_SIZE - outlook.unturned)
            outlook.unturned -= 1
            used += 1
        state.waste = state.held
        state.redeals = 0 if outlook.unturned else outlook.redeals_later
    elif awaited != NOTHING:
        _add_base(outlook, state, cards[used], awaited - 1)
        used += 1
    return used


@inlined
def list_unseen(state: State, cards: Array) -> int:
    unseen = unseen_in(state)
    total = count(unseen)
    for index in range(total):
        cards[index] = lowest(unseen)
        unseen &= unseen - 1
    return total


@inlined
def _add_base(outlook: Outlook, state: State, card: int, face_down: int) -> None:
    game, one = outlook.game, 1 << card
    outlook.face_down[card] = face_down
    game.on_unseen = game.on_unseen & ~one | (one if face_down else 0)
    if one & KINGS and face_down == 0:
        state.built |= one
    else:
        state.bases |= one


@inlined
def _add_to_stock(game: Game, state: State, card: int, place: int) -> None:
    game.card_at[place], game.place_of[card] = 1 << card, place
    state.stock |= 1 << card
    state.held |= 1 << place
