"""Taking a step, and listing the steps that are worth trying in a position.

A step is a move, with the draws or the slide that it needs, and the forced moves that follow. It is
packed as a move is. From the stock, its depth is the card's place.
"""

from typing import Annotated

import numpy as np

from klondike._classic.cards import ALL_CARDS, next_for_foundation
from klondike._classic.position import reachable
from klondike._general.layout import (
    ColumnRules,
    ColumnStart,
    Layout,
    Piles,
    add_card,
    card_at,
    children_under,
    cut_column,
    deepest_movable,
    home_tops,
    move_pile,
    parents_under,
    place_card,
    size_of,
    take_card,
    top_of,
    wanted_home,
)
from klondike._general.moves import DRAW, HOME, WASTE, card_move, column_for, make, offer, parts_of
from klondike._general.solver.appraisal import appraise_face_down
from klondike._general.solver.state import (
    ON_DEMAND,
    SAFE_CARDS,
    ColumnProblem,
    ColumnState,
    has_cards_to_deal,
    twins_are_alike,
    wants_every_card,
)
from klondike._kernels.bits import count, lowest, widened, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel

LOOSE = WASTE + 1  # as a place

_MOST_MOVES_IN_A_STEP = 256  # each card home, and a slide for each


class StepMoves(Struct):
    """The moves of the last step. From the stock, a move's depth is the size of the waste."""

    moves: Annotated[Array, np.int64, _MOST_MOVES_IN_A_STEP]
    length: int
    touched: int  # a set of columns, among other places


@kernel
def set_out(
    problem: ColumnProblem, start: ColumnStart, state: ColumnState, made: StepMoves
) -> None:
    problem.hidden, state.layout = start.hidden, start.layout
    piles = state.layout.piles
    state.loose.once = state.loose.twice = made.length = 0
    in_order = (1 << problem.cards_in_order) - 1
    places = (piles.stock | piles.waste) & ~in_order
    piles.stock, piles.waste = piles.stock & in_order, piles.waste & in_order
    while places:
        add_card(problem.rules, state.loose, int(problem.hidden.stock[lowest(places)]))
        places = without_lowest(places)
    appraise_face_down(problem, state)
    settle(problem, state, True, made)


@kernel
def take_step(problem: ColumnProblem, state: ColumnState, step: int, made: StepMoves) -> None:
    rules, layout, hidden = problem.rules, state.layout, problem.hidden
    card, source, depth, destination = parts_of(step)
    made.length = made.touched = 0
    if step == DRAW:
        make(rules, layout, hidden, DRAW)
    elif source < HOME and destination < HOME:
        move_pile(layout, hidden, source, depth, destination)
    else:
        if source == WASTE:
            step = card_move(card, source, draw_and_lift(rules, layout.piles, depth), destination)
        elif source == LOOSE:
            take_card(rules, state.loose, card)
        elif source == HOME:
            take_card(rules, layout.piles.home, card)
        else:
            if depth + 1 < size_of(layout, source):
                _slide(problem, layout, source, depth + 1, made)
            cut_column(layout, hidden, source, depth)
        if destination == HOME:
            add_card(rules, layout.piles.home, card)
        else:
            place_card(layout, destination, card)
    _note(made, step)
    # A card that was fetched as a parent must not be sent straight back.
    is_fetch = step != DRAW and source in (HOME, LOOSE) and destination != HOME
    settle(problem, state, not is_fetch, made)


@inlined
def draw_and_lift(rules: ColumnRules, piles: Piles, place: int) -> int:
    """Draw to this place and take its card. Returns the waste's size with that card on top."""
    if rules.pass_limit:
        piles.passes += reachable(piles.stock, piles.waste, rules.draw)[1] >> place & 1
    rest = (piles.stock | piles.waste) ^ 1 << place
    piles.waste = rest & (1 << place) - 1
    piles.stock = rest ^ piles.waste
    return count(piles.waste) + 1


@inlined
def _slide(
    problem: ColumnProblem, layout: Layout, source: int, depth: int, made: StepMoves
) -> None:
    card = card_at(layout, source, depth)
    destination = column_for(problem.rules, layout, card, source)
    move_pile(layout, problem.hidden, source, depth, destination)
    _note(made, card_move(card, source, depth, destination))


@inlined
def _note(made: StepMoves, move: int) -> None:
    made.moves[made.length] = move
    made.length += 1
    _, source, _, destination = parts_of(move)
    made.touched |= -1 if move == DRAW else 1 << source | 1 << destination


@inlined
def of_use_as_parents(problem: ColumnProblem, state: ColumnState) -> int:
    """The cards on which one that has no better place could ever be built, even at a remove."""
    rules, home = problem.rules, state.layout.piles.home.twice
    needy = ALL_CARDS & ~home
    if rules.moves_only_runs:
        needy &= ~next_for_foundation(home)
    parents = parents_under(rules, needy)
    return parents | parents_under(rules, parents)


@kernel
def settle(problem: ColumnProblem, state: ColumnState, sends_home: bool, made: StepMoves) -> None:
    """Make every forced move."""
    rules, layout, home = problem.rules, state.layout, state.layout.piles.home
    frees_spaces = twins_are_alike(problem, state) and rules.space_takers == ALL_CARDS
    has_moved = True
    while has_moved:
        has_moved, tops = False, 0
        safe = 0
        if sends_home and problem.pruning & SAFE_CARDS:
            safe = next_for_foundation(home.twice) & ~of_use_as_parents(problem, state)

        for column in range(rules.columns):
            top = top_of(layout, column)
            tops |= top
            if top & safe:
                card, depth = lowest(top), size_of(layout, column) - 1
                add_card(rules, home, card)
                _note(made, card_move(card, column, depth, HOME))
                cut_column(layout, problem.hidden, column, depth)
                safe, has_moved = safe & ~top, True

        while safe & state.loose.once:
            card = lowest(safe & state.loose.once)
            take_card(rules, state.loose, card)
            add_card(rules, home, card)
            _note(made, card_move(card, LOOSE, 0, HOME))
            safe, has_moved = safe ^ 1 << card, True

        if frees_spaces and not has_moved:
            has_moved = _free_a_space(problem, layout, children_under(rules, tops), made)


@inlined
def _free_a_space(problem: ColumnProblem, layout: Layout, welcome: int, made: StepMoves) -> bool:
    for column in range(problem.rules.columns):
        is_welcome = layout.sizes[column] and 1 << card_at(layout, column, 0) & welcome
        is_alone = is_welcome and layout.face_down[column] == 0
        if is_alone and deepest_movable(problem.rules, layout, column) == 0:
            _slide(problem, layout, column, 0, made)
            return True
    return False


# Listing steps


@inlined
def places_in_reach(rules: ColumnRules, piles: Piles) -> int:
    """The stock's places that drawing alone can bring to the top of the waste."""
    if not rules.has_waste:
        return 0
    now, later = reachable(piles.stock, piles.waste, rules.draw)
    return now if piles.passes == rules.pass_limit else now | later


@kernel
def list_steps(problem: ColumnProblem, state: ColumnState, steps: Array) -> int:
    """Fill `steps`, and return how many there are."""
    rules, layout = problem.rules, state.layout
    tops, takers = 0, 0
    for column in range(rules.columns):
        tops |= top_of(layout, column)
        takers |= 0 if layout.sizes[column] else rules.space_takers
    housed = children_under(rules, tops)  # these have a free parent
    welcome, homeward = housed | takers, wanted_home(layout.piles.home)
    are_alike = twins_are_alike(problem, state)

    found = needy = in_reach = 0
    for column in range(rules.columns):
        size, deepest = size_of(layout, column), deepest_movable(rules, layout, column)
        for depth in range(deepest, size):
            card = card_at(layout, column, depth)
            in_reach |= 1 << card
            if 1 << card & homeward:
                cover = 1 << card_at(layout, column, depth + 1) if depth + 1 < size else 0
                needy |= cover
                if cover == 0 or (are_alike and cover & welcome):
                    steps[found] = card_move(card, column, depth, HOME)
                    found += 1
            if depth == deepest or not are_alike:
                needy |= 1 << card
                is_in_space = depth == 0 and layout.face_down[column] == 0
                stays = is_in_space and not has_cards_to_deal(problem, state)
                if 1 << card & (housed if stays else welcome):
                    found = _build(problem, state, (card, column, depth), steps, found)

    places = places_in_reach(rules, layout.piles)
    while places:
        place = lowest(places)
        places = without_lowest(places)
        card = widened(problem.hidden.stock[place])
        needy, in_reach = needy | 1 << card, in_reach | 1 << card
        if 1 << card & homeward:
            steps[found] = card_move(card, WASTE, place, HOME)
            found += 1
        if 1 << card & welcome:
            found = _build(problem, state, (card, WASTE, place), steps, found)

    wanted = welcome & _wanted_as_parents(problem, state, needy, housed if are_alike else 0)
    returning = home_tops(layout.piles.home) if rules.returns else 0
    for source, cards in ((LOOSE, state.loose.once & wanted), (HOME, returning & wanted)):
        while cards:
            found = _build(problem, state, (lowest(cards), source, 0), steps, found)
            cards = without_lowest(cards)
    cards = state.loose.once & homeward
    cards &= _wanted_at_home(problem, state, in_reach) if cards else 0
    while cards:
        steps[found] = card_move(lowest(cards), LOOSE, 0, HOME)
        found, cards = found + 1, cards & cards - 1

    if has_cards_to_deal(problem, state):
        steps[found] = DRAW
        found += 1
    return found


@kernel
def _build(
    problem: ColumnProblem,
    state: ColumnState,
    lifted: tuple[int, int, int],
    steps: Array,
    found: int,
) -> int:
    """Offer a card to each column that takes it, or to one if they are all alike."""
    rules, layout = problem.rules, state.layout
    card, source, depth = lifted
    if twins_are_alike(problem, state):
        steps[found] = card_move(card, source, depth, column_for(rules, layout, card, source))
        return found + 1
    return offer(rules, layout, lifted, False, steps, found)


@inlined
def _wanted_as_parents(problem: ColumnProblem, state: ColumnState, needy: int, housed: int) -> int:
    """The loose cards and those at home that lead to a parent for a needy card."""
    rules = problem.rules
    if has_cards_to_deal(problem, state) and problem.pruning & SAFE_CARDS:
        return of_use_as_parents(problem, state)
    if has_cards_to_deal(problem, state) or not problem.pruning & ON_DEMAND:
        return ALL_CARDS
    home = state.layout.piles.home.once if rules.returns else 0
    wanted, more = 0, needy
    while more:
        parents = parents_under(rules, more & ~housed) & (state.loose.once | home)
        in_the_way = (more & wanted & home) << 4 & home
        more = (parents | in_the_way) & ~wanted
        wanted |= more
    return wanted


@inlined
def _wanted_at_home(problem: ColumnProblem, state: ColumnState, in_reach: int) -> int:
    """The loose cards that lead up their suit to one that is in reach."""
    if not (problem.pruning & ON_DEMAND and problem.pruning & SAFE_CARDS):
        return ALL_CARDS
    if not wants_every_card(problem):
        return ALL_CARDS
    wanted, more = 0, in_reach
    while more:
        more = more >> 4 & state.loose.once & ~wanted
        wanted |= more
    return wanted
