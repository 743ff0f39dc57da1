"""Telling a deal's story: in sentences, which the replay page shares, and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from klondike._audit.narration import (
    ENDINGS_IN_WORDS,
    first_steps,
    opening_in_words,
    play_in_words,
    score_in_words,
)
from klondike._audit.reviewing import (
    could_have_known,
    foresight_in_words,
    plan_in_a_line,
    review_as_text,
)
from klondike._audit.story import YOU, Played, Story
from klondike._best_play.losses import reach_in_words
from klondike._deals.forms.json import position_as_data
from klondike._deals.forms.piles import write_text
from klondike._game.cards import Card
from klondike._game.opening import opening_of
from klondike._game.outcome import replay
from klondike._game.rules import payoff
from klondike._game.sight import with_sight
from klondike._game.table import RefereeTable
from klondike._game.verdicts import HASTIEST, SOLVER, Best, Goal, Proof, SearchResult, Verdict
from klondike._report.words import hurried_by, percent

_PROOFS = {
    Proof.BLOCKED: "some cards can never move, however the others are played",
    Proof.EASIER_GAME: "it would be lost even if more of the stock's cards could be taken at will",
    Proof.SEARCH: "the solver ruled out every line",
}
_GENERAL_PROOFS = _PROOFS | {
    Proof.BLOCKED: "some card never finds a place, however the others are played",
    Proof.EASIER_GAME: "it is lost even if most cards take up no room once they have moved",
}


def story_as_text(story: Story, in_detail: bool) -> str:
    """What `klondike audit` prints. In detail, it tells the first game alone, move by move."""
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
        if game.review:
            parts.append(review_as_text(game.review, story.rules))
    verdict = "\n  ".join([verdict_in_words(story), *best_play_in_words(story)])
    parts += [verdict, "\n".join(records_in_words(story))]
    return "\n\n".join(filter(None, parts))


def rules_in_words(story: Story) -> str:
    rules = with_sight(story.rules, story.sight)
    return f"{story.variant}: {rules}, {story.rules.scoring.name} scoring"


def forecast_in_words(story: Story) -> str:
    chances = ", ".join(f"{who} {percent(chance, 0)}" for who, chance in story.forecast.items())
    if not chances:
        return ""
    return f"The chance of a win, from the seven face-up cards alone: {chances}."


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


def blame_in_words(story: Story, game: Played, in_notation: bool = True) -> str:
    blame = game.blame
    if blame is None:
        hopeless = game.player == YOU and story.verdict is Verdict.UNWINNABLE
        return "It cannot be won from here, nor could it from the start." if hopeless else ""
    alive = blame.alive_after
    table = replay(story.position, story.rules, game.moves[:alive])
    instead = plan_in_a_line(table, first_steps(blame.rescue), in_notation)
    if alive == len(game.moves):
        return f"It can still be won from here: {instead}."
    if fatal := story.judged_fatal_move(game):
        return (
            f"After move {blame.fatal_move}, {plan_in_a_line(table, fatal.moves, in_notation)}, "
            f"it could no longer be won. This would have kept it alive: {instead}.\n  "
            + foresight_in_words(fatal, in_notation)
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
        is_fatal = game.blame and game.blame.fatal_move == number
        fatal = "  <- the fatal move, in hindsight" if is_fatal else ""
        score = score_in_words(table.score, story.rules)
        yield f"{number:4}  {move!s:7} {score:>5}  {words}{fatal}"


# A story's best play, and the reasons for its loss, in sentences.


def best_play_in_words(story: Story) -> Iterator[str]:
    if story.block:
        yield from story.block.sentences
    if story.out_of_reach:
        yield from reach_in_words(RefereeTable(story.position, story.rules), story.out_of_reach)
    if story.most_home:
        yield _most_home_in_words(story, story.most_home)
    if story.freer_verdicts:
        yield _freer_rules(story.freer_verdicts)
    if story.goal is Goal.FEWEST_MOVES and story.best.value is not None:
        yield _fewest_moves(story.best)
    if story.verdict is Verdict.UNWINNABLE:
        yield f"{_search_in_words(story.solution)} {_second_opinion(story.second_opinion)}"


def _search_in_words(loss: SearchResult) -> str:
    if loss.proof is Proof.BLOCKED:
        return "No search was needed: it is lost even if no place is ever used up."
    return (
        f"Positions searched: {loss.nodes:,}. Any other is proved to be no better than one of "
        "those, or to leave some card stuck for good."
    )


def _second_opinion(found: SearchResult | None) -> str:
    if found is None:
        return "No second solver takes these rules."
    if found.verdict is Verdict.UNKNOWN:
        return f"A second solver could not tell within {found.nodes:,} positions."
    return "A second solver, which shares none of that code, agrees."


def _most_home_in_words(story: Story, best: Best) -> str:
    assert best.value is not None
    assert best.bound is not None

    def paying(cards: int) -> str:
        dollars = payoff(story.rules.scoring, cards)
        return "" if dollars is None else f", for {score_in_words(dollars, story.rules)}"

    every_card = story.rules.patience.cards
    found = f"The best line brings {best.value} of {every_card} cards home{paying(best.value)}."
    if best.value == best.bound:
        return found if best.value == every_card else f"{found} None brings more."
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


# A story as one JSON object. docs/audit.md lists its keys.


def story_as_json(story: Story, in_detail: bool) -> dict[str, Any]:
    about: dict[str, Any] = {
        "seed": story.chosen.seed,
        "deal": position_as_data(story.position),
        "opening": story.deal and opening_of(story.deal, story.rules)._asdict(),
        "variant": story.variant,
        "rules": asdict(story.rules),
        "sight": asdict(story.sight),
        "verdict": story.verdict,
        "proof": Proof.WINNING_LINE if story.verdict is Verdict.WINNABLE else story.solution.proof,
        "nodes": story.solution.nodes,
        "stuck": list(map(str, story.block.stuck)) if story.block else [],
        "never_turned_up": _names(story.out_of_reach and story.out_of_reach.face_down),
        "never_home": _names(story.out_of_reach and story.out_of_reach.not_home),
        "second_opinion": story.second_opinion and story.second_opinion.verdict,
        "most_home": story.most_home and _most_home(story, story.most_home),
        "with_freer_rules": story.freer_verdicts,
        "reasons": list(best_play_in_words(story)),
        "hasty_verdict": story.hasty_verdicts.get(HASTIEST),
        "hasty_verdicts": story.hasty_verdicts,
        "forecast": story.forecast,
        "records": [{"file": str(c.path), "differences": c.differences} for c in story.checks],
        "unrecorded": story.unrecorded,
    }
    if story.goal is not Goal.WIN:
        about |= story.best.measures
    games = [_game(story, game) for game in story.games]
    return about | (games[0] if in_detail else {"grade": story.grade, "games": games})


def _names(cards: list[Card] | None) -> list[str] | None:
    return None if cards is None else list(map(str, cards))


def _most_home(story: Story, best: Best) -> dict[str, int | None]:
    return best.measures | {"dollars": payoff(story.rules.scoring, best.value or 0)}


def _game(story: Story, game: Played) -> dict[str, Any]:
    told = {
        "player": game.player,
        "knowledge": game.knowledge,
        "effort": game.effort,
        **game.outcome._asdict(),
        "ending": game.ending,
        "moves": list(map(str, game.moves)),
        "still_winnable": _still_winnable(story, game),
    }
    if game.review:
        told["review"] = asdict(game.review)
    if blame := game.blame:
        fatal = story.judged_fatal_move(game)
        told |= {
            "fatal_move": blame.fatal_move,
            "could_have_known": fatal and could_have_known(fatal),
            "alive_after": blame.alive_after,
            "lost_after": blame.lost_after,
            "rescue": list(map(str, blame.rescue)),
        }
    return told


def _still_winnable(story: Story, game: Played) -> bool | None:
    if game.outcome.won or (game.blame and game.blame.alive_after == len(game.moves)):
        return True
    is_lost = story.verdict is Verdict.UNWINNABLE or (game.blame and game.blame.lost_after)
    return False if is_lost else None
