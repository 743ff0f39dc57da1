"""A review in sentences, for the terminal, the replay page and the coach."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from klondike._audit.narration import chance_in_words, moves_in_short, plan_in_words
from klondike._game.moves import Move, parse_move
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._players.advice import Label, Review, Step
from klondike._players.review import Judgement, Judging, a_win, judgements_of, label_for
from klondike._report.words import dollars

_NOTABLE_LUCK = 0.08  # of a win
_PLURALS = {Label.INACCURACY: "inaccuracies", Label.MISTAKE: "mistakes", Label.BLUNDER: "blunders"}


class Stretch(NamedTuple):
    """A step, with the chance before it, after its moves, and once its card has shown."""

    step: Step
    before: float
    after: float
    then: float


def stretches_of(review: Review) -> Iterator[Stretch]:
    before = review.start
    for step in review.steps:
        after = round(before + step.skill, 4)
        yield Stretch(step, before, after, before := round(after + step.luck, 4))


def is_notable_luck(luck: float, rules: Rules) -> bool:
    return abs(luck) >= _NOTABLE_LUCK * a_win(rules)


def worth_in_words(worth: float, rules: Rules) -> str:
    return dollars(worth) if rules.scoring.stake else chance_in_words(worth)


def change_in_words(change: float, rules: Rules) -> str:
    """Such as "cost 12 points" or "added $3.50". A point is one more win in 100 games."""
    size = f"${abs(change):.2f}" if rules.scoring.stake else f"{100 * abs(change):.0f} points"
    if abs(change) < 0.005 * a_win(rules):
        return "changed nothing" if change == 0 else "changed next to nothing"
    return f"{'cost' if change < 0 else 'added'} {'1 point' if size == '1 points' else size}"


def summary_in_words(review: Review, rules: Rules) -> str:
    start, end = worth_in_words(review.start, rules), worth_in_words(review.end, rules)
    counts = Counter(step.label for step in review.steps)
    faults = (f"{counts[x]} {x if counts[x] == 1 else _PLURALS[x]}" for x in Label if counts[x])
    moves = change_in_words(review.skill, rules) if review.skill else "cost nothing"
    return (
        f"{'The fair worth' if rules.scoring.stake else 'The fair chance'} went from {start} to "
        f"{end}. The moves {moves} ({', '.join(faults) or 'no mistake'}), and the cards "
        f"{change_in_words(review.luck, rules)}."
    )


def moves_of(step: Step) -> str:
    """Which moves of the game it has."""
    if step.first > step.last:
        return "Giving up"
    return f"Move {step.last}" if step.first == step.last else f"Moves {step.first} to {step.last}"


def cost_in_words(skill: float, label: Label | None, rules: Rules) -> str:
    article = "an" if label is Label.INACCURACY else "a"
    return change_in_words(skill, rules) + (f": {article} {label}" if label else "")


def luck_in_words(luck: float, rules: Rules) -> str:
    return f"What then showed {change_in_words(luck, rules)}."


def better_moves(step: Step) -> list[Move]:
    return list(map(parse_move, step.better or ()))


def review_as_text(review: Review, rules: Rules) -> str:
    lines = [f"Review, from what the player had seen. {summary_in_words(review, rules)}"]
    for step, before, after, then in stretches_of(review):
        if step.label:
            fall = f"from {worth_in_words(before, rules)} to {worth_in_words(after, rules)}"
            lines.append(
                f"{moves_of(step)} {cost_in_words(step.skill, step.label, rules)}, {fall}."
            )
            lines.append(f"  Better: {moves_in_short(better_moves(step))}. {step.why}")
        if is_notable_luck(step.luck, rules):
            lines.append(
                f"{'Good' if step.luck > 0 else 'Bad'} luck at move {step.last}: what showed "
                f"{change_in_words(step.luck, rules)}, to {worth_in_words(then, rules)}."
            )
    return "\n  ".join(lines)


# The coach


class Coaching(NamedTuple):
    label: Label | None
    cost: str
    better: str
    luck: str


def coached(before: RefereeTable, moves: Sequence[Move], judging: Judging) -> Coaching:
    """On a player's last moves, which may have shown several cards."""
    judged, rules = list(judgements_of(before, tuple(moves), judging)), before.rules
    worst, skill = min(judged, key=lambda each: each.skill), sum(each.skill for each in judged)
    yours, were = ("Your move", "was") if len(moves) == 1 else ("Your moves", "were")
    label = label_for(skill, rules)
    cost, better, luck = f"{yours} {were} as good as any.", "", ""
    if skill:
        cost = f"{yours} {cost_in_words(skill, label, rules)}."
        better = f"Better: {plan_in_a_line(worst.known, worst.plan, False)}. {worst.reason.words}"
    if any(each.shows_a_card for each in judged[:-1]):
        luck = luck_in_words(judged[-1].after - judged[0].before - skill, rules)
    return Coaching(label, cost, better, luck)


# The fatal move, as its player could have judged it


def could_have_known(fatal: Judgement) -> bool:
    """It was at least an inaccuracy, or it threw away most of a small chance."""
    is_halved = not fatal.known.rules.scoring.stake and fatal.after < fatal.before / 2
    return fatal.label is not None or is_halved


def foresight_in_words(fatal: Judgement, in_notation: bool) -> str:
    known, hindsight = fatal.known, "That is hindsight, with every card known."
    if not could_have_known(fatal):
        cost = change_in_words(fatal.skill, known.rules) if fatal.skill else "was as good as any"
        return f"{hindsight} The player could not have known: by the cards seen, it {cost}."
    return (
        f"{hindsight} The player could have known: by the cards seen, it "
        f"{change_in_words(fatal.skill, known.rules)}. "
        f"Better: {plan_in_a_line(known, fatal.plan, in_notation)}. {fatal.reason.words}"
    )


def plan_in_a_line(table: RefereeTable, moves: Sequence[Move], in_notation: bool) -> str:
    if in_notation:
        return moves_in_short(moves)
    steps = "; ".join(plan_in_words(table, moves))
    return steps.replace("Draw", "draw").replace("Turn the", "turn the")
