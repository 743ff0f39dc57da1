"""A deal: where each of the 52 cards starts."""

from collections import Counter
from dataclasses import dataclass

from klondike._game.cards import PACK, Card
from klondike._game.errors import InputError

COLUMNS = 7
STOCK_SIZE = 24


@dataclass(frozen=True)
class Deal:
    tableau: tuple[tuple[Card, ...], ...]  # seven columns, deepest card first
    stock: tuple[Card, ...]  # first drawn first

    def __post_init__(self) -> None:
        self._check_pack()
        sizes = [len(column) for column in self.tableau]
        if sizes != list(range(1, COLUMNS + 1)):
            raise InputError(f"the columns must hold 1 to 7 cards, in that order, not {sizes}")

    def _check_pack(self) -> None:
        counts = Counter(card for pile in (*self.tableau, self.stock) for card in pile)
        faults = {
            "repeated": [str(card) for card in PACK if counts[card] > 1],
            "missing": [str(card) for card in PACK if counts[card] == 0],
        }
        found = [
            f"{len(cards)} {'card is' if len(cards) == 1 else 'cards are'} {fault}: "
            + " ".join(cards)
            for fault, cards in faults.items()
            if cards
        ]
        if found:
            raise InputError("; ".join(found))

    @property
    def face_up(self) -> list[Card]:
        return [column[-1] for column in self.tableau]

    @property
    def face_down(self) -> list[Card]:
        return [card for column in self.tableau for card in column[:-1]]
