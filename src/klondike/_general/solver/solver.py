"""The general solver. In each round it searches the real columns, and then the forgiving game."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from klondike._classic.bridge import take_aim
from klondike._classic.solver.rows import (
    BY_BLOCK,
    BY_EASIER_GAME,
    BY_SEARCH,
    BY_WINNING_LINE,
    NO_PROOF,
    UNDECIDED,
    SolveRow,
    conclude,
    result_of,
)
from klondike._game.cards import PACK
from klondike._game.errors import IllegalMoveError
from klondike._game.intents import draw_until
from klondike._game.moves import CardMove, Move, StockMove
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._game.verdicts import (
    DEFAULT_MAX_NODES,
    DEFAULT_MEMORY_MB,
    Aim,
    SearchResult,
    Verdict,
    memory_at_hand,
)
from klondike._general.bridge import PLACES, starts_at, starts_of
from klondike._general.layout import ColumnStart
from klondike._general.moves import DRAW, WASTE, parts_of
from klondike._general.solver.forgiving import can_forgive
from klondike._general.solver.refining import (
    Refining,
    begin_refining,
    is_real,
    new_refining,
    refine,
    winning_line,
)
from klondike._general.solver.search import (
    LOST,
    NONE,
    OUT_OF_ROOM,
    WON,
    ColumnSearch,
    advance,
    begin,
    cards_won,
    new_search,
)
from klondike._general.solver.slides import with_slides
from klondike._general.solver.state import (
    EVERY_RULE,
    ColumnProblem,
    ColumnPruning,
    ColumnState,
    problem_under,
    weights_for,
)
from klondike._general.solver.steps import LOOSE, StepMoves, set_out, take_step
from klondike._kernels.compile import Array, Struct, kernel, template

_FIRST_ROUND, _LONGEST_ROUND = 100, 50_000  # nodes; Ctrl-C is seen only between rounds
_FORGIVING_SHARE = 7  # nodes, for each one on the columns


class _Attempt(Struct):
    """The settings for a batch of deals, and how far the work on it has come."""

    max_nodes: int
    forgives: int

    deal: int  # how many of the batch are done
    round_nodes: int  # 0 until the deal is opened
    is_won_by_forgiving: int


class _Searches(NamedTuple):
    real: ColumnSearch
    forgiving: Refining


class ColumnSolver:
    """Gives verdicts under any one set of rules. It keeps its memory from deal to deal."""

    def __init__(
        self,
        rules: Rules,
        max_nodes: int = DEFAULT_MAX_NODES,
        memory_mb: int = DEFAULT_MEMORY_MB,
        pruning: ColumnPruning = EVERY_RULE,
    ) -> None:
        self.rules, self.max_nodes, self._win = rules, max_nodes, Aim(rules.patience.cards)
        self._attempt: _Attempt = _Attempt.new()
        self._attempt.forgives = ColumnPruning.FORGIVING in pruning and can_forgive(rules)
        problem, room = problem_under(rules, pruning, weights_for(rules)), memory_mb * 2**20
        spared = room // 4 if self._attempt.forgives else 0
        with memory_at_hand():
            self._searches = _Searches(
                new_search(problem, room - spared), new_refining(problem, spared)
            )

    def solve_deals(self, deals: Array) -> Array:
        """A SolveRow for each deal."""
        return self._solve(starts_of(deals, self.rules.patience), self._win, self.max_nodes)

    def solve_tables(self, tables: Iterable[RefereeTable]) -> Array:
        return self._solve(starts_at(tables), self._win, self.max_nodes)

    def solve(self, table: RefereeTable) -> SearchResult:
        return self.reach(table, self._win, self.max_nodes)

    def reach(self, table: RefereeTable, aim: Aim, max_nodes: int) -> SearchResult:
        """As `solve`, but it counts as a win to meet the aim."""
        starts, search = starts_at([table]), self._searches.real
        result = result_of(self._solve(starts, aim, max_nodes)[0])
        if result.verdict is not Verdict.WINNABLE:
            return result
        if self._attempt.is_won_by_forgiving:
            line, home = winning_line(self._searches.forgiving)
            moves = partial(with_slides, table.copy(), line, home)
        else:
            home, steps = cards_won(search), winning_steps(search)
            moves = partial(moves_of, search.problem, starts[0], steps, table.copy(), home)
        return result._replace(moves=moves, cards_home=home)

    def _solve(self, starts: Array, aim: Aim, max_nodes: int) -> Array:
        rows, self._attempt.max_nodes = SolveRow.zeros(len(starts)), max_nodes
        take_aim(self._searches.real.problem, aim)
        self._attempt.deal = self._attempt.round_nodes = 0
        while self._attempt.deal < len(starts):
            work(self._searches, self._attempt, starts, rows)
        return rows


@kernel
def work(searches: _Searches, attempt: _Attempt, starts: Array, rows: Array) -> None:
    """Go on with a batch for a moment. It is finished when `attempt.deal` is its length."""
    real, forgiving = searches
    spent = 0
    while attempt.deal < len(starts) and spent < _LONGEST_ROUND:
        start: ColumnStart = starts[attempt.deal]
        if attempt.round_nodes == 0:
            attempt.round_nodes = _FIRST_ROUND
            real.progress.nodes = forgiving.progress.nodes = attempt.is_won_by_forgiving = 0
            begin(real, start)
        before = _nodes(searches)
        proof = _search_real(searches, attempt)
        if proof == UNDECIDED and attempt.forgives:
            proof = _search_forgiving(searches, attempt, start)
        attempt.round_nodes = min(attempt.round_nodes * 5 // 4, _LONGEST_ROUND)
        spent += _nodes(searches) - before
        if conclude(rows[attempt.deal], proof, _nodes(searches), attempt.max_nodes):
            attempt.deal += 1
            attempt.round_nodes = 0


@template
def _nodes(searches: _Searches) -> int:
    return searches.real.progress.nodes + searches.forgiving.progress.nodes


@template
def _search_real(searches: _Searches, attempt: _Attempt) -> int:
    real = searches.real
    result = advance(real, min(attempt.round_nodes, attempt.max_nodes + 1 - _nodes(searches)))
    if result == LOST:
        return BY_SEARCH if real.progress.stored else BY_BLOCK
    if result == WON:
        return BY_WINNING_LINE
    return NO_PROOF if result == OUT_OF_ROOM else UNDECIDED


@template
def _search_forgiving(searches: _Searches, attempt: _Attempt, start: ColumnStart) -> int:
    search = searches.forgiving
    if search.progress.nodes == 0:
        begin_refining(search, start)
    nodes = min(_FORGIVING_SHARE * attempt.round_nodes, attempt.max_nodes + 1 - _nodes(searches))
    result = refine(search, nodes)
    attempt.is_won_by_forgiving = result == WON
    if result == LOST:
        return BY_SEARCH if is_real(search) else BY_EASIER_GAME
    if result == WON:
        return BY_WINNING_LINE
    return NO_PROOF if result == OUT_OF_ROOM else UNDECIDED


# From the steps that won to the referee's moves


def winning_steps(search: ColumnSearch) -> list[int]:
    entries, steps = search.frontier.entries, []
    entry = entries[search.progress.winner]
    while entry["parent"] != NONE:
        steps.append(int(entry["step"]))
        entry = entries[search.stored[entry["parent"]]["entry"]]
    return steps[::-1]


def moves_of(
    problem: ColumnProblem,
    start: ColumnStart,
    steps: list[int],
    table: RefereeTable,
    cards_home: int,
) -> list[Move]:
    """The moves that these steps stand for. The referee checks them on a copy of the table."""
    played = table.copy()
    for move in _packed_moves(problem, start, steps):
        if move == DRAW:
            played.play(StockMove.DRAW)
            continue
        card, source, depth, destination = parts_of(move)
        if source in (WASTE, LOOSE):
            draw_until(played, PACK[card], depth if source == WASTE else None)
        played.play(CardMove(PACK[card], PLACES[destination], PLACES[min(source, WASTE)]))
    if played.cards_home < cards_home:
        raise IllegalMoveError(f"the line ends before {cards_home} cards are home")
    return played.moves[len(table.moves) :]


def _packed_moves(problem: ColumnProblem, start: ColumnStart, steps: list[int]) -> Iterator[int]:
    state, made = ColumnState.new(), StepMoves.new()
    set_out(problem, start, state, made)
    yield from made.moves[: made.length].tolist()
    for step in steps:
        take_step(problem, state, step, made)
        yield from made.moves[: made.length].tolist()
