"""A story's best play, and the reasons for its loss, in sentences."""

from collections.abc import Iterator

from klondike._audit.narration import score_in_words
from klondike._audit.story import Story
from klondike._game.rules import payoff
from klondike._game.verdicts import Best, Goal, Verdict


def best_play_in_words(story: Story) -> Iterator[str]:
    if story.block:
        yield from story.block.sentences
    elif story.verdict is Verdict.UNWINNABLE:
        yield f"Positions searched: {story.solution.nodes:,}."
    if story.most_home:
        yield _most_home(story, story.most_home)
    if story.freer_verdicts:
        yield _freer_rules(story.freer_verdicts)
    if story.goal is Goal.FEWEST_MOVES and story.best.value is not None:
        yield _fewest_moves(story.best)


def _most_home(story: Story, best: Best) -> str:
    assert best.value is not None
    assert best.bound is not None

    def paying(cards: int) -> str:
        dollars = payoff(story.rules.scoring, cards)
        return "" if dollars is None else f", for {score_in_words(dollars, story.rules)}"

    every_card = story.rules.patience.cards
    found = f"The best line brings {best.value} of {every_card} cards home{paying(best.value)}."
    if best.value == best.bound:
        return found + " None brings more." * (best.value < every_card)
    return f"{found} One may bring up to {best.bound}{paying(best.bound)}; {_more(best)}"


def _fewest_moves(best: Best) -> str:
    found = f"The shortest win found takes {best.value} moves, with no redeal counted."
    if best.value == best.bound:
        return f"{found} None takes fewer."
    return f"{found} None takes under {best.bound}; {_more(best)}"


def _more(best: Best) -> str:
    return f"a larger {'solver_memory_mb' if best.lacked_memory else '--max-nodes'} may tell."


def _freer_rules(verdicts: dict[str, Verdict]) -> str:
    leads = {
        Verdict.WINNABLE: "It could be won with",
        Verdict.UNWINNABLE: "It is lost even with",
        Verdict.UNKNOWN: "A brief search cannot tell with",
    }
    return " ".join(
        f"{lead} {', or with '.join(rules)}."
        for verdict, lead in leads.items()
        if (rules := [rule for rule in verdicts if verdicts[rule] is verdict])
    )
