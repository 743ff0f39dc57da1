"""What a player at the table can know. Advice is worked out from this alone."""

from dataclasses import replace

from klondike._game.cards import UNKNOWN
from klondike._game.errors import InputError
from klondike._game.moves import StockMove
from klondike._game.position import ColumnCards, Pile
from klondike._game.table import RefereeTable


def table_as_seen(table: RefereeTable) -> RefereeTable:
    """The table with ?? for each face-down card, and each unseen one of the stock and waste."""
    unseen, replayed = set(table.start.unseen), RefereeTable(table.start, table.rules)
    unseen -= set(replayed.waste[-1:])
    for move in table.moves:
        drawn = replayed.stock[-table.rules.draw :] if move is StockMove.DRAW else []
        replayed.play(move)
        unseen -= {*drawn, *replayed.waste[-1:]}
    if table.rules.passes and table.passes == 1:
        unseen |= set(table.stock)  # whatever a file says, nobody at the table has seen them

    def hidden(pile: Pile) -> Pile:
        return tuple(UNKNOWN if card in unseen else card for card in pile)

    now = table.position
    tableau = tuple(ColumnCards((UNKNOWN,) * len(down), up) for down, up in now.tableau)
    position = replace(now, tableau=tableau, stock=hidden(now.stock), waste=hidden(now.waste))
    seen = RefereeTable(position.checked(), table.rules)
    seen.score = table.score
    if pile := shows_unknown(seen):
        raise InputError(f"the top card of {pile} is ??, but it shows. Name it, and ask again")
    return seen


def shows_unknown(table: RefereeTable) -> str | None:
    """The pile that has an unknown card on top, if one has."""
    for number, column in enumerate(table.columns, 1):
        if UNKNOWN in column.face_up:
            return f"column {number}"
    return "the waste" if table.waste[-1:] == [UNKNOWN] else None
