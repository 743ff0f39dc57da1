"""The stock and the waste.

Their cards never change order, so each pile is a set of the stock's 24 places. The next card to
be drawn is the stock's lowest place, and the top of the waste is the waste's highest.
"""

from klondike.engine._bits import highest, lowest
from klondike.engine._compile import inlined
from klondike.engine._position import Position, View, add_to_score
from klondike.engine._shuffle import STOCK_START


@inlined
def on_last_pass(view: View) -> bool:
    return view.passes == view.pass_limit


@inlined
def can_redeal(view: View) -> bool:
    return view.stock == 0 and view.waste != 0 and not on_last_pass(view)


@inlined
def draw(position: Position) -> None:
    view = position.visible
    left_to_turn = view.draw
    while True:
        place = lowest(view.stock)
        card = position.deal[STOCK_START + place]
        position.memory.turned[place] = card
        view.stock &= view.stock - 1
        view.waste |= 1 << place
        left_to_turn -= 1
        if left_to_turn == 0 or view.stock == 0:
            view.waste_top = 1 << card
            return


@inlined
def redeal(position: Position) -> None:
    view = position.visible
    view.stock = view.waste
    view.waste = view.waste_top = 0
    view.passes += 1
    view.idle_passes += 1
    if view.passes > position.points.free_passes:
        add_to_score(position, position.points.redeal)


@inlined
def lift_from_waste(position: Position) -> None:
    view = position.visible
    view.waste ^= 1 << highest(view.waste)
    view.waste_top = 1 << position.deal[STOCK_START + highest(view.waste)] if view.waste else 0


@inlined
def shown_by_drawing(stock: int, cards_a_draw: int) -> int:
    """The places that come to the top of the waste as this stock is drawn to its end."""
    shown = 0
    left_to_turn = cards_a_draw
    while stock:
        place = stock & -stock
        stock ^= place
        left_to_turn -= 1
        if left_to_turn == 0 or stock == 0:
            shown |= place
            left_to_turn = cards_a_draw
    return shown


@inlined
def reachable(stock: int, waste: int, cards_a_draw: int) -> tuple[int, int]:
    """The places that drawing alone can play: in this pass, and only after a redeal."""
    now = shown_by_drawing(stock, cards_a_draw) | (1 << highest(waste) if waste else 0)
    return now, shown_by_drawing(stock | waste, cards_a_draw) & ~now
