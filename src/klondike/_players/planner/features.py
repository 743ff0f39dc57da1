"""Each card of a position as a few small patterns, each of which has a row of learned weights.

A pattern's number has its parts as digits, in the radices that `_RADICES` gives. A part that is
too large for its digit counts as the largest.

No pattern names a suit, so what is learned in one suit holds in all. Changing a pattern makes the
stored weights meaningless: train them again.
"""

from itertools import accumulate
from math import comb, prod
from typing import Annotated

import numpy as np

from klondike._classic.cards import (
    ALL_CARDS,
    KINGS,
    fitting_on,
    foundation_tops,
    kinds_of,
    next_for_foundation,
    open_kinds,
    parents_of,
    suit_from,
)
from klondike._classic.position import shown_by_drawing
from klondike._classic.state import (
    MOST_REDEALS,
    Problem,
    State,
    cards_at,
    places_in_order,
    spaces_in,
)
from klondike._game.deal import STOCK_SIZE
from klondike._kernels.bits import count, highest, lowest, widened, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel
from klondike._players.planner.information_set import (
    A_GLANCE,
    NOTHING,
    InformationSet,
    next_glance,
    unseen_in,
)

STAGES = 4  # now, after one round, after two, and after the last
_MOST_ROUNDS = 6

# A card's site is a number from 0 to 7: unseen, home, built, a base with nothing beneath, a base on
# face-down cards, or a stock card that is in reach, out of reach, or nearly in reach.
SITES = 8
_PAIRS = comb(SITES + 1, 2)
_PAIR_OF = np.array(
    [[comb(max(a, b) + 1, 2) + min(a, b) for a in range(SITES)] for b in range(SITES)]
)
_SOON = STAGES + 1  # the stages of the outlook at which something holds
_SHARES = 8  # unseen cards that could move are counted in eighths

_RADICES = {
    # Only a position with holes has these. A card's phase is the stock cards before it, modulo 3.
    "near holes": (3, 3, 2, 3, 3, 3, 4),  # a stock card's part in showing them
    "odds": (SITES, 5, _SOON, _SOON),  # any other card: the holes' share of the unseen, in quarters
    "holes": (3, 17, 4, 2, 3),  # redeals, how many, those of the next glance, and the waste's phase
    "phases": (3, 6, 6, 4),  # redeals, and the holes in each phase
    # Every position has the rest.
    "none": (1,),
    "rank": (13, SITES, _SOON),  # and how soon it is welcome
    "way home": (SITES, 4, 3, 3),  # of the cards to go first: how many, unseen, and awkward
    "outlook": (SITES, _SOON, _SOON, _SOON),  # welcome, due, free
    "parents": (SITES, _PAIRS),
    "children": (SITES, _PAIRS),
    "base": (7, _SOON),  # cards beneath, and how soon it is welcome
    "drawn": (3, 3, 3, 3, 3, 2),  # a stock card's part in what the draws show
    "buried": (3, 6, 2, 4),  # redeals, the cards on it, those of its suit, its part in this pass
    "place": (3, STOCK_SIZE, 3),  # redeals, and the stock cards before and after it
    "face down": (22, 8),  # how many, and what is awaited
    "spaces": (3, 3, 3, 3, 3),  # how many, where the Kings are, and bases that could make one
    "stock": (3, 25, 2),  # redeals, stock cards seen, and whether all are
    "unturned": (3, 25, 2),  # redeals, stock cards unturned, and whether a draw is awaited
    "freedom": (4, _SHARES + 1, 8, 2),  # movable bases, unseen that could move, unseen, idle
    "cards home": (53,),
    "columns": (7, 7, 7),  # the three deepest
}
*_FIRSTS, PATTERNS = accumulate(map(prod, _RADICES.values()), initial=0)

Shape = tuple[int, tuple[int, ...]]  # the number of its first pattern, and its radices
_SHAPES = {name: (first, _RADICES[name]) for name, first in zip(_RADICES, _FIRSTS, strict=True)}

# A kernel cannot look into a dict.
_NEAR_HOLES = _SHAPES["near holes"]
_ODDS = _SHAPES["odds"]
_HOLES = _SHAPES["holes"]
_PHASES = _SHAPES["phases"]
_NONE = HOLE_PATTERNS = _SHAPES["none"][0]
_RANK = _SHAPES["rank"]
_WAY_HOME = _SHAPES["way home"]
_OUTLOOK = _SHAPES["outlook"]
_PARENTS = _SHAPES["parents"]
_CHILDREN = _SHAPES["children"]
_BASE = _SHAPES["base"]
_DRAWN = _SHAPES["drawn"]
_BURIED = _SHAPES["buried"]
_PLACE = _SHAPES["place"]
_FACE_DOWN = _SHAPES["face down"]
_SPACES = _SHAPES["spaces"]
_STOCK = _SHAPES["stock"]
_UNTURNED = _SHAPES["unturned"]
_FREEDOM = _SHAPES["freedom"]
_CARDS_HOME = _SHAPES["cards home"]
_COLUMNS = _SHAPES["columns"]

PATTERNS_A_CARD = 8
WHOLE = 52  # in place of a card, for the patterns of the whole position

_LANES = 0x0001_0001_0001_0001
_TO_LANES = 0x0000_2000_4000_8001  # moves each of four bits to the foot of its lane


# How soon each card might move, in a relaxed game of the cards that have been seen
#
# As in the solver's test for a block, nothing is used up there, so each round makes every move.


class Outlook(Struct):
    """Sets of cards, at each stage."""

    welcome: Annotated[Array, np.int64, STAGES]  # on the tableau
    due: Annotated[Array, np.int64, STAGES]  # home, or next to go
    free: Annotated[Array, np.int64, STAGES]  # of an open kind, or in reach in the stock


@inlined
def look_ahead(
    problem: Problem, state: State, places: int, spaces: int, redeals: int, outlook: Outlook
) -> None:
    face_up = state.bases | state.built
    is_open, kings = open_kinds(face_up, state.built), KINGS if spaces else 0
    home, may_return = state.home, state.home if problem.returns else 0
    in_reach = state.stock & problem.loose | _shown(problem, state, places, not problem.limited, 0)
    tried = -1
    for rounds in range(_MOST_ROUNDS + 1):
        welcome, free = fitting_on(is_open) | kings, is_open & ~state.stock | in_reach
        stage = min(rounds, STAGES - 1)
        outlook.welcome[stage], outlook.free[stage] = welcome, free
        outlook.due[stage] = home | next_for_foundation(home)

        home |= next_for_foundation(home) & (face_up & is_open | in_reach)
        returned = foundation_tops(may_return) & welcome
        may_return ^= returned
        is_open |= kinds_of(in_reach & welcome | returned) | parents_of(home & state.built)
        if state.bases & ~problem.on_unseen & (welcome | home) | state.built & KINGS & home:
            kings = KINGS
        played = in_reach & (welcome | home)
        if places and state.stock & ~in_reach and played != tried:
            tried = played
            in_reach |= _shown(problem, state, places, redeals != 0, places_of(problem, played))


@inlined
def places_of(problem: Problem, cards: int) -> int:
    places, cards = 0, cards & ~problem.loose
    while cards:
        places |= 1 << problem.place_of[lowest(cards)]
        cards = without_lowest(cards)
    return places


@inlined
def _shown(problem: Problem, state: State, places: int, may_redeal: bool, played: int) -> int:
    """The cards that drawing shows, and those that playing from these places would add."""
    shown = _shown_from(places ^ state.waste, played, problem.draw)
    if state.waste:
        shown |= 1 << highest(state.waste)
        shown |= _shown_from(places, played, problem.draw) if may_redeal else 0
    while played:
        earlier = places & (played & -played) - 1
        shown |= 1 << highest(earlier) if earlier else 0
        played = without_lowest(played)
    return cards_at(problem, shown)


@inlined
def _shown_from(places: int, played: int, cards_a_draw: int) -> int:
    """Each card that is played puts those after it in another part of their draws."""
    shown = shown_by_drawing(places, cards_a_draw)
    for _ in range(cards_a_draw - 1):
        if places & played == 0:
            break
        places ^= 1 << lowest(places & played)
        shown |= shown_by_drawing(places, cards_a_draw)
    return shown


# The patterns


class Features(Struct):
    """All that the network is given."""

    patterns: Annotated[Array, np.uint16, (WHOLE + 1, PATTERNS_A_CARD)]
    hole_patterns: Annotated[Array, np.uint16, WHOLE + 1]
    has_holes: int
    site: Annotated[Array, np.uint8, 64]
    stock: Annotated[Array, np.uint8, STOCK_SIZE]  # the known cards in order, the last first
    in_stock: int
    first: int  # card of the lowest rank that is not all home. Those below it are left out
    outlook: Outlook


@kernel
def describe(known: InformationSet, state: State, awaited: int, features: Features) -> None:
    problem = known.problem
    redeals = state.redeals if problem.limited else MOST_REDEALS
    turning = 0 if awaited == A_GLANCE else awaited
    spaces = spaces_in(state.bases, state.built) - (turning != 0)
    places = places_in_order(problem, state) & ~_unturned(known, state)
    look_ahead(problem, state, places, spaces, redeals, features.outlook)
    features.first = lowest(~state.home) & ~3
    _note_sites(known, state, features)
    _describe_cards(state, features)
    _describe_bases(known, state, turning, features)
    _describe_stock(known, state, places, redeals, features)
    _describe_whole(known, state, awaited, spaces, redeals, features)
    features.has_holes = places & known.holes != 0
    if features.has_holes:
        _describe_odds(known, state, features)
        _describe_holes(known, state, places, awaited, redeals, features)


@inlined
def _unturned(known: InformationSet, state: State) -> int:
    """Under a pass limit, a stock that is all unseen is only counted, and has no part as holes."""
    stock = state.held & ~state.waste
    return stock if known.problem.limited and stock & ~known.holes == 0 else 0


@inlined
def _pattern(shape: Shape, parts: tuple[int, ...]) -> int:
    first, radices = shape
    pattern = 0
    for place in range(len(radices)):
        pattern = pattern * radices[place] + min(parts[place], radices[place] - 1)
    return first + pattern


@inlined
def _how_soon(stages: Array, card: int) -> int:
    soon = 0
    for stage in range(STAGES):
        soon += stages[stage] >> card & 1
    return soon


@inlined
def _note_sites(known: InformationSet, state: State, features: Features) -> None:
    in_reach, nearly = state.stock & features.outlook.free[0], features.outlook.free[1]
    covering = state.bases & known.problem.on_unseen
    ones = state.home | state.bases & ~covering | state.stock & nearly
    twos = state.built | state.bases & ~covering | state.stock & ~in_reach
    fours = covering | state.stock
    for card in range(64):
        features.site[card] = ones >> card & 1 | (twos >> card & 1) << 1 | (fours >> card & 1) << 2


@inlined
def _describe_cards(state: State, features: Features) -> None:
    """A rank at a time: each of its four cards has a lane of 16 bits in one number."""
    outlook, unseen, away = features.outlook, unseen_in(state), ALL_CARDS & ~state.home
    awkward = state.bases | state.stock & ~outlook.free[0]
    before, unseen_before, awkward_before = _above(away), _above(unseen)[:2], _above(awkward)[:2]
    children = _sites_of_kinds(features, features.first - 4)
    beside = _sites_of_kinds(features, features.first)
    for first in range(features.first, 52, 4):
        card, site = first & 63, 0
        for suit in range(4):
            site |= widened(features.site[card + suit]) << 16 * suit
        welcome = _tally(outlook.welcome, card)
        soon = welcome, _tally(outlook.due, card), _tally(outlook.free, card)
        way_home = _tally(before, card), _tally(unseen_before, card), _tally(awkward_before, card)
        parents = _sites_of_kinds(features, card + 4)
        slots = (
            _four_patterns(_RANK, (_LANES * (card >> 2), site, welcome)),
            _four_patterns(_WAY_HOME, (site, *way_home)),
            _four_patterns(_OUTLOOK, (site, *soon)),
            _four_patterns(_PARENTS, (site, parents)),
            _four_patterns(_CHILDREN, (site, children)),
        )
        for suit in range(4):
            patterns = features.patterns[card + suit]
            for slot in range(len(slots)):
                patterns[slot] = slots[slot] >> 16 * suit
            patterns[5] = patterns[6] = patterns[7] = _NONE
        children, beside = beside, parents


@inlined
def _above(cards: int) -> tuple[int, int, int]:
    """The cards that have at least one of these lower in their suit, at least two, and three."""
    one = _above_any(cards)
    two = _above_any(cards & one)
    return one, two, _above_any(cards & two)


@inlined
def _above_any(cards: int) -> int:
    cards <<= 4
    for step in range(4):
        cards |= cards << (4 << step)
    return cards


@inlined
def _tally(sets: Array | tuple[int, ...], first: int) -> int:
    """In each lane, how many of the sets have its card."""
    tally = 0
    for each in range(len(sets)):
        tally += (sets[each] >> first & 15) * _TO_LANES & _LANES
    return tally


@inlined
def _sites_of_kinds(features: Features, first: int) -> int:
    """In each lane, the pair of sites of the other colour at this rank."""
    site, first = features.site, first & 63
    one, other = _PAIR_OF[site[first + 1], site[first + 3]], _PAIR_OF[site[first], site[first + 2]]
    return int(one | other << 16) * (1 << 32 | 1)


@inlined
def _four_patterns(shape: Shape, parts: tuple[int, ...]) -> int:
    """No part may be too large for its digit."""
    first, radices = shape
    patterns = 0
    for place in range(len(radices)):
        patterns = patterns * radices[place] + parts[place]
    return first * _LANES + patterns


@inlined
def _describe_bases(known: InformationSet, state: State, turning: int, features: Features) -> None:
    first, second, third = max(turning - 1, 0), 0, 0
    bases = state.bases
    while bases:
        card, bases = lowest(bases), without_lowest(bases)
        depth, welcome = known.face_down[card], _how_soon(features.outlook.welcome, card)
        features.patterns[card, 5] = _pattern(_BASE, (depth, welcome))
        third = max(third, min(second, depth))
        second = max(second, min(first, depth))
        first = max(first, depth)
    features.patterns[WHOLE, 0] = _pattern(_COLUMNS, (first, second, third))


@inlined
def _describe_stock(
    known: InformationSet, state: State, places: int, redeals: int, features: Features
) -> None:
    """From the last card back, since a card is uncovered by those after it."""
    problem, outlook = known.problem, features.outlook
    ready, welcome, in_reach = outlook.due[0], outlook.welcome[1], outlook.free[0]
    playable = places_of(problem, state.stock & in_reach & (ready | welcome))
    features.in_stock = next_play = burying = holes_burying = 0
    for after in range(count(places)):
        place = highest(places)
        places ^= 1 << place
        one, before = problem.card_at[place], count(places)
        if one == 0:
            next_play, holes_burying = 0, holes_burying + 1
            continue
        card = features.stock[features.in_stock] = lowest(one)
        features.in_stock += 1
        patterns = features.patterns[card]
        play = 2 if one & ready else welcome >> card & 1
        openers, in_waste = count(playable & places), state.waste >> place & 1
        patterns[5] = _pattern(_DRAWN, (redeals, before % 3, play, next_play, openers, in_waste))

        if one & in_reach:
            burying = holes_burying = 0
        own_suit = count(burying & suit_from(card))
        in_draw = 3 if in_waste else count(places & ~state.waste) % 3
        patterns[6] = _pattern(
            _BURIED, (redeals, count(burying) + holes_burying, own_suit, in_draw)
        )
        patterns[7] = _pattern(_PLACE, (redeals, before, after))
        next_play, burying = play, burying | one


@inlined
def _describe_whole(
    known: InformationSet, state: State, awaited: int, spaces: int, redeals: int, features: Features
) -> None:
    unseen, covering = unseen_in(state), state.bases & known.problem.on_unseen
    patterns = features.patterns[WHOLE]
    patterns[1] = _pattern(_FACE_DOWN, (count(unseen) - count(known.holes), awaited))

    kings = count(covering & KINGS), count(state.stock & KINGS), count(unseen & KINGS)
    patterns[2] = _pattern(_SPACES, (spaces, *kings, count(state.bases & ~covering)))

    unturned = count(_unturned(known, state))
    patterns[3] = _pattern(_STOCK, (redeals, count(state.stock), int(unturned == 0)))
    patterns[4] = _pattern(_UNTURNED, (redeals, unturned, int(awaited == A_GLANCE)))

    can_move = features.outlook.welcome[-1] | features.outlook.due[-1]
    share = count(unseen & can_move) * _SHARES // max(count(unseen), 1)
    is_idle = int(awaited == NOTHING)
    freedom = count(covering & can_move), share, count(unseen) // 3, is_idle
    patterns[5] = _pattern(_FREEDOM, freedom)
    patterns[6] = _pattern(_CARDS_HOME, (count(state.home),))
    patterns[7] = _NONE


@inlined
def _describe_odds(known: InformationSet, state: State, features: Features) -> None:
    """An unseen card is far nearer to hand in a hole than face down."""
    share, outlook = 4 * count(known.holes) // count(unseen_in(state)), features.outlook
    for card in range(features.first, 52):
        soon = _how_soon(outlook.welcome, card), _how_soon(outlook.due, card)
        features.hole_patterns[card] = _pattern(_ODDS, (widened(features.site[card]), share, *soon))


@inlined
def _describe_holes(
    known: InformationSet, state: State, places: int, awaited: int, redeals: int, features: Features
) -> None:
    """Playing a card shows the one beneath it, and in the next pass the later ones of phase 0."""
    outlook, holes = features.outlook, count(places & known.holes)
    in_phase_0 = in_phase_1 = on_it = 0
    while places:
        place = highest(places)
        places ^= 1 << place
        one, phase = known.problem.card_at[place], count(places) % 3
        if one == 0:
            in_phase_0, in_phase_1 = in_phase_0 + (phase == 0), in_phase_1 + (phase == 1)
            on_it += 1
            continue
        beneath = count(places >> highest((places & ~known.holes) << 1 | 1))
        play = 2 if one & outlook.due[0] else int(one & outlook.welcome[1] != 0)
        parts = redeals, play, int(one & outlook.free[0] != 0), phase, beneath, on_it, in_phase_0
        features.hole_patterns[lowest(one)], on_it = _pattern(_NEAR_HOLES, parts), 0

    glance = count(next_glance(known, state).places), int(awaited == A_GLANCE)
    parts_of_whole = redeals, holes, *glance, count(state.waste) % 3
    features.hole_patterns[WHOLE] = _pattern(_HOLES, parts_of_whole)
    phases = in_phase_0, in_phase_1, holes - in_phase_0 - in_phase_1
    features.patterns[WHOLE, 7] = _pattern(_PHASES, (redeals, *phases))
