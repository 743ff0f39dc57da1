"""Choosing among rivals in rounds of short samples, each of which drops the worse half."""

from klondike.engine._compile import Array, inlined, kernel
from klondike.players._planner.explore import Choice, Tree, explore, stops
from klondike.players._planner.outlook import Outlook, suppose
from klondike.players._planner.rivals import Contest, Effort, sample_cards, set_up, sort_rivals


@kernel
def halve(tree: Tree, scratch: Tree, outlook: Outlook, contest: Contest, effort: Effort) -> int:
    """The choice to make. Each round doubles the samples."""
    rivals, samples, sampled, cards = contest.count, effort.samples, 0, contest.cards
    while rivals > 1:
        for sample in range(sampled, samples):
            sample_cards(contest, sample)
            for rival in range(rivals):
                choice = set_up(tree, scratch, contest, rival)
                contest.totals[rival] += _play_on(scratch, outlook, choice, cards, effort)
        sort_rivals(contest, rivals)
        rivals, sampled, samples = (rivals + 1) // 2, samples, 2 * samples
    return int(contest.rivals[0])


@inlined
def _play_on(
    scratch: Tree, outlook: Outlook, choice: Choice, cards: Array, effort: Effort
) -> float:
    """As blind as the real game: a sampled card shows only when it is turned."""
    unturned, used = outlook.unturned, 0
    for _ in range(effort.reach):
        if stops(choice):
            break
        used = suppose(outlook, scratch.states[0], choice.awaited, cards, used)
        choice = scratch.choices[explore(scratch, outlook, effort.sampled_nodes)]
        scratch.states[0] = scratch.states[choice.state]
    outlook.unturned = unturned
    return choice.value
