"""The commands that write one file of records: `openings`, `simulate` and `solve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from klondike._cli.options import (
    ConfigFile,
    DealFile,
    Effort,
    MaxNodes,
    RuleOptions,
    check_replaceable,
    config_from,
    effort_from,
    node_budget,
    with_rule_options,
)
from klondike._deals.files import read_deals
from klondike._deals.solvitaire import LAST_SEED
from klondike._files import atomically
from klondike._game.errors import InputError, printable
from klondike._numbers import seed_range
from klondike._solver.verdicts import DEFAULT_MAX_NODES
from klondike._startup import skip_pandas

if TYPE_CHECKING:
    from klondike._records.tasks import Task

Seeds = Annotated[str | None, Option(metavar="FIRST-LAST", help="Both ends are included.")]
Out = Annotated[Path, Option(metavar="FILE", help="The Parquet file to write.")]


def openings(
    *, seeds: Seeds = None, deal: DealFile = None, out: Out, config: ConfigFile = None
) -> None:
    """Record the facts of each opening layout."""
    from klondike._records.tasks import Kind, Task

    config_from(config)
    _record(Task(Kind.OPENINGS), seeds, deal, out)


@with_rule_options
def simulate(
    *,
    seeds: Seeds = None,
    deal: DealFile = None,
    chosen_rules: RuleOptions,
    player: Annotated[
        str, Option(metavar="NAME", help="Who plays: a name, or FILE.py.")
    ] = "simple",
    effort: Effort = None,
    out: Out,
) -> None:
    """Have a player play each deal, and record how it went."""
    from klondike._pipeline.plan import game_task

    settings, variant = chosen_rules.config_and_variant()
    seated = settings.player_named(player).at_effort(effort_from(effort))
    task = game_task(settings, settings.variant_named(variant), seated)
    _record(task, seeds, deal, out)


@with_rule_options
def solve(
    *,
    seeds: Seeds = None,
    deal: DealFile = None,
    chosen_rules: RuleOptions,
    max_nodes: MaxNodes = None,
    out: Out,
) -> None:
    """Decide whether each deal can be won with every card known.

    Run again with the same --out and a larger budget to retry only the unknown deals.
    """
    from klondike._pipeline.plan import solve_task

    settings, variant = chosen_rules.config_and_variant()
    task = solve_task(
        settings, settings.variant_named(variant), node_budget(max_nodes, DEFAULT_MAX_NODES)
    )
    _record(task, seeds, deal, out)


def _record(task: "Task", seeds: str | None, file: Path | None, out: Path) -> None:
    if (seeds is None) == (file is None):
        raise InputError("give either --seeds FIRST-LAST or --deal FILE")
    deals = read_deals(file) if file else seed_range(seeds or "", 0, LAST_SEED)
    check_replaceable(out, b"PAR1", "a Parquet file")

    if not task.source:
        skip_pandas()
    from klondike._records.compute import record_deals, record_seeds
    from klondike._records.summary import summary_of

    _check_same_kind(out, task)
    with atomically(out) as draft:
        if isinstance(deals, range):
            record_seeds(task, deals, draft, earlier=[out])
        elif file:
            record_deals(task, deals, file.name, draft, earlier=[out])
    print(printable(f"{summary_of(out, task.kind)}. Written to {out}"))


def _check_same_kind(out: Path, task: "Task") -> None:
    from klondike._records.reader import read_metadata

    if out.exists() and out.stat().st_size:
        try:
            kind = read_metadata(out)["kind"]
        except InputError as error:
            raise InputError(f"{error}, so it is left alone") from error
        if kind != task.kind:
            raise InputError(f"{out} holds {kind}, not {task.kind}, so it is left alone")
