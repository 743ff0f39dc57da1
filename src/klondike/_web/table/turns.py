"""The referee's answer to one turn at the table. It is quick, and loads no kernel."""

from typing import Any

from klondike._game.errors import IllegalMoveError
from klondike._game.intents import finish, stock_move
from klondike._game.moves import CardMove
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._web.frames import frame_of, layout_of
from klondike._web.table.requests import MOST_STEPS, Turn
from klondike._web.table.steps import deal_at, table_after, take_step


def answer_turn(turn: Turn, rules: Rules) -> dict[str, Any]:
    """Its steps are taken up to the first that is refused. Each has a frame, to show in order."""
    chosen, table = deal_at(turn.address, rules), table_after(turn, rules)
    made: list[dict[str, Any]] = []
    objection = None
    try:
        for asked in _finishing(table) if turn.finish else turn.more:
            if len(turn.steps) + len(made) == MOST_STEPS:
                raise IllegalMoveError(f"a game may take {MOST_STEPS:,} moves. Undo, or restart")
            table, step, words = take_step(table, asked)
            made.append({"step": step, "words": words, "frame": frame_of(table, turn.reveal)})
    except IllegalMoveError as error:
        objection = str(error)
    return {
        "title": chosen.title,
        "rules": str(rules),
        "layout": layout_of(rules),
        "hasUnknown": table.start.unknown_count > 0,
        "made": made,
        "objection": objection,
        "frame": frame_of(table, turn.reveal),
        "legal": _legal(table),
        "won": table.won,
    }


def _legal(table: RefereeTable) -> dict[str, Any]:
    """A card's moves all name their source. `turn` is what a tap on the stock asks for."""
    moves = (move for move in table.legal_moves() if isinstance(move, CardMove))
    turn = stock_move(table)
    return {
        "moves": [str(move._replace(source=table.source_of(move))) for move in moves],
        "turn": turn,
        "mayTurn": table.objection(turn) is None,
    }


def _finishing(table: RefereeTable) -> list[str]:
    if any(column.face_down for column in table.columns):
        raise IllegalMoveError("Auto Play can finish once no column has a face-down card")
    if table.start.unknown_count:
        raise IllegalMoveError("Auto Play can finish once every card is named")
    played = table.copy()
    if not finish(played):
        raise IllegalMoveError("sending cards home is not enough yet: some must be built first")
    return list(map(str, played.moves[len(table.moves) :]))
