"""Cards, and which may lie on which."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from klondike._game.errors import InputError, Message

RANKS = "A23456789TJQK"
SUITS = "CHSD"
ACE, KING = 1, 13

SUIT_LETTERS = str.maketrans("♣♥♠♦♧♡♤♢", SUITS * 2, "\ufe0e\ufe0f")


class Card(NamedTuple):
    rank: int
    suit: str

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit if self.rank else "??"

    @property
    def is_red(self) -> bool:
        return self.suit in "HD"

    def fits_on(self, parent: "Card") -> bool:
        """Under classic rules, in alternate colours."""
        return self.rank == parent.rank - 1 and self.is_red != parent.is_red


# The order before shuffling. A card's place here is also its number in kernels and in traces.
PACK = tuple(Card(rank, suit) for rank in range(ACE, KING + 1) for suit in SUITS)
CARD_NUMBERS = {card: number for number, card in enumerate(PACK)}

UNKNOWN = Card(0, "?")  # one that the user cannot name. It fits nowhere, and nothing fits on it

_BY_NAME = {str(card): card for card in PACK}


def parse_card(text: str) -> Card:
    """Read `TD`, and the ways people type it: `td`, `10D`, `10♦`."""
    name = text.strip().upper().translate(SUIT_LETTERS).replace("10", "T")
    if name not in _BY_NAME:
        raise InputError(
            f"{text[:20]!r} is not a card. Write a rank ({RANKS}), then a suit ({SUITS})"
        )
    return _BY_NAME[name]


def check_packs(cards: Iterable[Card], packs: int) -> None:
    """Each card must be there once for each pack, or have an unknown one to stand for it."""
    counts = Counter(cards)
    unknown = counts.pop(UNKNOWN, 0)
    for stray in counts.keys() - set(PACK):
        raise InputError(f"no card has the rank and suit {tuple(stray)}")
    if max(counts.values(), default=0) > packs or counts.total() + unknown != packs * len(PACK):
        raise InputError(_faults_of_packs(counts, unknown, packs))


def _faults_of_packs(counts: Counter[Card], unknown: int, packs: int) -> Message:
    held, is_whole = counts[PACK[0]], len(counts) == len(PACK) and len({*counts.values()}) == 1
    if is_whole and not unknown:
        return (
            f"it has {held} whole {'pack' if held == 1 else 'packs'} of cards. Only Double "
            "Klondike, with its nine columns, has two, and the other games have one"
        )
    too_often = "repeated" if packs == 1 else f"there more than {packs} times"
    faults = {too_often: [str(card) for card in PACK if counts[card] > packs]}
    if not unknown:
        faults["missing"] = [str(card) for card in PACK for _ in range(packs - counts[card])]
    found = [
        f"{len(names)} {'card is' if len(names) == 1 else 'cards are'} {fault}: {' '.join(names)}"
        for fault, names in faults.items()
        if names
    ]
    total, size = counts.total() + unknown, packs * len(PACK)
    return "; ".join(found) or f"with its {unknown} ?? it has {total} cards, not {size}"
