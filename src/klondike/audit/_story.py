"""One deal's story: its layout, and each game played on it, replayed by the referee."""

from dataclasses import dataclass

from klondike.game._deal import Deal
from klondike.game._moves import Move
from klondike.game._outcome import Outcome, outcome_of, replay
from klondike.game._rules import Rules
from klondike.players._catalogue import MAIN_PLAYERS, player_named
from klondike.players._games import play_game
from klondike.study._config import Config
from klondike.study._plan import game_task


@dataclass(frozen=True)
class Played:
    player: str
    knowledge: str
    moves: list[Move]
    outcome: Outcome
    ending: str


@dataclass(frozen=True)
class Story:
    deal: Deal
    title: str
    seed: int | None
    variant: str
    rules: Rules
    games: list[Played]
    in_detail: bool  # one game was asked for, move by move


def tell(
    deal: Deal, title: str, seed: int | None, config: Config, variant: str, player: str | None
) -> Story:
    rules = config.variants[variant].rules
    players = [player_named(player)] if player else [p for p in MAIN_PLAYERS if p.can_play(rules)]
    games = []
    for each in players:
        game = play_game(deal, rules, each, game_task(config, variant, each.name).random_stream)
        outcome = outcome_of(replay(deal, rules, game.moves))
        games.append(Played(each.name, each.knowledge, game.moves, outcome, game.ending))
    return Story(deal, title, seed, variant, rules, games, in_detail=bool(player))
