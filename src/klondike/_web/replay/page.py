"""Filling in the replay page: a story's games as frames, and its sentences."""

import shlex
from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from klondike._audit import reviewing, telling
from klondike._audit.narration import opening_in_words, play_in_words
from klondike._audit.story import YOU, Played, Story
from klondike._best_play.losses import lowest_of_each_suit
from klondike._game.cards import Card
from klondike._game.moves import CardMove, Move
from klondike._game.sight import with_sight
from klondike._game.table import RefereeTable
from klondike._game.verdicts import SOLVER, Goal, Verdict
from klondike._io.terminal import printable
from klondike._players.advice import Review
from klondike._players.advice.knowledge import played_on
from klondike._players.catalogue import Knowledge
from klondike._web.frames import frame_of, layout_of
from klondike._web.replay import script

_NAMES = {YOU: "your game", Goal.MOST_HOME: "best payoff"}
_INTRODUCTIONS = {
    "simple": "is a program that makes the first useful move it finds, from face-up cards alone.",
    "guide": "is a program that follows a beginner's guide, from face-up cards alone.",
    "random": "is a program that picks its moves by chance.",
    "greedy": "is a program that ranks its moves by a fixed list, and remembers the stock.",
    "planner": "is our strongest fair player. It remembers the stock, and uses no unseen card.",
    "lookahead": "follows a page of rules, and looks a few moves ahead for a card to turn up.",
    SOLVER: "knows every card, even those face down. Its win is made short.",
    Goal.MOST_HOME: "is the line that pays the most, found with every card known.",
}


def story_as_page(story: Story, options: Sequence[str], maker: str) -> str:
    """The page. `options` give `klondike play` this deal, and `maker` is the command at work."""
    start = RefereeTable(story.position, story.rules)
    lines = [_game(story, game) for game in story.games if game.moves or game.player != SOLVER]
    is_lost = story.verdict is Verdict.UNWINNABLE
    lacks_best = not any(
        game.knowledge == Knowledge.THOUGHTFUL and game.moves for game in story.games
    )
    if story.most_home and lacks_best and (moves := story.most_home.result.moves()):
        summary = "The line that brings the most cards home, found with every card known."
        lines.append(
            _line(start, "the best line", summary, moves, story.verdict is Verdict.WINNABLE)
        )
    return _page(
        start,
        lines or [_line(start, "the deal", "", [], None)],
        *_marked(story),
        maker=maker,
        title=printable(story.chosen.title),
        rules=telling.rules_in_words(story),
        opening=f"{opening_in_words(story.deal, story.rules)} {telling.forecast_in_words(story)}",
        verdict=telling.verdict_in_words(story),
        is_lost=is_lost,
        reasons=list(telling.best_play_in_words(story)),
        records=[printable(line) for line in telling.records_in_words(story) if "DIFFERS" in line],
        command=printable(shlex.join(["klondike", "play", *options])),
    )


def _marked(story: Story) -> tuple[list[Card], str]:
    """The cards that explain a loss, and a caption for them."""
    face_down, not_home, _ = story.out_of_reach or (None, None, False)
    # The page marks cards by name, which with two packs could be the copy that shows.
    reasons = {
        "can never move": story.block and story.block.stuck,
        "can never be turned up": face_down if story.rules.patience.packs == 1 else None,
        "can never go home": not_home and lowest_of_each_suit(not_home),
    }
    for words, cards in reasons.items():
        if cards:
            return cards, f"These cards, marked !, {words}: {' '.join(map(str, cards))}."
    return [], ""


def review_as_page(title: str, end: RefereeTable, review: Review) -> str:
    """For a real game, of which some cards were never seen. No solver can say more of it."""
    start = RefereeTable(end.start, end.rules)
    line = _line(start, _NAMES[YOU], "", end.moves, end.won)
    return _page(
        start,
        [line | {"isYours": True, "review": _review(start, end.moves, review)}],
        [],
        "",
        maker="serve",
        title=printable(title),
        rules=with_sight(end.rules, end.sight),
        opening="",
        verdict=f"{end.start.unknown_count} cards are unknown, so there is no verdict.",
        is_lost=False,
        reasons=[],
        records=[],
        command="",
    )


def _page(
    start: RefereeTable, lines: list[dict[str, Any]], stuck: list[Card], why: str, **words: object
) -> str:
    templates = Environment(
        loader=PackageLoader("klondike._web", "."), autoescape=True, undefined=StrictUndefined
    )
    story = {
        "lines": lines,
        "layout": layout_of(start.rules),
        "stuck": list(map(str, stuck)),
        "why": why,
    }
    page = templates.get_template("replay/page.html.jinja")
    return page.render(script=Markup(script()), story=story, **words)


def _game(story: Story, game: Played) -> dict[str, Any]:
    name, start = _NAMES.get(game.player, game.player), RefereeTable(story.position, story.rules)
    line = _line(start, name, telling.result_in_words(story, game), game.moves, game.outcome.won)
    line |= {"blame": telling.blame_in_words(story, game, False), "isYours": game.player == YOU}
    if game.player in _INTRODUCTIONS:
        line["introduction"] = f"“{name}” {_INTRODUCTIONS[game.player]}"
    if game.review:
        line["review"] = _review(start, game.moves, game.review)
    if blame := game.blame:
        alive = blame.alive_after
        line["rescue"] = _detour(start, game.moves[:alive], blame.rescue) | {
            "label": f"{name}, then the solver · won",
            "remark": "The solver takes over.",
        }
        in_doubt = [] if blame.fatal_move else [alive + 1, blame.lost_after or len(game.moves)]
        line |= {"fatal": blame.fatal_move, "doubt": in_doubt}
    if fatal := story.judged_fatal_move(game):
        could = "could" if reviewing.could_have_known(fatal) else "could not"
        line["fatalRemark"] = f"The fatal move, in hindsight: the player {could} have known."
    return line


def _review(start: RefereeTable, moves: list[Move], review: Review) -> dict[str, Any]:
    """Its steps for the graph, and words for those that it marks."""
    rules, steps = start.rules, []
    for step, before, after, then in reviewing.stretches_of(review):
        told: dict[str, Any] = {"first": step.first, "last": step.last, "label": step.label}
        told |= {"before": before, "after": after, "then": then}
        if step.label:
            made, better = moves[: step.first - 1], reviewing.better_moves(step)
            cost = reviewing.cost_in_words(step.skill, step.label, rules)
            told["cost"] = f"{reviewing.moves_of(step)} {cost}."
            told["better"] = _detour(start, made, better) | {
                "label": "the better plan",
                "remark": f"The better plan. {step.why}",
            }
            told["why"] = f"The better plan {str(step.why).removeprefix('It ')}"
        if reviewing.is_notable_luck(step.luck, rules):
            told["luck"] = reviewing.luck_in_words(step.luck, rules)
        steps.append(told)
    summary = reviewing.summary_in_words(review, rules)
    return {"unit": review.unit, "start": review.start, "summary": summary, "steps": steps}


def _line(
    start: RefereeTable, name: str, summary: str, moves: list[Move], won: bool | None
) -> dict[str, Any]:
    first = _step(start, "The deal" if start.start.is_fresh else "The position", None)
    label = name + {True: " · won", False: " · not won", None: ""}[won]
    steps = [first, *_detour(start, [], moves)["steps"]]
    return {"name": name, "label": label, "summary": summary, "steps": steps}


def _detour(start: RefereeTable, made: list[Move], moves: list[Move]) -> dict[str, Any]:
    """Other moves than the game's, after some of its own."""
    table = played_on(start, made)
    steps = [_step(table, play_in_words(table, move), move) for move in moves]
    return {"fork": len(made), "steps": steps}


def _step(table: RefereeTable, words: str, move: Move | None) -> dict[str, Any]:
    return frame_of(table, reveals=True) | {
        "words": words,
        "card": str(move.card) if isinstance(move, CardMove) else "",
        "to": move.to if isinstance(move, CardMove) else None,
    }
