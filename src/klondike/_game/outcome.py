"""How a game came out, by the referee's own count."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from klondike._game.deal import Deal
from klondike._game.moves import CardMove, Move, trace_of
from klondike._game.position import Position
from klondike._game.rules import Rules
from klondike._game.sight import USUAL_SIGHT, Sight
from klondike._game.table import RefereeTable

CARD_MOVE_CAP = 1000
STOPPED = "stopped"  # in place of an Ending, for a list of moves that does not win


class Ending(StrEnum):
    """Why a player stopped."""

    WON = "won"
    NO_PROGRESS = "no_progress"
    NO_PASSES_LEFT = "no_passes_left"
    REPEATED_POSITION = "repeated_position"
    MOVE_CAP = "move_cap"
    RESIGNED = "resigned"


class Outcome(NamedTuple):
    won: bool
    cards_home: int
    moves: int
    passes: int
    score: int
    trace: int


def replay(
    start: Deal | Position, rules: Rules, moves: Iterable[Move], sight: Sight = USUAL_SIGHT
) -> RefereeTable:
    """The table after these moves. An illegal one raises IllegalMoveError."""
    table = RefereeTable(start, rules, sight)
    for move in moves:
        table.play(move)
    return table


def outcome_of(table: RefereeTable) -> Outcome:
    return Outcome(
        won=table.won,
        cards_home=table.cards_home,
        moves=len(table.moves),
        passes=table.passes,
        score=table.score,
        trace=trace_of(table.moves),
    )


def ending_fits(table: RefereeTable, ending: Ending) -> bool:
    """Could a game that stopped at this table have ended so?"""
    match ending:
        case Ending.WON:
            return table.won
        case Ending.NO_PROGRESS:
            stopped = not table.stock
        case Ending.NO_PASSES_LEFT:
            stopped = not table.stock and table.passes == table.rules.passes
        case Ending.MOVE_CAP:
            stopped = sum(isinstance(move, CardMove) for move in table.moves) == CARD_MOVE_CAP
        case Ending.REPEATED_POSITION | Ending.RESIGNED:
            stopped = True  # the player's own judgement
    return stopped and not table.won
