"""Choosing among rivals by long samples, until one is clearly ahead."""

from typing import Annotated

import numpy as np

from klondike.engine._compile import Array, Record, inlined, kernel
from klondike.players._planner.explore import Choice, Tree, explore, stops
from klondike.players._planner.outlook import A_DRAW, Outlook, suppose
from klondike.players._planner.rivals import MOST_RIVALS, Contest, Effort, sample_cards, set_up

_CLEAR_LEAD = 1.5  # standard errors


class Race(Record):
    running: int  # a set of rivals
    latest: Annotated[Array, np.float64, MOST_RIVALS]  # each one's result in this sample

    # Sums over the samples, for each rival and each that was entered before it.
    gaps: Annotated[Array, np.float64, (MOST_RIVALS, MOST_RIVALS)]
    squared_gaps: Annotated[Array, np.float64, (MOST_RIVALS, MOST_RIVALS)]


@kernel
def run(
    race: Race, tree: Tree, scratch: Tree, outlook: Outlook, contest: Contest, effort: Effort
) -> int:
    """The choice to make."""
    _line_up(race, contest.count)
    leader, cards = 0, contest.cards[: contest.unseen]
    for sample in range(effort.rounds * effort.samples):
        sample_cards(contest, sample)
        for rival in range(contest.count):
            if race.running >> rival & 1:
                choice = set_up(tree, scratch, contest, rival)
                _note(race, contest, rival, _play_on(scratch, outlook, choice, cards, effort))
        if (sample + 1) % effort.samples == 0:
            leader = _leader(race, contest)
            _drop_stragglers(race, contest, leader, sample + 1)
            if race.running == 1 << leader:
                break
    return int(contest.rivals[leader])


@inlined
def _line_up(race: Race, rivals: int) -> None:
    race.running = (1 << rivals) - 1
    for rival in range(rivals):
        for earlier in range(rival):
            race.gaps[rival, earlier] = race.squared_gaps[rival, earlier] = 0


@inlined
def _note(race: Race, contest: Contest, rival: int, result: float) -> None:
    contest.totals[rival] += result
    race.latest[rival] = result
    for earlier in range(rival):
        gap = result - race.latest[earlier]
        race.gaps[rival, earlier] += gap
        race.squared_gaps[rival, earlier] += gap * gap


@inlined
def _leader(race: Race, contest: Contest) -> int:
    leader = -1
    for rival in range(contest.count):
        if race.running >> rival & 1 and (
            leader < 0 or contest.totals[rival] > contest.totals[leader]
        ):
            leader = rival
    return leader


@inlined
def _drop_stragglers(race: Race, contest: Contest, leader: int, samples: int) -> None:
    for rival in range(contest.count):
        pair = max(rival, leader), min(rival, leader)
        variance = race.squared_gaps[pair] - race.gaps[pair] * race.gaps[pair] / samples
        lead = contest.totals[leader] - contest.totals[rival]
        if rival != leader and lead * lead >= _CLEAR_LEAD * _CLEAR_LEAD * variance:
            race.running &= ~(1 << rival)


@inlined
def _play_on(
    scratch: Tree, outlook: Outlook, choice: Choice, cards: Array, effort: Effort
) -> float:
    """A mean of the values on the way, with later ones counting more: it is steadier than the last.

    The stock has cards of its own, so a rival that draws sooner meets the same ones.
    """
    unturned, total = outlook.unturned, 0.0
    turned_up, drawn = 0, len(cards) - unturned
    for turn in range(1, effort.reach + 1):
        if not stops(choice):
            if choice.awaited == A_DRAW:
                drawn = suppose(outlook, scratch.states[0], A_DRAW, cards, drawn)
            else:
                turned_up = suppose(outlook, scratch.states[0], choice.awaited, cards, turned_up)
            choice = scratch.choices[explore(scratch, outlook, effort.sampled_nodes)]
            scratch.states[0] = scratch.states[choice.state]
        total += turn * choice.value
    outlook.unturned = unturned
    return total / (effort.reach * (effort.reach + 1) // 2)
