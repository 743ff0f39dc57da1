"""A story as one JSON object. docs/commands.md lists its keys."""

from dataclasses import asdict
from typing import Any

from klondike.audit._story import Played, Story
from klondike.deals._own_json import deal_as_data
from klondike.game._opening import opening_of


def story_as_json(story: Story) -> dict[str, Any]:
    about = {
        "seed": story.seed,
        "deal": deal_as_data(story.deal),
        "opening": opening_of(story.deal)._asdict(),
        "variant": story.variant,
        "rules": asdict(story.rules),
    }
    games = [_game(game) for game in story.games]
    return about | (games[0] if story.in_detail else {"games": games})


def _game(game: Played) -> dict[str, Any]:
    return {
        "player": game.player,
        "knowledge": game.knowledge,
        **game.outcome._asdict(),
        "ending": game.ending,
        "moves": list(map(str, game.moves)),
    }
