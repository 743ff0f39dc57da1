"""What `lookahead`'s strategy is worth: it plays each deal again with one thing changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from klondike._deals.solvitaire import deal_from_seed
from klondike._game.errors import IllegalMoveError
from klondike._game.outcome import replay
from klondike._players.catalogue import LOOKAHEAD, LOOKAHEAD_WITHOUT, flag_name
from klondike._stages import samples
from klondike._stages.series import Series
from klondike._stages.settings import Config, Entry
from klondike._stages.stage import SEED, Check, Planned, Stage
from klondike._store.identity import Engine, Worker
from klondike._store.parquet import ColumnType
from klondike._store.tasks import Task

# By the column that says whether it won.
VARIATIONS = {
    **{f"won_at_effort_{moves}": LOOKAHEAD.at_effort(moves) for moves in range(1, 7)},
    **{
        f"won_without_{flag_name(maxim).replace('-', '_')}": player
        for maxim, player in LOOKAHEAD_WITHOUT.items()
    },
}

_COLUMNS = SEED | dict.fromkeys(VARIATIONS, ColumnType("bool"))
_SAMPLE_DEALS = 50


def _worker(task: Task) -> Worker:
    from klondike._players.column_loop import play_on_columns
    from klondike._players.lookahead import playing_as

    def play(deals: NDArray[Any]) -> NDArray[Any]:
        rows = np.zeros(len(deals), [(name, bool) for name in VARIATIONS])
        for name, player in VARIATIONS.items():
            games = play_on_columns(deals, task.played_rules, task.sight, playing_as(player))
            rows[name] = games["won"]
        return rows

    return play


@dataclass(frozen=True)
class StrategyTrials(Stage):
    kind: str = "strategy"
    name = "strategy"
    doing = "Trying the strategy"
    columns = _COLUMNS
    engines = (Engine("strategy", _worker, _COLUMNS),)
    sections = {"strategy": Entry}
    unnamed_player = "strategy"

    @classmethod
    def plan(cls, config: Config, earlier: list[Planned]) -> Iterator[Planned]:
        """Only where `lookahead` itself plays."""
        entry, wanted = config.section("strategy"), config.variants_of(config.section("strategy"))
        if entry.shard_size is None:
            entry = entry.model_copy(update={"shard_size": config.search_shard_size})
        for task, _ in earlier:
            if task.player == LOOKAHEAD.name and not task.source and task.variant in wanted:
                yield Planned(
                    cls(variant=task.variant, rules=task.rules, sight=task.sight), [entry]
                )

    @classmethod
    def certifying_sample(cls) -> Iterator[tuple[Self, int]]:
        for variant, rules in samples.MAIN_RULES.items():
            yield cls(variant=variant, rules=rules), _SAMPLE_DEALS
        rules, sight = samples.SIGHTS["turn3-top"]
        yield cls(variant="turn3-top", rules=rules, sight=sight), _SAMPLE_DEALS

    @property
    def uses_sight(self) -> bool:
        return True

    @property
    def kernels(self) -> str:
        return LOOKAHEAD.name

    @property
    def knowledge(self) -> str:
        return LOOKAHEAD.knowledge

    def referee(self, series: Series, size: int) -> list[Check]:
        """One game of each deal is replayed, by each variation in turn."""
        from klondike._players.games import play_game

        if not self.is_current:
            return []  # a record holds no moves, so only the player that made it can replay it
        records, rules = list(series.sample(size)), self.played_rules
        for record, (name, player) in zip(records, cycle(VARIATIONS.items())):
            deal = deal_from_seed(record["seed"], self.patience)
            try:
                table = replay(deal, rules, play_game(deal, rules, player, 0, self.sight).moves)
            except IllegalMoveError as error:
                raise series.mismatch(record["seed"], str(error)) from error
            series.compare(record, {name: table.won})
        return [series.passed("games replayed", len(records))]

    @property
    def seconds_a_deal(self) -> float:
        return 0.1 if self.is_classic else 5
