"""Titles come from the rules, and never from a variant's name."""

from dataclasses import replace
from types import SimpleNamespace

from klondike._game.rules import Spaces
from klondike._game.sight import Sight
from klondike._report.words import title_of, titles
from klondike._study.config import load_config

RULES = {name: variant.rules for name, variant in load_config().variants.items()}


def test_a_title_has_each_rule_that_is_not_usual_in_its_game():
    names = "turn3", "turn1-no-return", "vegas3-one-redeal", "double", "easthaven"
    assert [title_of(RULES[name]) for name in names] == [
        "Turn 3",
        "Turn 1 (no returns)",
        "Vegas Turn 3 (2 passes)",
        "Double Klondike",
        "Easthaven",
    ]
    assert title_of(replace(RULES["double"], draw=3)) == "Double Klondike (draw 3)"
    assert title_of(RULES["vegas3"], Sight("top")) == "Vegas Turn 3 (3 passes, top card only)"
    assert "Kings" in title_of(replace(RULES["easthaven"], spaces=Spaces.KINGS))


def test_variants_with_one_title_are_told_apart():
    rules = {"turn1": RULES["turn3"], "mine": RULES["turn3"], "turn3": RULES["turn1"]}
    variants = [
        SimpleNamespace(variant=name, rules=each, sight=Sight()) for name, each in rules.items()
    ]
    assert titles(SimpleNamespace(variants=variants)) == {
        "turn1": "Turn 3, named turn1",
        "mine": "Turn 3, named mine",
        "turn3": "Turn 1",
    }
