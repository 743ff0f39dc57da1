"""`klondike audit`."""

import json
from typing import Annotated

from typer import Option

from klondike.cli._options import ConfigFile, DealFile, Seed, VariantName, config_from, one_deal
from klondike.game._errors import printable
from klondike.players._catalogue import player_named


def audit(
    seed: Seed = None,
    deal: DealFile = None,
    variant: VariantName = "turn1",
    player: Annotated[str | None, Option(metavar="NAME", help="List this player's moves.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    config: ConfigFile = None,
) -> None:
    """Show one deal and how it was played. The referee checks every move."""
    settings = config_from(config)
    named = one_deal(seed, deal)
    variant = settings.variant_named(variant)
    player = player and player_named(player).name

    from klondike.audit._json import story_as_json
    from klondike.audit._story import tell
    from klondike.audit._text import story_as_text

    story = tell(named.deal, named.title, named.seed, settings, variant, player)
    print(json.dumps(story_as_json(story)) if as_json else printable(story_as_text(story)))
