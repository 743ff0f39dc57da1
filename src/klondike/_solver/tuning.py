"""What makes the search quick. None of it can change a verdict.

The values were found by stochastic search for the fewest nodes, on seeds above 2,000,000.
"""

from klondike._engine.bits import count, lowest, without_lowest
from klondike._engine.cards import next_for_foundation, twins_of
from klondike._engine.compile import Array, inlined, kernel
from klondike._engine.shuffle import STOCK_START, column_start
from klondike._game.deal import COLUMNS
from klondike._solver.slots import fitting_on, open_kinds
from klondike._solver.start import Start
from klondike._solver.state import EVERY_CARD, NO_CARD, Problem, State, on_last_pass

# With unlimited passes, and under a limit.
_TUNING = {
    "first_round": (100, 285),
    "growth": (10, 12),
    "noise": (1700, 450),
    "nodes_before_doubt": (50, 1500),
    "doubt_effort": (5, 1),
    "easier_effort": (7, 1),
    "effort_to_tighten": (150, 1200),
    "turned_up": (100, 100),
    "in_stock": (122, -7),
    "home": (58, -7),
    "redeals": (0, 512),
    "in_waste": (3, -16),
    "in_last_waste": (0, -36),
    "playable_bases": (55, 0),
    "returned": (-36, 89),
    "builds": (-21, -14),
    "shuts_out_twin": (-125, -33),
    "empties_waste": (-29, -98),
    "lifts": (78, -49),
    "depth": (41, 14),
    "place": (5, -5),
    "guided": (30, 30),
}
_ABOVE_ZERO = 100_000


def tune(problem: Problem, limited: bool) -> None:
    for term, values in _TUNING.items():
        setattr(problem.tuning, term, values[limited])


@inlined
def priority_of(problem: Problem, parent: State, state: State) -> int:
    """The child with the highest is tried first."""
    weights, card = problem.tuning, 1 << state.card
    welcome = fitting_on(open_kinds(state.bases | state.built, state.built))
    in_waste = weights.in_last_waste if on_last_pass(problem, state) else weights.in_waste
    priority = _ABOVE_ZERO + weights.redeals * state.redeals + in_waste * count(state.waste)
    priority += weights.turned_up * count(state.bases | state.built | state.home | state.stock)
    priority += weights.in_stock * count(state.stock) + weights.home * count(state.home)
    playable = state.bases & (welcome | next_for_foundation(state.home))
    priority += weights.playable_bases * count(playable)
    priority += weights.returned * count(parent.home & ~state.home)

    shuts_out_twin = twins_of(card) & (state.built | state.home | welcome) == 0
    priority += (weights.builds + weights.shuts_out_twin * shuts_out_twin) * (
        card & state.built != 0
    )
    priority += weights.empties_waste * ((card & parent.stock != 0) & (state.waste == 0))
    return int(priority + problem.appeal[state.card])


@kernel
def rate_cards(problem: Problem, start: Start) -> None:
    """By where they lie."""
    weights = problem.tuning
    for card in range(EVERY_CARD):
        problem.appeal[card] = 0
    for column in range(COLUMNS):
        for depth in range(start.heights[column]):
            card = start.deal[column_start(column) + depth]
            problem.appeal[card] = weights.lifts + weights.depth * depth
    for place in range(start.stock_size):
        problem.appeal[start.deal[STOCK_START + place]] = weights.place * place


@kernel
def follow_win(problem: Problem, stack: Array, winner: int) -> None:
    """Favour the cards that this line moves first: an easier game's win is a good guess at ours."""
    steps = 0
    while stack[winner].card != NO_CARD:
        state, winner = stack[winner], stack[winner].parent
        moved = (state.built | state.home) & ~(stack[winner].built | stack[winner].home)
        steps += 1
        while moved:
            problem.appeal[lowest(moved)] += problem.tuning.guided * steps
            moved = without_lowest(moved)
