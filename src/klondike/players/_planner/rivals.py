"""The choices near the best, and the sampled cards that each of them is played on over."""

from typing import Annotated, NamedTuple

import numpy as np

from klondike.engine._compile import Array, Record, inlined
from klondike.players._luck import Luck, roll
from klondike.players._planner.explore import Choice, Tree, stops
from klondike.players._planner.outlook import list_unseen

MOST_RIVALS = 8
_NEAR_ENOUGH = 0.06  # a choice whose value is further behind the best is no rival
_HEAD_START = 8  # samples


class Effort(NamedTuple):
    samples: int  # for each rival in the first round
    nodes: int  # the rest are the fields of schools.Search
    sampled_nodes: int
    reach: int
    rounds: int


class Contest(Record):
    luck: Luck
    unseen: int
    cards: Annotated[Array, np.int64, 52]  # the unseen ones, in a sampled order
    count: int
    rivals: Annotated[Array, np.int64, MOST_RIVALS]  # choices, the best first
    totals: Annotated[Array, np.float64, MOST_RIVALS]


@inlined
def enter_rivals(tree: Tree, contest: Contest) -> None:
    """Each starts with its learned value, which counts for as much as a few samples."""
    best, contest.count = tree.choices[tree.notes.best].value, 0
    contest.unseen = list_unseen(tree.states[0], contest.cards)
    for index in range(tree.notes.choices):
        choice: Choice = tree.choices[index]
        if choice.value < best - (0 if stops(choice) else _NEAR_ENOUGH):
            continue
        total = _HEAD_START * choice.value
        if contest.count < MOST_RIVALS or total > contest.totals[-1]:
            contest.count = min(contest.count + 1, MOST_RIVALS)
            contest.rivals[contest.count - 1], contest.totals[contest.count - 1] = index, total
            sort_rivals(contest, contest.count)


@inlined
def sort_rivals(contest: Contest, rivals: int) -> None:
    totals, order = contest.totals, contest.rivals
    for new in range(1, rivals):
        while new and totals[new] > totals[new - 1]:
            totals[new], totals[new - 1] = totals[new - 1], totals[new]
            order[new], order[new - 1] = order[new - 1], order[new]
            new -= 1


@inlined
def sample_cards(contest: Contest, sample: int) -> None:
    """One order is used from every starting point, so each card comes first equally often."""
    cards, unseen = contest.cards, contest.unseen
    for place in range(1, unseen if sample else 0):
        cards[place - 1], cards[place] = cards[place], cards[place - 1]
    if sample % unseen == 0:
        for last in range(unseen - 1, -1, -1):
            other = roll(contest.luck, last + 1)
            cards[last], cards[other] = cards[other], cards[last]


@inlined
def set_up(tree: Tree, scratch: Tree, contest: Contest, rival: int) -> Choice:
    """Put the rival's position at the root of the scratch tree."""
    choice: Choice = tree.choices[contest.rivals[rival]]
    scratch.states[0] = tree.states[choice.state]
    return choice
