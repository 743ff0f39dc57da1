"""What the layout says before the first move."""

from dataclasses import replace
from typing import NamedTuple

from klondike._game.cards import ACE, KING
from klondike._game.deal import Deal
from klondike._game.moves import CardMove, StockMove
from klondike._game.rules import TURN1, Rules
from klondike._game.table import RefereeTable


class Opening(NamedTuple):
    hidden_aces: int
    ace_depth: int  # cards that lie on the deepest hidden Ace; 0 if none is hidden
    buried_kings: int  # face down
    face_up_aces: int
    face_up_kings: int
    opening_moves: int  # legal moves of the face-up cards; each destination counts
    no_opening_move: bool
    unplayable_turn1: bool  # no card can move, however the stock is drawn
    unplayable_turn3: bool  # the same as at Turn 1, in a game with no waste


def opening_of(deal: Deal, rules: Rules = TURN1) -> Opening:
    table = RefereeTable(deal, rules)
    moves = _card_moves(table)
    depths = (
        len(column.face_up) + depth
        for column in table.columns
        for depth, card in enumerate(reversed(column.face_down))
        if card.rank == ACE
    )
    return Opening(
        hidden_aces=sum(card.rank == ACE for card in deal.face_down),
        ace_depth=max(depths, default=0),
        buried_kings=sum(card.rank == KING for card in deal.face_down),
        face_up_aces=sum(card.rank == ACE for card in deal.face_up),
        face_up_kings=sum(card.rank == KING for card in deal.face_up),
        opening_moves=moves,
        no_opening_move=moves == 0,
        unplayable_turn1=not moves and _is_unplayable(deal, rules, 1),
        unplayable_turn3=not moves and _is_unplayable(deal, rules, 3),
    )


def _card_moves(table: RefereeTable) -> int:
    return sum(isinstance(move, CardMove) for move in table.legal_moves())


def _is_unplayable(deal: Deal, rules: Rules, draw: int) -> bool:
    table = RefereeTable(deal, replace(rules, draw=draw) if rules.patience.has_waste else rules)
    while table.stock and not _card_moves(table):
        table.play(StockMove.DRAW)
    return not _card_moves(table)
