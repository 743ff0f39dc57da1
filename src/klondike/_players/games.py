"""Whole games, by any player."""

from functools import partial
from typing import Any, NamedTuple

from klondike._classic.bridge import deal_from_row, moves_from
from klondike._game.deal import Deal
from klondike._game.errors import PlayerError
from klondike._game.moves import Move
from klondike._game.outcome import Ending, outcome_of
from klondike._game.position import Position
from klondike._game.rules import Rules
from klondike._game.sight import USUAL_SIGHT, Sight
from klondike._game.table import RefereeTable
from klondike._kernels.compile import Array, code_of, kernel
from klondike._players import baseline, guide, simple
from klondike._players.catalogue import Player, Source, Strategy
from klondike._players.column_loop import Playing, play_on_columns, play_on_columns_from
from klondike._players.loop import Batch, GameRow, batch_from, begin_game, new_batch, play_out
from klondike._players.own import play_own, seated

_SLICE = 2048  # deals; Ctrl-C is not seen inside a kernel


class Playout(NamedTuple):
    moves: list[Move]
    ending: Ending


def play_games(
    deals: Array, rules: Rules, player: Player, stream: int, sight: Sight = USUAL_SIGHT
) -> Array:
    """A GameRow for each deal."""
    if player.source:
        return play_own_games(deals, rules, sight, player.name, player.source, stream)
    if playing := _on_columns(player, rules):
        return play_on_columns(deals, rules, sight, playing)
    batch = new_batch(deals, rules, sight, stream)
    if player.strategy is Strategy.PLANNER:
        from klondike._players.planner.planning import play_planned

        play_planned(batch, rules, sight, player.effort or 0)
    else:
        play_batch(batch, player)
    return batch.rows


def play_game(
    start: Deal | Position, rules: Rules, player: Player, stream: int, sight: Sight = USUAL_SIGHT
) -> Playout:
    return play_from(RefereeTable(start, rules, sight), player, stream)


def play_from(table: RefereeTable, player: Player, stream: int) -> Playout:
    """The rest of a game, with its moves written out for the referee. The table is untouched."""
    if player.source:
        with seated(player.name, player.source) as own:
            played = table.copy()
            ending = play_own(played, own, stream)
        return Playout(played.moves[len(table.moves) :], ending)
    if playing := _on_columns(player, table.rules):
        row, transcript = play_on_columns_from(table, playing)
    else:
        batch = batch_from(table, stream)
        _play_on(batch, table, player)
        row, transcript = batch.rows[0], batch.transcript
    return Playout(moves_from(transcript[: row.moves]), list(Ending)[row.ending])


def _on_columns(player: Player, rules: Rules) -> Playing | None:
    """How it plays on real columns, unless it plays these rules on sets of cards."""
    if player.strategy is Strategy.LOOKAHEAD:
        from klondike._players.lookahead import playing_as

        return playing_as(player)
    if rules.is_classic:
        return None
    from klondike._players.column_simple import play_simple

    player.check_can_play(None, rules)
    return play_simple


def _play_on(batch: Batch, table: RefereeTable, player: Player) -> None:
    if player.strategy is Strategy.PLANNER:
        from klondike._players.planner.planning import Spare, new_planner, play, weight_set_at

        play(batch, new_planner(weight_set_at(table), player.effort or 0), Spare.new())
    else:
        play_batch(batch, player)


# Games by a user's own player


def play_own_games(
    deals: Array, rules: Rules, sight: Sight, name: str, source: Source, stream: int
) -> Array:
    """A GameRow for each deal."""
    rows = GameRow.zeros(len(deals))
    with seated(name, source) as player:
        for place, (deal, row) in enumerate(zip(deals, rows, strict=True)):
            table = RefereeTable(deal_from_row(deal, rules.patience), rules, sight)
            try:
                ending = play_own(table, player, stream)
            except PlayerError as error:
                error.place = place
                raise
            write_outcome(row, table, ending)
    return rows


def write_outcome(row: Any, table: RefereeTable, ending: Ending) -> None:
    for column, value in outcome_of(table)._asdict().items():
        row[column] = value
    row["ending"] = code_of(ending)


# Games by the compiled players that follow rules


def play_batch(batch: Batch, player: Player) -> None:
    """Fill in the batch's rows. Each player is handed only what it may know."""
    match player.strategy:
        case Strategy.SIMPLE:
            play = partial(_play_simple)
        case Strategy.GUIDE:
            play = partial(_play_guide, tips=player.tips.value)
        case Strategy.RANDOM | Strategy.GREEDY:
            at_random = player.strategy is Strategy.RANDOM
            play = partial(_play_baseline, state=baseline.Baseline.new(), at_random=at_random)
        case _:
            raise NotImplementedError(f"{player.strategy} has no seat")
    for some in batch.slices(_SLICE):
        play(some)


@kernel
def _play_simple(batch: Batch) -> None:
    for index in range(len(batch.deals)):
        begin_game(batch, index)
        play_out(batch, index, simple.choose, ())


@kernel
def _play_guide(batch: Batch, tips: int) -> None:
    for index in range(len(batch.deals)):
        begin_game(batch, index)
        play_out(batch, index, guide.choose, (tips,))


@kernel
def _play_baseline(batch: Batch, state: baseline.Baseline, at_random: bool) -> None:
    for index in range(len(batch.deals)):
        begin_game(batch, index)
        baseline.start(state, batch.position.visible, batch.stream)
        play_out(batch, index, baseline.choose, (batch.position.memory, state, at_random))
