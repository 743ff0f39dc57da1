"""The weights on disk, each set beside a note of how it was made."""

import hashlib
import json
from functools import cache
from math import fsum
from pathlib import Path

import numpy as np

from klondike._engine.compile import Array
from klondike._files import atomically
from klondike._players.planner.network import Weights
from klondike._players.planner.rows import aligned, flat
from klondike._players.planner.settings import Training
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


def save_weights(path: Path, training: Training, weights: Weights, results: list[float]) -> None:
    stored, tenths = flat(weights).astype("<f2"), np.array_split(results, 10)
    note = {
        "made_by": "self-play: make weights",
        "training": training._asdict(),
        "mean_result_by_tenth": [round(fsum(part) / len(part), 4) for part in tenths],
        "sha256_of_weights": hashlib.sha256(stored.tobytes()).hexdigest(),
    }
    with atomically(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, weights=stored)
        path.with_suffix(".json").write_text(json.dumps(note, indent=2) + "\n", encoding="utf-8")
