"""The rules check: the referee deals and replays a sample, and must get the stored records."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from klondike.deals._solvitaire import deal_from_seed
from klondike.game._errors import IllegalMoveError, MismatchError
from klondike.game._opening import opening_of
from klondike.game._outcome import ending_fits, outcome_of, replay
from klondike.players._games import play_game
from klondike.study._reading import batches
from klondike.study._rows import Check
from klondike.study._series import Series


def check_openings(series: Series, size: int) -> Check:
    records = list(sample(series, size))
    for record in records:
        _compare(series, record, opening_of(deal_from_seed(record["seed"]))._asdict())
    return Check("openings inspected", "", "", len(records))


def check_games(series: Series, size: int) -> Check:
    task = series.task
    assert task.rules is not None
    records = list(sample(series, size))
    for record in records:
        deal = deal_from_seed(record["seed"])
        game = play_game(deal, task.rules, task.seated, task.random_stream)
        try:
            table = replay(deal, task.rules, game.moves)
        except IllegalMoveError as error:
            raise mismatch(series, record["seed"], str(error)) from error
        if not ending_fits(table, game.ending):
            raise mismatch(series, record["seed"], f"the table does not show {game.ending}")
        _compare(series, record, outcome_of(table)._asdict() | {"ending": game.ending})
    return Check("games replayed", task.variant, task.player, len(records))


def sample(series: Series, size: int) -> Iterator[dict[Any, Any]]:
    """Records at evenly spaced seeds, so that every part of the range is looked at."""
    deals = len(series.seeds)
    size = min(size, deals)
    wanted = np.array([series.seeds[i * deals // size] for i in range(size)])
    for batch in batches(series):
        yield from batch[batch["seed"].isin(wanted)].to_dict("records")


def mismatch(series: Series, seed: int, fault: str) -> MismatchError:
    shard = next(shard for shard in series.shards if seed in shard.seeds)
    return MismatchError(f"{shard.path}, seed {seed}: {fault}")


def _compare(series: Series, record: Mapping[str, Any], found: Mapping[str, Any]) -> None:
    for column, value in found.items():
        if record[column] != value:
            fault = f"{column} is stored as {record[column]}, but the referee finds {value}"
            raise mismatch(series, record["seed"], fault)
