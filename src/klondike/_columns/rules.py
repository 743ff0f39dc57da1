"""The rules as data, and what they say of sets of cards."""

from dataclasses import replace
from functools import cache
from typing import Annotated

import numpy as np

from klondike._engine.cards import ALL_CARDS, KINGS, opposites_of, twins_of
from klondike._engine.compile import Array, Struct, code_of, inlined
from klondike._game.cards import PACK
from klondike._game.rules import TURN1, Build, Rules, Spaces

_ALTERNATE_COLOURS, _SAME_SUIT = code_of(Build.ALTERNATE_COLOURS), code_of(Build.SAME_SUIT)
_SPACE_TAKERS = {Spaces.KINGS: KINGS, Spaces.ANY: ALL_CARDS, Spaces.NONE: 0}


class ColumnRules(Struct):
    columns: int
    packs: int
    has_waste: int  # or else a draw puts a card on each column
    moves_only_runs: int
    build: int  # an index into Build
    space_takers: int  # a set of cards
    draw: int
    pass_limit: int  # 0 is none
    returns: int
    children: Annotated[Array, np.int64, len(PACK)]  # by card, to save working them out


def rules_for(rules: Rules) -> ColumnRules:
    compiled: ColumnRules = ColumnRules.new()
    patience = rules.patience
    compiled.columns, compiled.packs = patience.columns, patience.packs
    compiled.has_waste, compiled.moves_only_runs = patience.has_waste, patience.moves_only_runs
    compiled.build, compiled.space_takers = code_of(rules.build), _SPACE_TAKERS[rules.spaces]
    compiled.draw, compiled.pass_limit = rules.draw, rules.passes or 0
    compiled.returns = rules.returns
    compiled.children[:] = _children_by_card(rules.build)
    return compiled


@cache
def _children_by_card(build: Build) -> list[int]:
    fits = replace(TURN1, build=build).fits
    return [sum(1 << n for n, card in enumerate(PACK) if fits(card, parent)) for parent in PACK]


@inlined
def _in_fitting_suits(rules: ColumnRules, cards: int) -> int:
    if rules.build == _ALTERNATE_COLOURS:
        return opposites_of(cards)
    return cards if rules.build == _SAME_SUIT else cards | twins_of(cards) | opposites_of(cards)


@inlined
def kin_under(rules: ColumnRules, cards: int) -> int:
    """These cards, and all that fit on the same parents. All Kings are kin, as none has any."""
    kin = _in_fitting_suits(rules, _in_fitting_suits(rules, cards))
    return kin | (KINGS if cards & KINGS else 0)


@inlined
def children_under(rules: ColumnRules, cards: int) -> int:
    """The cards that fit on any of these."""
    return _in_fitting_suits(rules, cards) >> 4


@inlined
def parents_under(rules: ColumnRules, cards: int) -> int:
    return _in_fitting_suits(rules, cards) << 4 & ALL_CARDS
