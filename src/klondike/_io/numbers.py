"""Whole numbers and ranges, as people type them."""

import re
from decimal import Decimal

from klondike._game.errors import InputError

_GROUPED = r"\d{1,3}(?:,\d{3})+|\d{1,3}(?: \d{3})+"
_NUMBER = re.compile(
    rf"[+-]?(?:{_GROUPED}|\d+(?:_\d+)*(?:\.0|(?:\.\d+)?e\+?\d{{1,2}})?)", re.ASCII | re.IGNORECASE
)
_LONGEST = 100  # characters; Microsoft's deal numbers have 68


def whole_number(what: str, value: object, least: int, most: int) -> int:
    """Read `1000000`, `1_000_000`, `1,000,000` or `1e6`. `1.000` is ambiguous, so it is refused."""
    text = str(value).strip()
    if len(text) <= _LONGEST and _NUMBER.fullmatch(text):
        number = Decimal(re.sub("[ ,_]", "", text))
        if number == int(number) and least <= number <= most:
            return int(number)
    raise InputError(f"{what} must be a whole number from {least:,} to {most:,}, not {text!r}")


def seed_range(text: str, least: int, most: int) -> range:
    """Read `1-10000`, which includes both ends, or one seed."""
    ends = re.split(r"(?<=\d)\s*(?:[-\u2013]|\.\.)", text.strip(), maxsplit=1)
    try:
        first, last = (whole_number("a seed", end, least, most) for end in (ends[0], ends[-1]))
    except InputError as error:
        raise InputError(f"{text!r} is not a range of seeds like 1-10000: {error}") from error
    if first > last:
        raise InputError(f"the range {text!r} is empty: the first seed must not exceed the last")
    return range(first, last + 1)
