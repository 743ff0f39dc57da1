"""Seating each player but the planner at a batch of deals, with all that it may know."""

from functools import partial

from klondike._engine.compile import kernel
from klondike._game.rules import Rules
from klondike._players import baseline, guide, simple
from klondike._players.catalogue import Player, Strategy
from klondike._players.loop import Batch, begin_game, play_out
from klondike._players.own_games import play_own_games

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
            batch.rows[:] = play_own_games(
                batch.deals, rules, player.name, player.source, batch.stream
            )
            return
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
