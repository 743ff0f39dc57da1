"""What makes the search quick under each kind of rules. None of it can change a verdict.

The weights were found on seeds 20,001 to 28,000, most of them by an evolution strategy.
"""

from typing import NamedTuple

from klondike._game.rules import Rules

# With a waste; with a stock that is dealt onto the columns; and where any pile may move.
_WEIGHTS = {
    "home": (-26, -31, -31),
    "face_down": (147, 133, 123),
    "face_down_on_another": (16, -8, 13),
    "unbuilt": (-23, 150, 115),
    "unbuilt_on_lower": (19, 23, 10),
    "unbuilt_on_own_suit": (-30, 57, -26),
    "built_on_own_suit": (18, -4, 24),
    "in_stock": (85, -55, 0),
    "space": (-9, 41, -32),
    "passes": (1100, 0, 0),
    "in_waste": (70, 0, 0),
    "idle_step": (0, 1000, 0),
    "relaxed_rounds": (44, 9, 60),
}


class EasierGame(NamedTuple):
    low_ranks: int  # so many, from the Ace, are loose once they are uncovered
    cards_in_order: int


_DEEPER_INTO_THE_STOCK = ((10, 6), (8, 6), (6, 3), (8, 12), (3, 3), (5, 12), (0, 6), (0, 12))


def weights_for(rules: Rules) -> dict[str, int]:
    kind = 0 if rules.patience.has_waste else 1 if rules.patience.moves_only_runs else 2
    return {term: weights[kind] for term, weights in _WEIGHTS.items()}


def easier_games_for(rules: Rules) -> list[EasierGame]:
    """In the order that they are tried."""
    if not (rules.patience.has_waste and rules.patience.moves_only_runs):
        return []  # it saves nothing without a waste, and a low card may carry high ones
    if rules.draw > 1:
        return [EasierGame(*game) for game in _DEEPER_INTO_THE_STOCK]
    is_easiest = rules.passes is None and rules.returns
    return [EasierGame(ranks, 0) for ranks in (10, 8, 6, 3, 0) if ranks or not is_easiest]
