"""The fewest cards that explain a blocked position: a *deadlock*.

None of its cards ever moves in the relaxed game, even if every other stuck card may move at will.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count as counting
from typing import NamedTuple

from klondike._classic.cards import ALL_CARDS
from klondike._classic.position import left_by_a_draw
from klondike._game.cards import PACK, Card
from klondike._game.table import RefereeTable
from klondike._general.bridge import starts_at
from klondike._general.solver.blocked import FLOOR, Relaxed, Survey, play_round, relax
from klondike._general.solver.state import ColumnProblem, ColumnPruning, ColumnState, problem_under
from klondike._kernels.bits import highest
from klondike._kernels.compile import kernel

_MOST_STEPS = 20_000  # in showing that no deadlock is smaller


class Deadlock(NamedTuple):
    """The cards that hold each other fast, with all that the other cards can ever do."""

    cards: list[Card]
    parents: list[Card]  # that can be free
    home: list[Card]
    has_space: bool


def find_deadlock(table: RefereeTable) -> Deadlock | None:
    problem, state = problem_under(table.rules, ColumnPruning(0), {}), ColumnState.new()
    (start,) = starts_at([table])
    problem.hidden, state.layout = start.hidden, start.layout
    survey, relaxed = Survey.new(), Relaxed.new()

    stuck = _unmoved(problem, state, survey, relaxed, 0)
    if relaxed.home == ALL_CARDS or (table.stock and not table.rules.patience.has_waste):
        return None

    @cache
    def core_of(cards: int) -> int:
        """The most of these that hold each other fast."""
        held = cards & _unmoved(problem, state, survey, relaxed, stuck & ~cards)
        if relaxed.home == ALL_CARDS:
            return 0
        return cards if held == cards else core_of(held)

    cards = _smallest(stuck, core_of)
    _unmoved(problem, state, survey, relaxed, stuck & ~cards)
    sets = cards, relaxed.free, relaxed.home
    named = ([card for number, card in enumerate(PACK) if each >> number & 1] for each in sets)
    return Deadlock(next(named), next(named), next(named), bool(relaxed.free & FLOOR))


def _smallest(stuck: int, core_of: Callable[[int], int]) -> int:
    """The smallest deadlock among the stuck cards, found by implicit hitting sets.

    If that takes too long, it gives one from which no card can be spared.
    """
    best = stuck
    for card in _each_of(stuck):
        best = core_of(best & ~card) or best
    corrections: list[int] = []  # every deadlock has a card of each
    steps = counting()

    def grow(chosen: int, barred: int) -> None:
        nonlocal best
        unmet = sorted((c & ~barred for c in corrections if not c & chosen), key=int.bit_count)
        if chosen.bit_count() + _disjoint(unmet) >= best.bit_count() or next(steps) > _MOST_STEPS:
            return
        if unmet:
            for card in _each_of(unmet[0]):
                grow(chosen | card, barred)
                barred |= card
        elif core_of(chosen):
            best = core_of(chosen)
        else:
            harmless = chosen
            for card in _each_of(stuck & ~chosen):
                harmless |= 0 if core_of(harmless | card) else card
            corrections.append(stuck & ~harmless)
            grow(chosen, barred)

    grow(0, 0)
    return best


def _disjoint(sets: list[int]) -> int:
    """How many of them share no card, so need one each."""
    used = found = 0
    for cards in sets:
        if not cards & used:
            used, found = used | cards, found + 1
    return found


def _each_of(cards: int) -> Iterator[int]:
    return (1 << number for number in range(len(PACK)) if cards >> number & 1)


@kernel
def _unmoved(
    problem: ColumnProblem, state: ColumnState, survey: Survey, relaxed: Relaxed, at_will: int
) -> int:
    """Play the relaxed game to its end."""
    rules, piles = problem.rules, state.layout.piles
    relax(problem, state, survey, relaxed)
    stock = waste = 0
    if piles.passes == rules.pass_limit:
        stock, waste, relaxed.at_hand, relaxed.unshaken = piles.stock, piles.waste, 0, 0
    while True:
        # On the last pass the waste is a stack, and a draw waits until nothing else can move.
        top = 1 << int(problem.hidden.stock[highest(waste)]) if waste else 0
        relaxed.at_hand |= top
        while play_round(problem, survey, relaxed, at_will):
            pass
        if top & relaxed.played:
            waste ^= 1 << highest(waste)
        elif stock:
            relaxed.at_hand &= ~top
            left = left_by_a_draw(stock, rules.draw)
            stock, waste = left, waste | stock ^ left
        else:
            break
    returned = piles.home.once & ~relaxed.returnable_once if rules.returns else 0
    return ALL_CARDS & ~(relaxed.gone | relaxed.played | returned)
