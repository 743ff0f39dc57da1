"""The forgiving game: one pack as sets of cards, in which only the *strict* cards can do harm.

A forgiven card still needs a place before it can leave, but it then takes up none, and is a free
parent for good. So its moves are forced, and only the strict cards leave any choice. With every
card strict, this is the real game, less the slides between parents that can always be undone.

It takes any game with a waste. It takes Yukon too, if colours alternate and a space takes no more
than Kings. There a card also needs a parent that its own pile does not carry.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.cards import (
    ACES,
    ALL_CARDS,
    KINGS,
    kinds_of,
    other_colour,
    pairs_in,
    twins_of,
)
from klondike._game.cards import PACK
from klondike._game.rules import Build, Rules, Spaces
from klondike._general.layout import (
    Piles,
    alike_under,
    children_under,
    packed_under,
    parents_under,
    slots_under,
)
from klondike._general.solver.blocked import Relaxed, Survey, cards_at, relax, shaken_loose
from klondike._general.solver.state import ColumnProblem, ColumnState, meets_aim
from klondike._general.solver.steps import draw_and_lift, places_in_reach
from klondike._kernels.bits import count, lowest, union_of, widened, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel

NO_CARD = 63  # as a parent that may be any, or as the card of a step that builds none
MOST_STEPS = 3 * len(PACK)  # from one node: each card home, or onto either parent

_PACK_SIZE = len(PACK)


def can_forgive(rules: Rules) -> bool:
    if rules.patience.moves_only_runs:
        return rules.patience.packs == 1 and rules.patience.has_waste
    return rules.build is Build.ALTERNATE_COLOURS and rules.spaces is not Spaces.ANY


class Node(Struct):
    """A position. All but `piles` are sets of cards."""

    moved: int  # from where they were dealt, to the tableau or the foundations
    hosts: int  # on the tableau, with nothing on them that was dealt there
    built: int  # the strict ones on a parent or in a space
    crossed: int  # built twins that each lie on the other's `slots_under`. It matters only in Yukon
    away: int  # the strict ones that are home now
    been_home: int
    hand: int  # to be had at any time
    piles: Piles  # of the stock cards that are in order

    # The step that led here, and the search's notes.
    card: int  # that it built
    onto: int
    sent: int
    sent_home: Annotated[Array, np.uint8, _PACK_SIZE]  # after that, in order
    parent: int  # on the stack
    children: int  # where they start there
    priority: int


class ForgivingGame(Struct):
    survey: Survey
    relaxed: Relaxed  # before its first round
    state: ColumnState  # as the search starts
    to_move: int  # the cards that must leave where they lie. A King may stay on the floor
    strict: int

    # In Yukon, for the node in hand: the top of the pile on each built card, and all those tops.
    top_of: Annotated[Array, np.int64, _PACK_SIZE]
    carried: int


class _Room(NamedTuple):
    free: int  # the hosts that slides can uncover, going by the count of cards alone
    welcome: int


@kernel
def survey_start(problem: ColumnProblem, game: ForgivingGame) -> None:
    relax(problem, game.state, game.survey, game.relaxed)
    game.to_move = game.survey.tableau & ~(game.survey.deepest & KINGS)


@kernel
def set_out(
    problem: ColumnProblem, game: ForgivingGame, node: Node, strict: int, in_order: int
) -> None:
    """The first node, with these cards strict, and these places of the stock in order."""
    survey, piles = game.survey, game.state.layout.piles
    built, home, game.strict = survey.built & ~survey.deepest, piles.home.once, strict
    node.moved, node.hosts = built | home, (game.relaxed.uncovered | survey.hosts) & ALL_CARDS
    node.built, node.away, node.been_home = built & strict, home & strict, home
    node.hand = cards_at(problem, (piles.stock | piles.waste) & ~in_order)
    node.hand |= home & ~strict if problem.rules.returns else 0
    node.piles = piles
    node.piles.stock, node.piles.waste = piles.stock & in_order, piles.waste & in_order
    node.card, node.sent, node.crossed = NO_CARD, 0, 0
    twins = 0 if problem.rules.moves_only_runs else pairs_in(node.built)
    while twins:
        card, twins = lowest(twins), without_lowest(twins)
        node.crossed |= (survey.beneath[card] != slots_under(problem.rules, 1 << card)) << card
    _settle(problem, game, node, True)


@inlined
def cards_home(game: ForgivingGame, node: Node) -> int:
    """With every card in a run or at hand, the lowest can always go."""
    if game.to_move & ~node.moved | node.piles.stock | node.piles.waste == 0:
        return ALL_CARDS
    return node.away | node.been_home & ~game.strict


@inlined
def is_won(problem: ColumnProblem, game: ForgivingGame, node: Node) -> bool:
    home = cards_home(game, node)
    return meets_aim(problem, home, home, node.hosts | node.moved | home)


# What can move


@inlined
def _room_in(
    problem: ColumnProblem, game: ForgivingGame, hosts: int, built: int, moved: int
) -> _Room:
    rules = problem.rules
    slots, filled = packed_under(rules, hosts), packed_under(rules, slots_under(rules, built))
    in_use = count(game.survey.deepest & ~moved) + count(built & KINGS) + count(filled & ~slots)
    takers = rules.space_takers if in_use < rules.columns else 0
    spare = alike_under(rules, slots & ~filled)
    free = hosts if takers == ALL_CARDS else hosts & spare
    return _Room(free, children_under(rules, spare) | takers)


@inlined
def _liftable(game: ForgivingGame, hosts: int, moved: int) -> int:
    return (game.relaxed.movable | hosts) & game.to_move & ~moved


@inlined
def _due(game: ForgivingGame, node: Node) -> int:
    """Each card whose predecessor has been home, if the strict ones below it are there now."""
    return (node.been_home << 4 | ACES) & ~(_and_higher(game.strict & ~node.away) << 4) & ALL_CARDS


@inlined
def _and_higher(cards: int) -> int:
    """With the higher cards of their suits."""
    for ranks in (1, 2, 4, 8):
        cards |= (cards & ALL_CARDS >> 4 * ranks) << 4 * ranks
    return cards


@inlined
def _lower_than(cards: int) -> int:
    """The cards below one of these in its suit."""
    for ranks in (1, 2, 4, 8):
        cards |= cards >> 4 * ranks
    return cards >> 4


@inlined
def _top_of_pile(game: ForgivingGame, node: Node, card: int) -> int:
    while game.survey.cover[card] & ~node.moved:
        card = lowest(game.survey.cover[card])
    return 1 << card


@inlined
def _find_tops(problem: ColumnProblem, game: ForgivingGame, node: Node) -> None:
    built, game.carried = 0 if problem.rules.moves_only_runs else node.built & ~KINGS, 0
    while built:
        card, built = lowest(built), without_lowest(built)
        game.top_of[card] = _top_of_pile(game, node, card)
        game.carried |= game.top_of[card]


@kernel
def _can_uncover(
    problem: ColumnProblem, game: ForgivingGame, node: Node, host: int, lifted: int
) -> bool:
    """Can slides clear a free host, and keep it off the pile whose top is `lifted`?

    The built cards are laid out from the floor upwards, and none on that pile before the host is.
    """
    waiting = 0 if problem.rules.moves_only_runs else node.built & ~KINGS
    twins, grounded = pairs_in(waiting), node.hosts & ~game.carried
    while waiting:
        lifted = 0 if grounded & host & ~lifted else lifted
        straight = other_colour(grounded & ~host & ~lifted) >> 4
        held = straight & ~node.crossed | twins_of(straight) & node.crossed
        placed = waiting & (held | kinds_of(straight) & ~twins)
        if placed == 0:
            return False
        waiting ^= placed
        while placed:
            grounded |= game.top_of[lowest(placed)]
            placed = without_lowest(placed)
    return host != lifted


@inlined
def _parents_for(
    problem: ColumnProblem, game: ForgivingGame, node: Node, card: int, free: int
) -> int:
    """Where a welcome card can go. The parent matters only to the second of two twins in Yukon."""
    if problem.rules.moves_only_runs or 1 << card & KINGS:
        return 1
    lifted = 0 if 1 << card & (node.away | node.hand) else _top_of_pile(game, node, card)
    is_second = twins_of(1 << card) & node.built != 0 and 1 << card & game.strict != 0
    parents, found = parents_under(problem.rules, 1 << card) & free, 0
    while parents and (is_second or found == 0):
        parent, parents = parents & -parents, without_lowest(parents)
        found |= parent if _can_uncover(problem, game, node, parent, lifted) else 0
    return found


# Moving


@inlined
def _beneath(game: ForgivingGame, cards: int) -> int:
    return union_of(game.survey.beneath, cards) & ALL_CARDS


@inlined
def _place(game: ForgivingGame, node: Node, cards: int) -> None:
    node.hosts |= _beneath(game, cards & ~node.moved) | cards & (node.hand | node.away)
    node.moved, node.built = node.moved | cards, node.built | cards & game.strict
    node.hand, node.away = node.hand & ~cards, node.away & ~cards


@inlined
def _send_home(game: ForgivingGame, node: Node, card: int) -> None:
    one, gone = 1 << card, 1 << card & game.strict
    node.hosts = node.hosts & ~gone | _beneath(game, one & ~node.moved)
    node.moved, node.been_home, node.away = node.moved | one, node.been_home | one, node.away | gone
    node.built, node.hand = node.built & ~gone, node.hand & ~gone
    node.crossed &= ~kinds_of(gone)
    node.sent_home[node.sent] = card
    node.sent += 1


@kernel
def _settle(problem: ColumnProblem, game: ForgivingGame, node: Node, raises: bool) -> None:
    """Make the forgiven cards' moves, and send home each built card that can come back."""
    has_moved = True
    while has_moved:
        has_moved = False
        _find_tops(problem, game, node)
        free, welcome = _room_in(problem, game, node.hosts, node.built, node.moved)
        cards = welcome & (_liftable(game, node.hosts, node.moved) | node.hand) & ~game.strict
        while cards:
            card, cards = lowest(cards), without_lowest(cards)
            if _parents_for(problem, game, node, card, free):
                _place(game, node, 1 << card)
                _find_tops(problem, game, node)
                has_moved = True
        raised = node.built if raises and problem.rules.returns else 0
        cards = _due(game, node) & (free | node.hand) & (raised | ~(game.strict | node.been_home))
        while cards:
            card, cards = lowest(cards), without_lowest(cards)
            if 1 << card & node.hand or _can_uncover(problem, game, node, 1 << card, 0):
                _send_home(game, node, card)
                cards, has_moved = 0, True


@inlined
def _child(stack: Array, parent: int, top: int) -> Node:
    stack[top] = stack[parent]
    child: Node = stack[top]
    child.parent, child.card, child.onto, child.sent = parent, NO_CARD, NO_CARD, 0
    return child


@inlined
def _take(problem: ColumnProblem, node: Node, card: int, in_reach: int) -> None:
    """Bring it to hand, if it is at one of these places of the stock."""
    while in_reach:
        place, in_reach = lowest(in_reach), without_lowest(in_reach)
        if widened(problem.hidden.stock[place]) == card:
            draw_and_lift(problem.rules, node.piles, place)
            node.hand |= 1 << card


@inlined
def push_children(
    problem: ColumnProblem, game: ForgivingGame, stack: Array, parent: int, top: int
) -> int:
    """Push what each step leads to from `top` on, and return the new top."""
    node: Node = stack[parent]
    _find_tops(problem, game, node)
    free, welcome = _room_in(problem, game, node.hosts, node.built, node.moved)
    places, due, first = places_in_reach(problem.rules, node.piles), _due(game, node), top
    in_reach, liftable = cards_at(problem, places), _liftable(game, node.hosts, node.moved)

    needy = liftable | in_reach | node.hand & ~game.strict
    fetched = _wanted_as_parents(problem, game, node, needy, due & node.hosts & ~free, welcome)
    cards = welcome & (liftable & game.strict | in_reach | fetched)
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        parents = _parents_for(problem, game, node, card, free)
        while parents:
            onto, parents = lowest(parents), without_lowest(parents)
            child, top = _child(stack, parent, top), top + 1
            _take(problem, child, card, places if 1 << card & in_reach else 0)
            _place(game, child, 1 << card)
            child.card = card
            if twins_of(1 << card) & node.built & ~KINGS and not problem.rules.moves_only_runs:
                is_crossed = 1 << onto != slots_under(problem.rules, 1 << card)
                child.crossed |= pairs_in(child.built) & kinds_of(is_crossed << card)
                child.onto = onto

    cards = due & (game.strict & (free | node.hand | in_reach) | in_reach & ~welcome)
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        if 1 << card & ~free or _can_uncover(problem, game, node, 1 << card, 0):
            child, top = _child(stack, parent, top), top + 1
            _take(problem, child, card, places if 1 << card & in_reach else 0)
            _send_home(game, child, card)

    for index in range(first, top):
        # A card that was fetched as a parent must not be sent straight back.
        _settle(problem, game, stack[index], fetched >> stack[index].card & 1 == 0)
    return top


@inlined
def _wanted_as_parents(
    problem: ColumnProblem, game: ForgivingGame, node: Node, needy: int, pinned: int, welcome: int
) -> int:
    """The strict cards at hand or on top of a foundation that lead to a parent for a needy one."""
    rules = problem.rules
    if rules.moves_only_runs and rules.space_takers != ALL_CARDS:
        needy |= children_under(rules, pinned) & node.built
    else:
        # A slide may free a space, or a pile, so even a card that has a place may want another.
        needy, welcome = needy | node.built, 0
    away, wanted = node.away if rules.returns else 0, 0
    while needy:
        parents = parents_under(rules, needy & ~welcome) & (away | node.hand & game.strict)
        needy = (parents | _and_higher(parents & away) & away) & ~wanted
        wanted |= needy
    return wanted & ~(away & _lower_than(away))


@inlined
def is_stuck(problem: ColumnProblem, game: ForgivingGame, node: Node) -> bool:
    """Would it be lost if every card were forgiven from now on, or once it could go home?"""
    hosts, built, moved, home = node.hosts, node.built, node.moved, node.been_home
    rules = problem.rules
    places, reached = node.piles.stock | node.piles.waste, places_in_reach(rules, node.piles)
    hand = node.hand | cards_at(problem, reached) | (node.away if rules.returns else 0)
    while game.to_move & ~moved | places & ~reached:
        if meets_aim(problem, home, home, hosts | moved):
            return False
        free, welcome = _room_in(problem, game, hosts, built, moved)
        placed = welcome & (_liftable(game, hosts, moved) | hand)
        homeward = (home << 4 | ACES) & (free | hand) & (built | ~home)
        if placed | homeward == 0:
            return True
        if places & ~reached and (placed | homeward) & hand & ~node.hand:
            shaken = shaken_loose(problem, places, placed | homeward) & ~reached
            reached, hand = reached | shaken, hand | cards_at(problem, shaken)
        hosts |= _beneath(game, (placed | homeward) & ~moved) | placed & hand
        moved, hand = moved | placed | homeward, hand & ~placed
        home, built = home | homeward, built & ~homeward
    return False
