"""From plans to moves. `choose` is all that a game calls, and it is given no unseen card."""

from typing import NamedTuple

from klondike.engine._compile import Record, inlined, kernel
from klondike.engine._moves import DRAW, REDEAL
from klondike.engine._position import UNLIMITED, UNSEEN, Memory, View
from klondike.players._habits import NO_MOVE, build, send_home, turn_stock, uncover
from klondike.players._luck import seed_luck
from klondike.players._planner.explore import Choice, Tree, explore, stops
from klondike.players._planner.halving import halve
from klondike.players._planner.outlook import A_DRAW, Outlook, look
from klondike.players._planner.race import Race, run
from klondike.players._planner.rivals import Contest, Effort, enter_rivals
from klondike.solver._line import Line, read_line
from klondike.solver._state import State


class Thoughts(Record):
    outlook: Outlook
    contest: Contest
    race: Race
    seen: State
    plan: Line
    done: int  # cards of the plan that have moved
    then_draws: int
    then_stops: int


class Mind(NamedTuple):
    thoughts: Thoughts
    tree: Tree
    scratch: Tree
    effort: Effort


@inlined
def start(mind: Mind, view: View, stream: int) -> None:
    thoughts = mind.thoughts
    seed_luck(thoughts.contest.luck, view, stream)
    thoughts.plan.length = thoughts.done = thoughts.then_draws = thoughts.then_stops = 0


@kernel
def choose(view: View, memory: Memory, mind: Mind) -> int:
    if view.pass_limit == UNLIMITED and memory.turned[-1] == UNSEEN:
        return DRAW  # one trip to learn the stock costs nothing
    move = _follow_plan(view, mind.thoughts)
    if move == NO_MOVE:
        _make_plan(view, memory, mind)
        move = _follow_plan(view, mind.thoughts)
    return move


@inlined
def _follow_plan(view: View, thoughts: Thoughts) -> int:
    if thoughts.done < thoughts.plan.length:
        card, goes_home = thoughts.plan.cards[thoughts.done], thoughts.plan.goes_home[thoughts.done]
        if 1 << card & (view.face_up | view.waste_top | view.home) == 0:
            return DRAW if view.stock else REDEAL
        if goes_home and 1 << card & view.face_up & ~view.tops:
            return uncover(view, card)
        thoughts.done += 1
        return send_home(card) if goes_home else build(view, card)
    if thoughts.then_draws:
        thoughts.then_draws = False
        return DRAW
    return turn_stock(view, patience=0) if thoughts.then_stops else NO_MOVE


@kernel
def _make_plan(view: View, memory: Memory, mind: Mind) -> None:
    thoughts, tree = mind.thoughts, mind.tree
    look(thoughts.outlook, thoughts.seen, view, memory)
    tree.states[0] = thoughts.seen
    choice: Choice = tree.choices[_decide(mind)]
    read_line(thoughts.outlook.game, thoughts.seen, tree.states, choice.state, thoughts.plan)
    thoughts.done, thoughts.then_draws = 0, choice.awaited == A_DRAW
    thoughts.then_stops = stops(choice)


@inlined
def _decide(mind: Mind) -> int:
    thoughts, tree, scratch, effort = mind
    outlook, contest = thoughts.outlook, thoughts.contest
    best = explore(tree, outlook, effort.nodes)
    enter_rivals(tree, contest)
    if contest.count < 2 or contest.unseen == 0 or effort.samples == 0:
        return best
    if effort.rounds:
        return run(thoughts.race, tree, scratch, outlook, contest, effort)
    return halve(tree, scratch, outlook, contest, effort)
