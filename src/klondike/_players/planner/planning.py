"""The planner's games, and how it turns plans into moves.

A game calls only `choose`, which is given no unseen card.
"""

from math import inf
from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.bridge import deal_from_row, moves_from
from klondike._classic.position import Memory, PackedPosition, Visible, has_free_look, make
from klondike._classic.state import State
from klondike._classic.successors import Line, read_line
from klondike._game.errors import MismatchError
from klondike._game.outcome import outcome_of, replay
from klondike._game.rules import Rules
from klondike._game.sight import Shows, Sight
from klondike._game.table import RefereeTable
from klondike._kernels.compile import Struct, inlined, kernel
from klondike._players.habits import (
    NO_MOVE,
    build,
    draw_on,
    seed_random_state,
    send_home,
    turn_stock,
    uncover,
)
from klondike._players.loop import Batch, begin_game, play_out
from klondike._players.planner.explore import Choice, Tree, explore, first_turn_up, new_tree, stops
from klondike._players.planner.information_set import A_GLANCE, NOTHING, InformationSet, look
from klondike._players.planner.race import Candidates, Race, enter_candidates, run
from klondike._players.planner.settings import LOOKAHEADS, NODES, Lookahead, weight_set_for
from klondike._players.planner.value import new_evaluator

_NO_CHOICE = -1
_TRY = NO_MOVE - 1  # its next moves are to be taken back, once they turn up a card
_LAMBDA = 0.8


class Workspace(Struct):
    known: InformationSet
    candidates: Candidates
    race: Race
    seen: State
    plan: Line
    done: int  # cards of the plan that have moved
    then_draws: int
    then_stops: int

    # As they were when the plan was made.
    holes: int
    covering: int

    # TD(lambda)'s mean of its plans' values so far, and the weight that is left for what follows.
    lambda_return: Annotated[float, np.float64]
    weight_left: Annotated[float, np.float64]
    plans: int  # how many it has made
    value: Annotated[float, np.float64]  # of the last


class Planner(NamedTuple):
    workspace: Workspace
    tree: Tree
    scratch: Tree
    nodes: int
    lookahead: Lookahead


@inlined
def start(planner: Planner, visible: Visible, stream: int) -> None:
    workspace = planner.workspace
    seed_random_state(workspace.candidates.random_state, visible, stream)
    workspace.lambda_return, workspace.weight_left, workspace.plans = 0, 1, 0
    _drop_plan(workspace)


@inlined
def _drop_plan(workspace: Workspace) -> None:
    workspace.plan.length = workspace.done = workspace.then_draws = workspace.then_stops = 0


@kernel
def choose(visible: Visible, memory: Memory, planner: Planner) -> int:
    workspace, tree = planner.workspace, planner.tree
    if has_free_look(visible, memory):
        return draw_on(visible)
    # With Undo, even a card that it knew opens new plans to try.
    if memory.holes != workspace.holes or (memory.undo and visible.covering != workspace.covering):
        _drop_plan(workspace)
    move = _follow_plan(visible, workspace)
    if move != NO_MOVE:
        return move

    chosen = search(visible, memory, planner)
    untried = _best_untried(tree, workspace.known) if memory.undo else _NO_CHOICE
    choice: Choice = tree.choices[decide(planner, chosen) if untried == _NO_CHOICE else untried]
    read_line(workspace.known.problem, workspace.seen, tree.states, choice.state, workspace.plan)
    workspace.done, workspace.holes, workspace.covering = 0, memory.holes, visible.covering
    workspace.then_draws, workspace.then_stops = choice.awaited == A_GLANCE, stops(choice)
    if untried != _NO_CHOICE:
        return _TRY
    workspace.lambda_return += workspace.weight_left * (1 - _LAMBDA) * choice.value
    workspace.weight_left *= _LAMBDA
    workspace.plans, workspace.value = workspace.plans + 1, choice.value
    return _follow_plan(visible, workspace)


@inlined
def _follow_plan(visible: Visible, workspace: Workspace) -> int:
    if workspace.done < workspace.plan.length:
        card = workspace.plan.cards[workspace.done]
        goes_home = workspace.plan.goes_home[workspace.done]
        if 1 << card & (visible.face_up | visible.waste_top | visible.home) == 0:
            return draw_on(visible)
        if goes_home and 1 << card & visible.face_up & ~visible.tops:
            return uncover(visible, card)
        workspace.done += 1
        return send_home(card) if goes_home else build(visible, card)
    if workspace.then_draws:
        return draw_on(visible)
    return turn_stock(visible, most_idle_passes=0) if workspace.then_stops else NO_MOVE


@inlined
def search(visible: Visible, memory: Memory, planner: Planner) -> int:
    """Fill the tree with choices, and return the best by their learned values."""
    workspace, tree = planner.workspace, planner.tree
    look(workspace.known, workspace.seen, visible, memory)
    tree.states[0] = workspace.seen
    return explore(tree, workspace.known, planner.nodes)


@inlined
def _best_untried(tree: Tree, known: InformationSet) -> int:
    best = _NO_CHOICE
    for index in range(tree.notes.choices):
        value = tree.choices[index].value
        if is_untried(tree, known, index) and (
            best == _NO_CHOICE or value > tree.choices[best].value
        ):
            best = index
    return best


@inlined
def is_untried(tree: Tree, known: InformationSet, index: int) -> bool:
    """Is this choice's first turn-up an unknown card?"""
    choice: Choice = tree.choices[index]
    turns_up = choice.awaited != NOTHING and choice.awaited != A_GLANCE
    return turns_up and first_turn_up(tree, known, choice.state) == choice.state


@inlined
def decide(planner: Planner, best: int) -> int:
    """The choice to make, once those near the best have been sampled."""
    workspace, tree, scratch, _, lookahead = planner
    known, candidates = workspace.known, workspace.candidates
    if lookahead.sample_cost == inf:
        return best
    enter_candidates(tree, known, candidates)
    if candidates.count < 2 or candidates.unknown == 0:
        return best
    return run(workspace.race, tree, scratch, known, candidates, lookahead)


# Whole games


def new_planner(weight_set: str, effort: int, nodes: int = NODES) -> Planner:
    evaluator, lookahead = new_evaluator(weight_set), LOOKAHEADS[weight_set].at_effort(effort)
    return Planner(Workspace.new(), new_tree(evaluator), new_tree(evaluator), nodes, lookahead)


def weight_set_at(table: RefereeTable) -> str:
    """Only the weights for top cards know holes, which a game that has begun may have anyhow."""
    rules, stock = table.rules, len(table.stock)
    holes = set(range(stock + len(table.waste))) - table.seen.stock
    is_usual = not holes or (holes == set(range(stock)) if rules.passes else table.is_in_step)
    return weight_set_for(rules, table.sight if is_usual else Sight(Shows.TOP))


def play_planned(batch: Batch, rules: Rules, sight: Sight, effort: int) -> None:
    """Fill in the batch's rows. The referee replays each game, which is quick beside planning."""
    planner, spare = new_planner(weight_set_for(rules, sight), effort), Spare.new()
    for game in batch.slices(1):
        play(game, planner, spare)
        (deal,), (row,) = game.deals, game.rows
        moves = moves_from(game.transcript[: row.moves])
        found = outcome_of(replay(deal_from_row(deal), rules, moves))
        if any(row[column] != value for column, value in found._asdict().items()):
            raise MismatchError(
                f"the planner's game came out as {row}, but the referee has {found}"
            )


class Spare(Struct):
    """A copy of the game, for moves that are taken back."""

    position: PackedPosition


@kernel
def play(game: Batch, planner: Planner, spare: Spare) -> None:
    begin_game(game, 0)
    start(planner, game.position.visible, game.stream)
    play_out(game, 0, move_that_stands, (game.position, spare, planner))


@inlined
def move_that_stands(
    visible: Visible, position: PackedPosition, spare: Spare, planner: Planner
) -> int:
    """The game's side of Undo: a try ends at its first turn-up, and only the memory of it stays."""
    move = choose(visible, position.memory, planner)
    while move == _TRY:
        spare.position = position
        tried = spare.position
        while tried.visible.covering == visible.covering:
            make(tried, choose(tried.visible, tried.memory, planner))
        position.memory = tried.memory
        _drop_plan(planner.workspace)
        move = choose(visible, position.memory, planner)
    return move
