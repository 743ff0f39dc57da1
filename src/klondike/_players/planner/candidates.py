"""The choices near the best, and the sampled cards that each of them is played on over."""

from typing import Annotated

import numpy as np

from klondike._engine.compile import Array, Struct, inlined
from klondike._players.planner.explore import Choice, Tree, stops
from klondike._players.planner.information_set import list_unseen
from klondike._players.random_state import RandomState, roll

MOST_CANDIDATES = 8
_NEAR_ENOUGH = 0.06  # a choice whose value is further behind the best is no candidate
HEAD_START = 8  # samples


class Candidates(Struct):
    random_state: RandomState
    unseen: int
    cards: Annotated[Array, np.int64, 52]  # the unseen ones, in a sampled order
    count: int
    choices: Annotated[Array, np.int64, MOST_CANDIDATES]  # places in the tree, the best first
    totals: Annotated[Array, np.float64, MOST_CANDIDATES]


@inlined
def enter_candidates(tree: Tree, candidates: Candidates) -> None:
    """Each starts with its learned value, which counts for as much as a few samples."""
    best, candidates.count = tree.choices[tree.notes.best].value, 0
    candidates.unseen = list_unseen(tree.states[0], candidates.cards)
    for index in range(tree.notes.choices):
        choice: Choice = tree.choices[index]
        if choice.value < best - (0 if stops(choice) else _NEAR_ENOUGH):
            continue
        total = HEAD_START * choice.value
        if candidates.count < MOST_CANDIDATES or total > candidates.totals[-1]:
            candidates.count = min(candidates.count + 1, MOST_CANDIDATES)
            candidates.choices[candidates.count - 1], candidates.totals[candidates.count - 1] = (
                index,
                total,
            )
            _promote_last(candidates)


@inlined
def _promote_last(candidates: Candidates) -> None:
    totals, order, new = candidates.totals, candidates.choices, candidates.count - 1
    while new and totals[new] > totals[new - 1]:
        totals[new], totals[new - 1] = totals[new - 1], totals[new]
        order[new], order[new - 1] = order[new - 1], order[new]
        new -= 1


@inlined
def sample_cards(candidates: Candidates, sample: int) -> None:
    """One order is used from every starting point, so each card comes first equally often."""
    cards, unseen = candidates.cards, candidates.unseen
    for place in range(1, unseen if sample else 0):
        cards[place - 1], cards[place] = cards[place], cards[place - 1]
    if sample % unseen == 0:
        for last in range(unseen - 1, -1, -1):
            other = roll(candidates.random_state, last + 1)
            cards[last], cards[other] = cards[other], cards[last]


@inlined
def set_up(tree: Tree, scratch: Tree, candidates: Candidates, candidate: int) -> Choice:
    """Put the candidate's position at the root of the scratch tree."""
    choice: Choice = tree.choices[candidates.choices[candidate]]
    scratch.states[0] = tree.states[choice.state]
    return choice
