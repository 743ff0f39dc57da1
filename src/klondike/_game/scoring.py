"""Scoring schemes, as the points that each kind of move earns."""

from dataclasses import dataclass

from klondike._game.errors import pick_name


@dataclass(frozen=True)
class Scoring:
    name: str
    to_foundation: int
    from_foundation: int
    waste_to_tableau: int = 0
    turn_up_by_tableau_move: int = 0
    turn_up_by_foundation_move: int = 0
    redeal: int = 0
    free_passes: int = 1  # a redeal is scored only when it starts a later pass than this
    stake: int = 0  # dollars paid for the deal; with a stake, the score is in dollars
    floored: bool = True  # does the score stop at 0?


def scoring_scheme(name: str, draw: int) -> Scoring:
    """The named scheme. Windows charges for a redeal according to the draw."""
    schemes = [
        Scoring(
            "standard",
            to_foundation=10,
            from_foundation=-15,
            waste_to_tableau=5,
            turn_up_by_tableau_move=5,
            turn_up_by_foundation_move=5,
            redeal=-100 if draw == 1 else -20,
            free_passes=1 if draw == 1 else 4,
        ),
        Scoring("vegas", to_foundation=5, from_foundation=-5, stake=52, floored=False),
        Scoring(
            "basic", to_foundation=10, from_foundation=-10, turn_up_by_tableau_move=5, redeal=-2
        ),
    ]
    by_name = {scheme.name: scheme for scheme in schemes}
    return by_name[pick_name("scoring", name, by_name)]
