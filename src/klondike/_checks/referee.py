"""The rules check: the referee deals a sample itself, and must get the stored records."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from klondike._checks.check import Check
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.errors import MismatchError
from klondike._game.opening import opening_of
from klondike._game.rules import TURN1
from klondike._records.reader import series_batches
from klondike._records.series import Series


def check_openings(series: Series, size: int) -> Check:
    records = list(sample(series, size))
    rules = series.task.rules or TURN1
    for record in records:
        deal = deal_from_seed(record["seed"], rules.patience)
        compare(series, record, opening_of(deal, rules)._asdict())
    return Check("openings inspected", series.task.variant, "", len(records))


def sample(series: Series, size: int) -> Iterator[dict[Any, Any]]:
    """Records at evenly spaced seeds, so that every part of the range is looked at."""
    deals = len(series.seeds)
    size = min(size, deals)
    wanted = np.array([series.seeds[i * deals // size] for i in range(size)])
    for batch in series_batches(series):
        first = batch["seed"][0].as_py()
        places = wanted[(first <= wanted) & (wanted < first + len(batch))] - first
        yield from batch.take(places).to_pylist()


def mismatch(series: Series, seed: int, fault: str) -> MismatchError:
    shard = next(shard for shard in series.shards if seed in shard.seeds)
    return MismatchError(f"{shard.path}, seed {seed}: {fault}")


def compare(series: Series, record: Mapping[str, Any], found: Mapping[str, Any]) -> None:
    for column, value in found.items():
        if record[column] != value:
            fault = f"{column} is stored as {record[column]}, but the referee finds {value}"
            raise mismatch(series, record["seed"], fault)
