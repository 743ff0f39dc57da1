"""How much better one does by following the advice than the quick player that prices it.

`make calibration` fits it.
"""

import json
from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple

from klondike._game.rules import Rules
from klondike._game.table import RefereeTable

CALIBRATION = Path(__file__).with_name("calibration.json")


class Edge(NamedTuple):
    log_odds: float  # added to those of a win
    gain: float  # a share, added to the points that are still to be earned

    def chance(self, rate: float) -> float:
        odds = exp(self.log_odds)
        return rate * odds / (rate * odds + 1 - rate)


def fit_for(rules: Rules) -> str:
    """The name of the fit that serves these rules."""
    if rules.is_classic:
        return "classic"
    return "with a waste" if rules.patience.has_waste else rules.game


def share_to_come(table: RefereeTable) -> float:
    """Of the cards that come into the columns unseen."""
    patience, face_down = table.rules.patience, sum(len(c.face_down) for c in table.columns)
    if patience.has_waste:
        return face_down / sum(patience.face_down)
    return (face_down + len(table.stock)) / (sum(patience.face_down) + patience.stock_size)


def edge_at(table: RefereeTable) -> Edge:
    """The advice gains a little at each card that is still to come."""
    fitted, share = _fits()[fit_for(table.rules)], share_to_come(table)
    return Edge(fitted["log_odds"] * share, fitted["gain"] * share)


@cache
def _fits() -> dict[str, dict[str, float]]:
    fits: dict[str, dict[str, float]] = json.loads(CALIBRATION.read_bytes())
    return fits
