"""A small picture of a game for searching it: sets of cards, and no columns.

The solver and the planner both search these states.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.cards import (
    ALL_CARDS,
    KINGS,
    next_for_foundation,
    open_kinds,
    safe_for_home,
    suit_from,
)
from klondike._classic.position import shown_by_drawing
from klondike._game.cards import PACK
from klondike._game.deal import COLUMNS, STOCK_SIZE
from klondike._kernels.bits import count, highest, lowest, union_of, without_lowest
from klondike._kernels.compile import Array, Struct, inlined

# A redeal is made only to play a card, so more than this many change nothing.
MOST_REDEALS = STOCK_SIZE
NO_CARD = -1
EVERY_CARD = len(PACK)  # as a target
_BITS = 65  # an array this long can be read at the lowest of no cards, which saves a branch


class Tuning(Struct):
    """How the nodes are shared out, and the weights of a child's priority."""

    first_round: int  # nodes
    growth: int  # of each round, in percent
    noise: int  # how far chance may move a priority, in every other round
    nodes_before_doubt: int  # nodes spent below a state before the easier game is asked about it
    doubt_effort: int  # which then gets so many times those
    easier_effort: int  # and from the deal, so many times a round's
    effort_to_tighten: int  # nodes, times the square of the stock cards in order

    turned_up: int
    in_stock: int
    home: int
    redeals: int
    in_waste: int
    in_last_waste: int  # on the last pass
    playable_bases: int
    returned: int
    builds: int
    shuts_out_twin: int
    empties_waste: int

    lifts: int  # a base
    depth: int  # the cards beneath it
    place: int  # in the stock
    guided: int  # the steps from its move to the end, in the easier game's last win


class Problem(Struct):
    """All that no move changes: the deal, the rules, and the pruning in force."""

    beneath: Annotated[Array, np.int64, _BITS]  # the set of one card that each lies on, or none
    layout_step: Annotated[Array, np.int64, 52]  # what moving it takes from State.layout
    bottoms: int  # the deepest card of each column
    on_unseen: int  # for a player who cannot see them: the bases that lie on a face-down card

    card_at: Annotated[Array, np.int64, _BITS]  # a set of one card
    place_of: Annotated[Array, np.int64, 52]
    cards_from: Annotated[Array, np.int64, STOCK_SIZE + 1]  # at this place or a later one
    in_order: int  # the places that must be reached by drawing
    loose: int  # the other stock cards, which can be taken at any time

    target: int  # these three are an Aim: a line wins with so many cards home at once,
    counted: int  # from among this set,
    sought: int  # or with one of this set turned up
    draw: int
    limited: int
    returns: int
    hurried: int  # the hasty solver sends these cards home as soon as it can, and for good

    forces_safe_cards: int
    raises: int  # keeps every card home that can go, and brings one back only at need
    tests_for_blocks: int
    keeps_losses: int
    prunes_fewer_passes: int
    keeps_sleep_sets: int
    prunes_fresh_pass: int
    tuning: Tuning
    appeal: Annotated[Array, np.int64, 52]  # the part of a step's priority that its card decides


class State(Struct):
    """A position in a search. A set is of cards unless it says otherwise."""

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
    asleep: int  # the cards that are known to lose if they are built next
    key: Annotated[np.uint64, np.uint64]


class Means(NamedTuple):
    """What a state has to play with. Its stock cards are among those in order."""

    open_kinds: int
    welcome_kings: int  # all of them, if there is a space
    in_this_pass: int
    in_a_fresh_pass: int  # none, on the last


@inlined
def is_won(problem: Problem, state: State) -> bool:
    if problem.target == EVERY_CARD:
        return state.bases | places_in_order(problem, state) == 0
    home = _as_good_as_home(problem, state)
    return meets_aim(problem, home, state.bases | state.built | home)


@inlined
def meets_aim(problem: Problem, home: int, face_up: int) -> bool:
    return (count(home & problem.counted) >= problem.target) | (face_up & problem.sought != 0)


@inlined
def cards_won(problem: Problem, state: State) -> int:
    return count(_as_good_as_home(problem, state))


@inlined
def _as_good_as_home(problem: Problem, state: State) -> int:
    """With every card at hand, the lowest can always go."""
    if state.bases | places_in_order(problem, state) == 0:
        return ALL_CARDS
    return home_with(state.home, state.stock & problem.loose)


@inlined
def home_with(home: int, loose: int) -> int:
    """The cards home, once each of these that can go has gone."""
    while next_for_foundation(home) & loose:
        home |= next_for_foundation(home) & loose
    return home


@inlined
def spaces_in(bases: int, built: int) -> int:
    return COLUMNS - count(bases) - count(built & KINGS)


@inlined
def key_of(state: State) -> np.uint64:
    """All that decides a position but its waste and its redeals, exactly, in under 55 bits."""
    key = state.layout
    for suit in range(4):
        key = key * 14 + count(state.home & suit_from(suit))
    return np.uint64(key << STOCK_SIZE | state.held)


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
        cards = without_lowest(cards)


@inlined
def draw_to(problem: Problem, state: State, card: int, in_this_pass: int) -> None:
    """Draw until the card shows, and take it."""
    place = 1 << problem.place_of[card]
    state.stock ^= 1 << card
    state.held ^= place
    state.waste = state.held & place - 1
    if problem.limited:
        state.redeals -= in_this_pass & 1 << card == 0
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
def means_of(problem: Problem, state: State) -> Means:
    is_open = open_kinds(state.bases | state.built, state.built)
    kings = KINGS if spaces_in(state.bases, state.built) else 0
    places = places_in_order(problem, state)
    now = fresh = _cards_shown(problem, places ^ state.waste)
    if state.waste:
        now |= problem.card_at[highest(state.waste)]
    if on_last_pass(problem, state):
        fresh = 0
    elif state.waste:
        fresh = _cards_shown(problem, places)
    return Means(is_open, kings, now, fresh)


@inlined
def _cards_shown(problem: Problem, places: int) -> int:
    """The cards that drawing shows. Draw 3 has a loop of fixed length, never mispredicted."""
    if problem.draw != 3 or places == 0:
        return cards_at(problem, shown_by_drawing(places, problem.draw))
    cards: int = problem.card_at[highest(places)]
    for _ in range(STOCK_SIZE // 3):
        places = without_lowest(without_lowest(places))
        cards |= problem.card_at[lowest(places)]
        places = without_lowest(places)
    return cards


@inlined
def on_last_pass(problem: Problem, state: State) -> bool:
    return problem.limited != 0 and state.redeals == 0


@inlined
def cards_in_waste(problem: Problem, state: State) -> int:
    return state.stock & ~int(problem.cards_from[highest(state.waste << 1 | 1)])


@inlined
def cards_at(problem: Problem, places: int) -> int:
    return union_of(problem.card_at, places)


@inlined
def settle(problem: Problem, state: State) -> None:
    """Send home each card that loses nothing by going."""
    while settle_one(problem, state):
        pass


@inlined
def settle_one(problem: Problem, state: State) -> int:
    """Send home one card that loses nothing by going, and return it as a set."""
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
