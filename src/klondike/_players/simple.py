"""`simple`: the first move that applies, from a list of five."""

from klondike._classic.cards import KINGS, next_for_foundation
from klondike._classic.position import Visible
from klondike._kernels.bits import lowest
from klondike._kernels.compile import inlined
from klondike._players.habits import (
    NO_MOVE,
    build,
    first_of,
    freeable,
    send_home,
    turn_stock,
    uncover,
)


@inlined
def choose(visible: Visible) -> int:
    move = choose_card_move(visible, longest_first=True)
    return turn_stock(visible, most_idle_passes=1) if move == NO_MOVE else move


@inlined
def choose_card_move(visible: Visible, longest_first: bool) -> int:
    wanted = next_for_foundation(visible.home)
    cards = visible.tops & wanted
    if cards:
        return send_home(first_of(visible, cards, longest_first))
    if visible.waste_top & wanted:
        return send_home(lowest(visible.waste_top))
    cards = (visible.covering | visible.bases & ~KINGS) & visible.welcome
    if cards:
        return build(visible, first_of(visible, cards, longest_first))
    if visible.waste_top & visible.welcome:
        return build(visible, lowest(visible.waste_top))
    cards = freeable(visible)
    if cards:
        return uncover(visible, first_of(visible, cards, longest_first))
    return NO_MOVE
