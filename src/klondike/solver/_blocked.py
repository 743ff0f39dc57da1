"""A quick proof of loss: play a game in which nothing is ever used up, and still get stuck.

In that game a kind that has once been open stays open, a space stays a space, and a card that
has been home stays home even while it serves as a parent. No move there can do harm, so all are
made at once. Every real move is among them; so if some card never moves, the real game is lost.
"""

from klondike.engine._bits import highest, lowest, union_of
from klondike.engine._cards import KINGS, foundation_tops, next_for_foundation, parents_of
from klondike.engine._compile import inlined, kernel
from klondike.game._deal import STOCK_SIZE
from klondike.solver._slots import fitting_on, kinds_of, open_kinds
from klondike.solver._state import (
    Game,
    State,
    cards_at,
    on_last_pass,
    places_in_order,
    places_in_reach,
    spaces_in,
)


@kernel
def is_blocked(game: Game, state: State) -> bool:
    bases, built, home = state.bases, state.built, state.home
    is_open = open_kinds(bases | built, built)
    kings = KINGS if spaces_in(bases, built) else 0
    may_return = state.home if game.returns else 0

    last_pass = on_last_pass(game, state)
    places, waste = places_in_order(game, state), state.waste
    unplayed = state.stock & ~game.loose
    at_hand = state.stock & game.loose
    if not last_pass:
        now, later = places_in_reach(game, state)
        at_hand |= cards_at(game, now | later)

    while bases | unplayed:
        offered = at_hand | (game.card_at[highest(waste)] if last_pass and waste else 0)
        welcome = fitting_on(is_open) | kings
        homeward = next_for_foundation(home) & ((bases | built) & is_open | offered)
        lifted = bases & (welcome | homeward)
        played = offered & unplayed & (welcome | homeward)
        returned = foundation_tops(may_return) & welcome
        turned_up = union_of(game.beneath, lifted)
        opened = kinds_of(offered & welcome | returned | turned_up)
        opened = (opened | parents_of(homeward & state.built)) & ~is_open

        if homeward | lifted | played | returned | opened == 0:
            # On the last pass a draw only buries cards, so it waits until nothing else can move.
            if not last_pass or places == waste:
                return True
            waste = _after_draw(game, places, waste)
        if homeward & state.built & KINGS or lifted & game.bottoms:
            kings = KINGS
        bases ^= lifted | turned_up
        built |= lifted
        home |= homeward
        is_open |= opened
        may_return ^= returned
        unplayed ^= played
        if played and last_pass:
            at_hand |= played
            places ^= 1 << highest(waste)
            waste &= places
        elif played:
            at_hand |= state.stock & _shaken_loose(game, places, played)
    return False


@inlined
def _after_draw(game: Game, places: int, waste: int) -> int:
    stock = places ^ waste
    for _ in range(game.draw):
        stock &= stock - 1
    return places ^ stock


@inlined
def _shaken_loose(game: Game, places: int, played: int) -> int:
    """Playing a card can bring up the one before it, or any later one, but no other."""
    first = STOCK_SIZE
    while played:
        first = min(first, game.place_of[lowest(played)])
        played &= played - 1
    earlier = places & (1 << first) - 1
    return int(game.cards_from[highest(earlier) if earlier else first])
