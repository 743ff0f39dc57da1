"""Filling in the replay page: a story's games as frames, and its sentences."""

import shlex
from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from klondike._audit import telling
from klondike._audit.narration import opening_in_words, play_in_words
from klondike._audit.story import YOU, Played, Story
from klondike._game.moves import CardMove, Move
from klondike._game.table import RefereeTable
from klondike._game.verdicts import SOLVER, Goal, Verdict
from klondike._io.terminal import printable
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
    lines = [_game(story, game) for game in story.games if game.moves or game.player != SOLVER]
    if story.most_home and not lines and (moves := story.most_home.result.moves()):
        summary = "The line that brings the most cards home, found with every card known."
        lines = [_line(story, "the best line", summary, moves, False)]
    templates = Environment(
        loader=PackageLoader("klondike._web", "."), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("replay/page.html.jinja").render(
        maker=maker,
        title=printable(story.chosen.title),
        rules=telling.rules_in_words(story),
        opening=f"{opening_in_words(story.deal, story.rules)} {telling.forecast_in_words(story)}",
        verdict=telling.verdict_in_words(story),
        is_lost=story.verdict is Verdict.UNWINNABLE,
        reasons=list(telling.best_play_in_words(story)),
        records=[printable(line) for line in telling.records_in_words(story) if "DIFFERS" in line],
        command=printable(shlex.join(["klondike", "play", *options])),
        script=Markup(script()),
        story={
            "lines": lines or [_line(story, "the deal", "", [], None)],
            "layout": layout_of(story.rules),
            "stuck": list(map(str, story.block.stuck if story.block else [])),
        },
    )


def _game(story: Story, game: Played) -> dict[str, Any]:
    name = _NAMES.get(game.player, game.player)
    summary = f"{telling.result_in_words(story, game)} {telling.blame_in_words(story, game)}"
    line = _line(story, name, summary, game.moves, game.outcome.won)
    if game.player in _INTRODUCTIONS:
        line["introduction"] = f"“{name}” {_INTRODUCTIONS[game.player]}"
    if blame := game.blame:
        alive = blame.alive_after
        summary = f"The first {alive} moves of {name}, then the solver's way to win."
        moves = game.moves[:alive] + blame.rescue
        rescue = _line(story, f"{name}, then the solver", summary, moves, True)
        in_doubt = [] if blame.fatal_move else [alive + 1, blame.lost_after or len(game.moves)]
        line |= {"fatal": blame.fatal_move, "doubt": in_doubt, "fork": alive, "rescue": rescue}
    return line


def _line(
    story: Story, name: str, summary: str, moves: list[Move], won: bool | None
) -> dict[str, Any]:
    table = RefereeTable(story.position, story.rules)
    steps = [_step(table, "The deal" if story.deal else "The position", None)]
    steps += [_step(table, play_in_words(table, move), move) for move in moves]
    label = name + {True: " · won", False: " · not won", None: ""}[won]
    return {"name": name, "label": label, "summary": summary, "introduction": "", "steps": steps}


def _step(table: RefereeTable, words: str, move: Move | None) -> dict[str, Any]:
    return frame_of(table, reveals=True) | {
        "words": words,
        "card": str(move.card) if isinstance(move, CardMove) else "",
        "to": move.to if isinstance(move, CardMove) else None,
    }
