"""The commands that write one file of records: `openings`, `simulate` and `solve`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from klondike._cli.options import (
    Cores,
    DealFile,
    Effort,
    GoalName,
    MaxNodes,
    NumberingName,
    RuleOptions,
    effort_from,
    many_deals,
    node_budget,
    with_rule_options,
    workers_from,
)
from klondike._deals.choice import DealList
from klondike._game.position import Position
from klondike._game.rules import Rules
from klondike._game.verdicts import DEFAULT_MAX_NODES, goal_named
from klondike._io.files import check_writable
from klondike._io.terminal import printable, progress_bar

if TYPE_CHECKING:
    from klondike._records.tasks import Task

Seeds = Annotated[str | None, Option(metavar="FIRST-LAST", help="Both ends are included.")]
Out = Annotated[
    Path, Option(metavar="FILE", help="The file to write: Parquet, or else .csv or .jsonl.")
]


@with_rule_options
def openings(
    *,
    seeds: Seeds = None,
    numbering: NumberingName = None,
    deal: DealFile = None,
    chosen_rules: RuleOptions,
    out: Out,
) -> None:
    """Record the facts of each opening layout."""
    from klondike._records.tasks import openings_task

    settings, variant = chosen_rules.config_and_variant()
    rules = settings.rules_of(variant)
    deals = many_deals(seeds, numbering, deal, partial(_check_fresh, rules), rules)
    _record(
        openings_task(settings.variant_named(variant), rules), deals, deal, out, 1, "Inspecting"
    )


@with_rule_options
def simulate(
    *,
    seeds: Seeds = None,
    numbering: NumberingName = None,
    deal: DealFile = None,
    chosen_rules: RuleOptions,
    player: Annotated[
        str, Option(metavar="NAME", help="Who plays: a name, or FILE.py.")
    ] = "simple",
    effort: Effort = None,
    cores: Cores = "1",
    out: Out,
) -> None:
    """Have a player play each deal, and record how it went."""
    from klondike._pipeline.plan import game_task

    settings, variant = chosen_rules.config_and_variant()
    seated = settings.player_named(player).at_effort(effort_from(effort))
    task = game_task(settings, settings.variant_named(variant), seated)
    deals = many_deals(
        seeds, numbering, deal, partial(_check_playable, "simulate", task), task.played_rules
    )
    _record(task, deals, deal, out, workers_from(cores), "Playing")


@with_rule_options
def solve(
    *,
    seeds: Seeds = None,
    numbering: NumberingName = None,
    deal: DealFile = None,
    chosen_rules: RuleOptions,
    goal: GoalName = None,
    max_nodes: MaxNodes = None,
    cores: Cores = "1",
    out: Out,
) -> None:
    """Decide whether each deal can be won with every card known, or find its best play.

    With no --goal, run again with the same --out and a larger budget to retry only unknown deals.
    """
    from klondike._pipeline.plan import solve_task

    settings, variant = chosen_rules.config_and_variant()
    budget = node_budget(max_nodes, DEFAULT_MAX_NODES)
    task = solve_task(settings, settings.variant_named(variant), budget, goal_named(goal))
    deals = many_deals(
        seeds, numbering, deal, partial(_check_playable, "solve", task), task.played_rules
    )
    _record(task, deals, deal, out, workers_from(cores), "Solving")


def _check_fresh(rules: Rules, position: Position) -> None:
    """Whatever draw its file states, since an opening's record covers each."""
    Position.of(position.fresh_deal("openings")).check_fits(rules)


def _check_playable(command: str, task: "Task", position: Position) -> None:
    position.check_known(command)
    position.check_fits(task.played_rules)


def _record(
    task: "Task", deals: DealList, file: Path | None, out: Path, cores: int, doing: str
) -> None:
    check_writable(out)
    from klondike._records.exports import check_same_kind, parquet_for
    from klondike._records.runs import record_run
    from klondike._records.summary import summary_of

    check_same_kind(out, task.kind)
    with parquet_for(out) as records, progress_bar(doing, len(deals.seeds)) as advance:
        record_run(task, deals, file.name if file else "", records, [out], cores, advance)
        summary = summary_of(records, task)
    print(printable(f"{summary}. Written to {out}"))
