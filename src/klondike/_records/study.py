"""A study's series, whether they are still to be made or were stored long ago."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, Self

from klondike._game.rules import Rules
from klondike._game.verdicts import Goal
from klondike._players.catalogue import GUIDE_WITHOUT
from klondike._records.series import SHARD_FILE, Series, Shard
from klondike._records.tasks import Kind

_WITHOUT_A_TIP = {player.name for player in GUIDE_WITHOUT.values()}


@dataclass(frozen=True)
class Study:
    results: Path  # the folder of its tables, figures and report
    settings: Mapping[str, Any]  # its config, as plain data
    series: list[Series]
    rules: Mapping[str, Rules]  # of each variant in it

    @classmethod
    def of(cls, results: Path, settings: Mapping[str, Any], series: list[Series]) -> Self:
        rules = {each.task.variant: each.task.rules for each in series if each.task.rules}
        catalogue = [name for name in settings.get("variants", ()) if name in rules]
        return cls(results, settings, series, {name: rules[name] for name in catalogue} | rules)

    def only(self, series: Iterable[Series]) -> Self:
        wanted = set(series)
        return replace(self, series=[each for each in self.series if each in wanted])

    @property
    def openings(self) -> Series:
        """Under classic rules."""
        (series,) = (each for each in self._of(Kind.OPENINGS) if each.task.is_classic)
        return series

    @property
    def family_openings(self) -> list[Series]:
        return [each for each in self._of(Kind.OPENINGS) if not each.task.is_classic]

    @property
    def games(self) -> list[Series]:
        return [each for each in self._of(Kind.GAMES) if each.task.player not in _WITHOUT_A_TIP]

    @property
    def games_without_a_tip(self) -> list[Series]:
        return [each for each in self._of(Kind.GAMES) if each.task.player in _WITHOUT_A_TIP]

    @property
    def solves(self) -> list[Series]:
        return [each for each in self._of(Kind.SOLVES) if not each.task.player]

    def solves_for(self, goal: Goal) -> list[Series]:
        return [each for each in self._of(Kind.SOLVES) if each.task.player == goal]

    @property
    def hasty_solves(self) -> list[Series]:
        return [each for each in self.series if each.task.hurried_ranks]

    @property
    def shards(self) -> list[Shard]:
        return [shard for series in self.series for shard in series.shards]

    def shard_named(self, name: str) -> Shard | None:
        """Found without listing them all."""
        path = PurePosixPath(name)
        series, ends = self._by_folder.get(str(path.parent)), SHARD_FILE.fullmatch(path.name)
        if series and ends and int(ends["first"]) in series.seeds[:: series.shard_size]:
            shard = series.shard_from(int(ends["first"]))
            return shard if shard.name == name else None
        return None

    @cached_property
    def _by_folder(self) -> dict[str, Series]:
        return {series.folder: series for series in self.series}

    def _of(self, kind: Kind) -> list[Series]:
        return [series for series in self.series if series.task.kind is kind]
