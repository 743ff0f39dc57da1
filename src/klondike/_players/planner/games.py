"""The planner's games. They are apart from the others', which need not compile or import it."""

from klondike._engine.bridge import deal_from_row, moves_from
from klondike._engine.compile import kernel
from klondike._game.errors import MismatchError
from klondike._game.outcome import outcome_of, replay
from klondike._game.rules import Rules
from klondike._players.loop import Batch, begin_game, play_out
from klondike._players.planner.explore import new_tree
from klondike._players.planner.planning import Planner, Workspace, choose, start
from klondike._players.planner.settings import LOOKAHEADS
from klondike._players.planner.storage import new_evaluator
from klondike._players.planner.weight_sets import weight_set_for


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
    """The referee replays every game, which takes little time beside planning it."""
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
