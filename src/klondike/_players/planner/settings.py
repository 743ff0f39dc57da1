"""The planner's settings for each set of weights: how far it looks, and how it learns.

Importing this compiles nothing.
"""

from math import inf, sqrt
from typing import NamedTuple

from klondike._game.rules import Rules
from klondike._game.sight import Shows, Sight

NODES = 40  # in the real search
_SAMPLE_COST = 0.003  # in value, at an effort of 1


def weight_set_for(rules: Rules, sight: Sight) -> str:
    """The variant whose weights serve in this game."""
    name = f"{'vegas' if rules.passes else 'turn'}{1 if rules.draw == 1 else 3}"
    return f"{name}-top" if sight.in_effect(rules).shows is Shows.TOP else name


class Lookahead(NamedTuple):
    nodes: int  # in each search of a sample
    reach: int  # turns played in a sample
    # Where a value is a chance v, a sample's cost is multiplied by this over v(1 - v).
    usual_doubt: float = 0.0
    sample_cost: float = inf

    def at_effort(self, effort: int) -> "Lookahead":
        """The samples that are worth their cost grow about as the effort does."""
        return self._replace(sample_cost=_SAMPLE_COST / (effort * sqrt(effort)) if effort else inf)


LOOKAHEADS = {
    "turn1": Lookahead(2, 3, 0.105),
    "turn3": Lookahead(3, 3, 0.18),
    "vegas1": Lookahead(2, 8),
    "vegas3": Lookahead(2, 5),
    "turn3-top": Lookahead(2, 3, 0.15),
    "vegas3-top": Lookahead(2, 5),
}


# Adding a set changes its games, so its records must then be made again.
IN_FIXED_POINT = ("turn1", "turn3", "turn3-top")


# Training. No record rests on these settings, only on the weights that they give.


class Training(NamedTuple):
    """How a set of weights is learned."""

    draw: int
    passes: tuple[int | None, ...]  # rounds of games take these limits in turn
    games: int
    nodes: int  # in each search
    rate: float = 0.004  # at the start; it falls to 0
    first_seed: int = 1_100_000_001  # far above every seed that is reported on
    rivals: bool = True  # whether it also learns the gap between a choice and its rival
    weight_decay: float = 0.02
    epsilon: float = 0.02  # Adam's
    shows: Shows = Shows.ALL
    pretraining: "Training | str | None" = None  # whose weights it starts from, or a set's name

    def as_note(self) -> dict[str, object]:
        earlier = self.pretraining
        note = earlier.as_note() if isinstance(earlier, Training) else earlier
        return self._asdict() | {"pretraining": note}


_MOSTLY_ONE_PASS = (1,) * 38 + (2, 3)
_VEGAS1_PRETRAINING = Training(1, _MOSTLY_ONE_PASS, games=1_200_000, nodes=2, rate=0.002)
# Fine-tuning with plain targets is worth over a dollar a deal.
_VEGAS1_FINE_TUNING = Training(
    1,
    (1,),
    games=700_000,
    nodes=2,
    rate=0.0006,
    first_seed=1_200_000_001,
    rivals=False,
    weight_decay=0,
    epsilon=0.002,
    pretraining=_VEGAS1_PRETRAINING,
)
_FOR_TOP_CARDS = Training(
    3, (None,), games=400_000, nodes=3, rate=0.0015, first_seed=1_400_000_001, shows=Shows.TOP
)

TRAININGS = {
    "turn1": Training(1, (None,), games=150_000, nodes=3),
    "turn3": Training(3, (None,), games=700_000, nodes=3, rate=0.003),
    # These weights serve every pass limit, and on one pass alone they forget how to use a redeal.
    "vegas1": _VEGAS1_FINE_TUNING._replace(
        passes=_MOSTLY_ONE_PASS,
        games=1_000_000,
        first_seed=1_300_000_001,
        pretraining=_VEGAS1_FINE_TUNING,
    ),
    "vegas3": Training(3, (3,) * 8 + (2, 1), games=700_000, nodes=3, rate=0.003),
    "turn3-top": _FOR_TOP_CARDS._replace(games=280_000, pretraining="turn3"),
    "vegas3-top": _FOR_TOP_CARDS._replace(passes=(3, 2) * 4 + (3, 1), pretraining="vegas3"),
}
