"""`guide`: klondike.nz's advice for a first game. Each tip can be switched off.

docs/players.md gives the list in words.
"""

from klondike._classic.cards import (
    ACES,
    ALL_CARDS,
    KINGS,
    TWOS_AND_THREES,
    next_for_foundation,
    parents_of,
)
from klondike._classic.position import UNLIMITED, Visible, can_redeal
from klondike._kernels.bits import lowest
from klondike._kernels.compile import inlined
from klondike._players import simple
from klondike._players.catalogue import Tip
from klondike._players.habits import (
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
def choose(visible: Visible, tips: int) -> int:
    move = _advised_move(visible, tips)
    if move == NO_MOVE and _is_stuck(visible):
        move = simple.choose_card_move(visible, tips & _LONG_COLUMNS != 0)
    return turn_stock(visible, most_idle_passes=2) if move == NO_MOVE else move


@inlined
def _is_stuck(visible: Visible) -> bool:
    """A whole pass has gone by with no card moved, or nothing is left to draw."""
    if visible.stock:
        return visible.idle_passes > 1
    return visible.idle_passes > 0 or not can_redeal(visible)


@inlined
def _advised_move(visible: Visible, tips: int) -> int:
    longest_first = tips & _LONG_COLUMNS != 0
    wanted = next_for_foundation(visible.home)
    ready = wanted & _free_to_go_home(visible, tips)
    turning_up = visible.covering & (visible.welcome | visible.tops & wanted)

    aces = (visible.tops | visible.waste_top) & ready & ACES
    if aces:
        return _send_first_home(visible, aces, longest_first)
    if turning_up and tips & _TURN_UP:
        return _turn_up(visible, first_of(visible, turning_up, longest_first), ready)
    cards = (visible.tops | visible.waste_top) & ready
    if cards:
        return _send_first_home(visible, cards, longest_first)
    cards = visible.bases & ~visible.covering & ~KINGS & visible.welcome
    if cards and _wants_space(visible, tips):
        return build(visible, first_of(visible, cards, longest_first))
    if visible.waste_top & visible.welcome & _worth_building(visible, tips):
        return build(visible, lowest(visible.waste_top))
    if visible.waste_top & wanted and visible.pass_limit != UNLIMITED:
        return send_home(lowest(visible.waste_top))
    cards = freeable(visible) & ready
    if cards:
        return uncover(visible, first_of(visible, cards, longest_first))
    if turning_up:
        return _turn_up(visible, first_of(visible, turning_up, longest_first), ready)
    return NO_MOVE


@inlined
def _free_to_go_home(visible: Visible, tips: int) -> int:
    """Cards in step: low ones, and those whose children are home or already built on a card."""
    cards = ALL_CARDS
    if tips & _IN_STEP:
        settled = visible.home | visible.face_up & ~visible.bases
        cards = TWOS_AND_THREES | ~parents_of(ALL_CARDS & ~settled)
    return cards if tips & _ACES_UP else cards & ~ACES


@inlined
def _wants_space(visible: Visible, tips: int) -> bool:
    king_is_ready = (visible.covering | visible.waste_top) & KINGS != 0
    return (king_is_ready and visible.spaces == 0) or tips & _SPACES == 0


@inlined
def _worth_building(visible: Visible, tips: int) -> int:
    """Waste cards that help: Kings, and cards that a run could move onto."""
    # With a pass limit or a larger draw, a card that is passed over may never show again.
    if tips & _WASTE == 0 or visible.pass_limit != UNLIMITED or visible.draw > 1:
        return ALL_CARDS
    return KINGS | parents_of(visible.covering)


@inlined
def _send_first_home(visible: Visible, cards: int, longest_first: bool) -> int:
    if cards & visible.tops:
        return send_home(first_of(visible, cards & visible.tops, longest_first))
    return send_home(lowest(cards))


@inlined
def _turn_up(visible: Visible, card: int, ready: int) -> int:
    if 1 << card & (visible.tops & ready | ~visible.welcome):
        return send_home(card)
    return build(visible, card)
