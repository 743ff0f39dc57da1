"""A series is one task over a range of seeds, stored as shards. A study is a list of series."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike._game.errors import InputError, MismatchError
from klondike._game.rules import Rules
from klondike._game.sight import Sight
from klondike._players.own_files import is_unchanged
from klondike._stages.settings import shared_name, sight_in
from klondike._stages.stage import Check, Stage
from klondike._store.parquet import (
    BATCH_SIZE,
    Batch,
    Record,
    content_hash,
    has_changed,
    part_of,
    read_batches,
    read_metadata,
    records_in,
    stored_seeds,
    written_hash,
)
from klondike._store.tasks import seeds_in


@dataclass(frozen=True)
class Shard:
    task: Stage
    seeds: range
    results: Path
    name: str  # its path within the results folder

    @property
    def path(self) -> Path:
        return self.results / self.name

    def batches(self, names: Sequence[str] = ()) -> Iterator[Batch]:
        """Its seeds and these columns, or all. It must be what its path says, each seed once."""
        metadata, task = read_metadata(self.path), self.task
        if (task.from_settings(metadata), stored_seeds(metadata)) != (task, self.seeds):
            raise InputError(f"{self.path} holds other records than its name says")
        columns = {name: task.columns[name] for name in ("seed", *(names or task.columns))}
        expected = self.seeds.start
        for batch in read_batches(self.path, columns):
            found = batch["seed"]
            wanted = np.arange(expected, expected + len(found))
            for row in np.flatnonzero((found != wanted) | (wanted >= self.seeds.stop))[:1]:
                right = f"seed {wanted[row]}" if wanted[row] < self.seeds.stop else "none"
                fault = f"the record of seed {found[row]} stands where {right} belongs"
                raise MismatchError(f"{self.path}: {fault}")
            expected += len(found)
            yield batch
        if expected < self.seeds.stop:
            raise MismatchError(f"{self.path}, seed {expected}: its record is missing")

    def content_hash(self) -> str:
        return content_hash(self.batches())

    def fault(self, listed_hash: str | None) -> str | None:
        """Why it cannot be trusted: it is damaged, or not as it was written and listed."""
        try:
            content = self.content_hash()
            is_edited = has_changed(self.path, content)
        except (InputError, MismatchError) as error:
            return str(error)
        if is_edited:
            return f"{self.path} has been changed since it was written"
        if listed_hash not in (None, content):
            return f"{self.path} does not have the hash in shards.csv"
        if listed_hash is None and not written_hash(self.path) and self.task.is_current:
            return f"{self.path} is of the first release, and no listing has its hash"
        return None

    def under_other_budgets(self) -> Iterator["Shard"]:
        """The stored shards that differ from this one only in their budget."""
        for path in sorted(self.path.parents[1].glob(f"budget-[0-9]*/{self.path.name}")):
            if (budget := path.parent.name.removeprefix("budget-")).isdecimal():
                name = path.relative_to(self.results).as_posix()
                yield replace(self, task=replace(self.task, budget=int(budget)), name=name)


class Wins(NamedTuple):
    """One batch of a player's or a solver's results. A deal that is neither is unknown."""

    seeds: NDArray[Any]
    won: NDArray[np.bool_]
    lost: NDArray[np.bool_]

    def first_seed_where(self, holds: NDArray[Any]) -> int | None:
        return int(self.seeds[holds.argmax()]) if holds.any() else None


@dataclass(frozen=True)
class Series:
    task: Stage
    seeds: range
    shard_size: int
    results: Path
    folder: str  # of its shards, within the results folder
    stored_as: Stage | None = None  # the task in those, if they are shared with another variant

    @property
    def shards(self) -> list[Shard]:
        """They are cut from the first seed on, so a longer series has the same whole shards."""
        return list(map(self.shard_from, self.seeds[:: self.shard_size]))

    def shard_from(self, first: int) -> Shard:
        seeds = range(first, min(first + self.shard_size, self.seeds.stop))
        name = f"{self.folder}/{first}-{seeds.stop - 1}.parquet"
        return Shard(self.stored_as or self.task, seeds, self.results, name)

    def batches(self, names: Sequence[str] = (), first: int | None = None) -> Iterator[Batch]:
        """Of its first so many deals. Whatever its shards, two series can be zipped."""
        left = min(first or len(self.seeds), len(self.seeds))
        held: list[Batch] = []
        size = 0
        for batch in (batch for shard in self.shards for batch in shard.batches(names)):
            held.append(batch)
            size += len(batch["seed"])
            while size >= (wanted := min(BATCH_SIZE, left)):
                joined = {name: np.concatenate([each[name] for each in held]) for name in batch}
                yield part_of(joined, slice(wanted))
                held, size, left = (
                    [part_of(joined, slice(wanted, None))],
                    size - wanted,
                    left - wanted,
                )
                if not left:
                    return

    def wins(self, first: int | None = None) -> Iterator[Wins]:
        for batch in self.batches([self.task.wins_column], first):
            yield Wins(batch["seed"], *self.task.won_and_lost(batch))

    def tally(self, *names: str, first: int | None = None) -> dict[str, Counter[Any]]:
        """How often each value of each column comes up. No order of adding can change a count."""
        counts: dict[str, Counter[Any]] = {name: Counter() for name in names}
        for batch in self.batches(names, first):
            for name in names:
                values, times = np.unique(batch[name], return_counts=True)
                decoded = map(self.task.columns[name].decoded, values.tolist())
                counts[name].update(dict(zip(decoded, times.tolist(), strict=True)))
        return counts

    # For the checks

    def sample(self, size: int) -> Iterator[Record]:
        """Records at evenly spaced seeds, so that every part of the range is looked at."""
        deals = len(self.seeds)
        size = min(size, deals)
        wanted = np.array([self.seeds[i * deals // size] for i in range(size)])
        for batch in self.batches():
            first, last = batch["seed"][[0, -1]]
            places = wanted[(first <= wanted) & (wanted <= last)] - first
            yield from records_in(part_of(batch, places), self.task.columns)

    def passed(self, check: str, deals: int) -> Check:
        return Check(check, self.task.variant, self.task.who, deals)

    def mismatch(self, seed: int, fault: str) -> MismatchError:
        shard = next(shard for shard in self.shards if seed in shard.seeds)
        return MismatchError(f"{shard.path}, seed {seed}: {fault}")

    def compare(self, record: Record, found: Mapping[str, Any]) -> None:
        for name, value in found.items():
            if record[name] != value:
                fault = f"{name} is stored as {record[name]}, but the referee finds {value}"
                raise self.mismatch(record["seed"], fault)


def shared_deals(one: Series, other: Series) -> int:
    """Every series of a study starts at the same seed."""
    return min(len(one.seeds), len(other.seeds))


def side_by_side(one: Series, other: Series) -> Iterator[tuple[Wins, Wins]]:
    """The wins of two series, on the deals that both have."""
    deals = shared_deals(one, other)
    return zip(one.wins(deals), other.wins(deals), strict=True)


@dataclass(frozen=True)
class Study:
    """A study's series, whether they are still to be made or were stored long ago."""

    results: Path  # the folder of its tables, figures and report
    settings: Mapping[str, Any]  # its config, as plain data
    series: list[Series]

    def of(self, *stages: type[Stage]) -> list[Series]:
        """The series of these stages."""
        return [each for each in self.series if type(each.task) in stages]

    def in_each_variant(self, stage: type[Stage]) -> list[Series]:
        """As `of`, but one that no sight changes comes again for each variant that shares it."""
        found = []
        for name, series in product(self.rules, self.of(stage)):
            task = series.task
            if task.variant == name:
                found.append(series)
            elif not task.uses_sight and task.variant == self.shared_name(name):
                alias = replace(task, variant=name, sight=self.sight_of(name))
                found.append(replace(series, task=alias, stored_as=task))
        return found

    def sight_of(self, variant: str) -> Sight:
        return sight_in(self.settings["variants"].get(variant, {})).in_effect(self.rules[variant])

    def shared_name(self, variant: str) -> str:
        return shared_name(self.settings["variants"], variant)

    def has_player_of(self, task: Stage) -> bool:
        """Is the task's own player, if it has one, still as the config found it?"""
        entry = self.settings["players"].get(task.player, {})
        return task.source is None or is_unchanged(task.source, entry.get("depends_on"))

    @cached_property
    def rules(self) -> dict[str, Rules]:
        """Of each variant in it, in the order of the config."""
        rules = {each.task.variant: each.task.rules for each in self.series if each.task.rules}
        for name in self._named_variants():  # it may have only records that it shares
            if shared := rules.get(self.shared_name(name)):
                rules.setdefault(name, shared)
        return {name: rules[name] for name in self.settings["variants"] if name in rules} | rules

    @property
    def asked_for(self) -> list[str]:
        """Its variants, less any that is there only as the name on records that another shares."""
        chosen = self.settings["study_variants"]
        return [name for name in self.rules if chosen == "all" or name in chosen]

    def _named_variants(self) -> list[str]:
        """Those that the config asks for by name."""
        if (chosen := self.settings["study_variants"]) != "all":
            return list(chosen)
        sections = [*self.settings.values(), *self.settings["players"].values()]
        entries = (e for each in sections for e in (each if isinstance(each, list) else [each]))
        lists = (entry.get("variants") for entry in entries if isinstance(entry, dict))
        return [name for names in lists if isinstance(names, list) for name in names]

    @property
    def seeds(self) -> range:
        first = self.settings["first_seed"]
        return range(first, first + self.settings["deals"])

    @property
    def shards(self) -> list[Shard]:
        return [shard for series in self.series for shard in series.shards]

    def shard_named(self, name: str) -> Shard | None:
        """It is found without listing them all, of which there may be 100,000."""
        folder, _, file_name = name.rpartition("/")
        series, seeds = self._by_folder.get(folder), seeds_in(file_name)
        if series and seeds and seeds.start in series.seeds[:: series.shard_size]:
            shard = series.shard_from(seeds.start)
            return shard if shard.name == name else None
        return None

    @cached_property
    def _by_folder(self) -> dict[str, Series]:
        return {series.folder: series for series in self.series}
