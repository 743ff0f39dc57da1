"""Reading text as people save it."""

import json
import re
from math import inf
from pathlib import Path

from klondike._game.errors import InputError

# What word processors and web pages put in place of plain spaces and quotes.
_PLAIN = str.maketrans("\u00a0\u202f\u201c\u201d\u2018\u2019", "  \"\"''", "\ufeff\u200b\x1a")

# What comes along with text that is pasted: a Markdown fence, or a terminal's colour codes.
_PASTED = re.compile(r"^```[\w-]* *$|\x1b\[[\d;]*m", re.MULTILINE)

# To the end of its line if it is never closed. The group never fails halfway, which a possessive
# one must not: Python before 3.11.5 would keep what it had matched.
QUOTED = r'"(?:[^"\\\n]|\\.?)*+"?'

_QUOTED_OR_COMMENT = re.compile(rf"({QUOTED})|(?:#|//).*")


def read_text(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(raw) > most_bytes:
        raise InputError(f"{path} is larger than the limit of {most_bytes:,} bytes")
    return plain_text(raw, str(path))


def plain_text(raw: bytes, name: str) -> str:
    """A user's file, whatever its encoding and line ends."""
    from charset_normalizer import from_bytes  # it is slow to import, and few commands need it

    # Left to choose among them all, it takes a short file for Chinese.
    encodings = [json.detect_encoding(raw).removesuffix("-sig"), "cp1252"]
    matches = from_bytes(raw, cp_isolation=encodings, threshold=inf)
    found = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if found is None:
        raise InputError(f"{name} is not a text file, or is cut short")
    text = str(found)
    text = text.replace("\r\n", "\n").replace("\r", "\n").translate(_PLAIN)
    return _PASTED.sub("", text)


def without_comments(text: str) -> list[str]:
    """Each line, stripped. A comment starts with # or //, outside quotes."""
    return [line.strip() for line in _QUOTED_OR_COMMENT.sub(r"\1", text).split("\n")]
