"""The best fair play, worked out exactly: expectimax over the planner's steps and unknown cards.

A position's *loss* is summed over all the arrangements of its unknown cards. The player chooses the
least, and a card that shows splits the arrangements, whose losses add up. A search is given a
limit, and gives up on a position once its loss cannot be less (Ballard's Star1).
"""

from math import factorial
from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.position import UNSEEN, Memory, Visible
from klondike._classic.state import EVERY_CARD, NO_CARD, State, cards_won, places_in_order, settle
from klondike._classic.successors import MOST_DRAFTS, Draft
from klondike._game.deal import COLUMNS, STOCK_SIZE
from klondike._kernels.bits import count, lowest, scramble, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel
from klondike._players.advice.knowledge import MOST_EXACT
from klondike._players.planner.explore import add_steps, may_glance
from klondike._players.planner.information_set import (
    A_GLANCE,
    NOTHING,
    InformationSet,
    add_base,
    awaited_after,
    bury,
    draw_for,
    fill_hole,
    forget,
    locate,
    look,
    next_glance,
    unknown_in,
)

# A lost game costs 1. With a stake, a card that stays out costs more than all the lost games do.
CARD_LOSS = factorial(MOST_EXACT) + 1
NO_LIMIT = 2**40

# In place of a loss: it has run out of nodes, or has met a card that it may not suppose.
TOO_HARD, MET_UNKNOWN = -1, -2

STOP = -1  # beside what an option may wait for

_ARRANGEMENTS = np.array([factorial(min(cards, MOST_EXACT)) for cards in range(EVERY_CARD)])
_MOST_FRAMES, _MOST_STATES, _ROOM_FOR_ONE = 256, 2**15, 1024
_SLOTS = 2**20


class Option(Struct):
    """A step that cannot be undone, or a glance."""

    state: int
    awaited: int
    priority: int


class _Frame(Struct):
    """A position on the line that is being searched. Either the player chooses, or a card shows."""

    state: int
    top: int  # the first free state
    end: int  # the first free option
    limit: int
    loss: int  # the least so far, or the sum so far
    is_chance: int

    # For a choice.
    key: Annotated[np.uint64, np.uint64]
    floor: int  # what it is known to lose at least
    next: int  # option
    best: Option
    starts_turn: int  # with Undo, plans are tried from here

    # For a chance.
    holes: int  # the places that show, of which this frame fills the first
    base: int  # or else the card on the one that shows
    is_tried: int  # it stays face down
    left: int  # the cards still to suppose
    card: int


class _Slot(Struct):
    key: Annotated[np.uint64, np.uint64]
    loss: Annotated[int, np.int32]
    is_exact: Annotated[int, np.int32]  # or else a lower bound


class _Notes(Struct):
    known: InformationSet
    seen: State  # the root, before it settled
    found: Option  # the root's best, or the one that met an unknown card
    nodes_left: int
    card_loss: int
    # How often each card has cost something, by the place or the column where it showed.
    history: Annotated[Array, np.int64, (STOCK_SIZE + COLUMNS, EVERY_CARD)]


class Expectimax(NamedTuple):
    """What it has learned holds for every position of one game, so it is kept between searches."""

    notes: _Notes
    states: Array
    options: Array
    frames: Array
    slots: Array
    drafts: Array


def new_expectimax(nodes: int, counts_cards: bool) -> Expectimax:
    notes = _Notes.new()
    notes.nodes_left, notes.card_loss = nodes, CARD_LOSS if counts_cards else 0
    return Expectimax(
        notes,
        State.unwritten(_MOST_STATES),
        Option.unwritten(2 * _MOST_STATES),
        _Frame.unwritten(_MOST_FRAMES),
        _Slot.zeros(_SLOTS),
        Draft.zeros(MOST_DRAFTS),
    )


@kernel
def least_loss(
    search: Expectimax, visible: Visible, memory: Memory, limit: int, may_try: bool
) -> int:
    """The position's loss if that is under the limit, and otherwise a number that is not."""
    notes, frames, depth = search.notes, search.frames, 0
    look(notes.known, notes.seen, visible, memory)
    search.states[0] = notes.seen
    settle(notes.known.problem, search.states[0])
    frames[0].state, frames[0].top, frames[0].end, frames[0].limit = 0, 1, 0, limit
    _open_choice(search, frames[0], may_try, True)
    while True:
        frame: _Frame = frames[depth]
        if _is_done(frame):
            _close(search, frame)
            if depth == 0:
                notes.found = frame.best
                return frame.loss
            depth -= 1
            _take_in(search, frames[depth], frame.loss)
            continue
        if notes.nodes_left <= 0 or frame.top > _MOST_STATES - _ROOM_FOR_ONE:
            return TOO_HARD

        below: _Frame = frames[depth + 1]
        below.top, below.end = frame.top, frame.end
        if frame.is_chance:
            _suppose_next(search, frame, below)
        else:
            option: Option = search.options[frame.next]
            unknown = count(unknown_in(notes.known, search.states[option.state]))
            if option.awaited != NOTHING and unknown > MOST_EXACT:
                notes.found = option
                return MET_UNKNOWN
            if notes.known.undo and option.awaited != NOTHING and option.awaited != A_GLANCE:
                # This plan would have been tried at the start of the turn, so go back there.
                while depth >= 0 and not frames[depth].starts_turn:
                    depth -= 1
                if depth < 0:
                    notes.found = option
                    return MET_UNKNOWN
                _open_chance(search, frames[depth], 0, search.states[option.state].card, True)
                continue
            _take_option(search, frame, option, below)
        depth += 1


@inlined
def _is_done(frame: _Frame) -> bool:
    if frame.is_chance:
        return frame.left == 0 or frame.loss >= frame.limit
    return frame.next == frame.end or frame.loss <= frame.floor


@inlined
def _take_in(search: Expectimax, frame: _Frame, loss: int) -> None:
    if frame.is_chance:
        frame.loss += loss
        search.notes.history[_site_of(search, frame), frame.card] += loss > 0
        _take_back(search, frame)
        return
    if loss < frame.loss:
        frame.loss, frame.best = loss, search.options[frame.next]
    frame.next += 1


@inlined
def _close(search: Expectimax, frame: _Frame) -> None:
    if not frame.is_chance and frame.key:
        slot: _Slot = search.slots[frame.key % np.uint64(_SLOTS)]
        slot.key, slot.loss, slot.is_exact = frame.key, frame.loss, frame.loss < frame.limit


# The player chooses


@kernel
def _open_choice(search: Expectimax, frame: _Frame, starts_turn: bool, is_root: bool) -> None:
    frame.is_chance, frame.starts_turn, frame.next = False, starts_turn, frame.end
    frame.key, frame.floor = _key_of(search.notes.known, search.states[frame.state]), 0
    slot: _Slot = search.slots[frame.key % np.uint64(_SLOTS)]
    if slot.key == frame.key:
        frame.floor = frame.loss = slot.loss
        if not is_root and (slot.is_exact or slot.loss >= frame.limit):
            frame.key = np.uint64(0)  # there is nothing new to store
            return
    frame.loss, first = NO_LIMIT, frame.top
    _add_options(search, frame, frame.state, first)
    index = first
    while index < frame.top and frame.top <= _MOST_STATES - _ROOM_FOR_ONE:
        if _is_like(search, frame, index):
            _add_options(search, frame, index, first)
        index += 1


@inlined
def _is_like(search: Expectimax, frame: _Frame, index: int) -> bool:
    """Do the two differ only by cards that can go home and come back? Such steps make cycles."""
    one, other = search.states[frame.state], search.states[index]
    is_same = one.bases == other.bases and one.held == other.held
    return bool(is_same and search.notes.known.problem.returns)


@kernel
def _add_options(search: Expectimax, frame: _Frame, parent: int, first: int) -> None:
    notes, states = search.notes, search.states
    known, state = notes.known, states[parent]
    notes.nodes_left -= 1
    cards_out = EVERY_CARD - cards_won(known.problem, state)
    loss = _ARRANGEMENTS[count(unknown_in(known, state))] * (cards_out * notes.card_loss + 1)
    if cards_out == 0 or loss < frame.loss:
        frame.loss = loss if cards_out else 0
        frame.best.state, frame.best.awaited = parent, STOP
    if cards_out == 0:
        return

    glance = next_glance(known, state)
    if may_glance(known, state, glance):
        _offer(search, frame, parent, A_GLANCE, 0)
    for child in range(
        frame.top, add_steps(known, states, parent, frame.top, search.drafts, glance)
    ):
        if not _is_like(search, frame, child):
            states[frame.top] = states[child]
            awaited = awaited_after(known, state, states[frame.top])
            _offer(search, frame, frame.top, awaited, _priority(state, states[frame.top]))
            frame.top += 1
        elif _is_new(search, frame, first, states[child].home):
            states[frame.top] = states[child]
            frame.top += 1


@inlined
def _is_new(search: Expectimax, frame: _Frame, first: int, home: int) -> bool:
    for index in range(first, frame.top):
        if search.states[index].home == home and _is_like(search, frame, index):
            return False
    return bool(search.states[frame.state].home != home)


@inlined
def _priority(parent: State, child: State) -> int:
    """Bases first, then cards home, and the stock from its end, which disturbs the least."""
    lifts = 1 << child.card & parent.bases != 0
    gained, spent = count(child.home) - count(parent.home), parent.redeals - child.redeals
    taken = lowest(parent.held ^ child.held) if parent.held != child.held else 0
    return 1000 * lifts + 50 * gained - 200 * spent + (-taken if parent.redeals else taken)


@inlined
def _offer(search: Expectimax, frame: _Frame, state: int, awaited: int, priority: int) -> None:
    options, place = search.options, frame.end
    while place > frame.next and options[place - 1].priority < priority:
        options[place] = options[place - 1]
        place -= 1
    options[place].state, options[place].awaited, options[place].priority = state, awaited, priority
    frame.end += 1


@inlined
def _take_option(search: Expectimax, frame: _Frame, option: Option, below: _Frame) -> None:
    known, state = search.notes.known, search.states[option.state]
    below.state, below.limit = option.state, min(frame.limit, frame.loss)
    if option.awaited == NOTHING:
        covering = search.states[frame.state].bases & known.problem.on_unseen
        _open_choice(search, below, covering & ~state.bases != 0, False)
    elif option.awaited == A_GLANCE:
        glance = next_glance(known, state)
        draw_for(known, _own_state(search, below, option.state), glance)
        _open_chance(search, below, glance.places, NO_CARD, False)
    else:
        _open_chance(search, below, 0, state.card, False)


@inlined
def _own_state(search: Expectimax, frame: _Frame, original: int) -> State:
    frame.state, frame.top = frame.top, frame.top + 1
    search.states[frame.state] = search.states[original]
    state: State = search.states[frame.state]
    return state


@inlined
def _key_of(known: InformationSet, state: State) -> np.uint64:
    """A hash of the position, with the stock's order and not its places, which tables renumber."""
    problem = known.problem
    key = scramble(count(state.waste) << 8 | state.redeals)
    for cards in (state.bases, state.built, state.home, state.stock):
        key = scramble(key ^ np.uint64(cards))
    bases, places = state.bases & problem.on_unseen, places_in_order(problem, state)
    while bases:
        card, bases = lowest(bases), without_lowest(bases)
        site = card << 6 | known.column_of[card] << 3 | known.face_down[card]
        key = scramble(key ^ np.uint64(site << 7 | lowest(problem.beneath[card])))
    while places:
        card, places = lowest(problem.card_at[lowest(places)]), without_lowest(places)
        key = (key + np.uint64(card)) * np.uint64(0x9E3779B97F4A7C15)
    return scramble(key) | np.uint64(_SLOTS)  # never 0


# A card shows


@inlined
def _open_chance(search: Expectimax, frame: _Frame, holes: int, base: int, is_tried: bool) -> None:
    frame.is_chance, frame.starts_turn, frame.loss = True, False, 0
    frame.holes, frame.base, frame.is_tried = holes, base, is_tried
    frame.left = unknown_in(search.notes.known, search.states[frame.state])


@inlined
def _site_of(search: Expectimax, frame: _Frame) -> int:
    if frame.holes:
        return lowest(frame.holes)
    return STOCK_SIZE + int(search.notes.known.column_of[frame.base])


@inlined
def _suppose_next(search: Expectimax, frame: _Frame, below: _Frame) -> None:
    """The card that has cost the most comes first, since it is the likeliest to pass the limit."""
    known, history = search.notes.known, search.notes.history[_site_of(search, frame)]
    frame.card, cards = lowest(frame.left), frame.left
    while cards:
        frame.card = lowest(cards) if history[lowest(cards)] > history[frame.card] else frame.card
        cards = without_lowest(cards)
    frame.left ^= 1 << frame.card

    state, below.limit = _own_state(search, below, frame.state), frame.limit - frame.loss
    if frame.holes:
        fill_hole(known, state, lowest(frame.holes), frame.card)
    elif frame.is_tried:
        _put_beneath(known, frame.base, frame.card)
    else:
        add_base(
            known, state, frame.card, known.column_of[frame.base], known.face_down[frame.base] - 1
        )
    if without_lowest(frame.holes):
        _open_chance(search, below, without_lowest(frame.holes), NO_CARD, False)
    else:
        settle(known.problem, state)
        _open_choice(search, below, True, False)


@inlined
def _take_back(search: Expectimax, frame: _Frame) -> None:
    known = search.notes.known
    if frame.holes:
        forget(known, frame.holes & -frame.holes)
    elif frame.is_tried:
        _put_beneath(known, frame.base, UNSEEN)
        known.buried ^= 1 << frame.card


@inlined
def _put_beneath(known: InformationSet, base: int, card: int) -> None:
    column, depth = known.column_of[base], known.face_down[base]
    bury(known, card, column, depth - 1)
    locate(known, base, column, depth)
