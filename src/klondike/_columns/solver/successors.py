"""The steps that are worth trying in a position."""

from klondike._columns.layout import (
    card_at,
    deepest_movable,
    home_tops,
    size_of,
    top_of,
    wanted_home,
)
from klondike._columns.moves import DRAW, HOME, WASTE, card_move, column_for, offer
from klondike._columns.rules import children_under, parents_under
from klondike._columns.solver.pruning import ON_DEMAND, SAFE_CARDS
from klondike._columns.solver.state import (
    Problem,
    State,
    has_cards_to_deal,
    twins_are_alike,
    wants_every_card,
)
from klondike._columns.solver.steps import LOOSE, of_use_as_parents
from klondike._engine.bits import lowest, without_lowest
from klondike._engine.cards import ALL_CARDS
from klondike._engine.compile import Array, inlined, kernel
from klondike._engine.stock import reachable


@inlined
def places_in_reach(problem: Problem, state: State) -> int:
    """Those that drawing alone can bring to the top of the waste."""
    rules, piles = problem.rules, state.layout.piles
    if not rules.has_waste:
        return 0
    now, later = reachable(piles.stock, piles.waste, rules.draw)
    return now if piles.passes == rules.pass_limit else now | later


@kernel
def list_steps(problem: Problem, state: State, steps: Array) -> int:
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

    places = places_in_reach(problem, state)
    while places:
        place = lowest(places)
        places = without_lowest(places)
        card = int(problem.hidden.stock[place])
        needy, in_reach = needy | 1 << card, in_reach | 1 << card
        if 1 << card & problem.loose_when_uncovered:
            steps[found] = card_move(card, WASTE, place, LOOSE)
            found += 1
            continue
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
    problem: Problem, state: State, lifted: tuple[int, int, int], steps: Array, found: int
) -> int:
    """Offer a card to each column that takes it, or to one if they are all alike."""
    rules, layout = problem.rules, state.layout
    card, source, depth = lifted
    if twins_are_alike(problem, state):
        steps[found] = card_move(card, source, depth, column_for(rules, layout, card, source))
        return found + 1
    return offer(rules, layout, lifted, False, steps, found)


@inlined
def _wanted_as_parents(problem: Problem, state: State, needy: int, housed: int) -> int:
    """The loose cards and those at home that lead to a parent for a needy card."""
    rules = problem.rules
    if has_cards_to_deal(problem, state) and problem.pruning & SAFE_CARDS:
        return of_use_as_parents(problem, state) & ~problem.loose_when_uncovered
    if has_cards_to_deal(problem, state) or not problem.pruning & ON_DEMAND:
        return ALL_CARDS & ~problem.loose_when_uncovered
    home = state.layout.piles.home.once if rules.returns else 0
    wanted, more = 0, needy
    while more:
        parents = parents_under(rules, more & ~housed) & (state.loose.once | home)
        in_the_way = (more & wanted & home) << 4 & home
        more = (parents | in_the_way) & ~wanted
        wanted |= more
    return wanted & ~problem.loose_when_uncovered


@inlined
def _wanted_at_home(problem: Problem, state: State, in_reach: int) -> int:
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
