"""Deciding a deal in rounds, by a search of the real game and a search of an easier one.

Each round starts again from the root with what is known to be lost, and every other one shuffles
the order of moves. So one bad early move cannot hide a win for long.

The easier game has returns and unlimited passes, and all but the first few stock cards are loose.
What is lost there is lost here, and far sooner shown. At first every stock card is loose. Each
time that the easier game turns out winnable, more of them are put in order.
"""

from typing import NamedTuple

import numpy as np

from klondike._engine.compile import Array, Struct, inlined, kernel, template
from klondike._solver.rows import (
    BY_BLOCK,
    BY_EASIER_GAME,
    BY_SEARCH,
    BY_WINNING_LINE,
    NO_PROOF,
    UNDECIDED,
    conclude,
)
from klondike._solver.search import (
    IN_DOUBT,
    LOST,
    OUT_OF_ROOM,
    WON,
    Search,
    advance,
    begin,
    current_state,
    give_up,
    nodes_below,
)
from klondike._solver.start import Start, adopt, set_out
from klondike._solver.transpositions import forget
from klondike._solver.tuning import follow_win, rate_cards

_LONGEST_ROUND = 100_000  # nodes; Ctrl-C is seen only between rounds
_MORE_IN_ORDER = 3


class Attempt(Struct):
    real_in_order: int  # the stock's places that are in order in the real game
    has_easier_game: int
    max_nodes: int

    deal: int  # how many of the batch are done
    rounds: int
    round_nodes: int
    easier_in_order: int
    easier_is_won: int


class Searches(NamedTuple):
    real: Search
    easier: Search


@kernel
def work(searches: Searches, attempt: Attempt, starts: Array, rows: Array) -> None:
    """Go on with a batch for a moment. It is finished when `attempt.deal` is its length."""
    effort = 0
    while attempt.deal < len(starts) and effort < _LONGEST_ROUND:
        start: Start = starts[attempt.deal]
        if not attempt.rounds:
            _open(searches, attempt, start)
        before = _nodes(searches)
        proof = _play_round(searches, attempt, start)
        effort += _nodes(searches) - before + 1
        if conclude(rows[attempt.deal], proof, _nodes(searches), attempt.max_nodes):
            attempt.deal += 1
            attempt.rounds = 0


@inlined
def _nodes(searches: Searches) -> int:
    return searches.real.progress.nodes + searches.easier.progress.nodes


@inlined
def _open(searches: Searches, attempt: Attempt, start: Start) -> None:
    attempt.round_nodes = searches.real.problem.tuning.first_round
    attempt.easier_in_order, attempt.easier_is_won = 0, False
    for search in searches:
        search.progress.nodes, search.progress.random_state = 0, np.uint64(0)
        forget(search.transpositions)
        rate_cards(search.problem, start)
    real, easier = searches
    _put_at_root(real, start, attempt.real_in_order)
    if attempt.has_easier_game:
        _put_at_root(easier, start, 0)


@inlined
def _put_at_root(search: Search, start: Start, cards_in_order: int) -> None:
    set_out(search.problem, search.stack[0], start, cards_in_order)
    adopt(search.problem, search.stack[0])


@template
def _play_round(searches: Searches, attempt: Attempt, start: Start) -> int:
    tuning = searches.real.problem.tuning
    for search in searches:
        search.progress.noise = tuning.noise * (attempt.rounds % 2)
    result = _search_real(searches, attempt)
    if result == LOST:
        return BY_SEARCH if _nodes(searches) else BY_BLOCK
    if result in (WON, OUT_OF_ROOM):
        return BY_WINNING_LINE if result == WON else NO_PROOF

    if attempt.has_easier_game and _tighten(searches, attempt, start):
        _put_at_root(searches.easier, start, attempt.easier_in_order)
        result = _search_easier(searches, attempt, attempt.round_nodes * tuning.easier_effort)
        if result == LOST:
            return BY_EASIER_GAME
        attempt.easier_is_won = result == WON
        if result == WON:
            for search in searches:
                rate_cards(search.problem, start)
                follow_win(search.problem, searches.easier.stack, searches.easier.progress.winner)

    attempt.rounds += 1
    attempt.round_nodes = min(attempt.round_nodes * (100 + tuning.growth) // 100, _LONGEST_ROUND)
    if not searches.real.problem.keeps_losses:
        attempt.round_nodes = attempt.max_nodes  # a new round would learn nothing from this one
    return UNDECIDED


@inlined
def _tighten(searches: Searches, attempt: Attempt, start: Start) -> bool:
    """Is there an easier game that is not known to be winnable, and worth its cost by now?"""
    if not attempt.easier_is_won:
        return True
    in_order = attempt.easier_in_order + _MORE_IN_ORDER
    if searches.real.problem.draw == 1 or in_order >= start.stock_size:
        return False
    if _nodes(searches) < searches.real.problem.tuning.effort_to_tighten * in_order**2:
        return False
    attempt.easier_in_order = in_order
    return True


@template
def _search_real(searches: Searches, attempt: Attempt) -> int:
    real, easier = searches
    end = min(_nodes(searches) + attempt.round_nodes, attempt.max_nodes + 1)
    begin(real)
    while True:
        result = advance(real, end - easier.progress.nodes, attempt.has_easier_game != 0)
        if result != IN_DOUBT:
            return result
        easier.stack[0] = current_state(real)
        adopt(easier.problem, easier.stack[0])
        worth = min(real.problem.tuning.doubt_effort * nodes_below(real), end - _nodes(searches))
        if _search_easier(searches, attempt, worth) == LOST:
            give_up(real)


@template
def _search_easier(searches: Searches, attempt: Attempt, nodes: int) -> int:
    easier = searches.easier
    allowed = min(nodes, attempt.max_nodes + 1 - _nodes(searches))
    begin(easier)
    return advance(easier, easier.progress.nodes + allowed, False)
