"""Choosing among candidates in rounds of short samples, each of which drops the worse half."""

from klondike._engine.compile import Array, kernel, template
from klondike._players.planner.candidates import (
    Candidates,
    Effort,
    sample_cards,
    set_up,
    sort_candidates,
)
from klondike._players.planner.explore import Choice, Tree, explore, stops
from klondike._players.planner.information_set import InformationSet, suppose


@kernel
def halve(
    tree: Tree, scratch: Tree, known: InformationSet, candidates: Candidates, effort: Effort
) -> int:
    """The choice to make. Each round doubles the samples."""
    running, samples, sampled, cards = candidates.count, effort.samples, 0, candidates.cards
    while running > 1:
        for sample in range(sampled, samples):
            sample_cards(candidates, sample)
            for candidate in range(running):
                choice = set_up(tree, scratch, candidates, candidate)
                candidates.totals[candidate] += _play_on(scratch, known, choice, cards, effort)
        sort_candidates(candidates, running)
        running, sampled, samples = (running + 1) // 2, samples, 2 * samples
    return int(candidates.choices[0])


@template
def _play_on(
    scratch: Tree, known: InformationSet, choice: Choice, cards: Array, effort: Effort
) -> float:
    """As blind as the real game: a sampled card shows only when it is turned."""
    unturned, used = known.unturned, 0
    for _ in range(effort.lookahead.reach):
        if stops(choice):
            break
        used = suppose(known, scratch.states[0], choice.awaited, cards, used)
        choice = scratch.choices[explore(scratch, known, effort.lookahead.sampled_nodes)]
        scratch.states[0] = scratch.states[choice.state]
    known.unturned = unturned
    return choice.value
