"""The table: the cards as they lie, the moves that are legal, and what each move does."""

from copy import copy
from dataclasses import dataclass

from klondike._game.cards import KING, PACK, SUITS, Card
from klondike._game.deal import COLUMNS, Deal
from klondike._game.errors import IllegalMoveError
from klondike._game.moves import FOUNDATION, CardMove, Move, StockMove
from klondike._game.rules import Rules


@dataclass
class Column:
    face_down: list[Card]
    face_up: list[Card]


class RefereeTable:
    """A game in progress. In every pile the last card is the top one."""

    def __init__(self, deal: Deal, rules: Rules) -> None:
        self.rules = rules
        self.columns = [Column(list(cards[:-1]), [cards[-1]]) for cards in deal.tableau]
        self.stock = list(reversed(deal.stock))
        self.waste: list[Card] = []
        self.foundations: dict[str, list[Card]] = {suit: [] for suit in SUITS}
        self.passes = 1
        self.score = -rules.scoring.stake
        self.moves: list[Move] = []

    def copy(self) -> "RefereeTable":
        table = copy(self)
        table.columns = [Column(c.face_down[:], c.face_up[:]) for c in self.columns]
        table.stock, table.waste, table.moves = self.stock[:], self.waste[:], self.moves[:]
        table.foundations = {suit: pile[:] for suit, pile in self.foundations.items()}
        return table

    @property
    def cards_home(self) -> int:
        return sum(map(len, self.foundations.values()))

    @property
    def won(self) -> bool:
        return self.cards_home == len(PACK)

    def legal_moves(self) -> list[Move]:
        cards = [card for column in self.columns for card in column.face_up]
        cards += [pile[-1] for pile in (self.waste, *self.foundations.values()) if pile]
        moves = [CardMove(card, to) for card in cards for to in range(COLUMNS + 1)]
        return [move for move in (*moves, *StockMove) if self.objection(move) is None]

    def objection(self, move: Move) -> str | None:
        """Why the move is illegal, or None if it is legal."""
        if self.won:
            return "the game is already won"
        if isinstance(move, CardMove):
            return self._objection_to_lifting(move) or self._objection_to_placing(move)
        if move is StockMove.DRAW:
            return None if self.stock else "the stock is empty"
        if self.stock:
            return "the stock is not empty yet"
        if not self.waste:
            return "the waste is empty"
        return "no pass is left" if self.passes == self.rules.passes else None

    def play(self, move: Move) -> None:
        """Make a move, or raise IllegalMoveError and leave the table as it was."""
        if objection := self.objection(move):
            raise IllegalMoveError(f"move {len(self.moves) + 1}, {move}, is illegal: {objection}")
        if isinstance(move, CardMove):
            self.score += self._move_cards(move)
        elif move is StockMove.DRAW:
            self._draw()
        else:
            self.score += self._redeal()
        if self.rules.scoring.floored:
            self.score = max(self.score, 0)
        self.moves.append(move)

    def column_showing(self, card: Card) -> Column | None:
        return next((column for column in self.columns if card in column.face_up), None)

    def _objection_to_lifting(self, move: CardMove) -> str | None:
        card = move.card
        if column := self.column_showing(card):
            covered = card != column.face_up[-1]
            return f"other cards lie on {card}" if covered and move.to == FOUNDATION else None
        if self.waste[-1:] == [card]:
            return None
        if self.foundations[card.suit][-1:] != [card]:
            return f"{card} is not face up in a column, nor on top of the waste or a foundation"
        if move.to == FOUNDATION:
            return f"{card} is already home"
        return None if self.rules.returns else "cards may not return from a foundation"

    def _objection_to_placing(self, move: CardMove) -> str | None:
        card = move.card
        if move.to == FOUNDATION:
            wanted = Card(len(self.foundations[card.suit]) + 1, card.suit)
            return None if card == wanted else f"its foundation needs {wanted} next"
        run = self.columns[move.to - 1].face_up
        if not run:
            return None if card.rank == KING else "only a King may enter a space"
        return None if card.fits_on(run[-1]) else f"{card} does not fit on {run[-1]}"

    def _move_cards(self, move: CardMove) -> int:
        """Move the cards, turn up the one they uncover, and return the points earned."""
        scoring = self.rules.scoring
        card, going_home = move.card, move.to == FOUNDATION
        cards = [card]
        points = scoring.to_foundation if going_home else 0

        if column := self.column_showing(card):
            depth = column.face_up.index(card)
            column.face_up, cards = column.face_up[:depth], column.face_up[depth:]
            if column.face_down and not column.face_up:
                column.face_up.append(column.face_down.pop())
                if going_home:
                    points += scoring.turn_up_by_foundation_move
                else:
                    points += scoring.turn_up_by_tableau_move
        elif card in self.waste:
            self.waste.pop()
            points += 0 if going_home else scoring.waste_to_tableau
        else:
            self.foundations[card.suit].pop()
            points += scoring.from_foundation

        pile = self.foundations[card.suit] if going_home else self.columns[move.to - 1].face_up
        pile.extend(cards)
        return points

    def _draw(self) -> None:
        for _ in range(min(self.rules.draw, len(self.stock))):
            self.waste.append(self.stock.pop())

    def _redeal(self) -> int:
        self.stock, self.waste = self.waste[::-1], []
        self.passes += 1
        scoring = self.rules.scoring
        return scoring.redeal if self.passes > scoring.free_passes else 0
