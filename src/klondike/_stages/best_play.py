"""Best play: the most cards that can be brought home, and the fewest moves that win.

A record has the solver's columns, then the value of the best line found, and a bound that no
line can pass. The goal stands in the player's place.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from klondike._best_play.goals import AnySolver, fewest_moves, most_home, pursue
from klondike._game.errors import IllegalMoveError
from klondike._game.outcome import replay
from klondike._game.position import Position
from klondike._game.table import RefereeTable
from klondike._game.verdicts import MEASURES, Best, Goal, Proof, Verdict
from klondike._stages.games import Games
from klondike._stages.samples import CLASSIC_RULES, FAMILY_RULES
from klondike._stages.series import Series, Study, shared_deals
from klondike._stages.settings import Config
from klondike._stages.solves import Solves, SolvesEntry, limits_of, solver_for
from klondike._stages.stage import Check, Planned, Stage
from klondike._store.identity import Engine, Worker
from klondike._store.parquet import NO_VALUE, Batch, ColumnType, Record, Schema
from klondike._store.tasks import Task

# Each line that the referee replays is searched for again, which can take seconds.
_DEALS_TO_ONE_REPLAYED, _FEWEST_REPLAYED = 20, 3

_Search = Callable[[AnySolver, RefereeTable], Best]


def _rows(task: Task, search: _Search, tables: Iterable[RefereeTable]) -> NDArray[Any]:
    solver, rows = solver_for(task), []
    for best in (search(solver, table) for table in tables):
        verdict, proof = (
            list(Verdict).index(best.result.verdict),
            list(Proof).index(best.result.proof),
        )
        measures = (NO_VALUE if value is None else value for value in best.measures.values())
        rows.append((verdict, best.result.nodes, proof, *measures))
    names = "verdict", "nodes", "proof", *MEASURES[Goal(task.player)]
    return np.array(rows, [(name, np.int64) for name in names])


def _worker(task: Task, search: _Search) -> Worker:
    from klondike._classic.bridge import deal_from_row

    def table_for(deal: NDArray[Any]) -> RefereeTable:
        return RefereeTable(deal_from_row(deal, task.patience), task.played_rules)

    return lambda deals: _rows(task, search, map(table_for, deals))


def _most_home_worker(task: Task) -> Worker:
    return _worker(task, most_home)


def _fewest_moves_worker(task: Task) -> Worker:
    return _worker(task, partial(fewest_moves, memory_mb=limits_of(task)[1]))


def _engines(goal: str, worker: Callable[[Task], Worker], columns: Schema) -> tuple[Engine, ...]:
    """One for each of the solvers' engines, so that a change to one costs only its own records."""
    classic = Engine(f"goals-{goal}", worker, columns)
    names = f"no_return_{classic.name}", f"column_{classic.name}"
    return classic, *(replace(classic, name=name, split_from=classic.name) for name in names)


class BestPlay(Solves):
    goal: ClassVar[Goal]
    sample_deals: ClassVar[int]  # for certifying, under each set of rules
    measure: ClassVar[str]  # in words

    @classmethod
    def claims(cls, variant: str, player: str) -> bool:
        return player == cls.goal

    @classmethod
    def plan(cls, config: Config, earlier: list[Planned]) -> Iterator[Planned]:
        return cls.plan_again(config, earlier, cls.goal.value)

    @classmethod
    def certifying_sample(cls) -> Iterator[tuple[Self, int]]:
        for variant, rules in (CLASSIC_RULES | FAMILY_RULES).items():
            yield cls.at(variant, rules, cls.goal.value, 10_000), cls.sample_deals

    def search(self, solver: AnySolver, table: RefereeTable) -> Best:
        return pursue(self.goal, solver, table, limits_of(self)[1])

    def rows_from(self, positions: Sequence[Position]) -> NDArray[Any]:
        tables = (RefereeTable(position, self.played_rules) for position in positions)
        return _rows(self, self.search, tables)

    def warm_up(self) -> None:
        brief = replace(self, budget=1000)
        for seed in range(5):
            brief.search(solver_for(brief), self.table_for(seed)).result.moves()
        Stage.warm_up(brief)

    def is_settled(self, batch: Batch) -> NDArray[np.bool_]:
        value, bound = MEASURES[self.goal]
        return np.asarray(super().is_settled(batch) & (batch[value] == batch[bound]))

    def is_reusable(self, batch: Batch) -> NDArray[np.bool_]:
        return Stage.is_reusable(self, batch)  # how the nodes are spent depends on the budget

    def summary(self, batches: Iterator[Batch]) -> str:
        every = list(batches)
        values, bounds = (np.concatenate([b[name] for b in every]) for name in MEASURES[self.goal])
        found, verdicts = values != NO_VALUE, super().summary(iter(every))
        if not found.any():
            return verdicts
        mean, proved = values[found].mean(), int((found & (values == bounds)).sum())
        return f"{verdicts}; {mean:.1f} {self.measure} on average, {proved:,} proved the best"

    # Checks

    def value_of(self, end: RefereeTable) -> int | None:
        """The referee's own count, at the end of a line."""
        raise NotImplementedError

    def passes_bound(self, games: Batch, bounds: NDArray[Any]) -> NDArray[np.bool_]:
        raise NotImplementedError

    def referee(self, series: Series, size: int) -> list[Check]:
        solver, replayed = solver_for(self), 0
        size = min(size, max(len(series.seeds) // _DEALS_TO_ONE_REPLAYED, _FEWEST_REPLAYED))
        for record in series.sample(size):
            seed, table = record["seed"], self.table_for(record["seed"])
            best = self.search(solver, table)
            if self.is_current:
                series.compare(record, best.measures | {"nodes": best.result.nodes})
            elif fault := contradiction(record, best):
                raise series.mismatch(seed, fault)
            if best.value is None:
                continue
            try:
                end = replay(table.start, table.rules, best.result.moves())
            except IllegalMoveError as error:
                raise series.mismatch(seed, str(error)) from error
            if best.value != self.value_of(end):
                raise series.mismatch(seed, f"its line does not come to {best.value}")
            replayed += 1
        return [series.passed("best lines replayed", replayed)]

    def cross_check(self, series: Series, study: Study) -> Iterator[Check]:
        """No player's game may pass a bound."""
        yield from super().cross_check(series, study)
        rules, bound = self.played_rules, MEASURES[self.goal][1]
        witnesses = [each for each in study.of(Games) if each.task.played_rules.plays_like(rules)]
        for games in witnesses:
            deals = shared_deals(series, games)
            for ours, theirs in zip(
                series.batches((), deals), games.batches((), deals), strict=True
            ):
                for seed in ours["seed"][self.passes_bound(theirs, ours[bound])].tolist():
                    raise series.mismatch(seed, f"its {bound} is passed in {games.task}")
        if witnesses:
            deals = max(shared_deals(series, games) for games in witnesses)
            yield series.passed("bounds held against players", deals)


class MostHome(BestPlay):
    name = "most_home"
    goal, sample_deals, measure = Goal.MOST_HOME, 100, "cards home"
    columns = {**Solves.columns, **dict.fromkeys(MEASURES[goal], ColumnType("int32"))}
    engines = _engines("most-home", _most_home_worker, columns)
    sections = {"most_home": SolvesEntry}

    def value_of(self, end: RefereeTable) -> int | None:
        return end.cards_home

    def passes_bound(self, games: Batch, bounds: NDArray[Any]) -> NDArray[np.bool_]:
        return games["cards_home"] > bounds


class FewestMoves(BestPlay):
    """A length counts every move but redeals. Only a win has one."""

    name = "fewest_moves"
    goal, sample_deals, measure = Goal.FEWEST_MOVES, 25, "moves to a win"
    columns = {
        **Solves.columns,
        **dict.fromkeys(MEASURES[goal], ColumnType("int32", may_be_empty=True)),
    }
    engines = _engines("fewest-moves", _fewest_moves_worker, columns)
    sections = {"fewest_moves": SolvesEntry}

    def value_of(self, end: RefereeTable) -> int | None:
        return len(end.moves) - (end.passes - 1) if end.won else None

    def passes_bound(self, games: Batch, bounds: NDArray[Any]) -> NDArray[np.bool_]:
        return np.asarray(games["won"] & (games["moves"] - (games["passes"] - 1) < bounds))

    @property
    def seconds_a_deal(self) -> float:
        return 0.1 + min(limits_of(self)[0] * 3e-6, 10)

    @property
    def tables_mb(self) -> int:
        return 2 * super().tables_mb  # the solver's are kept while the line is shortened


def contradiction(record: Record, best: Best) -> str:
    """Why a stored record cannot be true beside a fresh search, if it cannot.

    Two searches may differ in effort, but the truth lies within the range of each.
    """
    verdicts = record["verdict"], best.result.verdict
    if Verdict.UNKNOWN not in verdicts and verdicts[0] != verdicts[1]:
        return f"verdict is stored as {verdicts[0]}, but comes out as {verdicts[1]}"
    name, bound = MEASURES[best.goal]
    stored, found = (
        sorted(end for end in ends if end is not None)
        for ends in ((record[name], record[bound]), (best.value, best.bound))
    )
    if stored and found and (stored[1] < found[0] or found[1] < stored[0]):
        return f"{name} is stored as {record[name]}, but comes out as {best.value}"
    return ""
