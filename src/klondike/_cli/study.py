"""`klondike study`, `verify` and `clean`."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from klondike._cli.options import ConfigFile, config_from, cores_from, results_folder
from klondike._game.errors import InputError
from klondike._io.terminal import printable

ResultsFolder = Annotated[
    Path | None, Argument(metavar="[DIR]", help="A study's results.  [default: results]")
]


def study(
    config: ConfigFile = None,
    out: Annotated[Path, Option(metavar="DIR", help="The results folder.")] = Path("results"),
    cores: Annotated[str | None, Option(metavar="N", help="Jobs at once.  [default: all]")] = None,
    slurm: Annotated[bool, Option("--slurm", help="Submit the jobs to Slurm.")] = False,
    snakemake_args: Annotated[list[str] | None, Argument(metavar="[-- SNAKEMAKE ARGS]")] = None,
) -> None:
    """Run the whole study, or what is left of it."""
    from klondike._analysis.tables import Tables
    from klondike._report.headlines import summary_text
    from klondike._study.outputs import is_published
    from klondike._study.plan import plan_study
    from klondike._study.runner import read_arguments, run_study

    given = read_arguments(snakemake_args or [], out)
    jobs = cores_from("all" if cores is None else cores)
    planned = plan_study(config_from(config, given.config_files, given.overrides), out)
    if slurm and not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("--slurm needs Snakemake's plugin: install klondike-study[slurm]")
    if status := run_study(planned, jobs, slurm, given.words):
        raise Exit(2 if status == 2 else 1)
    if not given.words or (not given.is_dry_run and is_published(planned)):
        print(f"\n{summary_text(Tables.of(planned))}")
        print(f"The report: {printable(str(out / 'report.html'))}")


def verify(
    folder: ResultsFolder = None,
    shard: Annotated[
        str | None, Option(metavar="PATH", help="Recompute only this shard of shards.csv.")
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Check a finished study's records, tables, figures and report. Exits 1 on a difference.

    The study is checked against the config stored with it.
    """
    from klondike._study.verify import verify, verify_shard

    if config:
        config_from(config)
        print("--config has no effect here: a study is checked by its own.", file=sys.stderr)
    results = results_folder(folder)
    for line in [verify_shard(results, shard)] if shard else verify(results):
        print(printable(line), flush=True)


def clean(
    folder: ResultsFolder = None,
    config: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Keep this config's shards too. May be repeated."),
    ] = None,
    unfinished: Annotated[
        bool, Option("--unfinished", help="Give up the runs that were begun and not finished.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only list them.")] = False,
) -> None:
    """Delete the shards that no config, table or unfinished run uses."""
    from klondike._study.folder import locked, remove_shard, unused_shards
    from klondike._study.plan import give_up_unfinished, plan_study, unfinished_plans

    results = results_folder(folder)
    configs = [config_from(file) for file in (None, *(config or []))]
    if not (results / "records").is_dir():
        raise InputError(f"{results} has no records")
    with locked(results):
        kept = [plan_study(each, results) for each in configs]
        unused = unused_shards(results, kept if unfinished else kept + unfinished_plans(results))
        if unfinished and not dry_run:
            give_up_unfinished(results)
        size = sum(path.stat().st_size for path in unused)
        for path in unused:
            print(printable(str(path)))
            if not dry_run:
                remove_shard(path, results)
    done = "Would delete" if dry_run else "Deleted"
    print(f"{done} {len(unused):,} of its files, {size / 1e6:,.1f} MB.")
