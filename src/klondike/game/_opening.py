"""What the layout says before the first move."""

from typing import NamedTuple

from klondike.game._cards import ACE, Card
from klondike.game._deal import Deal


class Opening(NamedTuple):
    hidden_aces: int
    face_up_aces: int
    opening_moves: int  # legal moves of the seven face-up cards; each destination counts
    no_opening_move: bool
    unplayable_turn1: bool
    unplayable_turn3: bool


def opening_of(deal: Deal) -> Opening:
    face_up = deal.face_up

    def moves_of(card: Card) -> int:
        return (card.rank == ACE) + sum(card.fits_on(parent) for parent in face_up)

    def unplayable(draw: int) -> bool:
        return not any(map(moves_of, [*face_up, *deal.stock[draw - 1 :: draw]]))

    moves = sum(map(moves_of, face_up))
    return Opening(
        hidden_aces=sum(card.rank == ACE for card in deal.face_down),
        face_up_aces=sum(card.rank == ACE for card in face_up),
        opening_moves=moves,
        no_opening_move=moves == 0,
        unplayable_turn1=unplayable(1),
        unplayable_turn3=unplayable(3),
    )
