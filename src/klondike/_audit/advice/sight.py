"""What a player at the table can know. Advice is worked out from this alone."""

from dataclasses import replace

from klondike._game.cards import UNKNOWN, Card
from klondike._game.errors import InputError
from klondike._game.moves import Move, StockMove
from klondike._game.position import ColumnCards, Pile
from klondike._game.table import RefereeTable


def table_as_seen(table: RefereeTable) -> RefereeTable:
    """With ?? for each face-down card, and each of the stock and waste that has not been seen."""
    unseen, replayed = set(table.start.unseen), RefereeTable(table.start, table.rules)
    unseen -= set(replayed.waste[-1:])
    for move in table.moves:
        unseen -= set(play_and_see(replayed, move))
    if table.rules.passes and table.passes == 1:
        unseen |= set(table.stock)  # whatever a file says, nobody at the table has seen them

    def hidden(pile: Pile) -> Pile:
        return tuple(UNKNOWN if card in unseen else card for card in pile)

    now = table.position
    tableau = tuple(ColumnCards((UNKNOWN,) * len(down), up) for down, up in now.tableau)
    position = replace(now, tableau=tableau, stock=hidden(now.stock), waste=hidden(now.waste))
    seen = RefereeTable(position.checked(), table.rules)
    seen.score = table.score
    _check_what_shows(seen)
    return seen


def play_and_see(table: RefereeTable, move: Move) -> list[Card]:
    """Make the move. Returns the cards that it drew, and those now on top of a pile."""
    drawn = table.stock[-table.rules.draw :] if move is StockMove.DRAW else []
    table.play(move)
    tops = [pile[-1] for pile in (table.waste, *(c.face_up for c in table.columns)) if pile]
    return drawn + tops


def _check_what_shows(table: RefereeTable) -> None:
    piles = {f"column {n}": column.face_up for n, column in enumerate(table.columns, 1)}
    for name, pile in (piles | {"the waste": table.waste}).items():
        if pile[-1:] == [UNKNOWN]:
            raise InputError(f"the top card of {name} is ??, but it shows. Name it, and ask again")
