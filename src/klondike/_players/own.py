"""A game by a user's own player, on the referee's table."""

import sys
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from random import Random
from typing import Any

from klondike._game.deal import Deal
from klondike._game.errors import InputError, PlayerError
from klondike._game.moves import CardMove, parse_move
from klondike._game.outcome import CARD_MOVE_CAP, Ending
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._players.catalogue import Knowledge, Source
from klondike._players.own_files import class_in, fault_in, modules_beside
from klondike._players.view import view_of

# A player with memory may come back to a position for a reason, but not this often.
MOST_VISITS = 8


def play_own(
    deal: Deal, rules: Rules, name: str, source: Source, stream: int
) -> tuple[RefereeTable, Ending]:
    make_player = class_in(source)
    with modules_beside(source):
        return _play(deal, rules, name, source, stream, make_player)


def _play(
    deal: Deal, rules: Rules, name: str, source: Source, stream: int, make_player: Callable[[], Any]
) -> tuple[RefereeTable, Ending]:
    table = RefereeTable(deal, rules)
    random_state = Random(f"{stream} {' '.join(map(str, deal.face_up))}")
    visits: Counter[object] = Counter()
    player = None
    while (ending := _ending_at(table, visits)) is None:
        legal = list(map(str, table.legal_moves()))
        if not legal:
            is_last_pass = table.passes == rules.passes
            return table, Ending.NO_PASSES_LEFT if is_last_pass else Ending.NO_PROGRESS
        view, number = (
            view_of(table, source.knowledge == Knowledge.MEMORY, random_state),
            len(table.moves) + 1,
        )
        try:
            with redirect_stdout(sys.stderr):
                player = make_player() if player is None else player
                answer = player.choose(view, legal)
        except (Exception, SystemExit) as error:
            raise PlayerError(
                f"player {name}, move {number}: {fault_in(source.path, error)}"
            ) from error
        if answer is None:
            return table, Ending.RESIGNED
        try:
            move = parse_move(str(answer))
            if objection := table.objection(move):
                raise InputError(f"{move} is illegal: {objection}")
        except InputError as error:
            raise PlayerError(f"player {name}, move {number}: {error}") from error
        table.play(move)
    return table, ending


def _ending_at(table: RefereeTable, visits: Counter[object]) -> Ending | None:
    if table.won:
        return Ending.WON
    if len(table.moves) >= CARD_MOVE_CAP == sum(isinstance(m, CardMove) for m in table.moves):
        return Ending.MOVE_CAP
    columns = tuple((len(column.face_down), *column.face_up) for column in table.columns)
    position = columns, len(table.stock), len(table.waste), table.rules.passes and table.passes
    visits[position] += 1
    return Ending.REPEATED_POSITION if visits[position] == MOST_VISITS else None
