"""`greedy`: the first option of the best kind, in Bjarnason's order of kinds."""

from klondike._engine.compile import Array, inlined
from klondike._engine.moves import HOME, card_of, destination_of
from klondike._engine.position import Visible

_HOME_AND_TURN_UP, _HOME, _TURN_UP, _FROM_STOCK, _FROM_FOUNDATION, _OTHER = range(6)


@inlined
def pick(options: Array, visible: Visible) -> int:
    best: int = options[0]
    for move in options:
        if _kind_of(move, visible) < _kind_of(best, visible):
            best = move
    return best


@inlined
def _kind_of(move: int, visible: Visible) -> int:
    card = 1 << card_of(move)
    if destination_of(move) == HOME:
        return _HOME_AND_TURN_UP if card & visible.covering else _HOME
    if card & visible.face_up:
        return _TURN_UP if card & visible.covering else _OTHER
    return _FROM_FOUNDATION if card & visible.home else _FROM_STOCK
