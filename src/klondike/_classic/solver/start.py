"""Setting up a search: where it starts, how it prunes, and the order in which it tries steps."""

from enum import IntFlag, auto
from typing import Annotated

import numpy as np

from klondike._classic.bridge import card_set, known_numbers
from klondike._classic.cards import (
    ALL_CARDS,
    KINGS,
    fitting_on,
    next_for_foundation,
    open_kinds,
    twins_of,
)
from klondike._classic.shuffle import STOCK_START, column_start
from klondike._classic.state import (
    EVERY_CARD,
    MOST_REDEALS,
    NO_CARD,
    Problem,
    State,
    on_last_pass,
    rewind,
    settle,
)
from klondike._game.deal import COLUMNS, STOCK_SIZE
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._kernels.bits import count, lowest, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel

# The fields of Tuning, with unlimited passes and under a limit. The values were found by stochastic
# search for the fewest nodes, on seeds above 2,000,000.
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


class Pruning(IntFlag):
    """The rules of pruning. Each can be switched off, to test the others against it."""

    SAFE_CARDS = auto()
    RAISE = auto()
    LOOSE_STOCK = auto()
    BLOCKED = auto()
    EASIER_GAME = auto()
    KNOWN_LOSSES = auto()
    FEWER_PASSES = auto()
    SLEEP_SETS = auto()
    FRESH_PASS = auto()


ALL_PRUNING = ~Pruning(0)


class Start(Struct):
    """Where a search starts: a fresh deal, or any table."""

    deal: Annotated[
        Array, np.uint8, 52
    ]  # as `shuffle` lays it out; only the counted cards are read
    heights: Annotated[Array, np.int64, COLUMNS]  # each column's face-down cards, and its base
    stock_size: int  # with the waste, whose cards come first
    waste_size: int
    home: int
    redeals: int


def fresh_starts(deals: Array, rules: Rules) -> Array:
    starts = Start.zeros(len(deals))
    starts["deal"] = deals
    starts["heights"] = range(1, COLUMNS + 1)
    starts["stock_size"] = STOCK_SIZE
    starts["redeals"] = _redeals_left(rules, 1)
    return starts


def start_at(table: RefereeTable) -> Array:
    starts = Start.zeros(1)
    start: Start = starts[0]
    for index, column in enumerate(table.columns):
        cards = known_numbers(column.face_down + column.face_up[:1])
        start.deal[column_start(index) :][: len(cards)] = cards
        start.heights[index] = len(cards)
    stock = known_numbers(table.waste + table.stock[::-1])
    start.deal[STOCK_START:][: len(stock)] = stock
    start.stock_size, start.waste_size = len(stock), len(table.waste)
    start.home = card_set(card for pile in table.foundations.values() for card in pile)
    start.redeals = _redeals_left(table.rules, table.passes)
    return starts


def _redeals_left(rules: Rules, passes_begun: int) -> int:
    return min(rules.passes - passes_begun, MOST_REDEALS) if rules.passes else 0


def problem_under(draw: int, limited: bool, returns: bool, pruning: Pruning) -> Problem:
    problem: Problem = Problem.new()
    problem.draw, problem.limited, problem.returns = draw, limited, returns
    problem.forces_safe_cards = Pruning.SAFE_CARDS in pruning
    problem.raises = returns and Pruning.RAISE in pruning
    problem.tests_for_blocks = Pruning.BLOCKED in pruning
    problem.keeps_losses = Pruning.KNOWN_LOSSES in pruning
    problem.prunes_fewer_passes = Pruning.FEWER_PASSES in pruning
    problem.keeps_sleep_sets = Pruning.SLEEP_SETS in pruning
    problem.prunes_fresh_pass = Pruning.FRESH_PASS in pruning
    return problem


@kernel
def set_out(problem: Problem, state: State, start: Start, cards_in_order: int) -> None:
    """Fill in the deal's part of the game, and the state that it opens with."""
    unmoved = _set_out_columns(problem, state, start)
    problem.cards_from[start.stock_size] = 0
    for place in range(start.stock_size - 1, -1, -1):
        card = start.deal[STOCK_START + place]
        problem.card_at[place], problem.place_of[card] = 1 << card, place
        problem.cards_from[place] = problem.cards_from[place + 1] | 1 << card
    problem.in_order = (1 << cards_in_order) - 1
    problem.loose = problem.cards_from[min(cards_in_order, start.stock_size)]

    state.home, state.stock = start.home, problem.cards_from[0]
    state.built = state.built_by_move = ALL_CARDS & ~(unmoved | state.home | state.stock)
    state.held, state.waste = (1 << start.stock_size) - 1, (1 << start.waste_size) - 1
    state.redeals, state.card = start.redeals, NO_CARD


@kernel
def adopt(problem: Problem, state: State) -> None:
    """Make a state of this deal into a state of this game, whose stock may be more generous."""
    state.waste, state.asleep = state.waste & problem.in_order, 0
    if not problem.limited:
        state.redeals = 0
        rewind(problem, state)
    settle(problem, state)


@kernel
def _set_out_columns(problem: Problem, state: State, start: Start) -> int:
    unmoved = problem.bottoms = state.bases = state.layout = 0
    step = 1
    for column in range(COLUMNS):
        first, height = column_start(column), start.heights[column]
        if height == 1 and 1 << start.deal[first] & KINGS:
            height = 0  # it is built, like any King in a space
        top = 0
        for card in start.deal[first : first + height]:
            problem.beneath[card], problem.layout_step[card] = top, step
            problem.bottoms |= 0 if top else 1 << card
            top = 1 << card
            unmoved |= top
        state.bases |= top
        state.layout += height * step
        step *= column + 2
    return unmoved


# The order of the search, which can change no verdict


def tune(problem: Problem, limited: bool) -> None:
    for term, values in _TUNING.items():
        setattr(problem.tuning, term, values[limited])


@inlined
def priority_of(problem: Problem, parent: State, state: State) -> int:
    """How promising a child is. The one with the highest priority is tried first."""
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
    """Set how much each card's move appeals, by where the card lies."""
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
