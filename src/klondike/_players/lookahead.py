"""`lookahead`: a strategy that a person can follow, in any game of the family.

The report has it in words, as nine numbered rules.
"""

from functools import partial
from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.cards import ACES, ALL_CARDS
from klondike._classic.position import reachable, shown_by_drawing, trip_shows
from klondike._general.layout import (
    ColumnRules,
    Layout,
    card_at,
    children_under,
    deepest_movable,
    home_tops,
    how_many,
    is_built,
    parents_under,
    size_of,
    top_of,
    wanted_home,
    welcome_on,
)
from klondike._general.moves import (
    DRAW,
    HOME,
    MOST_MOVES,
    NOWHERE,
    REDEAL,
    WASTE,
    card_move,
    column_for,
    make,
    offer,
    parts_of,
)
from klondike._kernels.bits import highest, lowest, scramble, widened, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel
from klondike._players.catalogue import LONGEST_PLAN, Maxim, Player
from klondike._players.column_loop import ColumnMemory, Playing, Seat, play_out, turn_stock
from klondike._players.habits import NO_MOVE

MOST_POSITIONS = 1 << 16  # that one search keeps
EVERY_COLUMN = -1

_LOOK = Maxim.LOOK.value
_SAFE = Maxim.SAFE.value
_PATIENCE = Maxim.PATIENCE.value
_TURN_UP = Maxim.TURN_UP.value
_RETURNS = Maxim.RETURNS.value
_LONG_COLUMNS = Maxim.LONG_COLUMNS.value
_COUNT = Maxim.COUNT.value
_BACK = Maxim.BACK.value
_USEFUL = Maxim.USEFUL.value

_ACES_AND_TWOS = ACES | ACES << 4
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Mind(Struct):
    """How it thinks, and the plan that it is carrying out."""

    maxims: int
    depth: int
    tries_every_place: int  # for advice; the strategy gives a card only its first
    columns: int  # a set: those in which a turn-up counts

    # A stock card's move has its place for a depth. The next move is the last of them.
    plan: Annotated[Array, np.int64, LONGEST_PLAN]
    moves_left: int
    stuck_with: int  # the holes when it last found no plan, or -1 once a card has moved
    nodes: int  # in all its searches
    has_seen_all: int  # did the last search run out of positions to try?


class _Node(Struct):
    layout: Layout
    parent: int
    move: int
    length: int
    slot: int


class Thinker(NamedTuple):
    mind: Mind
    nodes: Array
    slots: Array  # the keys of the nodes. It is all zeros between searches
    moves: Array


def new_thinker(depth: int, maxims: Maxim) -> Thinker:
    mind: Mind = Mind.new()
    mind.maxims, mind.depth, mind.columns = maxims.value, depth, EVERY_COLUMN
    nodes, slots = _Node.unwritten(MOST_POSITIONS + 1), np.zeros(2 * MOST_POSITIONS, np.uint64)
    return Thinker(mind, nodes, slots, np.empty(MOST_MOVES, np.int64))


def playing_as(player: Player) -> Playing:
    thinker = new_thinker(player.effort or 0, player.maxims)
    return partial(play_ahead, thinker=thinker, plan=np.empty(0, np.int64))


@kernel
def play_ahead(seat: Seat, starts: Array, rows: Array, thinker: Thinker, plan: Array) -> None:
    """Each game begins with the plan, if there is one."""
    mind = thinker.mind
    for index in range(len(starts)):
        mind.moves_left, mind.stuck_with = len(plan), -1
        for move in range(len(plan)):
            mind.plan[move] = plan[move]
        play_out(seat, starts[index], rows[index], choose, (seat.memory, thinker))


@kernel
def choose(
    rules: ColumnRules, layout: Layout, has_moved: bool, memory: ColumnMemory, thinker: Thinker
) -> int:
    mind, piles = thinker.mind, layout.piles
    draw = DRAW if piles.stock else REDEAL
    if not mind.moves_left:
        if mind.maxims & _LOOK and _has_free_look(rules, layout, memory):
            return draw
        # With unlimited passes, a draw that shows nothing new brings no new plan.
        is_stuck = mind.stuck_with == memory.holes and _draws_freely(rules)
        if is_stuck or not _think(rules, layout, memory, thinker):
            mind.stuck_with = memory.holes
            return turn_stock(rules, layout, has_moved)
    move: int = mind.plan[mind.moves_left - 1]
    _, source, place, _ = parts_of(move)
    if source == WASTE and piles.waste >> place != 1:
        return draw
    mind.moves_left, mind.stuck_with = mind.moves_left - 1, -1
    return move


@kernel
def _think(rules: ColumnRules, layout: Layout, memory: ColumnMemory, thinker: Thinker) -> bool:
    """Give the mind its next plan. Is there one?"""
    mind = thinker.mind
    move = safe_move(rules, layout, memory, mind.maxims)
    if move != NO_MOVE:
        mind.plan[0], mind.moves_left = move, 1
        return True
    return search(rules, layout, memory, thinker)


# The stock


@inlined
def _draws_freely(rules: ColumnRules) -> bool:
    return bool(rules.has_waste and not rules.pass_limit)


@inlined
def _has_free_look(rules: ColumnRules, layout: Layout, memory: ColumnMemory) -> bool:
    """Rule 1."""
    if not (memory.holes and _draws_freely(rules)):
        return False
    piles = layout.piles
    return trip_shows(piles.stock, piles.waste, memory.holes, rules.draw, memory.top_only)


@inlined
def _in_reach(rules: ColumnRules, layout: Layout, memory: ColumnMemory) -> int:
    piles = layout.piles
    if not _draws_freely(rules):
        return 1 << highest(piles.waste) & ~memory.holes if piles.waste else 0
    if rules.draw == 1:
        return (piles.stock | piles.waste) & ~memory.holes
    now, later = reachable(piles.stock, piles.waste, rules.draw)
    return (now | later) & ~memory.holes


@inlined
def _first_to_take(places: int, maxims: int) -> int:
    """Rule 8. A card that is taken changes only the draws behind it."""
    return highest(places) if maxims & _BACK else lowest(places)


@inlined
def safe_move(rules: ColumnRules, layout: Layout, memory: ColumnMemory, maxims: int) -> int:
    """Rules 2 and 3."""
    if not maxims & _SAFE:
        return NO_MOVE
    home = layout.piles.home
    # Where any card moves with its pile, a buried Ace may need a two.
    low = _ACES_AND_TWOS if rules.moves_only_runs else ACES
    safe = wanted_home(home) & (low | ~parents_under(rules, ALL_CARDS & ~home.twice))
    for column in range(rules.columns):
        top = top_of(layout, column)
        if top & safe:
            return card_move(lowest(top), column, size_of(layout, column) - 1, HOME)
    places = 0 if rules.draw > 1 and maxims & _PATIENCE else _in_reach(rules, layout, memory)
    while places:
        place = _first_to_take(places, maxims)
        card = widened(memory.cards.stock[place])
        if 1 << card & safe:
            return card_move(card, WASTE, place, HOME)
        places ^= 1 << place
    return NO_MOVE


# The search


@kernel
def search(rules: ColumnRules, layout: Layout, memory: ColumnMemory, thinker: Thinker) -> bool:
    """Give the mind the best plan of rules 4 to 9. Is there one?

    It goes breadth first, and so meets plans in the order that settles their ties. A plan's merit
    depends only on its length and its end, so of two ways to one position the first will do.
    """
    mind, nodes = thinker.mind, thinker.nodes
    nodes[0].layout, nodes[0].length = layout, 0
    _is_new(rules, thinker.slots, nodes[0])
    hopes_for_a_turn_up, cards_home = False, how_many(rules, layout.piles.home)
    for column in range(rules.columns):
        hopes_for_a_turn_up |= layout.face_down[column] != 0 and mind.maxims & _TURN_UP != 0

    kept, index, longest, best, best_parent, best_move = 1, 0, mind.depth, 0, 0, NO_MOVE
    mind.has_seen_all, shortest = True, LONGEST_PLAN if mind.maxims & _USEFUL else 0
    while index < kept and nodes[index].length < longest:
        here, length = nodes[index].layout, nodes[index].length + 1
        must_turn_up = length > shortest or best >= _A_TURN_UP
        listed = list_moves(rules, here, memory, thinker, must_turn_up and length == longest)
        mind.nodes += listed + 1
        for move in thinker.moves[:listed]:
            child, (_, source, depth, _) = nodes[kept], parts_of(move)
            _make_in(child, rules, here, memory, move)
            turns_up = source < HOME and depth == 0 and here.face_down[source] != 0
            if turns_up:
                is_a_plan = mind.columns >> source & 1 != 0
            else:
                is_a_plan = not must_turn_up and is_useful(rules, here, move, cards_home)
            if is_a_plan:
                merit = _merit(rules, child.layout, memory, mind, source if turns_up else NOWHERE)
                if best_move == NO_MOVE or merit > best:
                    best, best_parent, best_move = merit, index, move
                shortest = min(shortest, length)  # and only a turn-up can beat a shorter plan
                longest = length if turns_up or not hopes_for_a_turn_up else longest
            is_last_chance = length + 1 == longest and length >= shortest
            if turns_up or length == longest or kept == MOST_POSITIONS:
                mind.has_seen_all = False
            elif is_last_chance and not _might_turn_up(rules, child.layout):
                continue
            elif _is_new(rules, thinker.slots, child):
                child.parent, child.move, child.length = index, move, length
                kept += 1
        index += 1

    for index in range(kept):
        thinker.slots[nodes[index].slot] = 0
    mind.plan[0], mind.moves_left = best_move, best_move != NO_MOVE
    while best_parent:
        mind.plan[mind.moves_left] = nodes[best_parent].move
        mind.moves_left, best_parent = mind.moves_left + 1, nodes[best_parent].parent
    return best_move != NO_MOVE


@kernel
def list_moves(
    rules: ColumnRules, layout: Layout, memory: ColumnMemory, thinker: Thinker, only_turn_ups: bool
) -> int:
    """Fill the thinker's moves, in the order that settles ties, and return how many there are."""
    homeward, welcome, found = wanted_home(layout.piles.home), 0, 0
    for column in range(rules.columns):
        welcome |= welcome_on(rules, layout, column)

    for column in range(rules.columns):
        size = size_of(layout, column)
        end = min(widened(layout.face_down[column]), 1) if only_turn_ups else size
        for depth in range(deepest_movable(rules, layout, column), end):
            card = card_at(layout, column, depth)
            goes_home = depth == size - 1 and 1 << card & homeward != 0
            if goes_home or 1 << card & welcome:
                found = _offer(rules, layout, thinker, (card, column, depth), goes_home, found)
    if only_turn_ups:
        return found

    places = _in_reach(rules, layout, memory)
    while places:
        place = _first_to_take(places, thinker.mind.maxims)
        card = widened(memory.cards.stock[place])
        if 1 << card & (welcome | homeward):
            lifted = card, WASTE, place
            found = _offer(rules, layout, thinker, lifted, 1 << card & homeward != 0, found)
        places ^= 1 << place

    may_return = rules.returns and thinker.mind.maxims & _RETURNS
    returning = home_tops(layout.piles.home) & welcome & ~ACES if may_return else 0
    while returning:
        found = _offer(rules, layout, thinker, (lowest(returning), HOME, 0), False, found)
        returning = without_lowest(returning)
    return found


@inlined
def _offer(
    rules: ColumnRules,
    layout: Layout,
    thinker: Thinker,
    lifted: tuple[int, int, int],
    goes_home: bool,
    found: int,
) -> int:
    if thinker.mind.tries_every_place:
        return offer(rules, layout, lifted, goes_home, thinker.moves, found)
    card, source, depth = lifted
    if goes_home:
        thinker.moves[found] = card_move(card, source, depth, HOME)
        found += 1
    column = column_for(rules, layout, card, source)
    fills_a_space = source < HOME and depth == 0 and layout.face_down[source] == 0
    if column != NOWHERE and (layout.sizes[column] or not fills_a_space):
        thinker.moves[found] = card_move(card, source, depth, column)
        found += 1
    return found


@inlined
def _make_in(
    child: _Node, rules: ColumnRules, layout: Layout, memory: ColumnMemory, move: int
) -> None:
    """With the draws that it needs. A card that it turns up is blank."""
    child.layout = layout
    piles, (_, source, place, _) = child.layout.piles, parts_of(move)
    if source == WASTE:
        places = piles.stock | piles.waste
        piles.waste = places & (2 << place) - 1
        piles.stock = places ^ piles.waste
    make(rules, child.layout, memory.cards, move)


@inlined
def _might_turn_up(rules: ColumnRules, layout: Layout) -> bool:
    """In one move. Most positions cannot, and this is far quicker than keeping them."""
    homeward, tops, covering, takers = wanted_home(layout.piles.home), 0, 0, 0
    for column in range(rules.columns):
        tops |= top_of(layout, column)
        covering |= 1 << card_at(layout, column, 0) if layout.face_down[column] else 0
        takers |= 0 if layout.sizes[column] else rules.space_takers
    return covering & (children_under(rules, tops) | takers | tops & homeward) != 0


@inlined
def _is_new(rules: ColumnRules, slots: Array, node: _Node) -> bool:
    """If so, it is entered in the slots."""
    layout, piles = node.layout, node.layout.piles
    key = scramble(piles.stock | piles.waste)
    if rules.draw > 1:
        key = scramble(key + np.uint64(piles.waste))
    for column in range(rules.columns):
        key *= _ODD
        for depth in range(size_of(layout, column)):
            key = (key + np.uint64(card_at(layout, column, depth) + 1)) * _ODD
    key = scramble(key) | np.uint64(1)
    slot = widened(key >> np.uint64(32)) & len(slots) - 1
    while slots[slot] and slots[slot] != key:
        slot = slot + 1 & len(slots) - 1
    node.slot, is_new = slot, not slots[slot]
    slots[slot] = key
    return is_new


# What a plan is worth

_A_CARD_BENEATH, _A_TURN_UP = 1 << 8, 1 << 16


@inlined
def is_useful(rules: ColumnRules, layout: Layout, move: int, cards_home: int) -> bool:
    """Rule 9. No move makes a card loose, so a game of useful plans must end."""
    _, source, depth, destination = parts_of(move)
    if source == WASTE or (source < HOME and not is_built(rules, layout, source, depth)):
        return True
    return destination == HOME and how_many(rules, layout.piles.home) >= cards_home


@inlined
def _merit(rules: ColumnRules, end: Layout, memory: ColumnMemory, mind: Mind, turned: int) -> int:
    """Rules 4, 6 and 7 as one number, for plans of one length. `turned` is a column, or NOWHERE."""
    merit = 0
    if turned != NOWHERE and mind.maxims & _TURN_UP:
        beneath = widened(end.face_down[turned]) if mind.maxims & _LONG_COLUMNS else 0
        merit = _A_TURN_UP + _A_CARD_BENEATH * (beneath + 1)
    if not mind.maxims & _COUNT:
        return merit
    if rules.has_waste:
        return merit + _playable_in_next_pass(rules, end, memory, turned)
    return merit - _burying(rules, end)


@inlined
def _playable_in_next_pass(
    rules: ColumnRules, layout: Layout, memory: ColumnMemory, turned: int
) -> int:
    playable, found = wanted_home(layout.piles.home), 0
    for column in range(rules.columns):
        playable |= 0 if column == turned else welcome_on(rules, layout, column)
    places = shown_by_drawing(layout.piles.stock | layout.piles.waste, rules.draw) & ~memory.holes
    while places:
        found += playable >> widened(memory.cards.stock[lowest(places)]) & 1
        places = without_lowest(places)
    return found


@inlined
def _burying(rules: ColumnRules, layout: Layout) -> int:
    """How many cards lie over a face-up card of lower rank."""
    found = 0
    for column in range(rules.columns):
        lowest_rank = 13
        for depth in range(size_of(layout, column)):
            rank = card_at(layout, column, depth) >> 2
            found, lowest_rank = found + (rank > lowest_rank), min(rank, lowest_rank)
    return found
