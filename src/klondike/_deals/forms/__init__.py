"""One reader for each form that a file of deals or positions may have."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from klondike._game.position import Position
from klondike._io.text import without_comments


class Lines:
    """A file's lines, and how far they have been read."""

    def __init__(self, text: str) -> None:
        self.raw = text.split("\n")
        self.plain = without_comments(text)
        self.at = 0
        self.begun_at: int | None = 0  # the position that is being read, where that can be told

    def skip_blanks(self) -> bool:
        """Is a line left?"""
        while self.at < len(self.plain) and not self.plain[self.at]:
            self.at += 1
        return self.at < len(self.plain)

    @property
    def next(self) -> str:
        return self.plain[self.at]

    def ahead(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, each with its index. This reads none of them."""
        return ((i, self.plain[i]) for i in range(self.at, len(self.plain)) if self.plain[i])


class Form(NamedTuple):
    starts_at: Callable[[Lines], object]  # true if the next lines have this form
    read: Callable[[Lines], Iterator[Position]]  # as many as it takes. They are checked later
