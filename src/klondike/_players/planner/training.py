"""Learning the weights: games of self-play, and steps on batches from the latest of them."""

import hashlib
import json
from collections.abc import Iterator
from itertools import cycle
from math import fsum
from pathlib import Path

import numpy as np

from klondike._engine.bridge import position_under
from klondike._engine.compile import Array, inlined, kernel
from klondike._engine.shuffle import shuffle
from klondike._files import atomically
from klondike._game.rules import Rules
from klondike._game.scoring import scoring_scheme
from klondike._players.planner.backpropagation import (
    Backward,
    backpropagate,
    begin_batch,
    end_batch,
)
from klondike._players.planner.explore import new_tree
from klondike._players.planner.messages import ITSELF
from klondike._players.planner.network import Activations, Weights, forward
from klondike._players.planner.optimizer import Optimizer
from klondike._players.planner.rows import aligned, flat
from klondike._players.planner.self_play import (
    Episode,
    Example,
    Experience,
    SelfPlay,
    play_to_learn,
)
from klondike._players.planner.training_settings import Training
from klondike._players.planner.value import Evaluator

_ROUND = 50  # games, between which the weights stay as they are
_REPLAY_BUFFER = 150_000
_BATCH = 256
_REUSE = 2  # times that an experience is learned from, on average
_GAP_WEIGHT = 6  # only the gap between two choices decides a move
_FIRST_WEIGHTS = {  # the largest of each kind
    "embeddings": 0.1,
    "relations": 0.5,
    "matrices": 0.22,
    "hidden_matrices": 0.18,
    "output": 0.1,
}


def train(training: Training) -> tuple[Weights, list[float]]:
    """The weights, and each round's mean result. The same settings give the same weights."""
    evaluator = aligned(Evaluator)
    random_state = np.random.RandomState(0)
    if training.pretraining:
        flat(evaluator.weights)[:] = _as_stored(train(training.pretraining)[0])
    else:
        _start_at_random(evaluator.weights, random_state)
    return evaluator.weights, list(_rounds(training, evaluator, random_state))


def save_weights(path: Path, training: Training, weights: Weights, results: list[float]) -> None:
    """Beside a note of how they were made."""
    stored, tenths = _as_stored(weights), np.array_split(results, 10)
    note = {
        "made_by": "self-play: make weights",
        "training": training.as_note(),
        "mean_result_by_tenth": [round(fsum(part) / len(part), 4) for part in tenths],
        "sha256_of_weights": hashlib.sha256(stored.tobytes()).hexdigest(),
    }
    with atomically(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, weights=stored)
        path.with_suffix(".json").write_text(json.dumps(note, indent=2) + "\n", encoding="utf-8")


def _as_stored(weights: Weights) -> Array:
    return flat(weights).astype("<f2")


def _start_at_random(weights: Weights, random_state: np.random.RandomState) -> None:
    for kind, largest in _FIRST_WEIGHTS.items():
        array = getattr(weights, kind)
        array[:] = (2 * random_state.random_sample(array.shape) - 1) * largest
    weights.relations[:, ITSELF] = 1


def _rounds(
    training: Training, evaluator: Evaluator, random_state: np.random.RandomState
) -> Iterator[float]:
    weights = evaluator.weights
    episode, replay_buffer = Episode.new(), Experience.zeros(_REPLAY_BUFFER)
    episode.has_rivals = training.rivals
    self_play = SelfPlay(episode, new_tree(evaluator), replay_buffer)
    optimizer = Optimizer(weights, training.weight_decay, training.epsilon)
    backward, rivals = aligned(Backward), aligned(Activations)
    vegas, learned = scoring_scheme("vegas", 1), 0
    positions = [position_under(Rules(training.draw, n, True, vegas)) for n in training.passes]
    for played, position in zip(range(0, training.games, _ROUND), cycle(positions)):
        deals = shuffle(training.first_seed + played + np.arange(_ROUND))
        evaluator.keys[:] = 0
        yield play_to_learn(deals, position, self_play, training.nodes) / _ROUND
        while learned + _BATCH <= _REUSE * episode.experiences:
            batch = random_state.randint(min(episode.experiences, _REPLAY_BUFFER), size=_BATCH)
            begin_batch(weights, backward)
            _add_slopes(replay_buffer, batch, evaluator, rivals, backward)
            end_batch(backward)
            optimizer.step(backward.slopes, training.rate * (1 - played / training.games))
            learned += _BATCH


@kernel
def _add_slopes(
    replay_buffer: Array,
    batch: Array,
    evaluator: Evaluator,
    rivals: Activations,
    backward: Backward,
) -> None:
    """As in logistic regression, an error bears on the score, however that is squashed."""
    for index in batch:
        experience: Experience = replay_buffer[index]
        chosen, rival = experience.chosen, experience.rival
        value = _value(evaluator.weights, chosen, evaluator.activations)
        error = value - chosen.target
        if experience.has_rival:
            rivals_error = _value(evaluator.weights, rival, rivals) - rival.next_value
            gap_error = _GAP_WEIGHT * (value - chosen.next_value - rivals_error)
            backpropagate(rival.features, rivals, rivals_error - gap_error, backward)
            error += gap_error
        backpropagate(chosen.features, evaluator.activations, error, backward)


@inlined
def _value(weights: Weights, example: Example, activations: Activations) -> float:
    return example.in_hand + (1 - example.in_hand) * forward(weights, example.features, activations)
