"""The weights on disk."""

from functools import cache
from pathlib import Path

import numpy as np

from klondike._engine.compile import Array
from klondike._players.planner.rows import aligned, flat
from klondike._players.planner.value import Evaluator

FOLDER = Path(__file__).parent / "weights"


def new_evaluator(weight_set: str) -> Evaluator:
    evaluator: Evaluator = aligned(Evaluator)
    stored, weights = _stored(weight_set), flat(evaluator.weights)
    if stored.shape != weights.shape:
        raise ValueError(f"the weights for {weight_set} do not fit the planner: run `make weights`")
    weights[:] = stored
    return evaluator


@cache
def _stored(weight_set: str) -> Array:
    with np.load(FOLDER / f"{weight_set}.npz") as file:
        return np.asarray(file["weights"], np.float32)
