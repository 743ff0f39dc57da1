"""Deal files."""

import json
from pathlib import Path

from klondike._files import read_text
from klondike.deals._own_json import deal_from_data, write_json
from klondike.deals._own_text import write_text
from klondike.game._deal import Deal
from klondike.game._errors import InputError

WRITERS = {"text": write_text, "json": write_json}

_MOST_BYTES = 64 * 2**20


def read_deals(path: Path) -> list[Deal]:
    text = read_text(path, _MOST_BYTES)
    try:
        data = json.loads(text)
        return list(map(deal_from_data, data if data and isinstance(data, list) else [data]))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error
