"""The planner has one set of weights for each main variant. Importing this compiles nothing."""

from typing import NamedTuple


class Training(NamedTuple):
    """How a set of weights is learned."""

    draw: int
    passes: tuple[int | None, ...]  # batches of games take these limits in turn
    games: int
    nodes: int  # in each search
    rate: float = 0.015  # at the start; it falls to a tenth
    td_lambda: float = 0.4  # the weight of what really followed, against the next position's value
    first_seed: int = 1_100_000_001  # far above every seed that is reported on


TRAININGS = {
    "turn1": Training(1, (None,), games=1_000_000, nodes=3),
    "turn3": Training(3, (None,), games=1_500_000, nodes=4),
    "vegas1": Training(1, (1,), games=4_000_000, nodes=2),
    "vegas3": Training(3, (3,) * 8 + (2, 1), games=2_000_000, nodes=4),
}


class Lookahead(NamedTuple):
    nodes: int  # in the real search
    sampled_nodes: int  # in each search of a sample
    reach: int  # turns played in a sample
    rounds: int = 0  # of a race, at most; with none, the candidates are halved instead


LOOKAHEADS = {
    "turn1": Lookahead(16, 2, 3),
    "turn3": Lookahead(200, 4, 6, rounds=3),
    "vegas1": Lookahead(16, 2, 14, rounds=16),
    "vegas3": Lookahead(60, 2, 3),
}
