"""A quick proof of loss: play a game in which nothing is ever used up, and still get stuck.

In that game a kind that has once been open stays open, a space stays a space, and a card that
has been home stays home even while it serves as a parent. No move there can do harm, so all are
made at once. Every real move is among them; so if some card never moves, the real game is lost.

A card that is asleep, as the last section explains, stays where it is until a move wakes it.
"""

from typing import NamedTuple

from klondike._classic.cards import (
    ALL_CARDS,
    KINGS,
    children_of,
    fitting_on,
    foundation_tops,
    kinds_of,
    next_for_foundation,
    pairs_in,
    parents_of,
    safe_for_home,
    twins_of,
)
from klondike._classic.position import left_by_a_draw
from klondike._classic.state import (
    EVERY_CARD,
    Means,
    Problem,
    State,
    cards_in_waste,
    meets_aim,
    on_last_pass,
    places_in_order,
)
from klondike._game.deal import STOCK_SIZE
from klondike._kernels.bits import highest, lowest, without_lowest
from klondike._kernels.compile import inlined

_RANKS_A_ROUND = 3  # that a foundation may rise by, to save rounds


class Owed(NamedTuple):
    """What the step from a state's parent took away."""

    open_kinds: int
    welcome_kings: int
    at_hand: int


class _Tableau(NamedTuple):
    """The tableau and the foundations. Only `bases`, `may_return` and `asleep` ever lose a card."""

    bases: int
    built: int
    home: int
    open_kinds: int
    welcome_kings: int  # all of them, once there has been a space
    may_return: int
    asleep: int
    moved: int
    arrived: int  # face up, since the start


class _Stock(NamedTuple):
    unplayed: int  # the cards that are in order, and have not moved
    at_hand: int  # the cards that can be had at any time
    places: int  # on the last pass, those that still hold a card
    waste: int


class _Moves(NamedTuple):
    """All that can be done at once, as sets of cards."""

    homeward: int
    lifted: int  # bases
    turned_up: int
    played: int  # from the stock
    returned: int
    arrived: int
    opened: int  # kinds


@inlined
def is_blocked(problem: Problem, state: State, means: Means, owed: Owed) -> bool:
    last_pass, loose = on_last_pass(problem, state), state.stock & problem.loose
    may_return = state.home if problem.returns else 0
    is_open, kings, now, fresh = means
    tableau = _Tableau(
        state.bases, state.built, state.home, is_open, kings, may_return, state.asleep, loose, 0
    )
    at_hand = loose if last_pass else loose | now | fresh
    stock = _Stock(state.stock ^ loose, at_hand, places_in_order(problem, state), state.waste)

    while tableau.asleep or not _is_through(problem, tableau, stock, owed):
        welcome = fitting_on(tableau.open_kinds) | tableau.welcome_kings
        wanted = (welcome | next_for_foundation(tableau.home)) & ~tableau.asleep
        if last_pass:
            stock = _after_lifting(problem, stock, wanted)
        moves = _every_move(problem, state, tableau, stock, welcome)
        # A parent whose kind is open already may still be the way out for a card that sleeps.
        changes = moves.opened | (moves.arrived & ~tableau.arrived if tableau.asleep else 0)
        if moves.homeward | moves.lifted | moves.played | moves.returned | changes:
            tableau = _tableau_after(problem, state, tableau, moves, last_pass)
            stock = _stock_after(problem, state, stock, moves.played, last_pass)
        elif last_pass and stock.places != stock.waste:
            # On the last pass a draw only buries cards, so it waits until nothing else can move.
            stock = _after_drawing(problem, stock, wanted)
        else:
            return True
    return False


@inlined
def _is_through(problem: Problem, tableau: _Tableau, stock: _Stock, owed: Owed) -> bool:
    """Is it clear that there is no block? With every card in reach, the lowest can go home."""
    is_open = tableau.bases & ~problem.bottoms | stock.unplayed & ~stock.at_hand == 0
    is_as_before = is_repaid(owed, tableau.open_kinds, tableau.welcome_kings, stock.at_hand)
    face_up = tableau.bases | tableau.built | tableau.home
    return is_open | is_as_before | meets_aim(problem, tableau.home, face_up)


@inlined
def _every_move(
    problem: Problem, state: State, tableau: _Tableau, stock: _Stock, welcome: int
) -> _Moves:
    at_hand, home = stock.at_hand & ~tableau.asleep, tableau.home
    free = (tableau.bases | tableau.built) & tableau.open_kinds & ~tableau.asleep | at_hand
    for _ in range(_RANKS_A_ROUND):
        home |= next_for_foundation(home) & free
    homeward = home ^ tableau.home
    lifted, turned_up = _lift_three(problem, tableau.bases & (welcome & ~tableau.asleep | home))
    returned = foundation_tops(tableau.may_return) & welcome
    arrived = at_hand & welcome | returned | turned_up
    opened = (kinds_of(arrived) | parents_of(homeward & state.built)) & ~tableau.open_kinds
    played = at_hand & stock.unplayed & (welcome | homeward)
    return _Moves(homeward, lifted, turned_up, played, returned, arrived, opened)


@inlined
def _lift_three(problem: Problem, bases: int) -> tuple[int, int]:
    """The bases lifted and the cards turned up. Any more wait a round, which beats a loop."""
    waiting, turned_up = bases, 0
    for _ in range(3):
        turned_up |= problem.beneath[lowest(waiting)]
        waiting = without_lowest(waiting)
    return bases ^ waiting, turned_up


@inlined
def _tableau_after(
    problem: Problem, state: State, tableau: _Tableau, moves: _Moves, last_pass: bool
) -> _Tableau:
    makes_space = moves.homeward & state.built & KINGS | moves.lifted & problem.bottoms
    home, asleep = tableau.home | moves.homeward, tableau.asleep
    moved, arrived = tableau.moved, tableau.arrived
    if asleep:
        moved |= moves.lifted | moves.played | moves.returned
        arrived |= moves.arrived
        minds_slots = last_pass or asleep & state.bases != 0
        woken = _woken(problem, state, home, moved, arrived) if minds_slots else 0
        if not last_pass:
            woken = woken & state.bases | (state.stock if moves.played else 0)
        asleep &= ~woken
    return _Tableau(
        tableau.bases ^ (moves.lifted | moves.turned_up),
        tableau.built | moves.lifted,
        home,
        tableau.open_kinds | moves.opened,
        KINGS if makes_space else tableau.welcome_kings,
        tableau.may_return ^ moves.returned,
        asleep,
        moved,
        arrived,
    )


@inlined
def _woken(problem: Problem, state: State, home: int, moved: int, arrived: int) -> int:
    """The cards whose slot a move has wanted. One whose twin took it needs another way out."""
    face_up = state.bases | state.built
    has_two_slots = children_of(pairs_in(face_up)) & ~kinds_of(state.built)
    has_a_way_out = twins_of(home) | children_of(arrived) | next_for_foundation(home)
    if problem.target < EVERY_CARD:
        has_a_way_out = ALL_CARDS  # it need never move
    by_twin = twins_of(moved) & ~has_two_slots & has_a_way_out
    return by_twin | children_of(home & face_up) | all_kings_if_any(moved)


@inlined
def _stock_after(
    problem: Problem, state: State, stock: _Stock, played: int, last_pass: bool
) -> _Stock:
    unplayed, at_hand, places, waste = stock
    if played and unplayed & ~at_hand and not last_pass:
        at_hand |= state.stock & _shaken_loose(problem, places, played)
    return _Stock(unplayed ^ played, at_hand, places, waste)


@inlined
def _after_lifting(problem: Problem, stock: _Stock, wanted: int) -> _Stock:
    """Take cards off the waste for as long as they are wanted."""
    unplayed, at_hand, places, waste = stock
    while waste and problem.card_at[highest(waste)] & wanted:
        at_hand |= problem.card_at[highest(waste)]
        places ^= 1 << highest(waste)
        waste &= places
    return _Stock(unplayed, at_hand, places, waste)


@inlined
def _after_drawing(problem: Problem, stock: _Stock, wanted: int) -> _Stock:
    """Draw until a wanted card shows, or none is left."""
    undrawn = stock.places ^ stock.waste
    while True:
        undrawn = left_by_a_draw(undrawn, problem.draw)
        waste = stock.places ^ undrawn
        if undrawn == 0 or problem.card_at[highest(waste)] & wanted:
            return _Stock(stock.unplayed, stock.at_hand, stock.places, waste)


@inlined
def _shaken_loose(problem: Problem, places: int, played: int) -> int:
    """Playing a card can bring up the one before it, or any later one, but no other."""
    first = STOCK_SIZE
    while played:
        first = min(first, problem.place_of[lowest(played)])
        played = without_lowest(played)
    earlier = places & (1 << first) - 1
    return int(problem.cards_from[highest(earlier) if earlier else first])


# When a test for a block may stop early. Stopping proves nothing, so it can change no verdict.
#
# A state's parent was not blocked. Once the relaxed game has won back all that the step took away,
# it would go on as the parent's did.


@inlined
def never_repaid() -> Owed:
    return Owed(-1, -1, -1)


@inlined
def owed_after(problem: Problem, parent: State, had: Means, state: State) -> Owed:
    brought = (parent.stock | parent.home) & state.built
    unneeded = kinds_of(state.home & safe_for_home(state.home, problem.returns))
    at_hand = had.in_this_pass | had.in_a_fresh_pass
    if on_last_pass(problem, state):
        buried_before = cards_in_waste(problem, parent) if on_last_pass(problem, parent) else 0
        at_hand = cards_in_waste(problem, state) & ~buried_before
    kinds = (had.open_kinds | kinds_of(brought)) & ~unneeded
    return Owed(kinds, had.welcome_kings, at_hand & state.stock)


@inlined
def is_repaid(owed: Owed, open_kinds: int, welcome_kings: int, at_hand: int) -> bool:
    room = owed.open_kinds & ~open_kinds | owed.welcome_kings & ~welcome_kings
    return room | owed.at_hand & ~at_hand == 0


# Sleep sets (Godefroid): a move that has lost is not tried again until it could do better.
#
# A base is *asleep* if building it now is known to lose. Making other moves first can help only if
# one of them wants its slot: its twin is built, or a parent goes home. Such a move wakes it.
#
# On the last pass the same holds for a card in the waste. Before then, taking a stock card changes
# what later draws show. One is asleep if no win takes it next, and taking any other wakes it.


@inlined
def sleeper_from(problem: Problem, parent: State, lost: State) -> int:
    """The card that led to a lost child, as a set, if it was built with no room made for it."""
    card = 1 << lost.card
    may_sleep = parent.bases | (parent.stock if on_last_pass(problem, parent) else 0)
    return card & may_sleep if lost.built_by_move == parent.built | card else 0


@inlined
def still_asleep(problem: Problem, parent: State, asleep: int, child: State) -> int:
    built = child.built_by_move & ~parent.built
    gone_home = (parent.bases | parent.built) & child.home
    undisturbed = asleep & ~(twins_of(built) | all_kings_if_any(built) | children_of(gone_home))
    if on_last_pass(problem, parent):
        return undisturbed & (child.bases | cards_in_waste(problem, child))
    return undisturbed & child.bases | (asleep & child.stock if child.held == parent.held else 0)


@inlined
def all_kings_if_any(cards: int) -> int:
    """Kings wake each other, since they all want the same slots: the spaces."""
    return KINGS if cards & KINGS else 0
