"""The solver's small picture of a game: sets of cards, and no columns."""

from typing import Annotated

import numpy as np

from klondike._engine.bits import count, lowest, union_of
from klondike._engine.cards import KINGS, next_for_foundation
from klondike._engine.compile import Array, Struct, inlined, kernel
from klondike._engine.stock import reachable
from klondike._game.deal import COLUMNS, STOCK_SIZE
from klondike._solver.slots import open_kinds, safe_for_home, suit_from

# A redeal is made only to play a card, so more than this many change nothing.
MOST_REDEALS = STOCK_SIZE
NO_CARD = -1


class Problem(Struct):
    """All that no move changes: the deal, the rules, and the pruning in force."""

    beneath: Annotated[Array, np.int64, 52]  # the set of one card that each was dealt on, or none
    layout_step: Annotated[Array, np.int64, 52]  # what moving it takes from State.layout
    bottoms: int  # the deepest card of each column
    on_unseen: int  # for a player who cannot see them: the bases that lie on a face-down card

    card_at: Annotated[Array, np.int64, STOCK_SIZE]  # a set of one card
    place_of: Annotated[Array, np.int64, 52]
    cards_from: Annotated[Array, np.int64, STOCK_SIZE + 1]  # at this place or a later one
    in_order: int  # the places that must be reached by drawing
    loose: int  # the other stock cards, which can be taken at any time

    draw: int
    limited: int
    returns: int
    hurried: int  # the hasty solver sends these cards home as soon as it can, and for good

    forces_safe_cards: int
    raises: int  # keeps every card home that can go, and brings one back only at need
    tests_for_blocks: int
    keeps_losses: int
    prunes_fewer_passes: int


class State(Struct):
    bases: int  # face-up cards still where they were dealt
    built: int  # the other face-up cards: each lies on a parent, or is a King in a space
    home: int
    stock: int  # with the waste
    held: int  # the places of those cards
    waste: int  # the places in the waste
    redeals: int  # left, under a pass limit
    layout: int  # numbers the cards that have not moved

    # The search's notes.
    parent: int  # where on the stack the state is that this one came from
    card: int  # whose move led here
    built_by_move: int  # `built` as that move left it, before any card was settled
    priority: int


@inlined
def is_won(problem: Problem, state: State) -> bool:
    """With every card at hand, the lowest one can always go home."""
    return state.bases | places_in_order(problem, state) == 0


@inlined
def spaces_in(bases: int, built: int) -> int:
    return COLUMNS - count(bases) - count(built & KINGS)


@inlined
def key_of(state: State) -> np.uint64:
    """All that decides a position but its redeals, exactly, in under 60 bits."""
    key = state.layout
    for suit in range(4):
        key = key * 14 + count(state.home & suit_from(suit))
    key = (key * (STOCK_SIZE + 1) + count(state.waste)) << STOCK_SIZE
    return np.uint64(key | state.held)


@inlined
def lift_base(problem: Problem, state: State, card: int) -> None:
    """Take a base from its place, and turn up the card beneath."""
    state.bases ^= 1 << card | problem.beneath[card]
    state.layout -= problem.layout_step[card]
    king = problem.beneath[card] & problem.bottoms & KINGS
    if king:  # at the bottom of a column it is like any King in a space
        state.bases ^= king
        state.built |= king
        state.layout -= problem.layout_step[lowest(king)]


@inlined
def take_loose(problem: Problem, state: State, cards: int) -> None:
    state.stock ^= cards
    while cards:
        state.held ^= 1 << problem.place_of[lowest(cards)]
        cards &= cards - 1


@inlined
def draw_to(problem: Problem, state: State, card: int, after_redeal: int) -> None:
    """Draw until the card shows, and take it."""
    place = 1 << problem.place_of[card]
    state.stock ^= 1 << card
    state.held ^= place
    state.waste = state.held & place - 1
    if problem.limited:
        state.redeals -= after_redeal & place != 0
    else:
        rewind(problem, state)


@inlined
def rewind(problem: Problem, state: State) -> None:
    """With unlimited passes, a waste that a fresh pass would bring again is as good as none."""
    if state.waste == places_in_order(problem, state) or count(state.waste) % problem.draw == 0:
        state.waste = 0


@inlined
def places_in_order(problem: Problem, state: State) -> int:
    return state.held & problem.in_order


@inlined
def places_in_reach(problem: Problem, state: State) -> tuple[int, int]:
    """In this pass, and only after a redeal."""
    now, later = reachable(places_in_order(problem, state) ^ state.waste, state.waste, problem.draw)
    return now, 0 if on_last_pass(problem, state) else later


@inlined
def on_last_pass(problem: Problem, state: State) -> bool:
    return problem.limited != 0 and state.redeals == 0


@inlined
def cards_at(problem: Problem, places: int) -> int:
    return union_of(problem.card_at, places)


@kernel
def settle(problem: Problem, state: State) -> None:
    """Send home each card that loses nothing by going."""
    while settle_one(problem, state):
        pass


@inlined
def settle_one(problem: Problem, state: State) -> int:
    """The card that went, as a set."""
    face_up = state.bases | state.built
    free = face_up & open_kinds(face_up, state.built) | state.stock & problem.loose
    ready = next_for_foundation(state.home) & free
    # A hurried card on the tableau takes a step of its own, since its twin may be ready too.
    going = ready & state.built & ~problem.hurried if problem.raises else 0
    going |= ready & state.stock & problem.hurried
    if ready and going == 0 and problem.forces_safe_cards:
        going = (
            ready & safe_for_home(state.home, problem.returns) & ~(state.bases & problem.on_unseen)
        )
    card = going & -going
    state.home |= card
    state.built &= ~card
    if card & state.bases:
        lift_base(problem, state, lowest(card))
    elif card & state.stock:
        take_loose(problem, state, card)
    return card
