"""The commands that write one file of records: `openings`, `simulate` and `solve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from klondike._numbers import seed_range
from klondike.cli._options import (
    ConfigFile,
    DealFile,
    Draw,
    Effort,
    MaxNodes,
    Passes,
    Returns,
    ScoringName,
    VariantName,
    check_replaceable,
    config_and_variant,
    config_from,
    effort_from,
    node_budget,
)
from klondike.deals._files import read_deals
from klondike.deals._solvitaire import LAST_SEED
from klondike.game._errors import InputError, printable
from klondike.solver._verdicts import DEFAULT_MAX_NODES

if TYPE_CHECKING:
    from klondike.study._tasks import Task

Seeds = Annotated[str | None, Option(metavar="FIRST-LAST", help="Both ends are included.")]
Out = Annotated[Path, Option(metavar="FILE", help="The Parquet file to write.")]


def openings(
    *, seeds: Seeds = None, deal: DealFile = None, out: Out, config: ConfigFile = None
) -> None:
    """Record the facts of each opening layout."""
    from klondike.study._tasks import OPENINGS

    config_from(config)
    _record(OPENINGS, seeds, deal, out)


def simulate(
    *,
    seeds: Seeds = None,
    deal: DealFile = None,
    variant: VariantName = "turn1",
    draw: Draw = None,
    passes: Passes = None,
    returns: Returns = None,
    scoring: ScoringName = None,
    player: Annotated[
        str, Option(metavar="NAME", help="Who plays: a name, or FILE.py.")
    ] = "simple",
    effort: Effort = None,
    out: Out,
    config: ConfigFile = None,
) -> None:
    """Have a player play each deal, and record how it went."""
    from klondike.study._plan import game_task

    settings, variant = config_and_variant(config, variant, draw, passes, returns, scoring)
    seated = settings.player_named(player).at_effort(effort_from(effort))
    task = game_task(settings, settings.variant_named(variant), seated)
    _record(task, seeds, deal, out)


def solve(
    *,
    seeds: Seeds = None,
    deal: DealFile = None,
    variant: VariantName = "turn1",
    draw: Draw = None,
    passes: Passes = None,
    returns: Returns = None,
    scoring: ScoringName = None,
    max_nodes: MaxNodes = None,
    out: Out,
    config: ConfigFile = None,
) -> None:
    """Decide whether each deal can be won with every card known.

    Run again with the same --out and a larger budget to retry only the unknown deals.
    """
    from klondike.study._plan import solve_task

    settings, variant = config_and_variant(config, variant, draw, passes, returns, scoring)
    task = solve_task(
        settings, settings.variant_named(variant), node_budget(max_nodes, DEFAULT_MAX_NODES)
    )
    _record(task, seeds, deal, out)


def _record(task: "Task", seeds: str | None, file: Path | None, out: Path) -> None:
    if (seeds is None) == (file is None):
        raise InputError("give either --seeds FIRST-LAST or --deal FILE")
    deals = read_deals(file) if file else seed_range(seeds or "", 0, LAST_SEED)
    check_replaceable(out, b"PAR1", "a Parquet file")

    from klondike.study._compute import record_deals, record_seeds
    from klondike.study._summary import summary_of

    if isinstance(deals, range):
        record_seeds(task, deals, out, earlier=[out])
    elif file:
        record_deals(task, deals, file.name, out, earlier=[out])
    print(printable(f"{summary_of(out, task.kind)}. Written to {out}"))
