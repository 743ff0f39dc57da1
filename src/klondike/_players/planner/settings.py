"""How far the planner looks, for each set of weights. Importing this compiles nothing."""

from math import inf, sqrt
from typing import NamedTuple

NODES = 40  # in the real search
_SAMPLE_COST = 0.003  # in value, at an effort of 1


class Lookahead(NamedTuple):
    nodes: int  # in each search of a sample
    reach: int  # turns played in a sample
    sample_cost: float = inf

    def at_effort(self, effort: int) -> "Lookahead":
        """The samples that are worth their cost grow about as the effort does."""
        return self._replace(sample_cost=_SAMPLE_COST / (effort * sqrt(effort)) if effort else inf)


LOOKAHEADS = {
    "turn1": Lookahead(2, 3),
    "turn3": Lookahead(3, 3),
    "vegas1": Lookahead(2, 8),
    "vegas3": Lookahead(2, 5),
}
