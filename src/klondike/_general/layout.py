"""The rules as data, and the cards as they lie. A Layout holds what shows, and Hidden the rest.

A card is its number in one pack, so with two packs equal cards cannot be told apart.
"""

from dataclasses import replace
from functools import cache
from typing import Annotated

import numpy as np

from klondike._classic.cards import (
    ALL_CARDS,
    CLUBS,
    KINGS,
    foundation_tops,
    next_for_foundation,
    opposites_of,
    other_colour,
    twins_of,
)
from klondike._game.cards import PACK
from klondike._game.deal import MOST_COLUMNS, MOST_STOCK
from klondike._game.rules import TURN1, Build, Rules, Spaces
from klondike._kernels.bits import count, highest
from klondike._kernels.compile import Array, Struct, code_of, inlined

_ALTERNATE_COLOURS, _SAME_SUIT = code_of(Build.ALTERNATE_COLOURS), code_of(Build.SAME_SUIT)
_ANY_SUIT = code_of(Build.ANY_SUIT)
_SPACE_TAKERS = {Spaces.KINGS: KINGS, Spaces.ANY: ALL_CARDS, Spaces.NONE: 0}

_LONGEST_COLUMN = len(PACK)  # the game with two packs has only runs


# The rules, and what they say of sets of cards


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
def alike_under(rules: ColumnRules, cards: int) -> int:
    """These cards, and all that have the same parents and children."""
    return _in_fitting_suits(rules, _in_fitting_suits(rules, cards))


@inlined
def slots_under(rules: ColumnRules, cards: int) -> int:
    """One parent for each of these cards, and none for two."""
    return (other_colour(cards) if rules.build == _ALTERNATE_COLOURS else cards) << 4 & ALL_CARDS


@inlined
def packed_under(rules: ColumnRules, cards: int) -> int:
    """As many of each group that is alike, but its first ones: a count that sets can compare."""
    if rules.build != _SAME_SUIT:
        cards = _first_of_two(cards, CLUBS * 0b0011, 2)
    if rules.build == _ANY_SUIT:
        cards = _first_of_two(_first_of_two(cards, CLUBS * 0b0101, 1), CLUBS * 0b0010, 1)
    return cards


@inlined
def _first_of_two(cards: int, firsts: int, apart: int) -> int:
    """A step of a sorting network."""
    alone = cards >> apart & firsts & ~cards
    return cards ^ (alone | alone << apart)


@inlined
def children_under(rules: ColumnRules, cards: int) -> int:
    """The cards that fit on any of these."""
    return _in_fitting_suits(rules, cards) >> 4


@inlined
def parents_under(rules: ColumnRules, cards: int) -> int:
    return _in_fitting_suits(rules, cards) << 4 & ALL_CARDS


# The cards as they lie


class Cards(Struct):
    """Some cards of one or two packs."""

    once: int  # the set of which it has a copy
    twice: int  # of which it has every copy: with one pack, the same set


class Piles(Struct):
    """All but the columns. Stock cards never change order, so each keeps a numbered place."""

    home: Cards
    stock: int  # a set of places; the lowest is drawn next
    waste: int  # the highest is on top
    passes: int


class Layout(Struct):
    """Columns count from 0, and a depth from the deepest face-up card."""

    face_up: Annotated[Array, np.uint8, (MOST_COLUMNS, _LONGEST_COLUMN)]
    sizes: Annotated[Array, np.uint8, MOST_COLUMNS]  # of the face-up cards
    face_down: Annotated[Array, np.uint8, MOST_COLUMNS]
    waste_top: int  # a set of one card, or of none
    piles: Piles


class Hidden(Struct):
    face_down: Annotated[Array, np.uint8, (MOST_COLUMNS, MOST_COLUMNS)]  # the deepest first
    stock: Annotated[Array, np.uint8, MOST_STOCK]  # by place


class ColumnStart(Struct):
    layout: Layout
    hidden: Hidden


@inlined
def add_card(rules: ColumnRules, cards: Cards, card: int) -> None:
    cards.twice |= 1 << card if rules.packs == 1 else cards.once & 1 << card
    cards.once |= 1 << card


@inlined
def take_card(rules: ColumnRules, cards: Cards, card: int) -> None:
    cards.once ^= 1 << card if rules.packs == 1 else 1 << card & ~cards.twice
    cards.twice &= ~(1 << card)


@inlined
def how_many(rules: ColumnRules, cards: Cards) -> int:
    return count(cards.once) + (count(cards.twice) if rules.packs > 1 else 0)


@inlined
def wanted_home(home: Cards) -> int:
    return next_for_foundation(home.once) | next_for_foundation(home.twice)


@inlined
def home_tops(home: Cards) -> int:
    return foundation_tops(home.once) | foundation_tops(home.twice)


@inlined
def size_of(layout: Layout, column: int) -> int:
    return int(np.int64(layout.sizes[column]))


@inlined
def card_at(layout: Layout, column: int, depth: int) -> int:
    return int(np.int64(layout.face_up[column, depth]))


@inlined
def top_of(layout: Layout, column: int) -> int:
    """A set of one card, or of none."""
    size = size_of(layout, column)
    return 1 << card_at(layout, column, size - 1) if size else 0


@inlined
def welcome_on(rules: ColumnRules, layout: Layout, column: int) -> int:
    top = top_of(layout, column)
    return children_under(rules, top) if top else rules.space_takers


@inlined
def lies_on_parent(rules: ColumnRules, layout: Layout, column: int, depth: int) -> bool:
    if depth == 0:
        return False
    fitting: int = rules.children[card_at(layout, column, depth - 1)]
    return fitting >> card_at(layout, column, depth) & 1 != 0


@inlined
def is_built(rules: ColumnRules, layout: Layout, column: int, depth: int) -> bool:
    """Could this card be put back where it is, after it had left?"""
    if depth or layout.face_down[column]:
        return lies_on_parent(rules, layout, column, depth)
    return 1 << card_at(layout, column, 0) & rules.space_takers != 0


@inlined
def deepest_movable(rules: ColumnRules, layout: Layout, column: int) -> int:
    depth = max(size_of(layout, column) - 1, 0) if rules.moves_only_runs else 0
    while lies_on_parent(rules, layout, column, depth):
        depth -= 1
    return depth


@inlined
def place_card(layout: Layout, column: int, card: int) -> None:
    layout.face_up[column, layout.sizes[column]] = card
    layout.sizes[column] += 1


@inlined
def cut_column(layout: Layout, hidden: Hidden, column: int, depth: int) -> None:
    """Take off the cards from this depth, and turn up the one that they uncover."""
    layout.sizes[column] = depth
    if depth == 0 and layout.face_down[column]:
        layout.face_down[column] -= 1
        place_card(layout, column, hidden.face_down[column, layout.face_down[column]])


@inlined
def move_pile(layout: Layout, hidden: Hidden, source: int, depth: int, destination: int) -> None:
    for place in range(depth, size_of(layout, source)):
        place_card(layout, destination, card_at(layout, source, place))
    cut_column(layout, hidden, source, depth)


@inlined
def show_waste(layout: Layout, hidden: Hidden) -> None:
    waste = layout.piles.waste
    layout.waste_top = 1 << int(hidden.stock[highest(waste)]) if waste else 0
