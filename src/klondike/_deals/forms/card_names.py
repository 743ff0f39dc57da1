"""Cards as other programs write them: `TD`, `10d`, `13d`, `dk`, `K♦`, and `??` or `?`."""

import re

from klondike._game.cards import PACK, RANKS, SUIT_LETTERS, UNKNOWN, Card, parse_card
from klondike._game.position import Pile

_BY_NAME = {"?": UNKNOWN, "??": UNKNOWN} | {
    name: card
    for card in PACK
    for rank in (RANKS[card.rank - 1], str(card.rank))
    for name in (rank + card.suit, card.suit + rank)
}
_RUN_TOGETHER = re.compile(rf"(?:10|[{RANKS}])[CHSD]|\?\?")


def card_named(name: str) -> Card:
    return _BY_NAME.get(name.strip().upper().translate(SUIT_LETTERS)) or parse_card(name)


def words_in(text: str) -> list[str]:
    """Cards may be apart, or run together as in `5♣3♣6♦`."""
    words = []
    for word in re.findall(r"[^\s,;<>\[\]|]+", text):
        plain = word.upper().translate(SUIT_LETTERS)
        parts = [] if plain in _BY_NAME else _RUN_TOGETHER.findall(plain)
        words += parts if "".join(parts) == plain and parts else [word]
    return words


def cards_in(text: str) -> Pile:
    return tuple(map(card_named, words_in(text)))


def names_of(cards: Pile) -> str:
    return " ".join(map(str, cards))
