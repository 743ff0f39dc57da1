"""The weights on disk, each set beside a note of how it was made."""

import hashlib
import json
from functools import cache
from pathlib import Path

import numpy as np

from klondike._engine.compile import Array
from klondike._files import atomically
from klondike._players.planner.features import PATTERNS
from klondike._players.planner.rows import UNITS, aligned
from klondike._players.planner.settings import Training

FOLDER = Path(__file__).parent / "weights"

_STEPS = 1024  # a weight is stored as a whole number of these parts of 1


@cache
def load_weights(weight_set: str) -> Array:
    with np.load(FOLDER / f"{weight_set}.npz") as file:
        weights = aligned(file["weights"] / _STEPS)
    if weights.shape != (PATTERNS, UNITS):
        raise ValueError(f"the weights for {weight_set} do not fit the planner: run `make weights`")
    return weights


def save_weights(path: Path, training: Training, weights: Array, results: list[float]) -> None:
    whole = np.round(weights * _STEPS).astype("<i2")
    note = {
        "made_by": "self-play: make weights",
        "training": training._asdict(),
        "mean_result_by_tenth": [round(part.mean(), 4) for part in np.array_split(results, 10)],
        "sha256_of_weights": hashlib.sha256(whole.tobytes()).hexdigest(),
    }
    with atomically(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, weights=whole)
        path.with_suffix(".json").write_text(json.dumps(note, indent=2) + "\n", encoding="utf-8")
