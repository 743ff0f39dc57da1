"""How soon each card might move, in a relaxed game of the cards that have been seen.

As in the solver's test for a block, nothing is ever used up there, so each round makes every move.
"""

from typing import Annotated

import numpy as np

from klondike._engine.bits import highest, lowest, without_lowest
from klondike._engine.cards import KINGS, foundation_tops, next_for_foundation, parents_of
from klondike._engine.compile import Array, Struct, inlined
from klondike._engine.stock import shown_by_drawing
from klondike._solver.slots import fitting_on, kinds_of, open_kinds
from klondike._solver.state import Problem, State, cards_at, places_in_order

STAGES = 4  # now, after one round, after two, and after the last
_MOST_ROUNDS = 6


class Outlook(Struct):
    """Sets of cards, at each stage."""

    welcome: Annotated[Array, np.int64, STAGES]  # on the tableau
    due: Annotated[Array, np.int64, STAGES]  # home, or next to go
    free: Annotated[Array, np.int64, STAGES]  # of an open kind, or in reach in the stock


@inlined
def look_ahead(problem: Problem, state: State, spaces: int, redeals: int, outlook: Outlook) -> None:
    face_up, places = state.bases | state.built, places_in_order(problem, state)
    is_open, kings = open_kinds(face_up, state.built), KINGS if spaces else 0
    home, may_return = state.home, state.home if problem.returns else 0
    in_reach = state.stock & problem.loose | _shown(problem, state, not problem.limited, 0)
    for rounds in range(_MOST_ROUNDS + 1):
        welcome, free = fitting_on(is_open) | kings, is_open & ~state.stock | in_reach
        stage = min(rounds, STAGES - 1)
        outlook.welcome[stage], outlook.free[stage] = welcome, free
        outlook.due[stage] = home | next_for_foundation(home)

        home |= next_for_foundation(home) & (face_up & is_open | in_reach)
        returned = foundation_tops(may_return) & welcome
        may_return ^= returned
        is_open |= kinds_of(in_reach & welcome | returned) | parents_of(home & state.built)
        if state.bases & ~problem.on_unseen & (welcome | home) | state.built & KINGS & home:
            kings = KINGS
        if places and state.stock & ~in_reach:
            played = places_of(problem, in_reach & (welcome | home))
            in_reach |= _shown(problem, state, redeals != 0, played)


@inlined
def places_of(problem: Problem, cards: int) -> int:
    places, cards = 0, cards & ~problem.loose
    while cards:
        places |= 1 << problem.place_of[lowest(cards)]
        cards = without_lowest(cards)
    return places


@inlined
def _shown(problem: Problem, state: State, may_redeal: bool, played: int) -> int:
    """The cards that drawing shows, and those that playing from these places would add."""
    places = places_in_order(problem, state)
    shown = _shown_from(places ^ state.waste, played, problem.draw)
    if state.waste:
        shown |= 1 << highest(state.waste)
        shown |= _shown_from(places, played, problem.draw) if may_redeal else 0
    while played:
        earlier = places & (played & -played) - 1
        shown |= 1 << highest(earlier) if earlier else 0
        played = without_lowest(played)
    return cards_at(problem, shown)


@inlined
def _shown_from(places: int, played: int, cards_a_draw: int) -> int:
    """Each card that is played puts those after it in another part of their draws."""
    shown = shown_by_drawing(places, cards_a_draw)
    for _ in range(cards_a_draw - 1):
        if places & played == 0:
            break
        places ^= 1 << lowest(places & played)
        shown |= shown_by_drawing(places, cards_a_draw)
    return shown
