"""Solves: whether each deal can be won with every card known."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from klondike._best_play.goals import AnySolver, solver_under
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.errors import IllegalMoveError
from klondike._game.outcome import replay
from klondike._game.position import Position
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._game.verdicts import (
    DEFAULT_MAX_NODES,
    DEFAULT_MEMORY_MB,
    HASTIEST,
    HASTY_SOLVERS,
    MOST_NODES,
    SOLVER,
    Proof,
    Verdict,
)
from klondike._players.catalogue import Knowledge
from klondike._stages.samples import CLASSIC_RULES, FAMILY_RULES, QUICK_DEALS, SLOW_DEALS
from klondike._stages.series import Series, Study, side_by_side
from klondike._stages.settings import SECOND_OPINION_NODES, Config, Entry, Flag, whole
from klondike._stages.stage import SEED, Check, Planned, Stage, shares
from klondike._store.identity import Engine, Worker
from klondike._store.parquet import Batch, ColumnType, Record, label_column
from klondike._store.tasks import Task

LOSSES_TRIED = "losses tried by the general solver"
LOSSES_CONFIRMED = "losses confirmed by the general solver"

_COLUMNS = SEED | {
    "verdict": label_column(Verdict),
    "nodes": ColumnType("int64"),
    "proof": label_column(Proof),
}

_UNKNOWN, _WINNABLE, _UNWINNABLE = range(len(Verdict))  # as a batch has them
_WARM_UP_NODES, _WARM_UP_DEALS = 1000, 5  # enough for a win, on which more code is reached


class SolvesEntry(Entry):
    max_nodes: Annotated[int, whole(1, MOST_NODES)] = DEFAULT_MAX_NODES


class HasteEntry(SolvesEntry):
    by_rank: Flag = False


def limits_of(task: Task) -> tuple[int, int]:
    """The nodes and the megabytes that a search may use."""
    assert task.budget is not None
    assert task.memory_mb is not None
    return task.budget, task.memory_mb


def solver_for(task: Task) -> AnySolver:
    return solver_under(task.played_rules, *limits_of(task), HASTY_SOLVERS.get(task.player, 0))


def _classic_worker(task: Task) -> Worker:
    from klondike._classic.solver.solver import Solver

    hurried_ranks = HASTY_SOLVERS.get(task.player, 0)
    return Solver(task.played_rules, *limits_of(task), hurried_ranks=hurried_ranks).solve_deals


def _general_worker(task: Task) -> Worker:
    from klondike._general.solver.solver import ColumnSolver

    return ColumnSolver(task.played_rules, *limits_of(task)).solve_deals


def _decided_within(nodes: int, batch: Batch) -> NDArray[np.bool_]:
    """A search does not depend on its budget until that runs out, so these can be reused."""
    return np.asarray((batch["verdict"] != _UNKNOWN) & (batch["nodes"] <= nodes))


_CLASSIC = Engine("solves", _classic_worker, _COLUMNS, helpers=(_decided_within,))
_NO_RETURN = replace(_CLASSIC, name="no_return_solves", split_from=_CLASSIC.name)
_GENERAL = Engine("column_solves", _general_worker, _COLUMNS, helpers=(_decided_within,))


@dataclass(frozen=True)
class Solves(Stage):
    kind: str = "solves"
    name = "solves"
    doing = "Solving deals"
    columns = _COLUMNS
    engines: ClassVar[tuple[Engine, ...]] = (_CLASSIC, _NO_RETURN, _GENERAL)
    sections = {"solves": list[SolvesEntry]}
    unnamed_player = SOLVER
    wins_column = "verdict"
    improves_with_budget = True

    @classmethod
    def at(
        cls, variant: str, rules: Rules, player: str, nodes: int, memory_mb: int = DEFAULT_MEMORY_MB
    ) -> Self:
        return cls(cls.kind, variant, rules, player, nodes, memory_mb=memory_mb)

    @classmethod
    def claims(cls, variant: str, player: str) -> bool:
        return not player

    @classmethod
    def plan(cls, config: Config, earlier: list[Planned]) -> Iterator[Planned]:
        requests = [(e, config.shared(config.variants_of(e))) for e in config.section("solves")]
        for variant in config.variants:
            if entries := [entry for entry, where in requests if variant in where]:
                nodes, rules = max(entry.max_nodes for entry in entries), config.rules_of(variant)
                yield Planned(cls.at(variant, rules, "", nodes, config.solver_memory_mb), entries)

    @classmethod
    def plan_again(cls, config: Config, earlier: list[Planned], player: str) -> Iterator[Planned]:
        """For a stage that solves again, in its own way, some of the variants that are solved."""
        entry = config.section(cls.name)
        wanted = config.shared(config.variants_of(entry))
        for solved, _ in earlier:
            if type(solved) is Solves and solved.variant in wanted:
                limits = entry.max_nodes, config.solver_memory_mb
                yield Planned(cls.at(solved.variant, solved.played_rules, player, *limits), [entry])

    @classmethod
    def certifying_sample(cls) -> Iterator[tuple[Self, int]]:
        for variant, rules in CLASSIC_RULES.items():
            yield cls.at(variant, rules, "", 100_000), QUICK_DEALS
        for variant, rules in FAMILY_RULES.items():
            yield cls.at(variant, rules, "", 10_000), SLOW_DEALS

    @property
    def engine(self) -> Engine:
        return self.engines[not self.played_rules.returns if self.is_classic else -1]

    def rows_from(self, positions: Sequence[Position]) -> NDArray[Any]:
        tables = [RefereeTable(position, self.played_rules) for position in positions]
        return solver_for(self).solve_tables(tables)

    @property
    def kernels(self) -> str:
        return "solvers"  # second opinions and short lines make every kind of search use another's

    def warm_up(self) -> None:
        brief = replace(self, budget=_WARM_UP_NODES)
        for seed in range(_WARM_UP_DEALS):
            solver_for(brief).solve(self.table_for(seed)).moves()
        Stage.warm_up(brief)
        if self.gets_second_opinion:
            _second_solvers(self.played_rules, _WARM_UP_NODES)[0].solve(self.table_for(0))

    def table_for(self, seed: int) -> RefereeTable:
        return RefereeTable(deal_from_seed(seed, self.patience), self.played_rules)

    def is_settled(self, batch: Batch) -> NDArray[np.bool_]:
        return np.not_equal(batch["verdict"], _UNKNOWN)

    def is_reusable(self, batch: Batch) -> NDArray[np.bool_]:
        return _decided_within(limits_of(self)[0], batch)

    @property
    def knowledge(self) -> str:
        return Knowledge.THOUGHTFUL

    def won_and_lost(self, batch: Batch) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        return batch["verdict"] == _WINNABLE, batch["verdict"] == _UNWINNABLE

    def summary(self, batches: Iterator[Batch]) -> str:
        counts = Counter[int]()
        for batch in batches:
            counts.update(batch["verdict"].tolist())
        order = _WINNABLE, _UNWINNABLE, _UNKNOWN
        return shares(counts.total(), {list(Verdict)[each]: counts[each] for each in order})

    @property
    def seconds_a_deal(self) -> float:
        return 0.05 if self.is_classic else 0.2

    # Checks

    @property
    def gets_second_opinion(self) -> bool:
        return self.is_classic and not self.player

    def referee(self, series: Series, size: int) -> list[Check]:
        checks = [self._check_wins(series, size)]
        if not self.is_current:
            checks.append(self.check_earlier_losses(series, size))
        return checks

    def _check_wins(self, series: Series, size: int) -> Check:
        """The solver finds each win again, and the referee replays its line."""
        solver, replayed = solver_for(self), 0
        for record in _sample_with(Verdict.WINNABLE, series, size):
            seed, table = record["seed"], self.table_for(record["seed"])
            found = solver.solve(table)
            stored = record["verdict"], record["nodes"]
            if (found.verdict, found.nodes) != stored and self.is_current:
                raise series.mismatch(seed, f"now {found.verdict} in {found.nodes} nodes")
            if found.verdict is Verdict.UNKNOWN:
                continue  # an older solver may have needed fewer nodes
            try:
                won = replay(table.start, table.rules, found.moves()).won
            except IllegalMoveError as error:
                raise series.mismatch(seed, str(error)) from error
            if not won:
                raise series.mismatch(seed, "its line does not win")
            replayed += 1
        return series.passed("wins replayed", replayed)

    def check_earlier_losses(self, series: Series, size: int) -> Check:
        """Today's solver must not win a deal that an earlier one called unwinnable."""
        solver, confirmed = solver_for(self), 0
        for record in series.sample(size):
            if record["verdict"] == Verdict.UNWINNABLE:
                verdict = solver.solve(self.table_for(record["seed"])).verdict
                if verdict is Verdict.WINNABLE:
                    raise series.mismatch(record["seed"], "stored as unwinnable, but now won")
                confirmed += verdict is Verdict.UNWINNABLE
        return series.passed("losses solved again", confirmed)

    def second_opinion(self, series: Series, sizes: Mapping[str, int]) -> list[Check]:
        """The general solver tries a sample of the classic solver's losses."""
        if not self.gets_second_opinion:
            return []
        losses = _sample_with(Verdict.UNWINNABLE, series, self.referee_size(sizes))
        nodes, confirmed = sizes.get("second_opinion_nodes", SECOND_OPINION_NODES), set()
        for record, solver in product(losses, _second_solvers(self.played_rules, nodes)):
            found = solver.solve(self.table_for(record["seed"]))
            if found.verdict is Verdict.WINNABLE:
                moves = " ".join(map(str, found.moves()))
                raise series.mismatch(record["seed"], f"stored as unwinnable, but won by: {moves}")
            if found.verdict is Verdict.UNWINNABLE:
                confirmed.add(record["seed"])
        return [
            series.passed(LOSSES_TRIED, len(losses)),
            series.passed(LOSSES_CONFIRMED, len(confirmed)),
        ]

    def cross_check(self, series: Series, study: Study) -> Iterator[Check]:
        """No win anywhere in the study may belie one of its losses."""
        witnesses: dict[str, list[Series]] = {"players": [], "other variants": []}
        for other in study.series:
            carries_over = other.task.played_rules.wins_carry_over_to(self.played_rules)
            if other.task.wins_column and other != series and carries_over:
                is_solver = other.task.kind == self.kind
                witnesses["other variants" if is_solver else "players"].append(other)
        for name, others in witnesses.items():
            if others:
                losses = max(_hold_losses(series, other) for other in others)
                yield series.passed(f"losses held against {name}", losses)


class Haste(Solves):
    """The solver again, made to send low cards home at once."""

    name = "haste"
    engines = (_CLASSIC, _NO_RETURN)
    sections = {"haste": HasteEntry}

    @classmethod
    def claims(cls, variant: str, player: str) -> bool:
        return player in HASTY_SOLVERS

    @classmethod
    def plan(cls, config: Config, earlier: list[Planned]) -> Iterator[Planned]:
        names = list(HASTY_SOLVERS) if config.section("haste").by_rank else [HASTIEST]
        for planned in zip(*(cls.plan_again(config, earlier, name) for name in names), strict=True):
            # Under a pass limit, drawing on to fetch a low card would be no advice of anyone's.
            if planned[0].task.is_classic and planned[0].task.played_rules.passes is None:
                yield from planned

    @classmethod
    def certifying_sample(cls) -> Iterator[tuple[Self, int]]:
        for (variant, rules), name in product(CLASSIC_RULES.items(), HASTY_SOLVERS):
            if rules.passes is None:
                yield cls.at(variant, rules, name, 100_000), SLOW_DEALS

    def cross_check(self, series: Series, study: Study) -> Iterator[Check]:
        return iter(())  # others may well win what haste loses


def _second_solvers(rules: Rules, nodes: int) -> list[AnySolver]:
    """With its pruning, it finds more wins. With none, it cannot even share a wrong argument."""
    from klondike._general.solver.solver import ColumnSolver
    from klondike._general.solver.state import ColumnPruning

    unpruned = ColumnSolver(rules, min(nodes, SECOND_OPINION_NODES), pruning=ColumnPruning(0))
    return [ColumnSolver(rules, nodes), unpruned]


def _sample_with(verdict: Verdict, series: Series, size: int) -> list[Record]:
    """Records with this verdict, from enough evenly spaced deals to hold about so many."""
    having = series.tally("verdict")["verdict"][verdict]
    deals = series.sample(size * len(series.seeds) * 11 // (10 * max(having, 1)))
    return list(islice((record for record in deals if record["verdict"] == verdict), size))


def _hold_losses(series: Series, witness: Series) -> int:
    """Returns the number of its lost deals that the witness has too."""
    losses = 0
    for ours, theirs in side_by_side(series, witness):
        if (seed := ours.first_seed_where(ours.lost & theirs.won)) is not None:
            raise series.mismatch(seed, f"stored as unwinnable, but won in {witness.task}")
        losses += int(ours.lost.sum())
    return losses
