"""The table: the cards as they lie, the moves that are legal, and what each move does."""

from dataclasses import dataclass

from klondike._game.cards import KING, PACK, SUITS, UNKNOWN, Card
from klondike._game.deal import Deal
from klondike._game.errors import IllegalMoveError, InputError
from klondike._game.moves import FOUNDATION, CardMove, Move, StockMove
from klondike._game.position import ColumnCards, Position, foundation_up_to
from klondike._game.rules import Rules

_KINGS = [card for card in PACK if card.rank == KING]
_FITTING_ON = {top: [card for card in PACK if card.fits_on(top)] for top in (*PACK, UNKNOWN)}
_NEXT_HOME = {suit: [Card(rank + 1, suit) for rank in range(KING + 1)] for suit in SUITS}


@dataclass(slots=True)
class Column:
    face_down: list[Card]
    face_up: list[Card]


class RefereeTable:
    """A game in progress. In every pile the last card is the top one."""

    def __init__(self, start: Deal | Position, rules: Rules) -> None:
        self.start = start = Position.of(start) if isinstance(start, Deal) else start
        check_rules_fit(start, rules)
        self.rules = rules
        self.columns = [Column(list(down), list(up)) for down, up in start.tableau]
        self.stock = list(reversed(start.stock))
        self.waste = list(start.waste)
        self.foundations: dict[str, list[Card]] = {suit: [] for suit in SUITS}
        self.foundations |= {top.suit: foundation_up_to(top) for top in start.foundations}
        self.passes = start.passes
        # A position does not say how it came about, so only its cards home are scored.
        self.score = rules.scoring.to_foundation * self.cards_home - rules.scoring.stake
        self.moves: list[Move] = []

    def copy(self) -> "RefereeTable":
        table = object.__new__(RefereeTable)
        vars(table).update(vars(self))
        table.columns = [Column(c.face_down[:], c.face_up[:]) for c in self.columns]
        table.stock, table.waste, table.moves = self.stock[:], self.waste[:], self.moves[:]
        table.foundations = {suit: pile[:] for suit, pile in self.foundations.items()}
        return table

    @property
    def position(self) -> Position:
        return Position(
            tuple(ColumnCards(tuple(c.face_down), tuple(c.face_up)) for c in self.columns),
            tuple(reversed(self.stock)),
            tuple(self.waste),
            tuple(pile[-1] for pile in self.foundations.values() if pile),
            self.passes,
        )

    @property
    def cards_home(self) -> int:
        return sum(map(len, self.foundations.values()))

    @property
    def won(self) -> bool:
        return self.cards_home == len(PACK)

    def legal_moves(self) -> list[Move]:
        """Those with no objection. To save time, only cards that some pile wants are tried."""
        wanted_by = {_NEXT_HOME[suit][len(p)]: [FOUNDATION] for suit, p in self.foundations.items()}
        cards = []
        for number, column in enumerate(self.columns, 1):
            cards += column.face_up
            for card in _FITTING_ON[column.face_up[-1]] if column.face_up else _KINGS:
                wanted_by.setdefault(card, []).append(number)
        cards += [pile[-1] for pile in (self.waste, *self.foundations.values()) if pile]
        moves: list[Move] = [
            CardMove(card, to) for card in cards if card in wanted_by for to in wanted_by[card]
        ]
        moves.append(StockMove.DRAW if self.stock else StockMove.REDEAL)
        return [move for move in moves if self.objection(move) is None]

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
        for column in self.columns:
            if card in column.face_up:
                return column
        return None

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
            wanted = _NEXT_HOME[card.suit][len(self.foundations[card.suit])]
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


def check_rules_fit(position: Position, rules: Rules) -> None:
    if position.draw not in (None, rules.draw):
        raise InputError(
            f"the file's game draws {position.draw} at a time, but this variant draws "
            f"{rules.draw}. Choose one that agrees, such as turn1 or turn3"
        )
    if rules.passes and position.passes > rules.passes:
        raise InputError(
            f"the position is in pass {position.passes}, but this variant allows {rules.passes}"
        )
