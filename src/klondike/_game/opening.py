"""What the layout says before the first move."""

from typing import NamedTuple

from klondike._game.cards import ACE, KING, Card
from klondike._game.deal import Deal


class Opening(NamedTuple):
    hidden_aces: int
    ace_depth: int  # cards that lie on the deepest hidden Ace; 0 if none is hidden
    buried_kings: int  # face down
    face_up_aces: int
    face_up_kings: int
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
    depths = (
        depth
        for column in deal.tableau
        for depth, card in enumerate(reversed(column))
        if card.rank == ACE
    )
    return Opening(
        hidden_aces=sum(card.rank == ACE for card in deal.face_down),
        ace_depth=max(depths, default=0),
        buried_kings=sum(card.rank == KING for card in deal.face_down),
        face_up_aces=sum(card.rank == ACE for card in face_up),
        face_up_kings=sum(card.rank == KING for card in face_up),
        opening_moves=moves,
        no_opening_move=moves == 0,
        unplayable_turn1=unplayable(1),
        unplayable_turn3=unplayable(3),
    )
