"""`greedy`: the first option of the best kind, in Bjarnason's order of kinds."""

from klondike.engine._compile import Array, inlined
from klondike.engine._moves import HOME, card_of, destination_of
from klondike.engine._position import View

_HOME_AND_TURN_UP, _HOME, _TURN_UP, _FROM_STOCK, _FROM_FOUNDATION, _OTHER = range(6)


@inlined
def pick(options: Array, view: View) -> int:
    best: int = options[0]
    for move in options:
        if _kind_of(move, view) < _kind_of(best, view):
            best = move
    return best


@inlined
def _kind_of(move: int, view: View) -> int:
    card = 1 << card_of(move)
    if destination_of(move) == HOME:
        return _HOME_AND_TURN_UP if card & view.covering else _HOME
    if card & view.face_up:
        return _TURN_UP if card & view.covering else _OTHER
    return _FROM_FOUNDATION if card & view.home else _FROM_STOCK
