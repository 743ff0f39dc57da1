"""Choosing among candidates by sampling, for as long as another sample is worth its cost.

This is Bayesian ranking and selection. Every candidate meets the same sampled cards, so the gap
between two is far steadier than either. A rival drops out once the *expected opportunity loss*, of
choosing the leader over it, is too small to pay for as many samples again.
"""

from typing import Annotated

import numpy as np

from klondike._kernels.bits import count
from klondike._kernels.compile import Array, Struct, inlined, kernel, template
from klondike._players.habits import RandomState, roll
from klondike._players.planner.explore import Choice, Tree, explore, first_turn_up, stops
from klondike._players.planner.information_set import (
    A_GLANCE,
    InformationSet,
    forget,
    list_unknown,
    suppose,
)
from klondike._players.planner.settings import Lookahead

MOST_CANDIDATES = 8
_NEAR_ENOUGH = 0.06  # a choice whose value is further behind the best is no candidate
HEAD_START = 8  # samples

# What a gap's deviation is taken to be before any sample, and how many samples that counts for.
_PRIOR_DEVIATION, _PRIOR_SAMPLES = 0.1, 3
_LEAST_DOUBT = 0.00025


# The candidates, and the sampled cards that they are played on over


class Candidates(Struct):
    random_state: RandomState
    unknown: int
    cards: Annotated[Array, np.int64, 52]  # the unknown ones, in a sampled order
    count: int
    choices: Annotated[Array, np.int64, MOST_CANDIDATES]  # places in the tree, the best first
    totals: Annotated[Array, np.float64, MOST_CANDIDATES]


@inlined
def enter_candidates(tree: Tree, known: InformationSet, candidates: Candidates) -> None:
    """Enter the choices near the best. Each one's learned value counts as a few samples."""
    best, candidates.count = tree.choices[tree.notes.best].value, 0
    candidates.unknown = list_unknown(known, tree.states[0], candidates.cards)
    for index in range(tree.notes.choices):
        choice: Choice = tree.choices[index]
        if choice.value < best - (0 if stops(choice) else _NEAR_ENOUGH):
            continue
        if known.undo and _has_better_twin(tree, known, index):
            continue
        total = HEAD_START * choice.value
        if candidates.count < MOST_CANDIDATES or total > candidates.totals[-1]:
            candidates.count = min(candidates.count + 1, MOST_CANDIDATES)
            candidates.choices[candidates.count - 1] = index
            candidates.totals[candidates.count - 1] = total
            _promote_last(candidates)


@kernel
def _has_better_twin(tree: Tree, known: InformationSet, index: int) -> bool:
    """With Undo it plans again at the first turn-up, so choices that share that are one plan."""
    choice: Choice = tree.choices[index]
    step = first_turn_up(tree, known, choice.state)
    for other in range(tree.notes.choices if step else 0):
        rival: Choice = tree.choices[other]
        is_better = rival.value > choice.value or (rival.value == choice.value and other < index)
        if is_better and first_turn_up(tree, known, rival.state) == step:
            return True
    return False


@inlined
def _promote_last(candidates: Candidates) -> None:
    totals, order, new = candidates.totals, candidates.choices, candidates.count - 1
    while new and totals[new] > totals[new - 1]:
        totals[new], totals[new - 1] = totals[new - 1], totals[new]
        order[new], order[new - 1] = order[new - 1], order[new]
        new -= 1


@inlined
def sample_cards(candidates: Candidates, sample: int) -> None:
    """Order the unknown cards anew. A shuffle is rotated, so each comes first equally often."""
    cards, unknown = candidates.cards, candidates.unknown
    for place in range(1, unknown if sample else 0):
        cards[place - 1], cards[place] = cards[place], cards[place - 1]
    if sample % unknown == 0:
        for last in range(unknown - 1, -1, -1):
            other = roll(candidates.random_state, last + 1)
            cards[last], cards[other] = cards[other], cards[last]


@inlined
def set_up(tree: Tree, scratch: Tree, candidates: Candidates, candidate: int) -> Choice:
    """Put the candidate's position at the root of the scratch tree."""
    choice: Choice = tree.choices[candidates.choices[candidate]]
    scratch.states[0] = tree.states[choice.state]
    return choice


# The race


class Race(Struct):
    running: int  # a set of candidates
    samples: int  # that each of those has had
    latest: Annotated[Array, np.float64, MOST_CANDIDATES]  # each one's result in this sample

    # Sums over the samples, for each candidate and each that was entered before it.
    gaps: Annotated[Array, np.float64, (MOST_CANDIDATES, MOST_CANDIDATES)]
    squared_gaps: Annotated[Array, np.float64, (MOST_CANDIDATES, MOST_CANDIDATES)]


@kernel
def run(
    race: Race,
    tree: Tree,
    scratch: Tree,
    known: InformationSet,
    candidates: Candidates,
    lookahead: Lookahead,
) -> int:
    """Race the candidates, and return the choice to make."""
    _line_up(race, candidates.count)
    leader, cards = 0, candidates.cards[: candidates.unknown]
    cost = _sample_cost(lookahead, candidates.totals[0] / HEAD_START)
    while race.running != 1 << leader:
        sample_cards(candidates, race.samples)
        for candidate in range(candidates.count):
            if race.running >> candidate & 1:
                choice = set_up(tree, scratch, candidates, candidate)
                result = _play_on(scratch, known, choice, cards, lookahead)
                _note(race, candidates, candidate, result)
        race.samples += 1
        leader = _leader(race, candidates)
        for rival in range(candidates.count):
            if rival != leader and _worth(race, candidates, leader, rival) < cost:
                race.running &= ~(1 << rival)
    return int(candidates.choices[leader])


@inlined
def _sample_cost(lookahead: Lookahead, value: float) -> float:
    """Little hangs on a choice in a game that is all but won or lost."""
    if lookahead.usual_doubt == 0:
        return lookahead.sample_cost
    return lookahead.sample_cost * lookahead.usual_doubt / max(value * (1 - value), _LEAST_DOUBT)


@inlined
def _line_up(race: Race, running: int) -> None:
    race.running, race.samples = (1 << running) - 1, 0
    for candidate in range(running):
        for earlier in range(candidate):
            race.gaps[candidate, earlier] = race.squared_gaps[candidate, earlier] = 0


@inlined
def _note(race: Race, candidates: Candidates, candidate: int, result: float) -> None:
    candidates.totals[candidate] += result
    race.latest[candidate] = result
    for earlier in range(candidate):
        gap = result - race.latest[earlier]
        race.gaps[candidate, earlier] += gap
        race.squared_gaps[candidate, earlier] += gap * gap


@inlined
def _leader(race: Race, candidates: Candidates) -> int:
    leader = -1
    for candidate in range(candidates.count):
        if race.running >> candidate & 1 and (
            leader < 0 or candidates.totals[candidate] > candidates.totals[leader]
        ):
            leader = candidate
    return leader


@inlined
def _worth(race: Race, candidates: Candidates, leader: int, rival: int) -> float:
    """What one more sample of the rival is worth."""
    if not race.running >> rival & 1:
        return 0.0
    pair, weight = (max(rival, leader), min(rival, leader)), race.samples + HEAD_START
    squares = race.squared_gaps[pair] - race.gaps[pair] * race.gaps[pair] / race.samples
    squares += _PRIOR_SAMPLES * _PRIOR_DEVIATION * _PRIOR_DEVIATION
    error = np.sqrt(squares / (race.samples - 1 + _PRIOR_SAMPLES) / weight)
    lead = (candidates.totals[leader] - candidates.totals[rival]) / weight
    return float(error * _normal_loss(lead / error) / weight)


@inlined
def _normal_loss(z: float) -> float:
    """The unit normal loss, roughly. An exponential's last digit would depend on the machine."""
    left = max(1 - z / 3, 0.0)
    return 0.4 * left * left * left * left


@template
def _play_on(
    scratch: Tree, known: InformationSet, choice: Choice, cards: Array, lookahead: Lookahead
) -> float:
    """A mean of the values on the way, with later ones counting more: it is steadier than the last.

    The stock has cards of its own, so a candidate that draws sooner meets the same ones.
    """
    holes, total, weights = known.holes, 0.0, 0
    turned_up, drawn = 0, len(cards) - count(holes)
    for turn in range(1, lookahead.reach + 1):
        if not stops(choice):
            if choice.awaited == A_GLANCE:
                drawn = suppose(known, scratch.states[0], A_GLANCE, cards, drawn)
            else:
                turned_up = suppose(known, scratch.states[0], choice.awaited, cards, turned_up)
            choice = scratch.choices[explore(scratch, known, lookahead.nodes)]
            scratch.states[0] = scratch.states[choice.state]
        total, weights = total + turn * turn * choice.value, weights + turn * turn
    forget(known, holes)
    return total / weights
