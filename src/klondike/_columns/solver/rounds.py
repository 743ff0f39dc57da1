"""Deciding a deal in rounds, by a search of the real game and a search of an easier one.

In the easier game a low card is loose once it is uncovered, and so are all but the first few stock
cards. What is lost there is lost here, and far sooner shown. Each time that it turns out winnable,
one that is nearer to the real game takes its place.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._columns.layout import Start
from klondike._columns.solver.search import LOST, OUT_OF_ROOM, WON, Search, advance, begin
from klondike._engine.compile import Array, Struct, kernel, template
from klondike._solver.rows import (
    BY_BLOCK,
    BY_EASIER_GAME,
    BY_SEARCH,
    BY_WINNING_LINE,
    NO_PROOF,
    UNDECIDED,
    conclude,
)

_FIRST_ROUND, _LONGEST_ROUND = 100, 50_000  # nodes; Ctrl-C is seen only between rounds
_MOST_EASIER_GAMES = 16


class Attempt(Struct):
    max_nodes: int
    easier: Annotated[Array, np.int64, (_MOST_EASIER_GAMES, 2)]  # each an EasierGame
    easier_games: int

    deal: int  # how many of the batch are done
    round_nodes: int  # 0 until the deal is opened
    easier_game: int
    is_easier_begun: int


class Searches(NamedTuple):
    real: Search
    easier: Search


@kernel
def work(searches: Searches, attempt: Attempt, starts: Array, rows: Array) -> None:
    """Go on with a batch for a moment. It is finished when `attempt.deal` is its length."""
    real, easier = searches
    effort = 0
    while attempt.deal < len(starts) and effort < _LONGEST_ROUND:
        start: Start = starts[attempt.deal]
        if attempt.round_nodes == 0:
            attempt.round_nodes = _FIRST_ROUND
            attempt.easier_game = attempt.is_easier_begun = 0
            real.progress.nodes = easier.progress.nodes = 0
            begin(real, start)
        before = _nodes(searches)
        proof = _search_real(searches, attempt)
        if proof == UNDECIDED:
            proof = _search_easier(searches, attempt, start)
        attempt.round_nodes = min(attempt.round_nodes * 5 // 4, _LONGEST_ROUND)
        effort += _nodes(searches) - before
        if conclude(rows[attempt.deal], proof, _nodes(searches), attempt.max_nodes):
            attempt.deal += 1
            attempt.round_nodes = 0


@template
def _nodes(searches: Searches) -> int:
    return searches.real.progress.nodes + searches.easier.progress.nodes


@template
def _search_real(searches: Searches, attempt: Attempt) -> int:
    real = searches.real
    result = advance(real, min(attempt.round_nodes, attempt.max_nodes + 1 - _nodes(searches)))
    if result == LOST:
        return BY_SEARCH if real.progress.stored else BY_BLOCK
    return BY_WINNING_LINE if result == WON else NO_PROOF if result == OUT_OF_ROOM else UNDECIDED


@template
def _search_easier(searches: Searches, attempt: Attempt, start: Start) -> int:
    easier = searches.easier
    end = min(_nodes(searches) + attempt.round_nodes, attempt.max_nodes + 1)
    while attempt.easier_game < attempt.easier_games and _nodes(searches) < end:
        if not attempt.is_easier_begun:
            ranks, easier.problem.cards_in_order = attempt.easier[attempt.easier_game]
            easier.problem.loose_when_uncovered = (1 << 4 * ranks) - 1
            begin(easier, start)
        result = advance(easier, end - _nodes(searches))
        if result in (LOST, OUT_OF_ROOM):
            return BY_EASIER_GAME if result == LOST else NO_PROOF
        attempt.easier_game += result == WON
        attempt.is_easier_begun = result != WON
    return UNDECIDED
