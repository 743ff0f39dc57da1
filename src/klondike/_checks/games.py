"""The referee replays a sample of a player's games."""

from klondike._checks.check import Check
from klondike._checks.referee import compare, mismatch, sample
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.errors import IllegalMoveError
from klondike._game.outcome import ending_fits, outcome_of, replay
from klondike._players.games import play_game
from klondike._records.series import Series


def check_games(series: Series, size: int) -> Check:
    task = series.task
    records = list(sample(series, size))
    for record in records:
        deal = deal_from_seed(record["seed"], task.patience)
        game = play_game(deal, task.played_rules, task.seated, task.random_stream)
        try:
            table = replay(deal, task.played_rules, game.moves)
        except IllegalMoveError as error:
            raise mismatch(series, record["seed"], str(error)) from error
        if not ending_fits(table, game.ending):
            raise mismatch(series, record["seed"], f"the table does not show {game.ending}")
        compare(series, record, outcome_of(table)._asdict() | {"ending": game.ending})
    return Check("games replayed", task.variant, task.player, len(records))
