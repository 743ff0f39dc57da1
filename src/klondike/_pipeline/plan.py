"""From a config to the series that its study must make."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from klondike._config.model import ENGINES, Config, Games, Solves, Stage
from klondike._game.deal import KLONDIKE
from klondike._game.errors import InputError, MismatchError
from klondike._game.verdicts import HASTY_SOLVERS, Goal
from klondike._players.catalogue import GUIDE, GUIDE_WITHOUT, Player
from klondike._records.identity import record_id
from klondike._records.provenance import read_provenance
from klondike._records.series import Series, folder_for
from klondike._records.study import Study
from klondike._records.tasks import Kind, Task, openings_task

MOST_SHARDS = 100_000


def plan_study(config: Config, results: Path) -> Study:
    solves = list(_solves(config, config.solves))
    solved = {task.variant for task, _ in solves}
    hasty_solves = [
        (replace(task, player=name), stages)
        for task, stages in _solves(config, [config.haste])
        # Under a pass limit, drawing on to fetch a low card would be no advice of anyone's.
        if task.variant in solved and task.played_rules.passes is None and task.is_classic
        for name, ranks in HASTY_SOLVERS.items()
        if config.haste.by_rank or ranks == max(HASTY_SOLVERS.values())
    ]
    goals = [
        (task, stages)
        for goal, stage in (
            (Goal.MOST_HOME, config.most_home),
            (Goal.FEWEST_MOVES, config.fewest_moves),
        )
        for task, stages in _solves(config, [stage], goal)
        if task.variant in solved
    ]
    played = [*_games(config), *solves, *hasty_solves, *goals]
    work = [(Task(Kind.OPENINGS), [Stage.model_construct()]), *_family_openings(played), *played]
    ids = _equivalent_ids(results) | config.earlier_engines
    series = [
        _series(config, replace(task, engine_digest=ids.get(task.engine, "")), stages, results)
        for task, stages in work
    ]
    shards = sum(len(each.seeds[:: each.shard_size]) for each in series)
    if shards > MOST_SHARDS:
        raise InputError(
            f"{config.deals:,} deals make {shards:,} jobs, and the limit is {MOST_SHARDS:,}. "
            f"Raise shard_size ({config.shard_size:,}) or search_shard_size"
        )
    return Study.of(results, config.settings, series)


def _equivalent_ids(results: Path) -> dict[str, str]:
    """A folder keeps its records if they were stored under a fingerprint of today's record ID."""
    try:
        stored = read_provenance(results).engine_digests
    except (InputError, MismatchError):
        return {}
    known = stored.keys() & set(ENGINES)
    return {e: stored[e] for e in known if record_id(e, stored[e]) == record_id(e)}


def _family_openings(
    played: list[tuple[Task, Sequence[Stage]]],
) -> Iterator[tuple[Task, Sequence[Stage]]]:
    """Of as many deals as the variant is played or solved on."""
    most: dict[Task, int] = {}
    for task, stages in played:
        if not task.is_classic:
            openings = openings_task(task.variant, task.played_rules)
            most[openings] = max(most.get(openings, 0), *(stage.at_most for stage in stages))
    return ((task, [Stage.model_construct(at_most=deals)]) for task, deals in most.items())


def _games(config: Config) -> Iterator[tuple[Task, Sequence[Stage]]]:
    guides = [player.name for player in (GUIDE, *GUIDE_WITHOUT.values())]
    entries: list[tuple[Stage, list[str]]] = [
        *((games, games.players) for games in config.games),
        # A guide without a tip is reported only beside the whole guide.
        *((games, [GUIDE.name]) for games in config.games if set(games.players) & set(guides[1:])),
        (config.tips, guides),
        *((own, [name]) for name, own in config.players.items()),
    ]
    selections = [(stage, players, config.variants_of(stage)) for stage, players in entries]
    for variant in config.selected("all"):
        for name, player in config.every_player.items():
            stages = [
                s for s, players, chosen in selections if name in players and variant in chosen
            ]
            rules = config.variants[variant].rules
            if player.source and rules.game != KLONDIKE and config.study_variants == "all":
                # It may have been written for Klondike alone, so it must be asked by name.
                stages = [stage for stage in stages if stage.variants != "all"]
            if stages and player.can_play(rules):
                efforts = [stage.effort for stage in stages if isinstance(stage, Games)]
                effort = None if player.effort is None else max(efforts)
                yield game_task(config, variant, player.at_effort(effort)), stages


def _solves(
    config: Config, entries: list[Solves], goal: Goal = Goal.WIN
) -> Iterator[tuple[Task, Sequence[Stage]]]:
    selections = [(stage, config.variants_of(stage)) for stage in entries]
    for variant in config.selected("all"):
        if stages := [stage for stage, chosen in selections if variant in chosen]:
            yield (
                solve_task(config, variant, max(stage.max_nodes for stage in stages), goal),
                stages,
            )


def _series(config: Config, task: Task, stages: Sequence[Stage], results: Path) -> Series:
    deals = min(max(stage.at_most for stage in stages), config.deals)
    is_slow = task.budget is not None or task.source is not None
    usual = config.search_shard_size if is_slow else config.shard_size
    size = min((stage.shard_size for stage in stages if stage.shard_size), default=usual)
    seeds = range(config.first_seed, config.first_seed + deals)
    return Series(task, seeds, size, results, folder_for(task))


def game_task(config: Config, variant: str, player: Player) -> Task:
    rules = config.variants[variant].rules
    player.check_can_play(variant, rules)
    stream = config.random_stream if player.uses_chance else 0
    return Task(
        Kind.GAMES, variant, rules, player.name, player.effort, stream, source=player.source
    )


def solve_task(config: Config, variant: str, max_nodes: int, goal: Goal = Goal.WIN) -> Task:
    rules, player = config.variants[variant].rules, "" if goal is Goal.WIN else goal.value
    return Task(Kind.SOLVES, variant, rules, player, max_nodes, memory_mb=config.solver_memory_mb)
