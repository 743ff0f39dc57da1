"""What the planner knows, in the solver's terms. It comes from the Visible and the Memory alone."""

from typing import Annotated

import numpy as np

from klondike._classic.cards import ALL_CARDS, KINGS
from klondike._classic.position import UNLIMITED, UNSEEN, Memory, Visible
from klondike._classic.state import MOST_REDEALS, NO_CARD, Problem, State, rewind
from klondike._game.deal import COLUMNS, STOCK_SIZE
from klondike._kernels.bits import count, highest, lowest, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel

# What a position waits for: nothing, a draw of unseen cards, or the top of 1 to 6 face-down cards.
NOTHING, A_DRAW = 0, 7


class InformationSet(Struct):
    """The Problem has no card beneath any base here, so a step stops short of turning one up."""

    problem: Problem
    face_down: Annotated[Array, np.int64, 52]  # how many cards lie under each base
    unturned: int  # stock cards not yet seen
    redeals_later: int  # no redeal can be planned before the whole stock has been seen


@kernel
def look(known: InformationSet, state: State, visible: Visible, memory: Memory) -> None:
    problem = known.problem
    problem.draw, problem.returns, problem.raises = visible.draw, visible.returns, visible.returns
    problem.limited, problem.forces_safe_cards = visible.pass_limit != UNLIMITED, True
    is_loose = visible.draw == 1 and not problem.limited
    problem.in_order, problem.loose = (0, ALL_CARDS) if is_loose else ((1 << STOCK_SIZE) - 1, 0)

    state.bases, state.built, state.home = 0, visible.face_up & ~visible.bases, visible.home
    for column in range(COLUMNS):
        if visible.runs[column]:
            _add_base(known, state, highest(visible.runs[column]), visible.face_down[column])

    state.stock = state.held = known.unturned = 0
    for place in range(STOCK_SIZE):
        if memory.turned[place] == UNSEEN:
            known.unturned += 1
        elif 1 << place & (visible.stock | visible.waste):
            _add_to_stock(problem, state, memory.turned[place], place)
    state.waste, state.card = visible.waste & problem.in_order, NO_CARD
    known.redeals_later = (
        min(visible.pass_limit - visible.passes, MOST_REDEALS) if problem.limited else 0
    )
    state.redeals = 0 if known.unturned else known.redeals_later
    if not problem.limited:
        rewind(problem, state)


@inlined
def unseen_in(state: State) -> int:
    return ALL_CARDS & ~(state.bases | state.built | state.home | state.stock)


@inlined
def redeals_in(known: InformationSet, state: State) -> int:
    return known.redeals_later if known.unturned else state.redeals


@kernel
def suppose(known: InformationSet, state: State, awaited: int, cards: Array, used: int) -> int:
    """Let the next of these cards be what the position waits for. Returns how many are used."""
    if awaited == A_DRAW:
        for _ in range(min(known.problem.draw, known.unturned)):
            _add_to_stock(known.problem, state, cards[used], STOCK_SIZE - known.unturned)
            known.unturned -= 1
            used += 1
        state.waste = state.held
        state.redeals = 0 if known.unturned else known.redeals_later
    elif awaited != NOTHING:
        _add_base(known, state, cards[used], awaited - 1)
        used += 1
    return used


@inlined
def list_unseen(state: State, cards: Array) -> int:
    unseen = unseen_in(state)
    total = count(unseen)
    for index in range(total):
        cards[index] = lowest(unseen)
        unseen = without_lowest(unseen)
    return total


@inlined
def _add_base(known: InformationSet, state: State, card: int, face_down: int) -> None:
    problem, one = known.problem, 1 << card
    known.face_down[card] = face_down
    problem.on_unseen = problem.on_unseen & ~one | (one if face_down else 0)
    if one & KINGS and face_down == 0:
        state.built |= one
    else:
        state.bases |= one


@inlined
def _add_to_stock(problem: Problem, state: State, card: int, place: int) -> None:
    problem.card_at[place], problem.place_of[card] = 1 << card, place
    state.stock |= 1 << card
    state.held |= 1 << place
