"""Seating each player but the planner at a batch of deals, with all that it may know."""

from functools import partial
from typing import Any

from klondike._engine.bridge import deal_from_row
from klondike._engine.compile import code_of, kernel
from klondike._game.errors import PlayerError
from klondike._game.outcome import Ending, outcome_of
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._players import baseline, guide, simple
from klondike._players.catalogue import Player, Source, Strategy
from klondike._players.loop import Batch, begin_game, play_out
from klondike._players.own import play_own, seated

_SLICE = 2048


def play_batch(batch: Batch, rules: Rules, player: Player) -> None:
    match player.strategy:
        case Strategy.SIMPLE:
            play = partial(_play_simple)
        case Strategy.GUIDE:
            play = partial(_play_guide, tips=player.tips.value)
        case Strategy.RANDOM | Strategy.GREEDY:
            at_random = player.strategy is Strategy.RANDOM
            play = partial(_play_baseline, state=baseline.Baseline.new(), at_random=at_random)
        case Strategy.OWN if player.source:
            return _play_own(batch, rules, player.name, player.source)
        case _:
            raise NotImplementedError(f"{player.strategy} has no seat")
    for some in batch.slices(_SLICE):
        play(some)
    return None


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


def _play_own(batch: Batch, rules: Rules, name: str, source: Source) -> None:
    with seated(name, source) as player:
        for place, (deal, row) in enumerate(zip(batch.deals, batch.rows, strict=True)):
            table = RefereeTable(deal_from_row(deal), rules)
            try:
                ending = play_own(table, player, batch.stream)
            except PlayerError as error:
                error.place = place
                raise
            write_outcome(row, table, ending)


def write_outcome(row: Any, table: RefereeTable, ending: Ending) -> None:
    for column, value in outcome_of(table)._asdict().items():
        row[column] = value
    row["ending"] = code_of(ending)
