"""A story in sentences, and as plain text."""

from collections.abc import Iterator

from klondike._audit.best_play import best_play_in_words
from klondike._audit.narration import (
    ENDINGS_IN_WORDS,
    first_steps,
    moves_in_short,
    opening_in_words,
    play_in_words,
    score_in_words,
)
from klondike._audit.story import YOU, Played, Story
from klondike._deals.forms.piles import write_text
from klondike._game.table import RefereeTable
from klondike._game.verdicts import SOLVER, Proof, Verdict
from klondike._report.words import hurried_by, percent

_PROOFS = {
    Proof.BLOCKED: "some cards can never move, however the others are played",
    Proof.EASIER_GAME: "it would be lost even if more of the stock's cards could be taken at will",
    Proof.SEARCH: "the solver tried every line",
}
_GENERAL_PROOFS = _PROOFS | {
    Proof.BLOCKED: "some card never finds a place, however the others are played",
    Proof.EASIER_GAME: "it is lost even if low cards and much of the stock may be set aside",
}


def story_as_text(story: Story, in_detail: bool) -> str:
    parts = [
        f"{story.chosen.title}, at {rules_in_words(story)}",
        write_text(story.position),
        opening_in_words(story.deal, story.rules),
        forecast_in_words(story),
    ]
    if in_detail and story.games[0].moves:
        parts.append("\n".join(_moves(story, story.games[0])))
    for game in story.games[: 1 if in_detail else None]:
        if game.moves or game.player != SOLVER:
            sentences = result_in_words(story, game), blame_in_words(story, game)
            parts.append("\n  ".join(filter(None, sentences)))
    verdict = "\n  ".join([verdict_in_words(story), *best_play_in_words(story)])
    parts += [verdict, "\n".join(records_in_words(story))]
    return "\n\n".join(filter(None, parts))


def rules_in_words(story: Story) -> str:
    return f"{story.variant}: {story.rules}, {story.rules.scoring.name} scoring"


def forecast_in_words(story: Story) -> str:
    chances = ", ".join(f"{who} {percent(chance, 0)}" for who, chance in story.forecast.items())
    return chances and f"The chance of a win, from the seven face-up cards alone: {chances}."


def verdict_in_words(story: Story) -> str:
    hasty = (
        f"\nWith {hurried_by(name)} sent home at once: {verdict}."
        for name, verdict in story.hasty_verdicts.items()
    )
    return _plain_verdict(story) + "".join(hasty)


def _plain_verdict(story: Story) -> str:
    if story.verdict is Verdict.WINNABLE:
        return "Verdict: winnable." + (f" Grade: {story.grade}." if story.grade else "")
    if story.verdict is Verdict.UNWINNABLE:
        proofs = _PROOFS if story.rules.is_classic else _GENERAL_PROOFS
        return f"Verdict: unwinnable, even with every card known: {proofs[story.solution.proof]}."
    unknown = f"Verdict: unknown after {story.solution.nodes:,} nodes."
    if story.solution.nodes >= story.max_nodes:
        return f"{unknown} A larger --max-nodes may tell."
    if story.rules.is_classic:
        return f"{unknown} The search outgrew its stack, which no setting enlarges."
    return f"{unknown} A larger solver_memory_mb may tell."


def result_in_words(story: Story, game: Played) -> str:
    outcome = game.outcome
    effort = "" if game.effort is None else f", effort {game.effort}"
    who = "Your game" if game.player == YOU else f"{game.player} ({game.knowledge}{effort})"
    home = f"{outcome.cards_home} of {story.rules.patience.cards}"
    how = "won" if outcome.won else f"stopped with {home} cards home"
    why = (
        f": {ENDINGS_IN_WORDS[game.ending]}"
        if game.ending in ENDINGS_IN_WORDS and not outcome.won
        else ""
    )
    score = score_in_words(outcome.score, story.rules)
    return f"{who} {how} after {outcome.moves} moves, with a score of {score}{why}."


def blame_in_words(story: Story, game: Played) -> str:
    blame = game.blame
    if blame is None:
        hopeless = game.player == YOU and story.verdict is Verdict.UNWINNABLE
        return "It cannot be won from here, nor could it from the start." if hopeless else ""
    alive, instead = blame.alive_after, moves_in_short(first_steps(blame.rescue))
    if alive == len(game.moves):
        return f"It can still be won from here: {instead}."
    if blame.fatal_move:
        return (
            f"After move {blame.fatal_move}, {game.moves[alive]}, it could no longer be won. "
            f"This would have kept it alive: {instead}."
        )
    lost = f", and not after move {blame.lost_after}" if blame.lost_after else ""
    return (
        f"It could be won after move {alive} ({instead}){lost}. Moves {alive + 1} to "
        f"{blame.lost_after or len(game.moves)} are in doubt; a larger --max-nodes may tell."
    )


def records_in_words(story: Story) -> Iterator[str]:
    for check in story.checks:
        if check.differences:
            yield f"DIFFERS from {check.path}: {'; '.join(check.differences)}."
        else:
            yield f"Agrees with {check.path}"
    if story.unrecorded:
        players = ", ".join(story.unrecorded)
        yield f"No record of this deal is stored in {story.results} for: {players}."
    yield from story.notes


def _moves(story: Story, game: Played) -> Iterator[str]:
    table = RefereeTable(story.position, story.rules)
    yield f"{'':4}  {'Move':7} {'Score':>5}"
    for number, move in enumerate(game.moves, 1):
        words = play_in_words(table, move)
        fatal = "  <- the fatal move" if game.blame and game.blame.fatal_move == number else ""
        score = score_in_words(table.score, story.rules)
        yield f"{number:4}  {move!s:7} {score:>5}  {words}{fatal}"
