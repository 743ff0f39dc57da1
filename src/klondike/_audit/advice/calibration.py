"""From how the quick planner of the rollouts fares to how the real one would.

The real one gains at each card that is still to be turned up. `make calibration` fits by how much.
"""

import json
from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple

from klondike._game.table import RefereeTable
from klondike._players.planner.settings import weight_set_for

CALIBRATION = Path(__file__).with_suffix(".json")
FACE_DOWN_AT_FIRST = 21


class Edge(NamedTuple):
    """The real planner's, in one position."""

    log_odds: float  # added to those of a win
    gain: float  # a share, added to the points that are still to be earned

    def chance(self, rate: float) -> float:
        odds = exp(self.log_odds)
        return rate * odds / (rate * odds + 1 - rate)


def share_face_down(table: RefereeTable) -> float:
    return sum(len(column.face_down) for column in table.columns) / FACE_DOWN_AT_FIRST


def edge_at(table: RefereeTable) -> Edge:
    fitted, share = _fitted()[weight_set_for(table.rules)], share_face_down(table)
    return Edge(fitted["log_odds"] + fitted["more_log_odds"] * share, fitted["gain"] * share)


@cache
def _fitted() -> dict[str, dict[str, float]]:
    fitted: dict[str, dict[str, float]] = json.loads(CALIBRATION.read_bytes())
    return fitted
