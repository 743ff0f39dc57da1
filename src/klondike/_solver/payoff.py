"""What the cards that a solver brings home are worth."""

from typing import TypeVar

from klondike._game.scoring import Scoring

Cards = TypeVar("Cards", int, float)  # a count, or a mean


def payoff(scoring: Scoring, cards_home: Cards) -> Cards | None:
    """In dollars, if there is a stake and the cards home are all that is paid for."""
    extras = (
        scoring.to_foundation + scoring.from_foundation,
        scoring.waste_to_tableau,
        scoring.turn_up_by_tableau_move,
        scoring.turn_up_by_foundation_move,
        scoring.redeal,
    )
    pays_by_the_card = scoring.stake and scoring.to_foundation > 0 and not any(extras)
    return scoring.to_foundation * cards_home - scoring.stake if pays_by_the_card else None
