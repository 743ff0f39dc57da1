"""From a page's address to its game.

Deals from files and entered games are kept on this computer, so that an address can name one.
"""

import json
import re
import secrets
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from platformdirs import user_data_path

from klondike._audit.game import GameInPlay
from klondike._deals.choice import ChosenPosition, numbered_deal
from klondike._deals.forms.json import position_as_data, position_from_data
from klondike._fingerprints import digest
from klondike._game.errors import InputError
from klondike._game.rules import Rules
from klondike._game.sight import Seen, Shows
from klondike._game.table import RefereeTable
from klondike._io.files import save_text
from klondike._stages.settings import Config
from klondike._web.table.requests import Address, GameSoFar

_KEY = re.compile("[0-9a-f]{12}")


def laid_out(asked: GameSoFar, config: Config) -> tuple[ChosenPosition, RefereeTable]:
    """The game before its first step."""
    rules, sight = config.rules_of(asked.address.variant), config.sight_of(asked.address.variant)
    sight = replace(sight, shows=Shows.TOP) if asked.topOnly else sight
    chosen = _deal_at(asked.address, rules)
    return chosen, RefereeTable(chosen.position, rules, sight)


def resumed(asked: GameSoFar, config: Config) -> tuple[ChosenPosition, GameInPlay]:
    chosen, table = laid_out(asked, config)
    return chosen, GameInPlay(table, asked.steps)


def _deal_at(address: Address, rules: Rules) -> ChosenPosition:
    if address.deal is not None and address.kept is None:
        return _numbered_deal(address.deal, address.numbering, rules)
    if address.kept is not None and (address.deal, address.numbering) == (None, None):
        return _kept_deal(address.kept, rules)
    raise InputError("the address must name one deal, as in ?deal=2&variant=turn3")


@lru_cache(64)
def _numbered_deal(number: str, numbering: str | None, rules: Rules) -> ChosenPosition:
    """What the commands call a seed, the page calls a number."""
    try:
        return numbered_deal(number, numbering, rules)
    except InputError as error:
        raise InputError(re.sub(r"(?<=[a-z] )seed(?=s?\b)", "number", str(error))) from error


def keep(chosen: ChosenPosition, rules: Rules, is_mended: bool = False) -> str:
    """Store a deal, and return its key. Each mend gets a new one, so that no game is replaced."""
    position = chosen.position
    position.check_fits(rules)
    told = [sorted(places) for places in position.told]
    kept = {"title": chosen.title, "position": position_as_data(position), "told": told}
    key = secrets.token_hex(6) if is_mended else digest(kept)
    try:
        save_text(_path(key), json.dumps(kept))
    except OSError as error:
        raise InputError(
            f"cannot keep the deal in {_path(key).parent}: {error.strerror}"
        ) from error
    return key


def _kept_deal(key: str, rules: Rules) -> ChosenPosition:
    if not _KEY.fullmatch(key):
        raise InputError("this address is damaged or cut short: it names no deal that was kept")
    try:
        kept = json.loads(_path(key).read_bytes())
        position = position_from_data(kept["position"])
        if "told" in kept:
            stock, face_down = kept["told"]
            position = replace(
                position, told=Seen(frozenset(stock), frozenset(map(tuple, face_down)))
            )
        elif not kept["unseen"]:  # as version 0.2 kept it
            position = position.as_told(rules)
        return ChosenPosition(position, kept["title"], None)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError("this computer no longer has that deal. Open its file again") from error


def _path(key: str) -> Path:
    return user_data_path("klondike") / "deals" / f"{key}.json"
