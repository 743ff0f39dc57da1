"""The commands that write one file of records: `openings`, `simulate` and `solve`.

The study's own shards are made by these very commands, with `--shard-of`.
"""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from klondike._cli.options import (
    Cores,
    Effort,
    FileOptions,
    GoalName,
    MaxNodes,
    NumberingName,
    RuleOptions,
    effort_from,
    many_deals,
    node_budget,
    with_shared_options,
    workers_from,
)
from klondike._deals.choice import DealList
from klondike._game.errors import InputError, pick_name
from klondike._game.position import Position
from klondike._game.rules import Rules
from klondike._game.verdicts import DEFAULT_MAX_NODES, HASTY_SOLVERS, SOLVER, Goal, goal_named
from klondike._io.files import check_writable
from klondike._io.terminal import printable, progress_bar

if TYPE_CHECKING:
    from klondike._stages.stage import Stage

Seeds = Annotated[
    str | None, Option(metavar="FIRST-LAST", help="Both ends are included. Or a file of seeds.")
]
Out = Annotated[
    Path, Option(metavar="FILE", help="The file to write: Parquet, or else .csv or .jsonl.")
]
Replace = Annotated[bool, Option("--replace", help="Replace other records that --out holds.")]

# A run's plan, which stands in for the config. Only the workflow's rules give it.
ShardOf = Annotated[Path | None, Option(hidden=True)]


@with_shared_options
def openings(
    *,
    seeds: Seeds = None,
    numbering: NumberingName = None,
    file: FileOptions,
    chosen_rules: RuleOptions,
    out: Out,
    replace: Replace = False,
    shard_of: ShardOf = None,
) -> None:
    """Record the facts of each opening layout."""
    from klondike._stages.openings import openings_task

    if shard_of:
        _record_shard(shard_of, out, seeds, chosen_rules.variant or "", "", None)
        return
    config, variant = chosen_rules.config_and_variant()
    rules = config.rules_of(variant)
    deals = many_deals(seeds, numbering, file, partial(_check_fresh, rules), rules)
    if rules.is_classic and chosen_rules != RuleOptions(chosen_rules.config):
        print(
            "These rules have no effect: all classic variants have the same openings.",
            file=sys.stderr,
        )
    else:
        chosen_rules.note_if_sight_is_given("an opening is the same under every sight")
    _record(openings_task(config.variant_named(variant), rules), deals, file.deal, out, replace, 1)


@with_shared_options
def simulate(
    *,
    seeds: Seeds = None,
    numbering: NumberingName = None,
    file: FileOptions,
    chosen_rules: RuleOptions,
    player: Annotated[
        str, Option(metavar="NAME", help="Who plays: a name, or FILE.py.")
    ] = "simple",
    effort: Effort = None,
    cores: Cores = "1",
    out: Out,
    replace: Replace = False,
    shard_of: ShardOf = None,
) -> None:
    """Have a player play each deal, and record how it went."""
    from klondike._stages.games import games_task

    if shard_of:
        _record_shard(shard_of, out, seeds, chosen_rules.variant, player, effort_from(effort))
        return
    config, variant = chosen_rules.config_and_variant()
    seated = config.player_named(player).at_effort(effort_from(effort))
    if not seated.uses_sight:
        chosen_rules.note_if_sight_is_given(f"{seated.name} sees only the face-up cards")
    task = games_task(seated, config.variant_named(variant), config)
    check = partial(_check_playable, "simulate", task.played_rules)
    deals = many_deals(seeds, numbering, file, check, task.played_rules)
    _record(task, deals, file.deal, out, replace, workers_from(cores))


@with_shared_options
def solve(
    *,
    seeds: Seeds = None,
    numbering: NumberingName = None,
    file: FileOptions,
    chosen_rules: RuleOptions,
    goal: GoalName = None,
    solver: Annotated[
        str, Option(metavar="NAME", help=f"Or one that hurries: {', '.join(HASTY_SOLVERS)}.")
    ] = SOLVER,
    max_nodes: MaxNodes = None,
    cores: Cores = "1",
    out: Out,
    replace: Replace = False,
    shard_of: ShardOf = None,
) -> None:
    """Decide whether each deal can be won with every card known, or find its best play.

    With no --goal, run again with the same --out and a larger budget to retry only unknown deals.
    """
    from klondike._stages import stage_for
    from klondike._stages.solves import Solves

    nodes, aim = node_budget(max_nodes, DEFAULT_MAX_NODES), goal_named(goal)
    solver = pick_name("solver", solver, (SOLVER, *HASTY_SOLVERS))
    if solver != SOLVER and aim is not Goal.WIN:
        raise InputError(f"{solver} seeks only a win, so it takes no other --goal")
    player = solver if solver != SOLVER else "" if aim is Goal.WIN else aim.value
    if shard_of:
        _record_shard(shard_of, out, seeds, chosen_rules.variant, player, nodes)
        return
    config, variant = chosen_rules.config_and_variant()
    variant, rules = config.variant_named(variant), config.rules_of(variant)
    if solver != SOLVER and (rules.passes or not rules.is_classic):
        raise InputError(f"{solver} needs classic rules with unlimited passes. These are: {rules}")
    chosen_rules.note_if_sight_is_given("the solver sees every card")
    stage = stage_for(Solves.kind, variant, player)
    task = stage(stage.kind, variant, rules, player, nodes, memory_mb=config.solver_memory_mb)
    deals = many_deals(seeds, numbering, file, partial(_check_playable, "solve", rules), rules)
    _record(task, deals, file.deal, out, replace, workers_from(cores))


def _check_fresh(rules: Rules, position: Position) -> None:
    """Whatever draw its file states will do, since an opening's record covers each."""
    Position.of(position.fresh_deal("openings")).check_fits(rules)


def _check_playable(command: str, rules: Rules, position: Position) -> None:
    position.check_known(command)
    position.check_fits(rules)


def _record(
    task: "Stage", deals: DealList, file: Path | None, out: Path, may_replace: bool, cores: int
) -> None:
    check_writable(out)
    from klondike._stages.out_file import OutFile

    out_file = OutFile(out, task, deals.in_order(), file.name if file else "", may_replace)
    with progress_bar(task.doing, len(deals.seeds)) as advance:
        summary = out_file.write(cores, advance)
    print(printable(summary))


def _record_shard(
    plan: Path, out: Path, seeds: str | None, variant: str | None, player: str, budget: int | None
) -> None:
    """The plan has the whole task, with its record ID. The command must have asked for that one."""
    from klondike._study.plan import read_plan
    from klondike._study.shards import cost_so_far, make_shard, shard_at

    study = read_plan(plan)
    shard = shard_at(study, out)
    task, ends = shard.task, f"{shard.seeds[0]}-{shard.seeds[-1]}"
    if (seeds, variant, player, budget) != (ends, task.variant, task.player, task.budget):
        raise InputError(f"{out} is to hold other records than this command makes")
    make_shard(study, out)
    print(cost_so_far(), file=sys.stderr)
