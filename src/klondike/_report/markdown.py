"""The Markdown that the templates share. Its few HTML tags are ones that GitHub shows too."""

import re
from collections.abc import Iterable
from itertools import compress


def heading(*names: str) -> str:
    """A table's first two lines. A name that ends in a colon is a column of numbers."""
    rules = ["--:" if name.endswith(":") else "---" for name in names]
    return f"{_line(name.removesuffix(':') for name in names)}\n{_line(rules)}"


def cells(*values: object) -> str:
    """A row of a table. Whole numbers get their commas, and anything false is left blank."""
    return _line(f"{value:,}" if type(value) is int else str(value or "") for value in values)


def only(shown: Iterable[object], *columns: object) -> list[object]:
    """The columns that this study has something for."""
    return list(compress(columns, shown))


def noted(figure: str, *notes: str) -> str:
    """A cell with small print beneath its figure."""
    return "<br>".join([figure, *(f"<sub>{note}</sub>" for note in notes if note)])


def code(text: str) -> str:
    return text and f"`{text}`"


def escaped(text: str) -> str:
    """A user's text, so that none of it is taken for Markdown or HTML."""
    return re.sub(r"[\\`*_\[\]<>&~|$#]", r"\\\g<0>", text)


def anchor(title: str) -> str:
    """A heading's anchor, as GitHub makes it."""
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def contents(text: str) -> str:
    sections = re.findall(r"^## (.+)", text, re.MULTILINE)
    return "\n".join(f"{n}. [{title}](#{anchor(title)})" for n, title in enumerate(sections, 1))


def _line(texts: Iterable[str]) -> str:
    return f"| {' | '.join(texts)} |"
