"""Whole numbers and ranges, as people type them."""

import re
from decimal import Decimal

from klondike._game.errors import InputError

_GROUPED = r"\d{1,3}(?:,\d{3})+|\d{1,3}(?: \d{3})+"
_NUMBER = re.compile(
    rf"[+-]?(?:{_GROUPED}|\d+(?:_\d+)*(?:\.0|(?:\.\d+)?e\+?\d{{1,2}})?)", re.ASCII | re.IGNORECASE
)
# Digits in groups might be a list of numbers, unless a group starts with 0, as in 10,000.
_GROUP, _NO_NUMBER_ALONE = re.compile(r"\d[, ]\d{3}"), re.compile(r"\d[, ]0")
_LONGEST = 100  # characters; Microsoft's deal numbers have 68


def whole_number(what: str, value: object, least: int, most: int) -> int:
    """Read `1000000`, `1_000_000`, `1,000,000` or `1e6`. `1.000` is ambiguous, so it is refused."""
    text = str(value).strip()
    if len(text) <= _LONGEST and _NUMBER.fullmatch(text):
        number = Decimal(re.sub("[ ,_]", "", text))
        if number == int(number) and least <= number <= most:
            return int(number)
    raise InputError(f"{what} must be a whole number from {least:,} to {most:,}, not {text!r}")


def seed_number(what: str, text: str, least: int, most: int) -> int:
    """Read one seed. `100,200` is refused, since it may be meant as two."""
    seed = whole_number(what, text, least, most)
    _check_is_no_list(text)
    return seed


def seed_range(text: str, least: int, most: int) -> range:
    """Read `1-10000`, which includes both ends, or one seed."""
    ends = re.split(r"(?<=\d)\s*(?:[-\u2013]|\.\.)", text.strip(), maxsplit=1)
    try:
        first, last = (whole_number("a seed", end, least, most) for end in (ends[0], ends[-1]))
    except InputError as error:
        raise InputError(f"{text!r} is not a range of seeds like 1-10000: {error}") from error
    _check_is_no_list(text)
    if first > last:
        raise InputError(f"the range {text!r} is empty: the first seed must not exceed the last")
    return range(first, last + 1)


def _check_is_no_list(text: str) -> None:
    if _GROUP.search(text) and not _NO_NUMBER_ALONE.search(text):
        raise InputError(
            f"{text.strip()!r} is ambiguous: it may be a list of seeds, which cannot be given. "
            f"If you mean {re.sub('[, ]', '', text)}, write that"
        )
