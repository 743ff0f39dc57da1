"""What a tap on the stock asks for."""

from klondike._game.moves import StockMove
from klondike._game.table import RefereeTable


def stock_move(table: RefereeTable) -> StockMove:
    has_run_out = table.rules.patience.has_waste and not table.stock
    return StockMove.REDEAL if has_run_out else StockMove.DRAW
