"""The stock and the waste.

Their cards never change order, so each pile is a set of the stock's 24 places. The next card to
be drawn is the stock's lowest place, and the top of the waste is the waste's highest.
"""

from klondike._engine.bits import highest, lowest, without_lowest
from klondike._engine.compile import inlined
from klondike._engine.position import PackedPosition, Visible, add_to_score
from klondike._engine.shuffle import STOCK_START


@inlined
def on_last_pass(visible: Visible) -> bool:
    return visible.passes == visible.pass_limit


@inlined
def can_redeal(visible: Visible) -> bool:
    return visible.stock == 0 and visible.waste != 0 and not on_last_pass(visible)


@inlined
def draw(position: PackedPosition) -> None:
    visible = position.visible
    left_to_turn = visible.draw
    while True:
        place = lowest(visible.stock)
        card = position.deal[STOCK_START + place]
        position.memory.turned[place] = card
        visible.stock &= visible.stock - 1
        visible.waste |= 1 << place
        left_to_turn -= 1
        if left_to_turn == 0 or visible.stock == 0:
            visible.waste_top = 1 << card
            return


@inlined
def redeal(position: PackedPosition) -> None:
    visible = position.visible
    visible.stock = visible.waste
    visible.waste = visible.waste_top = 0
    visible.passes += 1
    visible.idle_passes += 1
    if visible.passes > position.points.free_passes:
        add_to_score(position, position.points.redeal)


@inlined
def lift_from_waste(position: PackedPosition) -> None:
    visible = position.visible
    visible.waste ^= 1 << highest(visible.waste)
    visible.waste_top = (
        1 << position.deal[STOCK_START + highest(visible.waste)] if visible.waste else 0
    )


@inlined
def left_by_a_draw(stock: int, cards_a_draw: int) -> int:
    for _ in range(cards_a_draw):
        stock = without_lowest(stock)
    return stock


@inlined
def shown_by_drawing(stock: int, cards_a_draw: int) -> int:
    """The places that come to the top of the waste as this stock is drawn to its end."""
    shown = 1 << highest(stock) if stock else 0
    while stock:
        for _ in range(cards_a_draw - 1):
            stock = without_lowest(stock)
        shown |= stock & -stock
        stock = without_lowest(stock)
    return shown


@inlined
def reachable(stock: int, waste: int, cards_a_draw: int) -> tuple[int, int]:
    """The places that drawing alone can play: in this pass, and only after a redeal."""
    now = shown_by_drawing(stock, cards_a_draw) | (1 << highest(waste) if waste else 0)
    return now, shown_by_drawing(stock | waste, cards_a_draw) & ~now if waste else 0
