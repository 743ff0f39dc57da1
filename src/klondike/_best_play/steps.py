"""The steps that a shortest win may need, and what each costs.

A slide from one parent to another, or a return, only *prepares* a move, which must come next.
"""

from klondike._best_play.bound import draws_for
from klondike._classic.cards import next_for_foundation
from klondike._classic.position import shown_by_drawing
from klondike._general.layout import card_at, lies_on_parent, wanted_home
from klondike._general.moves import DRAW, HOME, WASTE, card_move, parts_of
from klondike._general.solver.state import (
    ON_DEMAND,
    SAFE_CARDS,
    ColumnProblem,
    ColumnState,
    has_cards_to_deal,
)
from klondike._general.solver.steps import list_steps, of_use_as_parents
from klondike._kernels.bits import count, highest, lowest, without_lowest
from klondike._kernels.compile import Array, inlined

NO_STEP = -1

_MORE_THAN_ANY = 1000  # draws


@inlined
def is_slide(problem: ColumnProblem, state: ColumnState, step: int) -> bool:
    """Is it from one parent to another, and does it change only which of them is free?"""
    _, source, depth, destination = parts_of(step)
    layout = state.layout
    if step == DRAW or source >= HOME or destination >= HOME or not layout.sizes[destination]:
        return False
    are_alike = problem.rules.moves_only_runs != 0 and not has_cards_to_deal(problem, state)
    return are_alike and lies_on_parent(problem.rules, layout, source, depth)


@inlined
def is_return(step: int) -> bool:
    return parts_of(step)[1] == HOME


@inlined
def shown_in_this_pass(problem: ColumnProblem, state: ColumnState) -> int:
    piles = state.layout.piles
    top = 1 << highest(piles.waste) if piles.waste else 0
    return shown_by_drawing(piles.stock, problem.rules.draw) | top


@inlined
def draws_before(problem: ColumnProblem, state: ColumnState, step: int, shown: int) -> int:
    _, source, place, _ = parts_of(step)
    return _draws_to(problem, state, place, shown) if source == WASTE else 0


@inlined
def _draws_to(problem: ColumnProblem, state: ColumnState, place: int, shown: int) -> int:
    piles, up_to = state.layout.piles, (2 << place) - 1
    if shown >> place & 1:
        return draws_for(problem, count(piles.stock & up_to))
    again = (piles.stock | piles.waste) & up_to
    return draws_for(problem, count(piles.stock)) + draws_for(problem, count(again))


@inlined
def list_useful_steps(
    problem: ColumnProblem, state: ColumnState, preparation: int, shown: int, steps: Array
) -> int:
    """Fill `steps`, and return how many there are."""
    safe_step, safe_draws = _first_safe_stock_card(problem, state, shown)
    if safe_draws == 0 and preparation == NO_STEP:
        steps[0] = safe_step
        return 1
    kept, keeps_all = 0, not problem.pruning & ON_DEMAND
    for index in range(list_steps(problem, state, steps)):
        step = steps[kept] = steps[index]
        passes_it = safe_step != NO_STEP and draws_before(problem, state, step, shown) >= safe_draws
        if passes_it and step != safe_step and parts_of(step)[1] == WASTE:
            continue
        kept += keeps_all or (_follows(preparation, step) and _is_of_use(problem, state, step))
    return kept


@inlined
def _first_safe_stock_card(
    problem: ColumnProblem, state: ColumnState, shown: int
) -> tuple[int, int]:
    """The step home of the nearest stock card that is safe there, and the draws to it.

    Only at draw 1 does taking a card leave the order of the others as it was.
    """
    rules, piles = problem.rules, state.layout.piles
    step, fewest = NO_STEP, _MORE_THAN_ANY
    safe = next_for_foundation(piles.home.twice) & ~of_use_as_parents(problem, state)
    if rules.draw > 1 or not (rules.has_waste and safe and problem.pruning & SAFE_CARDS):
        return step, fewest
    places = shown if piles.passes == rules.pass_limit else piles.stock | piles.waste
    while places:
        place = lowest(places)
        places = without_lowest(places)
        card = int(problem.hidden.stock[place])
        if safe >> card & 1 and _draws_to(problem, state, place, shown) < fewest:
            step = card_move(card, WASTE, place, HOME)
            fewest = _draws_to(problem, state, place, shown)
    return step, fewest


@inlined
def _follows(preparation: int, step: int) -> bool:
    if preparation == NO_STEP:
        return True
    _, source, _, destination = parts_of(step)
    _, left, _, reached = parts_of(preparation)
    if is_return(preparation):
        return step == DRAW or is_return(step) or destination == reached
    return source == left and destination == HOME


@inlined
def _is_of_use(problem: ColumnProblem, state: ColumnState, step: int) -> bool:
    layout = state.layout
    _, source, depth, destination = parts_of(step)
    if is_slide(problem, state, step):
        return wanted_home(layout.piles.home) >> card_at(layout, source, depth - 1) & 1 != 0
    if destination >= HOME or layout.sizes[destination] or has_cards_to_deal(problem, state):
        return True
    first_space = 0
    while layout.sizes[first_space]:
        first_space += 1
    return destination == first_space
