"""The plans worth weighing, each as real moves that stop at the first unseen card."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from klondike._classic.bridge import packed
from klondike._classic.state import State
from klondike._classic.successors import Line, intents_in, read_line
from klondike._game.cards import UNKNOWN
from klondike._game.errors import IllegalMoveError
from klondike._game.intents import Intent, carry_out, stock_move
from klondike._game.moves import Move, StockMove
from klondike._game.table import RefereeTable
from klondike._players.advice.sight import shows_unknown
from klondike._players.planner.information_set import A_DRAW, NOTHING
from klondike._players.planner.rollouts import QuickPlanner, search
from klondike._players.planner.settings import NODES

Moves = tuple[Move, ...]

_MOST_CANDIDATES = 8
_GUESSES = 6  # at the stock and the waste, where they have unknown cards


class Trip(NamedTuple):
    """The draws that show every unknown card of the stock and the waste."""

    moves: Moves
    is_free: bool  # a later pass will show again all that this one still can


def trip_at(table: RefereeTable) -> Trip | None:
    """The trip through the stock that shows its unknown cards, where passes are unlimited.

    There is none if only buried cards are unknown, since some tables show only a draw's top card.
    """
    if table.rules.passes:
        return None
    played, unseen, is_telling = table.copy(), (table.stock + table.waste).count(UNKNOWN), False
    while unseen > 0:
        unseen -= played.stock[-played.rules.draw :].count(UNKNOWN)
        played.play(stock_move(played))
        is_telling |= played.waste[-1:] == [UNKNOWN]
    if not is_telling:
        return None
    is_in_step = not table.stock or len(table.waste) % table.rules.draw == 0
    return Trip(tuple(played.moves), is_in_step)


def candidates_at(table: RefereeTable, planner: QuickPlanner) -> list[Moves]:
    """The plans to weigh, the best first by the planner's learned values."""
    has_holes = UNKNOWN in table.stock + table.waste
    by_guess = [list(_plans(table, planner)) for _ in range(_GUESSES if has_holes else 1)]
    plans = [plan for plan in chain(*zip_longest(*by_guess)) if plan]
    if trip := trip_at(table):
        plans = [trip.moves, *(plan for plan in plans if plan != trip.moves[: len(plan)])]
    elif has_holes and (drawing := _to_next_unknown(table.copy())):
        plans.insert(1, drawing)  # no guess may have found it worth a look
    return list(dict.fromkeys(plans))[:_MOST_CANDIDATES]


def _to_next_unknown(table: RefereeTable) -> Moves:
    """The draws that bring an unknown card to the top of the waste, or none if none can."""
    last_pass = table.passes + 1
    while not shows_unknown(table):
        move = stock_move(table)
        if table.objection(move) or (move is StockMove.REDEAL and table.passes == last_pass):
            return ()
        table.play(move)
    return tuple(table.moves)


def _plans(table: RefereeTable, planner: QuickPlanner) -> Iterator[Moves]:
    """The best plans of one search by the planner, on one guess at the unknown stock cards."""
    position, (workspace, tree, _) = packed(table, knows_stock=True), planner
    search(position.visible, position.memory, planner, NODES)
    choices = tree.choices[: tree.notes.choices]
    may_stop, found, line = bool(table.rules.passes or table.rules.scoring.stake), 0, Line.new()
    cards_home = np.bitwise_count(tree.states["home"][choices["state"]]).astype(int)
    for index in np.lexsort((-cards_home, -choices["value"])):
        choice = choices[index]
        if choice.awaited == NOTHING and not choice.goes_on:
            if not (may_stop or choice.value == 1):
                continue
            may_stop = False  # only the best place to stop is a candidate
        root = np.array([workspace.seen], State.dtype()).view(np.recarray)[0]
        read_line(workspace.known.problem, root, tree.states, choice.state, line)
        intents = _in_stock_order(table, intents_in(line))
        yield _moves_for(table.copy(), intents, choice.awaited == A_DRAW)
        found += 1
        if found == _MOST_CANDIDATES:
            return


def _moves_for(table: RefereeTable, line: list[Intent], then_draws: bool) -> Moves:
    """A search's line as real moves, as far as the first unknown card that they show."""
    for index, (card, _) in enumerate(line):
        is_out = table.column_showing(card) or card in table.foundations[card.suit]
        while not is_out and table.waste[-1:] != [card]:
            table.play(stock_move(table))
            if shows_unknown(table):
                return tuple(table.moves)
        carry_out(table, line, index)
        if shows_unknown(table):
            return tuple(table.moves)
    return (*table.moves, StockMove.DRAW) if then_draws else tuple(table.moves)


def _in_stock_order(table: RefereeTable, line: list[Intent]) -> list[Intent]:
    """Reorder a line to take its stock cards as they come, which saves trips through the stock.

    Where every stock card is in reach, the search takes them in any order.
    """
    if table.rules.draw > 1 or table.rules.passes or UNKNOWN in table.stock + table.waste:
        return line
    covering = [column.face_up[0] for column in table.columns if column.face_down]
    end = next((i for i, intent in enumerate(line) if intent.card in covering), len(line))
    waiting, ordered = line[:end], []
    while waiting:
        cards = [intent.card for intent in waiting]
        firsts = [intent for i, intent in enumerate(waiting) if cards.index(intent.card) == i]
        tried = [(after, intent) for intent in firsts if (after := _after(table, intent))]
        if not tried:
            return line
        table, nearest = min(tried, key=lambda entry: len(entry[0].moves))
        waiting.remove(nearest)
        ordered.append(nearest)
    is_sound = end == len(line) or _after(table, line[end])
    return ordered + line[end:] if is_sound else line


def _after(table: RefereeTable, intent: Intent) -> RefereeTable | None:
    played = table.copy()
    try:
        carry_out(played, [intent], 0)
    except IllegalMoveError:
        return None
    return played
