"""The planner's plans, each as real moves that stop at the first unknown card."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from klondike._classic.bridge import packed
from klondike._classic.position import Memory, Visible
from klondike._classic.state import State
from klondike._classic.successors import Line, intents_in, read_line
from klondike._game.cards import UNKNOWN
from klondike._game.errors import IllegalMoveError
from klondike._game.intents import Intent, carry_out, stock_move
from klondike._game.table import RefereeTable
from klondike._kernels.compile import Array, kernel
from klondike._players.advice.knowledge import Moves, free_trip, glimpsed, has_news
from klondike._players.planner.information_set import A_GLANCE, NOTHING, InformationSet
from klondike._players.planner.planning import Planner, decide, is_untried, search, start


class Proposals(NamedTuple):
    own: Moves  # the planner's choice
    others: Iterator[Moves]  # by their learned values
    tries: list[Moves]  # with Undo: for each unknown card that a plan turns up first, one such plan


def proposals_at(known: RefereeTable, planner: Planner, stream: int) -> Proposals:
    """The plans are read from the planner's tree, so they must be used before it searches again."""
    if trip := free_trip(known):
        return Proposals(trip, iter(()), [])
    position, (workspace, tree, *_) = packed(known), planner
    own = _choice_at(position.visible, position.memory, planner, stream)
    choices = tree.choices[: tree.notes.choices]
    cards_home = np.bitwise_count(tree.states["home"][choices["state"]]).astype(int)
    order = np.lexsort((-cards_home, -choices["value"])).tolist()

    def moves_of(index: int) -> Moves:
        return moves_to(known, workspace.known, workspace.seen, tree.states, choices[index])

    tries: dict[int, Moves] = {}
    for index in order if known.sight.undo else ():
        base = tree.states[choices[index].state].card
        if base not in tries and is_untried(tree, workspace.known, index):
            tries[base] = moves_of(index)
    rivals = (i for i in order if choices[i].awaited != NOTHING or choices[i].goes_on)
    return Proposals(moves_of(own), map(moves_of, rivals), list(tries.values()))


@kernel
def _choice_at(visible: Visible, memory: Memory, planner: Planner, stream: int) -> int:
    start(planner, visible, stream)
    return decide(planner, search(visible, memory, planner))


def moves_to(
    known: RefereeTable, information: InformationSet, root: State, states: Array, choice: Any
) -> Moves:
    """The line to a search's choice as real moves, as far as the first news that they bring."""
    line, scratch = Line.new(), np.array([root], State.dtype()).view(np.recarray)[0]
    read_line(information.problem, scratch, states, choice.state, line)
    table, intents = known.copy(), _in_stock_order(known, intents_in(line))
    for index in range(len(intents)):
        carry_out(table, intents, index)
        if has_news(known, table):
            break
    else:
        if choice.awaited == A_GLANCE:
            for move in free_trip(table):
                table.play(move)
            while not glimpsed(table):
                table.play(stock_move(table))
    return tuple(table.moves[len(known.moves) :])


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
