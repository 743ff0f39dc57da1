"""A quick proof of loss: play a game in which nothing is ever used up, and still get stuck.

In that game a kind that has once been open stays open, a space stays a space, and a card that
has been home stays home even while it serves as a parent. No move there can do harm, so all are
made at once. Every real move is among them; so if some card never moves, the real game is lost.
"""

from typing import NamedTuple

from klondike._engine.bits import highest, lowest, union_of
from klondike._engine.cards import KINGS, foundation_tops, next_for_foundation, parents_of
from klondike._engine.compile import inlined, kernel
from klondike._game.deal import STOCK_SIZE
from klondike._solver.slots import fitting_on, kinds_of, open_kinds
from klondike._solver.state import (
    Problem,
    State,
    cards_at,
    on_last_pass,
    places_in_order,
    places_in_reach,
    spaces_in,
)


class _Tableau(NamedTuple):
    """With the foundations. Only `bases` and `may_return` ever lose a card."""

    bases: int
    built: int
    home: int
    open_kinds: int
    welcome_kings: int  # all of them, once there has been a space
    may_return: int


class _Stock(NamedTuple):
    unplayed: int  # the cards that are in order, and have not moved
    at_hand: int  # the cards that can be had at any time
    places: int  # on the last pass, those that still hold a card
    waste: int


class _Moves(NamedTuple):
    """All that can be done at once, as sets of cards."""

    homeward: int
    lifted: int  # bases
    turned_up: int
    played: int  # from the stock
    returned: int
    opened: int  # kinds


@kernel
def is_blocked(problem: Problem, state: State) -> bool:
    last_pass = on_last_pass(problem, state)
    tableau, stock = _first_tableau(problem, state), _first_stock(problem, state, last_pass)
    while tableau.bases | stock.unplayed:
        moves = _every_move(problem, state, tableau, stock, last_pass)
        if moves.homeward | moves.lifted | moves.played | moves.returned | moves.opened:
            tableau = _tableau_after(problem, state, tableau, moves)
            stock = _stock_after(problem, state, stock, moves.played, last_pass)
        elif last_pass and stock.places != stock.waste:
            # On the last pass a draw only buries cards, so it waits until nothing else can move.
            stock = _after_draw(problem, stock)
        else:
            return True
    return False


@inlined
def _first_tableau(problem: Problem, state: State) -> _Tableau:
    is_open = open_kinds(state.bases | state.built, state.built)
    kings = KINGS if spaces_in(state.bases, state.built) else 0
    may_return = state.home if problem.returns else 0
    return _Tableau(state.bases, state.built, state.home, is_open, kings, may_return)


@inlined
def _first_stock(problem: Problem, state: State, last_pass: bool) -> _Stock:
    at_hand = state.stock & problem.loose
    if not last_pass:
        now, later = places_in_reach(problem, state)
        at_hand |= cards_at(problem, now | later)
    unplayed = state.stock & ~problem.loose
    return _Stock(unplayed, at_hand, places_in_order(problem, state), state.waste)


@inlined
def _every_move(
    problem: Problem, state: State, tableau: _Tableau, stock: _Stock, last_pass: bool
) -> _Moves:
    waste_top = problem.card_at[highest(stock.waste)] if last_pass and stock.waste else 0
    offered = stock.at_hand | waste_top
    welcome = fitting_on(tableau.open_kinds) | tableau.welcome_kings
    uncovered = (tableau.bases | tableau.built) & tableau.open_kinds
    homeward = next_for_foundation(tableau.home) & (uncovered | offered)
    lifted = tableau.bases & (welcome | homeward)
    turned_up = union_of(problem.beneath, lifted)
    played = offered & stock.unplayed & (welcome | homeward)
    returned = foundation_tops(tableau.may_return) & welcome
    arrived = offered & welcome | returned | turned_up
    opened = (kinds_of(arrived) | parents_of(homeward & state.built)) & ~tableau.open_kinds
    return _Moves(homeward, lifted, turned_up, played, returned, opened)


@inlined
def _tableau_after(problem: Problem, state: State, tableau: _Tableau, moves: _Moves) -> _Tableau:
    makes_space = moves.homeward & state.built & KINGS | moves.lifted & problem.bottoms
    return _Tableau(
        tableau.bases ^ (moves.lifted | moves.turned_up),
        tableau.built | moves.lifted,
        tableau.home | moves.homeward,
        tableau.open_kinds | moves.opened,
        KINGS if makes_space else tableau.welcome_kings,
        tableau.may_return ^ moves.returned,
    )


@inlined
def _stock_after(
    problem: Problem, state: State, stock: _Stock, played: int, last_pass: bool
) -> _Stock:
    unplayed, at_hand, places, waste = stock
    if played and last_pass:
        at_hand |= played
        places ^= 1 << highest(waste)
    elif played:
        at_hand |= state.stock & _shaken_loose(problem, places, played)
    return _Stock(unplayed ^ played, at_hand, places, waste & places)


@inlined
def _after_draw(problem: Problem, stock: _Stock) -> _Stock:
    undrawn = stock.places ^ stock.waste
    for _ in range(problem.draw):
        undrawn &= undrawn - 1
    return _Stock(stock.unplayed, stock.at_hand, stock.places, stock.places ^ undrawn)


@inlined
def _shaken_loose(problem: Problem, places: int, played: int) -> int:
    """Playing a card can bring up the one before it, or any later one, but no other."""
    first = STOCK_SIZE
    while played:
        first = min(first, problem.place_of[lowest(played)])
        played &= played - 1
    earlier = places & (1 << first) - 1
    return int(problem.cards_from[highest(earlier) if earlier else first])
