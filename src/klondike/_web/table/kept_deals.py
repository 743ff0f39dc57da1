"""Deals from files, and games that were entered. They stay here, so an address can name one."""

import json
from dataclasses import replace
from pathlib import Path

from platformdirs import user_data_path

from klondike._deals.choice import ChosenPosition
from klondike._deals.forms.own_json import position_as_data, position_from_data
from klondike._fingerprints import digest
from klondike._game.cards import parse_card
from klondike._game.errors import InputError
from klondike._game.rules import Rules
from klondike._io.files import save_text

KEY = r"^[0-9a-f]{12}$"


def keep(chosen: ChosenPosition, rules: Rules) -> str:
    """Its key."""
    position = chosen.position
    position.check_fits(rules)
    if position.unknown_count:
        rules.check_classic("a game with unknown cards")
    unseen = sorted(map(str, position.unseen))
    kept = {"title": chosen.title, "position": position_as_data(position), "unseen": unseen}
    key = digest(kept)
    try:
        save_text(_path(key), json.dumps(kept))
    except OSError as error:
        raise InputError(
            f"cannot keep the deal in {_path(key).parent}: {error.strerror}"
        ) from error
    return key


def kept_deal(key: str) -> ChosenPosition:
    try:
        kept = json.loads(_path(key).read_bytes())
        unseen = frozenset(map(parse_card, kept["unseen"]))
        position = replace(position_from_data(kept["position"]), unseen=unseen)
        return ChosenPosition(position, kept["title"], None)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError("this computer no longer has that deal. Open its file again") from error


def _path(key: str) -> Path:
    return user_data_path("klondike") / "deals" / f"{key}.json"
