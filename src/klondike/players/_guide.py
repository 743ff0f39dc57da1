"""`guide`: klondike.nz's advice for a first game. Each tip can be switched off.

docs/players.md gives the list in words.
"""

from klondike.engine._bits import lowest
from klondike.engine._cards import (
    ACES,
    KINGS,
    PACK,
    TWOS_AND_THREES,
    next_for_foundation,
    parents_of,
)
from klondike.engine._compile import inlined
from klondike.engine._position import UNLIMITED, View
from klondike.engine._stock import can_redeal
from klondike.players import _simple
from klondike.players._catalogue import Tip
from klondike.players._habits import (
    NO_MOVE,
    build,
    first_of,
    freeable,
    send_home,
    turn_stock,
    uncover,
)

_ACES_UP = Tip.ACES.value
_TURN_UP = Tip.TURN_UP.value
_LONG_COLUMNS = Tip.LONG_COLUMNS.value
_WASTE = Tip.WASTE.value
_SPACES = Tip.SPACES.value
_IN_STEP = Tip.IN_STEP.value


@inlined
def choose(view: View, tips: int) -> int:
    move = _advised_move(view, tips)
    if move == NO_MOVE and _is_stuck(view):
        move = _simple.choose_card_move(view, tips & _LONG_COLUMNS != 0)
    return turn_stock(view, patience=2) if move == NO_MOVE else move


@inlined
def _is_stuck(view: View) -> bool:
    """A whole pass has gone by with no card moved, or nothing is left to draw."""
    if view.stock:
        return view.idle_passes > 1
    return view.idle_passes > 0 or not can_redeal(view)


@inlined
def _advised_move(view: View, tips: int) -> int:
    longest_first = tips & _LONG_COLUMNS != 0
    wanted = next_for_foundation(view.home)
    ready = wanted & _free_to_go_home(view, tips)
    turning_up = view.covering & (view.welcome | view.tops & wanted)

    aces = (view.tops | view.waste_top) & ready & ACES
    if aces:
        return _send_first_home(view, aces, longest_first)
    if turning_up and tips & _TURN_UP:
        return _turn_up(view, first_of(view, turning_up, longest_first), ready)
    cards = (view.tops | view.waste_top) & ready
    if cards:
        return _send_first_home(view, cards, longest_first)
    cards = view.bases & ~view.covering & ~KINGS & view.welcome
    if cards and _wants_space(view, tips):
        return build(view, first_of(view, cards, longest_first))
    if view.waste_top & view.welcome & _worth_building(view, tips):
        return build(view, lowest(view.waste_top))
    if view.waste_top & wanted and view.pass_limit != UNLIMITED:
        return send_home(lowest(view.waste_top))
    cards = freeable(view) & ready
    if cards:
        return uncover(view, first_of(view, cards, longest_first))
    if turning_up:
        return _turn_up(view, first_of(view, turning_up, longest_first), ready)
    return NO_MOVE


@inlined
def _free_to_go_home(view: View, tips: int) -> int:
    """Cards in step: low ones, and those whose children are home or already built on a card."""
    cards = PACK
    if tips & _IN_STEP:
        settled = view.home | view.face_up & ~view.bases
        cards = TWOS_AND_THREES | ~parents_of(PACK & ~settled)
    return cards if tips & _ACES_UP else cards & ~ACES


@inlined
def _wants_space(view: View, tips: int) -> bool:
    king_is_ready = (view.covering | view.waste_top) & KINGS != 0
    return (king_is_ready and view.spaces == 0) or tips & _SPACES == 0


@inlined
def _worth_building(view: View, tips: int) -> int:
    """Waste cards that help: Kings, and cards that a run could move onto."""
    # With a pass limit or a larger draw, a card that is passed over may never show again.
    if tips & _WASTE == 0 or view.pass_limit != UNLIMITED or view.draw > 1:
        return PACK
    return KINGS | parents_of(view.covering)


@inlined
def _send_first_home(view: View, cards: int, longest_first: bool) -> int:
    if cards & view.tops:
        return send_home(first_of(view, cards & view.tops, longest_first))
    return send_home(lowest(cards))


@inlined
def _turn_up(view: View, card: int, ready: int) -> int:
    if 1 << card & (view.tops & ready | ~view.welcome):
        return send_home(card)
    return build(view, card)
