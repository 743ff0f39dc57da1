"""The planner's games. They have their own loop, so that other players need not compile it."""

from klondike.engine._bridge import deal_from_row, deal_rows, moves_from, position_under
from klondike.engine._cards import PACK
from klondike.engine._compile import Array, kernel
from klondike.engine._moves import DRAW, make
from klondike.engine._position import Position, lay_out
from klondike.game._deal import Deal
from klondike.game._errors import MismatchError
from klondike.game._moves import ALL_MOVES, MOVE_NUMBERS, Move
from klondike.game._outcome import CARD_MOVE_CAP, outcome_of, replay
from klondike.game._rules import Rules
from klondike.players._habits import MOVE_CAP, WON
from klondike.players._planner.explore import new_tree
from klondike.players._planner.mind import Mind, Thoughts, choose, start
from klondike.players._planner.rivals import Effort
from klondike.players._planner.schools import SEARCHES, school_for
from klondike.players._planner.storage import load_weights
from klondike.players._scorecard import GameRow, fill_in


def new_mind(rules: Rules, samples: int) -> Mind:
    school = school_for(rules)
    weights = load_weights(school)
    return Mind(
        Thoughts.new(), new_tree(weights), new_tree(weights), Effort(samples, *SEARCHES[school])
    )


def play_planned(
    deals: Array, rules: Rules, samples: int, stream: int, rows: Array, transcript: Array
) -> None:
    """The referee replays every game, which takes little time beside planning it."""
    position, mind = position_under(rules), new_mind(rules, samples)
    for deal, row in zip(deals, rows, strict=True):
        _play(deal, position, mind, stream, row, transcript)
        found = outcome_of(replay(deal_from_row(deal), rules, moves_from(transcript[: row.moves])))
        if any(row[column] != value for column, value in found._asdict().items()):
            raise MismatchError(
                f"the planner's game came out as {row}, but the referee has {found}"
            )


def next_plan(deal: Deal, rules: Rules, made: list[Move], samples: int, stream: int) -> list[Move]:
    """What the planner would play after these moves, before it needs to think again."""
    position, mind = position_under(rules), new_mind(rules, samples)
    lay_out(position, deal_rows([deal])[0])
    start(mind, position.visible, stream)
    for move in made:
        make(position, MOVE_NUMBERS[move])
    thoughts = mind.thoughts
    plan: list[Move] = []
    while not plan or thoughts.done < thoughts.plan.length or thoughts.then_draws:
        number = choose(position.visible, position.memory, mind)
        if number < 0 or (thoughts.then_stops and thoughts.plan.length == 0):
            break
        make(position, number)
        plan.append(ALL_MOVES[number])
    return plan


@kernel
def _play(
    deal: Array, position: Position, mind: Mind, stream: int, row: GameRow, transcript: Array
) -> None:
    lay_out(position, deal)
    start(mind, position.visible, stream)
    card_moves, move = 0, DRAW
    while move >= 0:
        if position.visible.home == PACK or card_moves == CARD_MOVE_CAP:
            move = WON if position.visible.home == PACK else MOVE_CAP
        else:
            move = choose(position.visible, position.memory, mind)
        if move >= 0:
            transcript[position.moves] = move
            make(position, move)
            card_moves += move < DRAW
    fill_in(row, position, move)
