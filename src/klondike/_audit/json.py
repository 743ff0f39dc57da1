"""A story as one JSON object. docs/audit.md lists its keys."""

from dataclasses import asdict
from typing import Any

from klondike._audit.best_play import best_play_in_words
from klondike._audit.story import Played, Story
from klondike._deals.forms.own_json import position_as_data
from klondike._game.opening import opening_of
from klondike._game.rules import payoff
from klondike._game.verdicts import HASTIEST, Best, Goal, Proof, Verdict


def story_as_json(story: Story, in_detail: bool) -> dict[str, Any]:
    about: dict[str, Any] = {
        "seed": story.chosen.seed,
        "deal": position_as_data(story.position),
        "opening": story.deal and opening_of(story.deal, story.rules)._asdict(),
        "variant": story.variant,
        "rules": asdict(story.rules),
        "verdict": story.verdict,
        "proof": Proof.WINNING_LINE if story.verdict is Verdict.WINNABLE else story.solution.proof,
        "nodes": story.solution.nodes,
        "stuck": list(map(str, story.block.stuck)) if story.block else [],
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
    if blame := game.blame:
        told |= {
            "fatal_move": blame.fatal_move,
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
