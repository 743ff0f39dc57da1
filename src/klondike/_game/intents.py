"""From the cards that a line moves to real moves, with every draw and slide written out."""

from collections.abc import Sequence
from typing import NamedTuple

from klondike._game.cards import Card
from klondike._game.deal import COLUMNS
from klondike._game.errors import IllegalMoveError
from klondike._game.moves import FOUNDATION, WASTE, CardMove, Move, StockMove
from klondike._game.table import RefereeTable


def stock_move(table: RefereeTable) -> StockMove:
    """The move that a tap on the stock asks for."""
    has_run_out = table.rules.patience.has_waste and not table.stock
    return StockMove.REDEAL if has_run_out else StockMove.DRAW


class Intent(NamedTuple):
    """A card goes home, or is built on the tableau."""

    card: Card
    goes_home: bool


def moves_for(table: RefereeTable, line: Sequence[Intent], cards_home: int) -> list[Move]:
    """The moves by which a line brings so many cards home. They are checked on a copy."""
    played = table.copy()
    for index in range(len(line)):
        carry_out(played, line, index)
    if not finish(played, cards_home):
        raise IllegalMoveError(f"the line ends before {cards_home} cards are home")
    return played.moves[len(table.moves) :]


def carry_out(table: RefereeTable, line: Sequence[Intent], index: int) -> None:
    """Play one intent of a line, with the draws or the slide that it needs."""
    card, goes_home = line[index]
    if card in table.stock or card in table.waste:
        draw_until(table, card)
    if not goes_home:
        _build(table, card, line[index + 1 :])
        return
    column = table.column_showing(card)
    if column and card != column.face_up[-1]:
        _build(table, column.face_up[column.face_up.index(card) + 1], ())
    table.play(CardMove(card, FOUNDATION))


def finish(table: RefereeTable, cards_home: int | None = None) -> bool:
    """Send cards home, drawing as needed. Are so many there, by default all?"""
    idle_draws, wanted = 0, table.rules.patience.cards if cards_home is None else cards_home
    while table.cards_home < wanted and idle_draws <= 2 * (table.rules.patience.stock_size + 1):
        piles = [(WASTE, table.waste), *enumerate((c.face_up for c in table.columns), 1)]
        homeward = (CardMove(pile[-1], FOUNDATION, source) for source, pile in piles if pile)
        move = next((m for m in (*homeward, *StockMove) if table.objection(m) is None), None)
        if move is None:
            break
        table.play(move)
        idle_draws = 0 if isinstance(move, CardMove) else idle_draws + 1
    return table.cards_home >= wanted


def draw_until(table: RefereeTable, card: Card, waste_size: int | None = None) -> None:
    """Draw until the card shows. With two packs, the waste's size says which copy is meant."""
    last_pass = table.passes + 1
    while table.waste[-1:] != [card] or waste_size not in (None, len(table.waste)):
        if not table.stock and table.passes == last_pass:
            raise IllegalMoveError(f"no draw shows {card}")
        table.play(StockMove.DRAW if table.stock else StockMove.REDEAL)


def _build(table: RefereeTable, card: Card, later: Sequence[Intent]) -> None:
    """Of two parents, choose the one that goes home later, to save a slide."""

    def stay(move: CardMove) -> int:
        leaving = [Intent(parent, True) for parent in table.columns[move.to - 1].face_up[-1:]]
        return next((i for i, intent in enumerate(later) if intent in leaving), len(later))

    moves = [CardMove(card, to) for to in range(1, COLUMNS + 1)]
    legal = [move for move in moves if table.objection(move) is None]
    if not legal:
        raise IllegalMoveError(f"no column takes {card}")
    table.play(max(legal, key=stay))
