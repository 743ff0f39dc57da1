"""How each main variant's weights are learned. No record rests on this, only on the weights."""

from typing import NamedTuple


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
    pretraining: "Training | None" = None  # whose weights it starts from

    def as_note(self) -> dict[str, object]:
        return self._asdict() | {"pretraining": self.pretraining and self.pretraining.as_note()}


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
}
