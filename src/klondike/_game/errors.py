"""Errors whose message is meant for the user."""

from collections.abc import Iterable
from difflib import get_close_matches

# Words for a person. Where a function returns this, rewording it changes no record's fingerprint.
Message = str

_LONGEST_MESSAGE = 2000


class InputError(ValueError):
    """Something the user gave cannot be used. The message says what, and what is allowed."""

    def __str__(self) -> Message:
        """The middle of a long message is cut out, since it may quote a huge input."""
        message, half = super().__str__(), _LONGEST_MESSAGE // 2
        is_short = len(message) <= _LONGEST_MESSAGE
        return message if is_short else f"{message[:half]} [...] {message[-half:]}"


class MalformedMoveError(InputError):
    """The text is not a move in the notation."""


class IllegalMoveError(InputError):
    """The move is well formed, but the rules forbid it on this table."""


class PlayerError(InputError):
    """A user's own player broke a rule, or failed."""

    place = 0  # where in its batch the deal is


class MismatchError(Exception):
    """A stored record is not what the referee, or another record, says it must be."""


class StudyFailedError(Exception):
    """A run of the workflow cannot go on."""


def unknown_name(kind: str, name: str, allowed: Iterable[str]) -> InputError:
    names = list(allowed)
    close = get_close_matches(name[:100].lower(), names, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    return InputError(f"unknown {kind} {name!r}.{hint} Allowed: {', '.join(names)}")


def pick_name(kind: str, name: str, allowed: Iterable[str]) -> str:
    """The allowed name that the user means, whatever its letter case."""
    names = list(allowed)
    wanted = str(name).strip().lower()
    if wanted not in names:
        raise unknown_name(kind, str(name), names)
    return wanted
