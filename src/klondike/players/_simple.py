"""`simple`: the first move that applies, from a list of five."""

from klondike.engine._bits import lowest
from klondike.engine._cards import KINGS, next_for_foundation
from klondike.engine._compile import inlined
from klondike.engine._position import View
from klondike.players._habits import (
    NO_MOVE,
    build,
    first_of,
    freeable,
    send_home,
    turn_stock,
    uncover,
)


@inlined
def choose(view: View) -> int:
    move = choose_card_move(view, longest_first=True)
    return turn_stock(view, patience=1) if move == NO_MOVE else move


@inlined
def choose_card_move(view: View, longest_first: bool) -> int:
    wanted = next_for_foundation(view.home)
    cards = view.tops & wanted
    if cards:
        return send_home(first_of(view, cards, longest_first))
    if view.waste_top & wanted:
        return send_home(lowest(view.waste_top))
    cards = (view.covering | view.bases & ~KINGS) & view.welcome
    if cards:
        return build(view, first_of(view, cards, longest_first))
    if view.waste_top & view.welcome:
        return build(view, lowest(view.waste_top))
    cards = freeable(view)
    if cards:
        return uncover(view, first_of(view, cards, longest_first))
    return NO_MOVE
