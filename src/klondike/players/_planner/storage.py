"""The weights on disk, each set beside a note of how it was made."""

import hashlib
import json
from functools import cache
from pathlib import Path

import numpy as np

from klondike._files import atomically
from klondike.engine._compile import Array
from klondike.players._planner.features import PATTERNS
from klondike.players._planner.rows import UNITS, aligned
from klondike.players._planner.schools import Course

FOLDER = Path(__file__).parent / "weights"

_STEPS = 1024  # a weight is stored as a whole number of these parts of 1


@cache
def load_weights(school: str) -> Array:
    with np.load(FOLDER / f"{school}.npz") as file:
        weights = aligned(file["weights"] / _STEPS)
    if weights.shape != (PATTERNS, UNITS):
        raise ValueError(f"the weights for {school} do not fit the planner: run `make weights`")
    return weights


def save_weights(path: Path, course: Course, weights: Array, results: list[float]) -> None:
    whole = np.round(weights * _STEPS).astype("<i2")
    note = {
        "made_by": "self-play: make weights",
        "course": course._asdict(),
        "mean_result_by_tenth": [round(part.mean(), 4) for part in np.array_split(results, 10)],
        "sha256_of_weights": hashlib.sha256(whole.tobytes()).hexdigest(),
    }
    with atomically(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, weights=whole)
        path.with_suffix(".json").write_text(json.dumps(note, indent=2) + "\n", encoding="utf-8")
