"""A position as a list of small patterns, each of which has a row of learned weights.

A pattern's number has its parts as digits, in the bases that `_SHAPES` gives.

No pattern names a suit, so what is learned in one suit holds in all. Changing a pattern makes the
stored weights meaningless: train them again.
"""

from itertools import accumulate
from math import comb, prod
from typing import Annotated

import numpy as np

from klondike.engine._bits import count, highest, lowest
from klondike.engine._cards import KINGS, PACK, next_for_foundation, parents_of
from klondike.engine._compile import Array, Record, inlined, kernel
from klondike.engine._stock import reachable, shown_by_drawing
from klondike.players._planner.outlook import A_DRAW, NOTHING, Outlook, redeals_in, unseen_in
from klondike.solver._slots import fitting_on, open_kinds, suit_from, suit_up_to
from klondike.solver._state import Game, State, cards_at, places_in_order, spaces_in
from klondike.solver._successors import next_past, within_reach

# A card's site is a number from 0 to 7: unseen, home, built, a base with nothing beneath, a base on
# face-down cards, or a stock card that is in reach, out of reach, or nearly in reach.
_SITES, _PAIRS = 8, 36
_PAIR_OF = np.array([[comb(max(a, b) + 1, 2) + min(a, b) for a in range(8)] for b in range(8)])
_WAYS_HOME = 7
_RANK_GROUP = np.array([0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5])

# Each kind of pattern, by how many values each of its parts takes.
_SHAPES = (
    (13, _SITES, 3, _WAYS_HOME),  # a card: rank, site, ease of building, ease of going home
    (5, _PAIRS, _PAIRS),  # a kind: rank group, its cards' sites, its parents' sites
    (4, _SITES, _SITES, _SITES),  # a suit: height, and the sites of its next three cards
    (7, 13, 3),  # a base: cards beneath, rank, ease of building
    (7, _PAIRS, _WAYS_HOME),  # a base: cards beneath, its parents' sites, ease of going home
    (3, 3, 3, 4, 3, 2, 2),  # a stock card's part in what the draws show
    (3, 13, 6, 2, 3),  # a stock card: redeals, rank, how it is buried, how early it is
    (22, 8),  # face-down cards, and what is awaited
    (3, 3, 3, 3, 3),  # spaces, and where the Kings are
    (3, 25, 2),  # redeals, stock cards seen, and whether all are
    (3, 25, 2),  # redeals, stock cards unturned, and whether a draw is awaited
    (4, 9, 8, 2),  # covering bases that can move; unseen cards that could; how many are unseen
    (53,),  # cards home
    (7, 7, 7),  # the three deepest columns
)
(
    _CARD,
    _KIND,
    _SUIT,
    _BASE,
    _BASE_NEEDS,
    _DRAWN,
    _BURIED,
    _FACE_DOWN,
    _SPACES,
    _STOCK,
    _UNTURNED,
    _FREEDOM,
    _CARDS_HOME,
    _COLUMNS,
    PATTERNS,
) = accumulate(map(prod, _SHAPES), initial=0)

_MOST_FEATURES = 160


class Features(Record):
    patterns: Annotated[Array, np.int32, _MOST_FEATURES]
    count: int

    # Worked out once for each position.
    site: Annotated[Array, np.uint8, 64]
    way_home: Annotated[Array, np.uint8, 64]
    welcome_now: int
    welcome_soon: int  # once spare cards have made room
    homeward: int


@kernel
def describe(outlook: Outlook, state: State, awaited: int, features: Features) -> None:
    game = outlook.game
    redeals = min(redeals_in(outlook, state), 2) if game.limited else 2
    undrawn = places_in_order(game, state) ^ state.waste
    shown_now, shown_later = reachable(undrawn, state.waste, game.draw)
    shown = shown_now | (shown_later if redeals else 0)
    in_reach = state.stock & game.loose | cards_at(game, shown_now if game.limited else shown)
    is_turning = awaited not in (NOTHING, A_DRAW)
    spaces = spaces_in(state.bases, state.built) - is_turning

    is_open = open_kinds(state.bases | state.built, state.built)
    kings = KINGS if spaces else 0
    features.welcome_now = fitting_on(is_open) | kings
    features.welcome_soon = within_reach(is_open, kings, in_reach | state.home)[1]
    features.homeward = next_past(state.home, in_reach)
    features.count = 0
    wanted = next_for_foundation(state.home) | features.welcome_soon
    playable = _places_of(game, in_reach & wanted)
    nearly = shown if game.limited else _shown_after_playing(game, state, playable)
    _note_sites(outlook, state, in_reach, cards_at(game, nearly) & ~in_reach, features)
    _describe_cards(state, state.bases | state.stock & ~in_reach, features)
    _describe_bases(outlook, state, awaited if is_turning else 0, features)
    _describe_stock(outlook, state, shown, playable, redeals, features)
    _describe_whole(outlook, state, awaited, spaces, redeals, features)


@inlined
def _add(features: Features, pattern: int) -> None:
    features.patterns[features.count] = pattern
    features.count += 1


@inlined
def _places_of(game: Game, cards: int) -> int:
    places, cards = 0, cards & ~game.loose
    while cards:
        places |= 1 << game.place_of[lowest(cards)]
        cards &= cards - 1
    return places


@inlined
def _shown_after_playing(game: Game, state: State, playable: int) -> int:
    """The places that one of these uncovers, or that the first of them moves into a draw."""
    places = places_in_order(game, state)
    shown = shown_by_drawing(places ^ playable & -playable, game.draw)
    while playable:
        earlier = places & (playable & -playable) - 1
        shown |= 1 << highest(earlier) if earlier else 0
        playable &= playable - 1
    return shown


@inlined
def _note_sites(
    outlook: Outlook, state: State, in_reach: int, nearly: int, features: Features
) -> None:
    covering = state.bases & outlook.game.on_unseen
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
    cards = PACK & ~state.home
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        before = suit_up_to(card) & ~state.home ^ 1 << card
        way_home = 1 + min(count(before & unseen), 2) * 2 + (before & awkward != 0) if before else 0
        features.way_home[card] = way_home
        pattern = (card >> 2) * _SITES + features.site[card]
        pattern = pattern * 3 + _ease_of_building(features, card)
        _add(features, _CARD + pattern * _WAYS_HOME + way_home)

    for rank in range(lowest(~state.home) >> 2, 12):
        for colour in range(2):
            card = rank * 4 + colour
            sites = _sites_of_kind(features, card) * _PAIRS + _sites_of_kind(features, card + 4 ^ 1)
            _add(features, _KIND + _RANK_GROUP[rank] * _PAIRS * _PAIRS + sites)

    for suit in range(4):
        height = count(state.home & suit_from(suit))
        if height < 13:
            pattern = min((height + 1) // 2, 3)
            for ahead in range(3):
                pattern = pattern * _SITES + features.site[(height + ahead) * 4 + suit]
            _add(features, _SUIT + pattern)


@inlined
def _describe_bases(outlook: Outlook, state: State, turning: int, features: Features) -> None:
    first, second, third = max(turning - 1, 0), 0, 0
    bases = state.bases
    while bases:
        card = lowest(bases)
        bases &= bases - 1
        depth, parents = outlook.face_down[card], _sites_of_kind(features, card + 4 ^ 1)
        _add(features, _BASE + (depth * 13 + (card >> 2)) * 3 + _ease_of_building(features, card))
        needs = (depth * _PAIRS + parents) * _WAYS_HOME + features.way_home[card]
        _add(features, _BASE_NEEDS + needs)
        third = max(third, min(second, depth))
        second = max(second, min(first, depth))
        first = max(first, depth)
    _add(features, _COLUMNS + (first * 7 + second) * 7 + third)


@inlined
def _describe_stock(
    outlook: Outlook, state: State, shown: int, playable: int, redeals: int, features: Features
) -> None:
    """From the last card back, since a card is uncovered by those after it."""
    game = outlook.game
    ready = next_for_foundation(state.home)
    wanted = parents_of(state.bases & game.on_unseen)
    places = places_in_order(game, state)
    index, next_play, burying = count(places), 3, 0
    while places:
        place = highest(places)
        places ^= 1 << place
        index -= 1
        one = game.card_at[place]
        card = lowest(one)
        play = 2 if one & ready else features.welcome_soon >> card & 1
        openers = min(count(playable & (1 << place) - 1), 2)
        pattern = ((redeals * 3 + index % 3) * 3 + play) * 4 + next_play
        pattern = (pattern * 3 + openers) * 2 + (one & wanted != 0)
        _add(features, _DRAWN + pattern * 2 + (state.waste >> place & 1))

        burying = 0 if shown >> place & 1 else burying
        pattern = (redeals * 13 + (card >> 2)) * 6 + min(count(burying), 5)
        pattern = (pattern * 2 + (burying & suit_from(card) != 0)) * 3 + min(index // 3, 2)
        _add(features, _BURIED + pattern)
        next_play, burying = play, burying | one


@inlined
def _describe_whole(
    outlook: Outlook, state: State, awaited: int, spaces: int, redeals: int, features: Features
) -> None:
    unseen, covering = unseen_in(state), state.bases & outlook.game.on_unseen
    _add(features, _FACE_DOWN + (count(unseen) - outlook.unturned) * 8 + awaited)

    kings = min(spaces, 2)
    for cards in (covering, state.stock, unseen):
        kings = kings * 3 + min(count(cards & KINGS), 2)
    _add(features, _SPACES + kings * 3 + min(count(state.bases & ~covering), 2))

    _add(features, _STOCK + (redeals * 25 + count(state.stock)) * 2 + (outlook.unturned == 0))
    _add(features, _UNTURNED + (redeals * 25 + outlook.unturned) * 2 + (awaited == A_DRAW))

    can_move = features.welcome_soon | features.homeward
    lucky_eighths = count(unseen & can_move) * 8 // max(count(unseen), 1)
    freedom = min(count(covering & can_move), 3) * 9 + lucky_eighths
    _add(features, _FREEDOM + (freedom * 8 + min(count(unseen) // 3, 7)) * 2 + (awaited == NOTHING))
    _add(features, _CARDS_HOME + count(state.home))
