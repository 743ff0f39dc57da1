"""A game by a user's own player, on the referee's table."""

import sys
from collections import Counter
from contextlib import redirect_stdout
from random import Random

from klondike.game._deal import Deal
from klondike.game._errors import InputError, PlayerError
from klondike.game._moves import CardMove, parse_move
from klondike.game._outcome import CARD_MOVE_CAP, Ending
from klondike.game._rules import Rules
from klondike.game._table import Table
from klondike.players._catalogue import Knowledge, Source
from klondike.players._own_files import class_in, fault_in
from klondike.players._view import view_of

# A player with memory may come back to a position for a reason, but not this often.
MOST_VISITS = 8


def play_own(
    deal: Deal, rules: Rules, name: str, source: Source, stream: int
) -> tuple[Table, Ending]:
    table, make_player = Table(deal, rules), class_in(source)
    luck = Random(f"{stream} {' '.join(map(str, deal.face_up))}")
    visits: Counter[object] = Counter()
    player = None
    while (ending := _ending_at(table, visits)) is None:
        legal = list(map(str, table.legal_moves()))
        if not legal:
            is_last_pass = table.passes == rules.passes
            return table, Ending.NO_PASSES_LEFT if is_last_pass else Ending.NO_PROGRESS
        view, number = (
            view_of(table, source.knowledge == Knowledge.MEMORY, luck),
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


def _ending_at(table: Table, visits: Counter[object]) -> Ending | None:
    if table.won:
        return Ending.WON
    if len(table.moves) >= CARD_MOVE_CAP == sum(isinstance(m, CardMove) for m in table.moves):
        return Ending.MOVE_CAP
    columns = tuple((len(column.face_down), *column.face_up) for column in table.columns)
    position = columns, len(table.stock), len(table.waste), table.rules.passes and table.passes
    visits[position] += 1
    return Ending.REPEATED_POSITION if visits[position] == MOST_VISITS else None
