"""JSON, in our form, in Solvitaire's, or as a flat list of 52 cards."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from klondike._deals.forms import Form, Lines
from klondike._deals.forms.json_piles import pile_from
from klondike._deals.forms.own_json import position_from_data
from klondike._deals.forms.solvitaire import position_from_solvitaire
from klondike._deals.rows import position_in_rows
from klondike._game.errors import InputError
from klondike._game.position import Position
from klondike._io.text import QUOTED

MOST_NESTING = 8


def _read(lines: Lines) -> Iterator[Position]:
    """One position, a list of them, or one after another."""
    text = "\n" * lines.at + "\n".join(lines.plain[lines.at :])
    lines.at, lines.begun_at = len(lines.plain), None
    brackets = re.findall(r"[\[\]{}]", re.sub(QUOTED, "", text))
    if max(accumulate(1 if mark in "[{" else -1 for mark in brackets)) > MOST_NESTING:
        raise InputError(f"the JSON is nested more than {MOST_NESTING} deep")
    for line, value in _values_in(re.sub(r",(?=\s*+[\]}])", " ", text)):  # a trailing comma
        if isinstance(value, list) and not _is_flat(value):
            yield from map(position_in_json, value)
        else:
            lines.begun_at = line
            yield position_in_json(value)
            lines.begun_at = None


def position_in_json(data: Any) -> Position:
    match data:
        case {"tableau": _, "tableau piles": _}:
            raise InputError(
                "ambiguous: it has both our `tableau` and Solvitaire's `tableau piles`"
            )
        case {"tableau": list()}:
            return position_from_data(data)
        case {"tableau piles": list()}:
            return position_from_solvitaire(data)
        case {"deal": dict(inner)}:  # as `klondike audit --json` prints it
            return position_in_json(inner)
        case list() if _is_flat(data):
            return position_in_rows(pile_from(data))
    raise InputError('expected {"tableau": [7 columns], "stock": [cards]}, or a list of 52 cards')


def _is_flat(data: list[Any]) -> bool:
    return bool(data) and isinstance(data[0], str)


def _values_in(text: str) -> Iterator[tuple[int, Any]]:
    """Each with the index of its first line."""
    # Python refuses to make an int of a long number.
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_int=float, strict=False)
    line = counted = end = 0
    while start := re.compile(r"[^\s,]").search(text, end):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise InputError(f"not valid JSON at line {error.lineno}: {error.msg}") from error
        yield line, value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        name = " ".join(key.lower().split())
        if name in data:
            raise InputError(f"ambiguous: the key {key!r} is given twice")
        data[name] = value
    return data


# A column of a text may start with a bracket too, as in `[9S] 8S`, but the first never does.
JSON = Form(lambda lines: lines.next.startswith(("{", "[")), _read)
