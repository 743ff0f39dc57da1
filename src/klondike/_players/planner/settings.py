"""The planner has one set of weights for each main variant. Importing this compiles nothing."""

from math import inf, sqrt
from typing import NamedTuple


class Training(NamedTuple):
    """How a set of weights is learned."""

    draw: int
    passes: tuple[int | None, ...]  # rounds of games take these limits in turn
    games: int
    nodes: int  # in each search
    rate: float = 0.004  # at the start; it falls to 0
    first_seed: int = 1_100_000_001  # far above every seed that is reported on


TRAININGS = {
    "turn1": Training(1, (None,), games=150_000, nodes=3),
    "turn3": Training(3, (None,), games=700_000, nodes=3, rate=0.003),
    "vegas1": Training(1, (1,) * 18 + (2, 3), games=300_000, nodes=2),
    "vegas3": Training(3, (3,) * 8 + (2, 1), games=700_000, nodes=3, rate=0.003),
}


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
