"""Learning the weights: games of self-play, and steps on minibatches from the latest of them."""

import hashlib
import json
from collections.abc import Iterator
from itertools import cycle
from math import fsum
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.bridge import position_under
from klondike._classic.position import DRAW, PackedPosition, lay_out, make
from klondike._classic.shuffle import STOCK_START, column_start, shuffle
from klondike._classic.state import State
from klondike._game.deal import COLUMNS, STOCK_SIZE
from klondike._game.rules import Rules, scoring_scheme
from klondike._game.sight import Shows, Sight
from klondike._io.files import atomically
from klondike._kernels.compile import Array, Struct, inlined, kernel
from klondike._players.habits import RandomState, roll
from klondike._players.planner.explore import CLOSED, Choice, Tree, explore, new_tree, stops
from klondike._players.planner.features import HOLE_PATTERNS, Features, describe
from klondike._players.planner.gradients import (
    Backward,
    Optimizer,
    backpropagate,
    begin_minibatch,
    end_minibatch,
)
from klondike._players.planner.information_set import (
    NOTHING,
    InformationSet,
    forget,
    look,
    suppose,
)
from klondike._players.planner.network import ITSELF, Activations, Weights, forward
from klondike._players.planner.rows import CHANNELS, aligned, flat
from klondike._players.planner.settings import Training
from klondike._players.planner.value import (
    FOLDER,
    Evaluator,
    final_value,
    set_weights,
    stored_weights,
)

_TD_LAMBDA = 0.4  # the weight of what really followed, against the next position's value
_RIVALRY = 0.1  # how far chance may lift a choice's value, when the rival is picked
_INNER_PERCENT = 30  # of the expanded positions become examples
_MOST_TURNS = 128

_ROUND = 50  # games, between which the weights stay as they are
_REPLAY_BUFFER = 150_000
_MINIBATCH = 256
_REUSE = 2  # times that an experience is learned from, on average
_GAP_WEIGHT = 6  # only the gap between two choices decides a move
_FIRST_WEIGHTS = {  # the largest of each kind
    "embeddings": 0.1,
    "relations": 0.5,
    "matrices": 0.22,
    "hidden_matrices": 0.18,
    "output": 0.1,
}


# Self-play, with targets by temporal differences


class Example(Struct):
    features: Features
    in_hand: Annotated[float, np.float64]
    target: Annotated[float, np.float64]  # a rival has only its next value
    next_value: Annotated[float, np.float64]  # after one more card and search


class Experience(Struct):
    """A choice and its rival meet the same card, so most of the luck cancels out of their gap."""

    chosen: Example
    rival: Example
    has_rival: int


class Episode(Struct):
    known: InformationSet
    random_state: RandomState
    cards: Annotated[Array, np.int64, 52]  # the unseen ones, as they will come up
    used: int
    chosen: State
    turns: Annotated[Array, np.int64, _MOST_TURNS]  # where each one's experience is
    experiences: int  # ever written
    has_rivals: int


class SelfPlay(NamedTuple):
    episode: Episode
    tree: Tree
    replay_buffer: Array  # the latest experiences


@kernel
def play_to_learn(deals: Array, position: PackedPosition, self_play: SelfPlay, nodes: int) -> float:
    """Play these deals into the replay buffer, and return the sum of their results."""
    episode, tree, replay_buffer = self_play
    total = 0.0
    for deal in deals:
        _open(deal, position, episode, tree.states[0])
        played = 0
        while True:
            choice: Choice = tree.choices[explore(tree, episode.known, nodes)]
            if played:
                replay_buffer[episode.turns[played - 1]].chosen.next_value = choice.value
            _learn_from_tree(self_play)
            if stops(choice):
                break
            episode.turns[played] = episode.experiences % len(replay_buffer)
            played += 1
            _take_turn(self_play, choice, nodes)

        target = choice.value
        total += target
        for turn in episode.turns[:played][::-1]:
            chosen: Example = replay_buffer[turn].chosen
            target = chosen.target = _TD_LAMBDA * target + (1 - _TD_LAMBDA) * chosen.next_value
    return total


@inlined
def _open(deal: Array, position: PackedPosition, episode: Episode, state: State) -> None:
    """The unseen cards come up in one order whichever pile is asked, which is just as random."""
    lay_out(position, deal)
    while position.visible.stock and not position.visible.pass_limit:
        make(position, DRAW)
    look(episode.known, state, position.visible, position.memory)
    listed = episode.used = 0
    for column in range(COLUMNS):
        for card in deal[column_start(column) : column_start(column) + column]:
            episode.cards[listed] = card
            listed += 1
    for place in range(STOCK_SIZE):
        if 1 << place & position.memory.holes:
            episode.cards[listed] = deal[STOCK_START + place]
            listed += 1


@inlined
def _take_turn(self_play: SelfPlay, choice: Choice, nodes: int) -> None:
    episode, tree, known = self_play.episode, self_play.tree, self_play.episode.known
    awaited, holes = choice.awaited, known.holes
    episode.chosen = tree.states[choice.state]
    experience = _new_experience(self_play, episode.chosen, awaited)
    rival: Choice = tree.choices[_pick_rival(tree, episode.random_state)]
    experience.has_rival = episode.has_rivals and awaited != NOTHING and rival.awaited != NOTHING
    if experience.has_rival:
        tree.states[0] = tree.states[rival.state]
        _note(experience.rival, known, tree.states[0], rival.awaited)
        suppose(known, tree.states[0], rival.awaited, episode.cards, episode.used)
        experience.rival.next_value = tree.choices[explore(tree, known, nodes)].value
        forget(known, holes)
    tree.states[0] = episode.chosen
    episode.used = suppose(known, tree.states[0], awaited, episode.cards, episode.used)


@inlined
def _pick_rival(tree: Tree, random_state: RandomState) -> int:
    """Another good choice that waits for a card. Failing any, the first, which is to stop."""
    rival, best = 0, -1.0
    for index in range(tree.notes.choices):
        choice: Choice = tree.choices[index]
        lifted = choice.value + _RIVALRY * roll(random_state, 1000) / 1000
        if index != tree.notes.best and choice.awaited != NOTHING and lifted > best:
            rival, best = index, lifted
    return rival


@inlined
def _learn_from_tree(self_play: SelfPlay) -> None:
    """An expanded position learns the best that the search found beyond it."""
    tree = self_play.tree
    for index in range(tree.notes.states - 1, 0, -1):
        state: State = tree.states[index]
        found = tree.values[index]
        if tree.best_below[index] != CLOSED:
            found = tree.best_below[index]
            if roll(self_play.episode.random_state, 100) < _INNER_PERCENT:
                _new_experience(self_play, state, NOTHING).chosen.target = found
        tree.best_below[state.parent] = max(tree.best_below[state.parent], found)


@inlined
def _new_experience(self_play: SelfPlay, state: State, awaited: int) -> Experience:
    experience: Experience = self_play.replay_buffer[
        self_play.episode.experiences % len(self_play.replay_buffer)
    ]
    self_play.episode.experiences += 1
    experience.has_rival = False
    _note(experience.chosen, self_play.episode.known, state, awaited)
    return experience


@inlined
def _note(example: Example, known: InformationSet, state: State, awaited: int) -> None:
    describe(known, state, awaited, example.features)
    example.in_hand = final_value(known, state)


# Learning


def train(training: Training, folder: Path = FOLDER) -> tuple[Weights, list[float]]:
    """The weights, and each round's mean result. The same settings give the same weights.

    The folder has the set that it starts from, if it names one.
    """
    evaluator = aligned(Evaluator)
    random_state = np.random.RandomState(0)
    if isinstance(earlier := training.pretraining, str):
        set_weights(evaluator.weights, stored_weights(folder, earlier))
    elif earlier:
        set_weights(evaluator.weights, as_stored(earlier, train(earlier, folder)[0]))
    else:
        _start_at_random(evaluator.weights, random_state)
    return evaluator.weights, list(_rounds(training, evaluator, random_state))


def save_weights(path: Path, training: Training, weights: Weights, results: list[float]) -> None:
    """Write the weights, and beside them a note of how they were made."""
    stored, tenths = as_stored(training, weights), np.array_split(results, 10)
    note = {
        "made_by": "self-play: make weights",
        "training": training.as_note(),
        "mean_result_by_tenth": [round(fsum(part) / len(part), 4) for part in tenths],
        "sha256_of_weights": hashlib.sha256(stored.tobytes()).hexdigest(),
    }
    with atomically(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, weights=stored)
        path.with_suffix(".json").write_text(json.dumps(note, indent=2) + "\n", encoding="utf-8")


def as_stored(training: Training, weights: Weights) -> Array:
    unused = HOLE_PATTERNS * CHANNELS if training.shows is Shows.ALL else 0
    return flat(weights)[unused:].astype("<f2")


def _start_at_random(weights: Weights, random_state: np.random.RandomState) -> None:
    for kind, largest in _FIRST_WEIGHTS.items():
        array = getattr(weights, kind)[HOLE_PATTERNS if kind == "embeddings" else 0 :]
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
    vegas, sight, learned = scoring_scheme("vegas", 1), Sight(training.shows), 0
    each_limit = (Rules(training.draw, passes, True, vegas) for passes in training.passes)
    positions = [position_under(rules, sight) for rules in each_limit]
    for played, position in zip(range(0, training.games, _ROUND), cycle(positions)):
        deals = shuffle(training.first_seed + played + np.arange(_ROUND))
        evaluator.remembered["key"] = 0
        yield play_to_learn(deals, position, self_play, training.nodes) / _ROUND
        while learned + _MINIBATCH <= _REUSE * episode.experiences:
            minibatch = random_state.randint(
                min(episode.experiences, _REPLAY_BUFFER), size=_MINIBATCH
            )
            begin_minibatch(weights, backward)
            _add_slopes(replay_buffer, minibatch, evaluator, rivals, backward)
            end_minibatch(backward)
            optimizer.step(backward.slopes, training.rate * (1 - played / training.games))
            learned += _MINIBATCH


@kernel
def _add_slopes(
    replay_buffer: Array,
    minibatch: Array,
    evaluator: Evaluator,
    rivals: Activations,
    backward: Backward,
) -> None:
    """As in logistic regression, an error bears on the score, however that is squashed."""
    for index in minibatch:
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
