"""Reading users' text files, and tidying text that was typed or pasted."""

import re
from math import inf
from pathlib import Path

from klondike._game.errors import InputError

# The likeliest first. Left to choose, the library takes a short file for Chinese.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]

# What word processors and web pages put in place of plain spaces and quotes.
_PLAIN = str.maketrans("\u00a0\u202f\u201c\u201d\u2018\u2019", "  \"\"''")

# What comes along with text that is pasted: a Markdown fence, a terminal's colour codes, and marks
# that do not show.
_PASTED = re.compile(r"^```[\w-]* *$|\x1b\[[\d;]*m|[\ufeff\u200b\x1a]", re.MULTILINE)

# A text in double quotes, which runs to the end of its line if it is never closed. The possessive
# group must never fail halfway, since Python before 3.11.5 would keep what it had matched.
QUOTED = r'"(?:[^"\\\n]|\\.?)*+"?'

_QUOTED_OR_COMMENT = re.compile(rf"({QUOTED})|(?:#|//).*")


def read_text(path: Path, most_bytes: int) -> str:
    """A file's text as it is written, whatever its encoding and line ends."""
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(raw) > most_bytes:
        raise InputError(f"{path} is larger than the limit of {most_bytes:,} bytes")
    return decoded(raw, str(path))


def decoded(raw: bytes, name: str) -> str:
    """The text of a file's content, with Unix line ends."""
    from charset_normalizer import from_bytes  # a command that reads no file need not load it

    readings = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=inf)
    found = min(readings, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if found is None or "\0" in str(found):
        raise InputError(f"{name} is not a text file, or is cut short. Save it as UTF-8")
    return str(found).replace("\r\n", "\n").replace("\r", "\n")


def tidied(text: str) -> str:
    """Pasted cards or moves, with plain quotes and spaces, and no fences or colour codes."""
    return unpasted(text.translate(_PLAIN))


def unpasted(text: str) -> str:
    """Without what pasting brings along, and otherwise as it was written."""
    return _PASTED.sub("", text)


def without_comments(text: str) -> list[str]:
    """Each line, stripped of its comment, which starts with # or // outside quotes."""
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if "#" in line or "//" in line:  # The pattern is slow on a large file of JSON.
            lines[index] = _QUOTED_OR_COMMENT.sub(r"\1", line)
    return [line.strip() for line in lines]
