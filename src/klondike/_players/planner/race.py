"""Choosing among candidates by long samples, until one is clearly ahead."""

from typing import Annotated

import numpy as np

from klondike._engine.compile import Array, Struct, inlined, kernel, template
from klondike._players.planner.candidates import (
    MOST_CANDIDATES,
    Candidates,
    Effort,
    sample_cards,
    set_up,
)
from klondike._players.planner.explore import Choice, Tree, explore, stops
from klondike._players.planner.information_set import A_DRAW, InformationSet, suppose

_CLEAR_LEAD = 1.5  # standard errors


class Race(Struct):
    running: int  # a set of candidates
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
    effort: Effort,
) -> int:
    """The choice to make."""
    _line_up(race, candidates.count)
    leader, cards = 0, candidates.cards[: candidates.unseen]
    for sample in range(effort.lookahead.rounds * effort.samples):
        sample_cards(candidates, sample)
        for candidate in range(candidates.count):
            if race.running >> candidate & 1:
                choice = set_up(tree, scratch, candidates, candidate)
                _note(race, candidates, candidate, _play_on(scratch, known, choice, cards, effort))
        if (sample + 1) % effort.samples == 0:
            leader = _leader(race, candidates)
            _drop_stragglers(race, candidates, leader, sample + 1)
            if race.running == 1 << leader:
                break
    return int(candidates.choices[leader])


@inlined
def _line_up(race: Race, running: int) -> None:
    race.running = (1 << running) - 1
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
def _drop_stragglers(race: Race, candidates: Candidates, leader: int, samples: int) -> None:
    for candidate in range(candidates.count):
        pair = max(candidate, leader), min(candidate, leader)
        variance = race.squared_gaps[pair] - race.gaps[pair] * race.gaps[pair] / samples
        lead = candidates.totals[leader] - candidates.totals[candidate]
        if candidate != leader and lead * lead >= _CLEAR_LEAD * _CLEAR_LEAD * variance:
            race.running &= ~(1 << candidate)


@template
def _play_on(
    scratch: Tree, known: InformationSet, choice: Choice, cards: Array, effort: Effort
) -> float:
    """A mean of the values on the way, with later ones counting more: it is steadier than the last.

    The stock has cards of its own, so a candidate that draws sooner meets the same ones.
    """
    unturned, total = known.unturned, 0.0
    turned_up, drawn = 0, len(cards) - unturned
    for turn in range(1, effort.lookahead.reach + 1):
        if not stops(choice):
            if choice.awaited == A_DRAW:
                drawn = suppose(known, scratch.states[0], A_DRAW, cards, drawn)
            else:
                turned_up = suppose(known, scratch.states[0], choice.awaited, cards, turned_up)
            choice = scratch.choices[explore(scratch, known, effort.lookahead.sampled_nodes)]
            scratch.states[0] = scratch.states[choice.state]
        total += turn * choice.value
    known.unturned = unturned
    return total / (effort.lookahead.reach * (effort.lookahead.reach + 1) // 2)
