"""A position as a list of small patterns, each of which has a row of learned weights.

A pattern's number has its parts as digits, in the radices that `_RADICES` gives. A part that is
too large for its digit counts as the largest.

No pattern names a suit, so what is learned in one suit holds in all. Changing a pattern makes the
stored weights meaningless: train them again.
"""

from itertools import accumulate
from math import comb, prod
from typing import Annotated

import numpy as np

from klondike._engine.bits import count, highest, lowest
from klondike._engine.cards import ALL_CARDS, KINGS, next_for_foundation, parents_of
from klondike._engine.compile import Array, Struct, inlined, kernel
from klondike._engine.stock import reachable, shown_by_drawing
from klondike._players.planner.information_set import (
    A_DRAW,
    NOTHING,
    InformationSet,
    redeals_in,
    unseen_in,
)
from klondike._solver.slots import fitting_on, open_kinds, suit_from, suit_up_to
from klondike._solver.state import (
    MOST_REDEALS,
    Problem,
    State,
    cards_at,
    places_in_order,
    spaces_in,
)
from klondike._solver.successors import next_past, within_reach

# A card's site is a number from 0 to 7: unseen, home, built, a base with nothing beneath, a base on
# face-down cards, or a stock card that is in reach, out of reach, or nearly in reach.
_SITES = 8
_PAIRS = comb(_SITES + 1, 2)
_PAIR_OF = np.array(
    [[comb(max(a, b) + 1, 2) + min(a, b) for a in range(_SITES)] for b in range(_SITES)]
)
_MOST_UNSEEN_BEFORE = 2
_WAYS_HOME = 1 + 2 * (_MOST_UNSEEN_BEFORE + 1)
_RANK_GROUP = np.array([0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5])
_SHARES = 8  # unseen cards that could move are counted in eighths

_RADICES = {
    "card": (13, _SITES, 3, _WAYS_HOME),  # rank, site, ease of building, ease of going home
    "kind": (5, _PAIRS, _PAIRS),  # rank group, its cards' sites, its parents' sites
    "suit": (4, _SITES, _SITES, _SITES),  # height, and the sites of its next three cards
    "base": (7, 13, 3),  # cards beneath, rank, ease of building
    "base needs": (7, _PAIRS, _WAYS_HOME),  # cards beneath, its parents' sites, ease of going home
    "drawn": (3, 3, 3, 4, 3, 2, 2),  # a stock card's part in what the draws show
    "buried": (3, 13, 6, 2, 3),  # a stock card: redeals, rank, how it is buried, how early it is
    "face down": (22, 8),  # how many, and what is awaited
    "spaces": (3, 3, 3, 3, 3),  # how many, where the Kings are, and bases that could make one
    "stock": (3, 25, 2),  # redeals, stock cards seen, and whether all are
    "unturned": (3, 25, 2),  # redeals, stock cards unturned, and whether a draw is awaited
    "freedom": (4, _SHARES + 1, 8, 2),  # bases that can move, unseen cards that could, how many
    "cards home": (53,),
    "columns": (7, 7, 7),  # the three deepest
}
*_FIRSTS, PATTERNS = accumulate(map(prod, _RADICES.values()), initial=0)

Shape = tuple[int, tuple[int, ...]]  # the number of its first pattern, and its radices
_SHAPES = {name: (first, _RADICES[name]) for name, first in zip(_RADICES, _FIRSTS, strict=True)}

# A kernel cannot look into a dict.
_CARD = _SHAPES["card"]
_KIND = _SHAPES["kind"]
_SUIT = _SHAPES["suit"]
_BASE = _SHAPES["base"]
_BASE_NEEDS = _SHAPES["base needs"]
_DRAWN = _SHAPES["drawn"]
_BURIED = _SHAPES["buried"]
_FACE_DOWN = _SHAPES["face down"]
_SPACES = _SHAPES["spaces"]
_STOCK = _SHAPES["stock"]
_UNTURNED = _SHAPES["unturned"]
_FREEDOM = _SHAPES["freedom"]
_CARDS_HOME = _SHAPES["cards home"]
_COLUMNS = _SHAPES["columns"]

_MOST_FEATURES = 160


class Features(Struct):
    patterns: Annotated[Array, np.int32, _MOST_FEATURES]
    count: int

    # Worked out once for each position.
    site: Annotated[Array, np.uint8, 64]
    way_home: Annotated[Array, np.uint8, 64]
    welcome_now: int
    welcome_soon: int  # once spare cards have made room
    homeward: int


@kernel
def describe(known: InformationSet, state: State, awaited: int, features: Features) -> None:
    problem = known.problem
    redeals = redeals_in(known, state) if problem.limited else MOST_REDEALS
    undrawn = places_in_order(problem, state) ^ state.waste
    shown_now, shown_later = reachable(undrawn, state.waste, problem.draw)
    shown = shown_now | (shown_later if redeals else 0)
    in_reach = state.stock & problem.loose | cards_at(
        problem, shown_now if problem.limited else shown
    )
    is_turning = awaited not in (NOTHING, A_DRAW)
    spaces = spaces_in(state.bases, state.built) - is_turning

    is_open = open_kinds(state.bases | state.built, state.built)
    kings = KINGS if spaces else 0
    features.welcome_now = fitting_on(is_open) | kings
    features.welcome_soon = within_reach(is_open, kings, in_reach | state.home)[1]
    features.homeward = next_past(state.home, in_reach)
    features.count = 0
    wanted = next_for_foundation(state.home) | features.welcome_soon
    playable = _places_of(problem, in_reach & wanted)
    nearly = shown if problem.limited else _shown_after_playing(problem, state, playable)
    _note_sites(known, state, in_reach, cards_at(problem, nearly) & ~in_reach, features)
    _describe_cards(state, state.bases | state.stock & ~in_reach, features)
    _describe_bases(known, state, awaited if is_turning else 0, features)
    _describe_stock(known, state, shown, playable, redeals, features)
    _describe_whole(known, state, awaited, spaces, redeals, features)


@inlined
def _add(features: Features, shape: Shape, parts: tuple[int, ...]) -> None:
    first, radices = shape
    pattern = 0
    for place in range(len(radices)):
        pattern = pattern * radices[place] + min(parts[place], radices[place] - 1)
    features.patterns[features.count] = first + pattern
    features.count += 1


@inlined
def _site(features: Features, card: int) -> int:
    return int(np.int64(features.site[card]))


@inlined
def _places_of(problem: Problem, cards: int) -> int:
    places, cards = 0, cards & ~problem.loose
    while cards:
        places |= 1 << problem.place_of[lowest(cards)]
        cards &= cards - 1
    return places


@inlined
def _shown_after_playing(problem: Problem, state: State, playable: int) -> int:
    """The places that one of these uncovers, or that the first of them moves into a draw."""
    places = places_in_order(problem, state)
    shown = shown_by_drawing(places ^ playable & -playable, problem.draw)
    while playable:
        earlier = places & (playable & -playable) - 1
        shown |= 1 << highest(earlier) if earlier else 0
        playable &= playable - 1
    return shown


@inlined
def _note_sites(
    known: InformationSet, state: State, in_reach: int, nearly: int, features: Features
) -> None:
    covering = state.bases & known.problem.on_unseen
    ones = state.home | state.bases & ~covering | in_reach | nearly
    twos = state.built | state.bases & ~covering | state.stock & ~in_reach
    fours = covering | state.stock
    for card in range(64):
        features.site[card] = ones >> card & 1 | (twos >> card & 1) << 1 | (fours >> card & 1) << 2


@inlined
def _ease_of_building(features: Features, card: int) -> int:
    return (features.welcome_now >> card & 1) + (features.welcome_soon >> card & 1)


@inlined
def _sites_of_kind(features: Features, card: int) -> int:
    return int(_PAIR_OF[features.site[card], features.site[card ^ 2]])


@inlined
def _describe_cards(state: State, awkward: int, features: Features) -> None:
    unseen = unseen_in(state)
    cards = ALL_CARDS & ~state.home
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        before = suit_up_to(card) & ~state.home ^ 1 << card
        unseen_before = min(count(before & unseen), _MOST_UNSEEN_BEFORE)
        way_home = 1 + 2 * unseen_before + (before & awkward != 0) if before else 0
        features.way_home[card] = way_home
        ease = _ease_of_building(features, card)
        _add(features, _CARD, (card >> 2, _site(features, card), ease, way_home))

    for rank in range(lowest(~state.home) >> 2, 12):
        for colour in range(2):
            card = rank * 4 + colour
            own, parents = _sites_of_kind(features, card), _sites_of_kind(features, card + 4 ^ 1)
            _add(features, _KIND, (_RANK_GROUP[rank], own, parents))

    for suit in range(4):
        height = count(state.home & suit_from(suit))
        if height < 13:
            card = height * 4 + suit
            sites = _site(features, card), _site(features, card + 4), _site(features, card + 8)
            _add(features, _SUIT, ((height + 1) // 2, *sites))


@inlined
def _describe_bases(known: InformationSet, state: State, turning: int, features: Features) -> None:
    first, second, third = max(turning - 1, 0), 0, 0
    bases = state.bases
    while bases:
        card = lowest(bases)
        bases &= bases - 1
        depth, parents = known.face_down[card], _sites_of_kind(features, card + 4 ^ 1)
        _add(features, _BASE, (depth, card >> 2, _ease_of_building(features, card)))
        _add(features, _BASE_NEEDS, (depth, parents, int(np.int64(features.way_home[card]))))
        third = max(third, min(second, depth))
        second = max(second, min(first, depth))
        first = max(first, depth)
    _add(features, _COLUMNS, (first, second, third))


@inlined
def _describe_stock(
    known: InformationSet, state: State, shown: int, playable: int, redeals: int, features: Features
) -> None:
    """From the last card back, since a card is uncovered by those after it."""
    problem = known.problem
    ready = next_for_foundation(state.home)
    wanted = parents_of(state.bases & problem.on_unseen)
    places = places_in_order(problem, state)
    index, next_play, burying = count(places), 3, 0
    while places:
        place = highest(places)
        places ^= 1 << place
        index -= 1
        one = problem.card_at[place]
        card = lowest(one)
        play = 2 if one & ready else features.welcome_soon >> card & 1
        openers, is_wanted = count(playable & (1 << place) - 1), count(one & wanted)
        in_waste = state.waste >> place & 1
        _add(features, _DRAWN, (redeals, index % 3, play, next_play, openers, is_wanted, in_waste))

        burying = 0 if shown >> place & 1 else burying
        own_suit = count(burying & suit_from(card))
        _add(features, _BURIED, (redeals, card >> 2, count(burying), own_suit, index // 3))
        next_play, burying = play, burying | one


@inlined
def _describe_whole(
    known: InformationSet, state: State, awaited: int, spaces: int, redeals: int, features: Features
) -> None:
    unseen, covering = unseen_in(state), state.bases & known.problem.on_unseen
    _add(features, _FACE_DOWN, (count(unseen) - known.unturned, awaited))

    kings = count(covering & KINGS), count(state.stock & KINGS), count(unseen & KINGS)
    _add(features, _SPACES, (spaces, *kings, count(state.bases & ~covering)))

    _add(features, _STOCK, (redeals, count(state.stock), int(known.unturned == 0)))
    _add(features, _UNTURNED, (redeals, known.unturned, int(awaited == A_DRAW)))

    can_move = features.welcome_soon | features.homeward
    share = count(unseen & can_move) * _SHARES // max(count(unseen), 1)
    is_idle = int(awaited == NOTHING)
    _add(features, _FREEDOM, (count(covering & can_move), share, count(unseen) // 3, is_idle))
    _add(features, _CARDS_HOME, (count(state.home),))
