"""Variants and players as a reader would call them: "Turn 3", and not `turn3`."""

from collections import Counter
from dataclasses import replace

from klondike._analysis.tables import Tables
from klondike._game.deal import KLONDIKE
from klondike._game.rules import Rules, Spaces
from klondike._report.picks import rules_by_variant

_PLAYERS = {"simple": "the simple bot", "guide": "the beginner's guide", "planner": "the planner"}


def titles(tables: Tables) -> dict[str, str]:
    """By variant. Two that differ only in their points are told apart by their names."""
    plain = {name: title_of(rules) for name, rules in rules_by_variant(tables).items()}
    uses = Counter(plain.values())
    return {name: title + f", named {name}" * (uses[title] > 1) for name, title in plain.items()}


def title_of(rules: Rules) -> str:
    """The game, and each rule that is not usual in it."""
    spaces = Spaces(rules.patience.usual_spaces)
    usual = Rules(1, None, True, rules.scoring, rules.game, spaces=spaces)
    game = rules.patience.title
    if rules.game == KLONDIKE:
        game, usual = f"Turn {rules.draw}", replace(usual, draw=rules.draw)
    unusual = [words for rule, words in rules.in_words().items() if words != usual.in_words()[rule]]
    return "Vegas " * bool(rules.scoring.stake) + game + f" ({', '.join(unusual)})" * bool(unusual)


def called(player: str) -> str:
    """In a sentence."""
    return _PLAYERS.get(player, f"`{player}`")
