"""Every legal move of a packed position, by the helpers that the players use."""

from numba import njit

from klondike._classic.cards import ALL_CARDS, foundation_tops, next_for_foundation
from klondike._classic.position import DRAW, HOME, REDEAL, can_redeal, card_move, columns_taking
from klondike._kernels.bits import lowest, without_lowest


@njit
def legal_moves(visible, moves):
    """Fill `moves`, and return how many there are."""
    if visible.home == ALL_CARDS:
        return 0
    found = 0
    cards = (
        visible.face_up
        | visible.waste_top
        | (foundation_tops(visible.home) if visible.returns else 0)
    )
    going_home = (visible.tops | visible.waste_top) & next_for_foundation(visible.home)
    while cards:
        card = lowest(cards)
        cards = without_lowest(cards)
        if 1 << card & going_home:
            moves[found] = card_move(card, HOME)
            found += 1
        columns = columns_taking(visible, card)
        while columns:
            moves[found] = card_move(card, lowest(columns))
            found += 1
            columns = without_lowest(columns)
    if visible.stock or can_redeal(visible):
        moves[found] = DRAW if visible.stock else REDEAL
        found += 1
    return found
