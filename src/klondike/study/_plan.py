"""From a config to the files that the study must make."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from klondike._sources import KERNEL_SOURCES, PROJECT, digest, source_digest
from klondike.game._errors import InputError
from klondike.players._catalogue import GUIDE, GUIDE_WITHOUT, Player
from klondike.solver._verdicts import HASTY_SOLVER
from klondike.study._config import Config, Games, Solves, Stage
from klondike.study._series import Series, Shard
from klondike.study._tasks import OPENINGS, Kind, Task

WORK = Path(".work")
PUBLISHED_FIGURES = PROJECT / "workflow" / "published.yaml"

MOST_SHARDS = 100_000


class Plan:
    """Paths are relative to the results folder. Each holds a digest of all that decides it."""

    def __init__(self, config: Config, engine_digests: Mapping[str, str] | None = None) -> None:
        """The digests are those of a finished study, to find records that older code made."""
        self.config = config
        self._engine_digests = engine_digests or config.earlier_engines
        self.openings = self._series(OPENINGS, [Stage.model_construct()])
        self.games = self._games()
        self.solves = self._solves(config.solves)
        self.hasty_solves = [
            replace(series, task=replace(series.task, player=HASTY_SOLVER))
            for series in self._solves([config.haste])
            if series.task.variant in {solved.task.variant for solved in self.solves}
            # Under a pass limit, drawing on to fetch a low card would be no advice of anyone's.
            if config.variants[series.task.variant].passes is None
        ]
        self.series = [self.openings, *self.games, *self.solves, *self.hasty_solves]
        shards = sum(-(-len(series.seeds) // series.shard_size) for series in self.series)
        if shards > MOST_SHARDS:
            raise InputError(
                f"{config.deals:,} deals make {shards:,} jobs, and the limit is {MOST_SHARDS:,}. "
                f"Raise shard_size ({config.shard_size:,}) or search_shard_size"
            )

    @cached_property
    def shards(self) -> list[Shard]:
        return [shard for series in self.series for shard in series.shards]

    @cached_property
    def checks(self) -> Path:
        """Every later stage follows from this one, so it answers for the code that they share."""
        shards = [str(shard.path) for shard in self.shards]
        sources = source_digest(*KERNEL_SOURCES, "deals", "study", "study/_checks")
        return WORK / f"checks-{digest(shards, self.config.referee.model_dump(), sources)}"

    @cached_property
    def tables(self) -> Path:
        published = PUBLISHED_FIGURES.read_text(encoding="utf-8")
        sources = source_digest("study/_tables")
        return WORK / f"tables-{digest(self.checks.name, published, sources)}"

    @cached_property
    def figures(self) -> Path:
        return WORK / f"figures-{digest(self.tables.name, source_digest('study/_figures'))}"

    @cached_property
    def report(self) -> Path:
        sources = source_digest("study/_report")
        return WORK / f"report-{digest(self.figures.name, self.config.settings, sources)}"

    def _games(self) -> list[Series]:
        config = self.config
        guides = [player.name for player in (GUIDE, *GUIDE_WITHOUT.values())]
        entries: list[tuple[Stage, list[str]]] = [
            *((games, games.players) for games in config.games),
            (config.tips, guides),
        ]
        entries += [(own, [name]) for name, own in config.players.items()]
        series = []
        for variant in config.selected("all"):
            rules = config.variants[variant].rules
            for name, player in config.every_player.items():
                stages = [
                    stage
                    for stage, players in entries
                    if name in players and variant in config.selected(stage.variants)
                ]
                if stages and player.can_play(rules):
                    efforts = [stage.effort for stage in stages if isinstance(stage, Games)]
                    effort = None if player.effort is None else max(efforts)
                    task = game_task(config, variant, player.at_effort(effort))
                    series.append(self._series(task, stages))
        return series

    def _solves(self, entries: list[Solves]) -> list[Series]:
        config, series = self.config, []
        for variant in config.selected("all"):
            if stages := [s for s in entries if variant in config.selected(s.variants)]:
                task = solve_task(config, variant, max(stage.max_nodes for stage in stages))
                series.append(self._series(task, stages))
        return series

    def _series(self, task: Task, stages: Sequence[Stage]) -> Series:
        config = self.config
        task = replace(task, engine_digest=self._engine_digests.get(task.engine, ""))
        deals = min(max(stage.at_most for stage in stages), config.deals)
        is_slow = task.budget is not None or task.source is not None
        usual = config.search_shard_size if is_slow else config.shard_size
        size = min((stage.shard_size for stage in stages if stage.shard_size), default=usual)
        return Series(task, range(config.first_seed, config.first_seed + deals), size)


def game_task(config: Config, variant: str, player: Player) -> Task:
    rules = config.variants[variant].rules
    player.check_can_play(variant, rules)
    stream = config.random_stream if player.uses_chance else 0
    return Task(
        Kind.GAMES, variant, rules, player.name, player.effort, stream, source=player.source
    )


def solve_task(config: Config, variant: str, max_nodes: int) -> Task:
    rules = config.variants[variant].rules
    return Task(Kind.SOLVES, variant, rules, budget=max_nodes, memory_mb=config.solver_memory_mb)
