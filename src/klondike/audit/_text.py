"""A story as plain text."""

from collections.abc import Iterator

from klondike.audit._narration import ENDINGS, play_in_words, score_in_words
from klondike.audit._story import Played, Story
from klondike.deals._own_text import write_text
from klondike.game._deal import Deal
from klondike.game._opening import opening_of
from klondike.game._table import Table


def story_as_text(story: Story) -> str:
    rules = story.rules
    parts = [
        f"{story.title}, at {story.variant}: {rules}, {rules.scoring.name} scoring",
        write_text(story.deal),
        opening_in_words(story.deal),
    ]
    if story.in_detail:
        parts.append("\n".join(_moves(story, story.games[0])))
    parts.append("\n".join(_result(story, game) for game in story.games))
    return "\n\n".join(parts)


def opening_in_words(deal: Deal) -> str:
    opening = opening_of(deal)
    words = (
        f"Aces face down: {opening.hidden_aces}. Aces face up: {opening.face_up_aces}. "
        f"Opening moves: {opening.opening_moves}."
    )
    if opening.unplayable_turn3:
        words += f" No card can ever move at Turn {'1 or 3' if opening.unplayable_turn1 else 3}."
    return words


def _moves(story: Story, game: Played) -> Iterator[str]:
    table = Table(story.deal, story.rules)
    yield f"{'':4}  {'Move':7} {'Score':>5}"
    for number, move in enumerate(game.moves, 1):
        words = play_in_words(table, move)
        yield f"{number:4}  {move!s:7} {score_in_words(table.score, story.rules):>5}  {words}"


def _result(story: Story, game: Played) -> str:
    outcome = game.outcome
    how = "won" if outcome.won else f"lost with {outcome.cards_home} cards home"
    why = "" if outcome.won else f": {ENDINGS[game.ending]}"
    score = score_in_words(outcome.score, story.rules)
    return f"{game.player} ({game.knowledge}) {how} after {outcome.moves} moves, score {score}{why}"
