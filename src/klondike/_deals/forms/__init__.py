"""The forms that a file of deals may have. Here is what they share: lines, and cards' names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

from klondike._deals.numberings import in_rows, laid_out
from klondike._game.cards import PACK, RANKS, SUIT_LETTERS, UNKNOWN, Card, parse_card
from klondike._game.errors import pick_name
from klondike._game.position import Pile, Position
from klondike._io.text import without_comments

MOST_PASSES_BEGUN = 1_000_000

_BY_NAME = {"?": UNKNOWN, "??": UNKNOWN} | {
    name: card
    for card in PACK
    for rank in (RANKS[card.rank - 1], str(card.rank))
    for name in (rank + card.suit, card.suit + rank)
}
_RUN_TOGETHER = re.compile(rf"(?:10|[{RANKS}])[CHSD]|\?\?")

RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
_SUIT_WORD = re.compile("club|heart|spade|diamond", re.I)
_SUIT, _RANK = rf"({_SUIT_WORD.pattern})s?", rf"({'|'.join(RANK_WORDS)}|1[0-3]|[1-9{RANKS}])"
_IN_WORDS = re.compile(
    rf"\b(?:{_RANK}[ \t_-]+(?:of[ \t_-]+)?{_SUIT}|{_SUIT}[ \t_-]+{_RANK})\b", re.I
)


def _without_words(text: str) -> str:
    """With a short name for each card that is in words, as `Ace of Spades` or `Spades Ace`."""

    def short(words: re.Match[str]) -> str:
        rank, suit = (words[1] or words[4]).lower(), words[2] or words[3]
        return f"{RANK_WORDS.index(rank) + 1 if rank in RANK_WORDS else rank}{suit[0]}".upper()

    return _IN_WORDS.sub(short, text) if _SUIT_WORD.search(text) else text


@lru_cache(1024)  # A large file has a million cards.
def card_named(name: str) -> Card:
    """A card as any program writes it: `TD`, `10d`, `13d`, `dk`, `K♦`, and `??` or `?`."""
    plain = _without_words(name.strip()).upper().translate(SUIT_LETTERS)
    return _BY_NAME.get(plain) or parse_card(name)


def words_in(text: str) -> list[str]:
    """The names of the cards in a text. They may be apart, or run together as in `5♣3♣6♦`."""
    words = []
    for word in re.findall(r"[^\s,;<>\[\]|]+", text):
        if word in _BY_NAME:
            words.append(word)
            continue
        plain = word.upper().translate(SUIT_LETTERS)
        parts = [] if plain in _BY_NAME else _RUN_TOGETHER.findall(plain)
        words += parts if "".join(parts) == plain and parts else [word]
    return words


def cards_in(text: str) -> Pile:
    return tuple(map(card_named, words_in(text)))


def names_of(cards: Pile) -> str:
    return " ".join(map(str, cards))


@dataclass
class Dealing:
    """How a bare shuffle is laid out, which a file cannot say."""

    by_columns: bool = False
    draws_last: bool = False
    is_used: bool = False  # once one has been read

    @classmethod
    def named(cls, dealt: str, drawn: str) -> Self:
        return cls(
            pick_name("way to deal", dealt, ("rows", "columns")) == "columns",
            pick_name("card to draw first", drawn, ("first", "last")) == "last",
        )

    def lay_out(self, pack: Pile) -> Position:
        self.is_used = True
        position = laid_out(pack, sorted(in_rows()) if self.by_columns else in_rows())
        return replace(position, stock=position.stock[::-1]) if self.draws_last else position


class Lines:
    """A file's lines, and how far they have been read."""

    def __init__(self, text: str, dealing: Dealing) -> None:
        self.raw, self.dealing = text.split("\n"), dealing
        self.plain = without_comments(_without_words(text))
        self.at = 0
        self.begun_at: int | None = 0  # the first line of the position being read, if known

    def skip_blanks(self) -> bool:
        """Go on to the next line that is not blank, and say whether there is one."""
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
    """How to recognise one form, and how to read it."""

    starts_at: Callable[[Lines], object]  # true if the next lines have this form
    read: Callable[[Lines], Iterator[Position]]  # The caller checks the positions.
    may_be_notes: bool = True  # of a player, who then knows the cards that they name
