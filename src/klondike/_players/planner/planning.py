"""The planner's games, and how it turns plans into moves.

A game calls only `choose`, which is given no unseen card.
"""

from math import inf
from typing import NamedTuple

from klondike._classic.bridge import deal_from_row, moves_from
from klondike._classic.position import DRAW, REDEAL, UNLIMITED, UNSEEN, Memory, Visible
from klondike._classic.state import State
from klondike._classic.successors import Line, read_line
from klondike._game.errors import MismatchError
from klondike._game.outcome import outcome_of, replay
from klondike._game.rules import Rules
from klondike._kernels.compile import Struct, inlined, kernel, template
from klondike._players.habits import (
    NO_MOVE,
    build,
    seed_random_state,
    send_home,
    turn_stock,
    uncover,
)
from klondike._players.loop import Batch, begin_game, play_out
from klondike._players.planner.explore import Choice, Tree, explore, new_tree, stops
from klondike._players.planner.information_set import A_DRAW, InformationSet, look
from klondike._players.planner.race import Candidates, Race, enter_candidates, run
from klondike._players.planner.settings import LOOKAHEADS, NODES, Lookahead, weight_set_for
from klondike._players.planner.value import new_evaluator


class Workspace(Struct):
    known: InformationSet
    candidates: Candidates
    race: Race
    seen: State
    plan: Line
    done: int  # cards of the plan that have moved
    then_draws: int
    then_stops: int


class Planner(NamedTuple):
    workspace: Workspace
    tree: Tree
    scratch: Tree
    lookahead: Lookahead


@inlined
def start(planner: Planner, visible: Visible, stream: int) -> None:
    seed_random_state(planner.workspace.candidates.random_state, visible, stream)
    drop_plan(planner.workspace)


@inlined
def drop_plan(workspace: Workspace) -> None:
    workspace.plan.length = workspace.done = workspace.then_draws = workspace.then_stops = 0


@kernel
def choose(visible: Visible, memory: Memory, planner: Planner) -> int:
    if visible.pass_limit == UNLIMITED and memory.turned[-1] == UNSEEN:
        return DRAW  # one trip to learn the stock costs nothing
    move = follow_plan(visible, planner.workspace)
    if move == NO_MOVE:
        _make_plan(visible, memory, planner)
        move = follow_plan(visible, planner.workspace)
    return move


@inlined
def follow_plan(visible: Visible, workspace: Workspace) -> int:
    if workspace.done < workspace.plan.length:
        card = workspace.plan.cards[workspace.done]
        goes_home = workspace.plan.goes_home[workspace.done]
        if 1 << card & (visible.face_up | visible.waste_top | visible.home) == 0:
            return DRAW if visible.stock else REDEAL
        if goes_home and 1 << card & visible.face_up & ~visible.tops:
            return uncover(visible, card)
        workspace.done += 1
        return send_home(card) if goes_home else build(visible, card)
    if workspace.then_draws:
        workspace.then_draws = False
        return DRAW
    return turn_stock(visible, most_idle_passes=0) if workspace.then_stops else NO_MOVE


@template
def _make_plan(visible: Visible, memory: Memory, planner: Planner) -> None:
    workspace, tree = planner.workspace, planner.tree
    look(workspace.known, workspace.seen, visible, memory)
    tree.states[0] = workspace.seen
    adopt_plan(workspace, tree, _decide(planner))


@inlined
def adopt_plan(workspace: Workspace, tree: Tree, chosen: int) -> None:
    choice: Choice = tree.choices[chosen]
    read_line(workspace.known.problem, workspace.seen, tree.states, choice.state, workspace.plan)
    workspace.done, workspace.then_draws = 0, choice.awaited == A_DRAW
    workspace.then_stops = stops(choice)


@template
def _decide(planner: Planner) -> int:
    workspace, tree, scratch, lookahead = planner
    known, candidates = workspace.known, workspace.candidates
    best = explore(tree, known, NODES)
    enter_candidates(tree, candidates)
    if candidates.count < 2 or candidates.unseen == 0 or lookahead.sample_cost == inf:
        return best
    return run(workspace.race, tree, scratch, known, candidates, lookahead)


# Whole games


def new_planner(rules: Rules, effort: int) -> Planner:
    weight_set = weight_set_for(rules)
    evaluator = new_evaluator(weight_set)
    return Planner(
        Workspace.new(),
        new_tree(evaluator),
        new_tree(evaluator),
        LOOKAHEADS[weight_set].at_effort(effort),
    )


def play_planned(batch: Batch, rules: Rules, effort: int) -> None:
    """Fill in the batch's rows. The referee replays each game, which is quick beside planning."""
    planner = new_planner(rules, effort)
    for game in batch.slices(1):
        _play(game, planner)
        if game.resumes:
            return  # whoever has the position replays it
        (deal,), (row,) = game.deals, game.rows
        moves = moves_from(game.transcript[: row.moves])
        found = outcome_of(replay(deal_from_row(deal), rules, moves))
        if any(row[column] != value for column, value in found._asdict().items()):
            raise MismatchError(
                f"the planner's game came out as {row}, but the referee has {found}"
            )


@kernel
def _play(game: Batch, planner: Planner) -> None:
    position = game.position
    begin_game(game, 0)
    start(planner, position.visible, game.stream)
    play_out(game, 0, choose, (position.memory, planner))
