"""One progress display, driven by Snakemake's log."""

import re
from collections.abc import Iterable

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

_DOING = {
    "compile": "Compiling the engine",
    "openings_shard": "Inspecting layouts",
    "games_shard": "Playing games",
    "solves_shard": "Solving deals",
    "checks": "Checking the records",
    "tables": "Making the tables",
    "figures": "Drawing the figures",
    "report": "Writing the report",
}


def follow(log: Iterable[str]) -> None:
    """A bar on a terminal; elsewhere, one line as each stage begins."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description:22}"), BarColumn(), MofNCompleteColumn()
    begun = set()
    with Progress(
        *columns,
        TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as progress:
        bar = progress.add_task("Planning", total=None)
        for line in log:
            if total := re.fullmatch(r"total +(\d+)\s*", line):
                progress.update(bar, total=int(total[1]))
            elif done := re.match(r"(\d+) of \d+ steps", line):
                progress.update(bar, completed=int(done[1]))
            elif (rule := re.match(r"(?:local)?rule (\w+):", line)) and rule[1] in _DOING:
                progress.update(bar, description=_DOING[rule[1]])
                if not console.is_terminal and rule[1] not in begun:
                    console.print(_DOING[rule[1]])
                begun.add(rule[1])
