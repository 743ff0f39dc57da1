"""The planner has one set of weights for each main variant. Importing this compiles nothing."""

from typing import NamedTuple

from klondike.game._rules import Rules


class Course(NamedTuple):
    """How a set of weights is learned."""

    draw: int
    passes: tuple[int | None, ...]  # batches of games take these limits in turn
    games: int
    nodes: int  # in each search
    rate: float = 0.015  # at the start; it falls to a tenth
    trust: float = 0.4  # in what really followed, against the value of the next position
    first_seed: int = 1_100_000_001  # far above every seed that is reported on


COURSES = {
    "turn1": Course(1, (None,), games=1_000_000, nodes=3),
    "turn3": Course(3, (None,), games=1_500_000, nodes=4),
    "vegas1": Course(1, (1,), games=4_000_000, nodes=2),
    "vegas3": Course(3, (3,) * 8 + (2, 1), games=2_000_000, nodes=4),
}


class Search(NamedTuple):
    nodes: int  # in the real search
    sampled_nodes: int  # in each search of a sample
    reach: int  # turns played in a sample
    rounds: int = 0  # of a race, at most; with none, the rivals are halved instead


SEARCHES = {
    "turn1": Search(16, 2, 3),
    "turn3": Search(200, 4, 6, rounds=3),
    "vegas1": Search(16, 2, 14, rounds=16),
    "vegas3": Search(60, 2, 3),
}


def school_for(rules: Rules) -> str:
    """The main variant whose weights serve under these rules."""
    return f"{'vegas' if rules.passes else 'turn'}{1 if rules.draw == 1 else 3}"
