"""A table as the pages draw it."""

from typing import Any

from klondike._audit.narration import score_in_words
from klondike._game.cards import UNKNOWN, Card
from klondike._game.rules import Rules
from klondike._game.sight import USUAL_SIGHT, Sight
from klondike._game.table import RefereeTable


def layout_of(rules: Rules, sight: Sight = USUAL_SIGHT) -> dict[str, Any]:
    """Which piles a page must make room for."""
    patience = rules.patience
    return {
        "shown": sight.cards_shown(rules),
        "columns": patience.columns,
        "packs": patience.packs,
        "hasStock": patience.stock_size > 0,
        "hasWaste": patience.has_waste,
    }


def frame_of(table: RefereeTable, reveals: bool) -> dict[str, Any]:
    """The cards as they lie: the stock, waste, foundations and columns, each deepest first."""

    def face_down(cards: list[Card]) -> list[Card]:
        return cards if reveals else [UNKNOWN] * len(cards)

    # A player's own notes name the cards that they know, and a dealer's list must not.
    is_whole = reveals or table.start.unknown_count
    waste = table.waste if is_whole else list(table.position.with_only(table.seen).waste)
    piles = [face_down(table.stock), waste, *table.foundations.values()]
    piles += [face_down(column.face_down) + column.face_up for column in table.columns]
    return {
        "piles": " ".join("".join(map(str, pile)) for pile in piles),
        "down": [len(column.face_down) for column in table.columns],
        "score": score_in_words(table.score, table.rules),
        "pass": table.passes,
    }
