"""A second look at the best few choices, by playing each on over the same sampled cards."""

from typing import Annotated, NamedTuple

import numpy as np

from klondike.engine._compile import Array, Record, inlined, kernel
from klondike.players._luck import Luck, roll
from klondike.players._planner.explore import Choice, Tree, explore
from klondike.players._planner.outlook import NOTHING, Outlook, list_unseen, suppose

_MOST_RIVALS = 8
_NEAR_ENOUGH = 0.06  # a choice whose value is further behind the best is no rival
_HEAD_START = 8  # samples


class Effort(NamedTuple):
    samples: int  # for each rival in the first round; later rounds have fewer rivals, and more
    nodes: int  # in the real search
    sampled_nodes: int  # in each search of a sample
    reach: int  # turns played in a sample before its value is taken


class Contest(Record):
    luck: Luck
    cards: Annotated[Array, np.int64, 2 * 52]  # the unseen cards in a sampled order, twice over
    rivals: Annotated[Array, np.int64, _MOST_RIVALS]  # choices, the best first
    totals: Annotated[Array, np.float64, _MOST_RIVALS]


@kernel
def decide(tree: Tree, scratch: Tree, outlook: Outlook, contest: Contest, effort: Effort) -> int:
    """The choice to make. Each round of samples drops the worse half of the rivals."""
    best = explore(tree, outlook, effort.nodes)
    rivals = _list_rivals(tree, contest)
    unseen = list_unseen(tree.states[0], contest.cards)
    if rivals < 2 or unseen == 0 or effort.samples == 0:
        return best
    samples, sampled = effort.samples, 0
    while rivals > 1:
        for sample in range(sampled, samples):
            # One order is used from every starting point, so each card comes first equally often.
            if sample % unseen == 0:
                _shuffle(contest, unseen)
            cards = contest.cards[sample % unseen :]
            for rival in range(rivals):
                choice = tree.choices[contest.rivals[rival]]
                scratch.states[0] = tree.states[choice.state]
                contest.totals[rival] += _play_on(scratch, outlook, choice, cards, effort)
        _sort_rivals(contest, rivals)
        rivals, sampled, samples = (rivals + 1) // 2, samples, 2 * samples
    return int(contest.rivals[0])


@inlined
def _list_rivals(tree: Tree, contest: Contest) -> int:
    """Each starts with its learned value, which counts for as much as a few samples."""
    best, rivals = tree.choices[tree.notes.best].value, 0
    for index in range(tree.notes.choices):
        choice: Choice = tree.choices[index]
        stops = choice.awaited == NOTHING and not choice.goes_on
        if choice.value < best - (0 if stops else _NEAR_ENOUGH):
            continue
        total = _HEAD_START * choice.value
        if rivals < _MOST_RIVALS or total > contest.totals[-1]:
            rivals = min(rivals + 1, _MOST_RIVALS)
            contest.rivals[rivals - 1], contest.totals[rivals - 1] = index, total
            _sort_rivals(contest, rivals)
    return rivals


@inlined
def _sort_rivals(contest: Contest, rivals: int) -> None:
    totals, order = contest.totals, contest.rivals
    for new in range(1, rivals):
        while new and totals[new] > totals[new - 1]:
            totals[new], totals[new - 1] = totals[new - 1], totals[new]
            order[new], order[new - 1] = order[new - 1], order[new]
            new -= 1


@inlined
def _shuffle(contest: Contest, unseen: int) -> None:
    cards = contest.cards
    for last in range(unseen - 1, -1, -1):
        other = roll(contest.luck, last + 1)
        cards[last], cards[other] = cards[other], cards[last]
        cards[unseen + last] = cards[last]


@inlined
def _play_on(
    scratch: Tree, outlook: Outlook, choice: Choice, cards: Array, effort: Effort
) -> float:
    """As blind as the real game: a sampled card shows only when it is turned."""
    unturned, used = outlook.unturned, 0
    for _ in range(effort.reach):
        if choice.awaited == NOTHING and not choice.goes_on:
            break
        used = suppose(outlook, scratch.states[0], choice.awaited, cards, used)
        choice = scratch.choices[explore(scratch, outlook, effort.sampled_nodes)]
        scratch.states[0] = scratch.states[choice.state]
    outlook.unturned = unturned
    return choice.value
