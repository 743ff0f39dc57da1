"""A position's cost: a guess at how far it is from a win. It can change no verdict."""

from klondike._classic.cards import CLUBS
from klondike._general.layout import card_at, how_many, lies_on_parent, size_of
from klondike._general.moves import HOME, parts_of
from klondike._general.solver.state import (
    ColumnProblem,
    ColumnState,
    CostWeights,
    has_cards_to_deal,
)
from klondike._general.solver.transpositions import Shares
from klondike._kernels.bits import count, lowest, without_lowest
from klondike._kernels.compile import inlined, kernel


@inlined
def share_cost(problem: ColumnProblem, state: ColumnState, shares: Shares) -> None:
    for column in range(problem.rules.columns):
        shares.costs[column] = _cost_of_column(problem, state, column)


@inlined
def cost_of(problem: ColumnProblem, state: ColumnState, touched: int, parents: Shares) -> int:
    rules, weights, piles = problem.rules, problem.weights, state.layout.piles
    cost = weights.home * how_many(rules, piles.home)
    cost += weights.in_stock * count(piles.stock | piles.waste)
    if rules.pass_limit:
        cost += weights.passes * piles.passes + weights.in_waste * count(piles.waste)
    for column in range(rules.columns):
        cost += parents.costs[column]
    touched &= (1 << rules.columns) - 1
    while touched:
        column = lowest(touched)
        touched = without_lowest(touched)
        cost += _cost_of_column(problem, state, column) - parents.costs[column]
    return int(cost)


@inlined
def cost_of_step(problem: ColumnProblem, state: ColumnState, step: int) -> int:
    _, source, depth, destination = parts_of(step)
    is_slide = source < HOME and lies_on_parent(problem.rules, state.layout, source, depth)
    return problem.weights.idle_step if destination < HOME and (is_slide or source == HOME) else 0


@inlined
def _cost_of_column(problem: ColumnProblem, state: ColumnState, column: int) -> int:
    """A column's cost, with that of the cards that are still to be dealt onto it."""
    rules, layout, weights = problem.rules, state.layout, problem.weights
    down, size = layout.face_down[column], size_of(layout, column)
    beneath, fitting = problem.buried[column, down], 0 if down else rules.space_takers
    cost: int = problem.buried_cost[column, down] + (0 if size else weights.space)
    for depth in range(size):
        card = card_at(layout, column, depth)
        cost += _cost_of_card(weights, card, beneath, fitting >> card & 1 != 0)
        beneath, fitting = beneath | 1 << card, rules.children[card]
    if has_cards_to_deal(problem, state):
        place = lowest(layout.piles.stock) + column
        while layout.piles.stock >> place & 1:
            card = int(problem.hidden.stock[place])
            cost += _cost_of_card(weights, card, beneath, fitting >> card & 1 != 0)
            beneath, fitting = beneath | 1 << card, rules.children[card]
            place += rules.columns
    return cost


@inlined
def _cost_of_card(weights: CostWeights, card: int, beneath: int, is_built: bool) -> int:
    lower = beneath & (1 << (card & ~3)) - 1
    is_on_own_suit = lower & CLUBS << (card & 3) != 0
    if is_built:
        return weights.built_on_own_suit * is_on_own_suit
    own_suit = weights.unbuilt_on_own_suit * is_on_own_suit
    return weights.unbuilt + weights.unbuilt_on_lower * count(lower) + own_suit


@kernel
def appraise_face_down(problem: ColumnProblem, state: ColumnState) -> None:
    """Work out the cost of the face-down cards. Once a deal is enough, as they never move."""
    weights = problem.weights
    for column in range(problem.rules.columns):
        beneath = cost = 0
        problem.buried[column, 0] = problem.buried_cost[column, 0] = 0
        for depth in range(state.layout.face_down[column]):
            card = int(problem.hidden.face_down[column, depth])
            cost += weights.face_down + weights.face_down_on_another * depth
            cost += _cost_of_card(weights, card, beneath, False)
            beneath |= 1 << card
            problem.buried[column, depth + 1] = beneath
            problem.buried_cost[column, depth + 1] = cost
