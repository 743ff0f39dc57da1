"""`klondike study`, `verify` and `clean`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from klondike._numbers import whole_number
from klondike._sources import PROJECT
from klondike.cli._options import ConfigFile, config_from
from klondike.game._errors import InputError, printable

_MOST_CORES = 100_000


def study(
    config: ConfigFile = None,
    out: Annotated[Path, Option(metavar="DIR", help="The results folder.")] = Path("results"),
    cores: Annotated[str | None, Option(metavar="N", help="Jobs at once.  [default: all]")] = None,
    slurm: Annotated[bool, Option("--slurm", help="Submit the jobs to Slurm.")] = False,
    snakemake_args: Annotated[list[str] | None, Argument(metavar="[-- SNAKEMAKE ARGS]")] = None,
) -> None:
    """Run the whole study, or what is left of it."""
    from klondike.study._plan import Plan
    from klondike.study._publish import check_folder_is_ours, is_published
    from klondike.study._rows import Tables
    from klondike.study._runner import run_study
    from klondike.study._words import headlines

    extra = snakemake_args or []
    jobs = None if cores in (None, "all") else whole_number("--cores", cores, 1, _MOST_CORES)
    plan = Plan(config_from(config, *_settings_in(extra)))
    check_folder_is_ours(out)
    run_study(plan, out, jobs, [*(_slurm_profile() if slurm else []), *extra])
    if is_published(plan, out):
        lines = headlines(Tables.read(out / "tables"))
        width = max(len(what) for what, *_ in lines)
        print()
        for what, rate, interval, deals in lines:
            print(f"{what:{width}}  {rate:>7}  {f'({interval})':20} {deals:>9} deals")
        print(f"\nIntervals are 95%. The report: {printable(str(out / 'report.html'))}")


def verify(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="A study's results.")] = Path("results"),
    shard: Annotated[
        str | None, Option(metavar="PATH", help="Recompute only this shard of shards.csv.")
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Check a finished study's records and tables. Exits 1 on a difference.

    The study is checked against the config stored with it.
    """
    if config:
        config_from(config)
    from klondike.study import _verify

    for line in [_verify.verify_shard(folder, shard)] if shard else _verify.verify(folder):
        print(printable(line), flush=True)


def clean(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="A study's results.")] = Path("results"),
    config: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Keep this config's shards. May be repeated."),
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only list them.")] = False,
) -> None:
    """Delete the shards that neither the current config nor the folder's tables use."""
    from klondike.study._finished import finished_plan
    from klondike.study._plan import Plan
    from klondike.study._upkeep import locked, remove_shard, unused_shards

    plans = [Plan(config_from(file)) for file in config or []] or [Plan(config_from(None))]
    if not (folder / "records").is_dir():
        raise InputError(f"{folder} has no records")
    if (folder / "provenance.json").exists():
        plans.append(finished_plan(folder))
    with locked(folder):
        unused = unused_shards(plans, folder)
        size = sum(path.stat().st_size for path in unused)
        for path in unused:
            print(printable(str(path)))
            if not dry_run:
                remove_shard(path, folder)
    done = "Would delete" if dry_run else "Deleted"
    print(f"{done} {len(unused):,} of its files, {size / 1e6:,.1f} MB.")


def _slurm_profile() -> list[str]:
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("--slurm needs Snakemake's plugin: install klondike-study[slurm]")
    return ["--workflow-profile", str(PROJECT / "profiles" / "slurm")]


def _settings_in(snakemake_args: list[str]) -> tuple[list[Path], dict[str, Any]]:
    """Snakemake's own `--configfile` and `--config`, so that they too are checked first."""
    if not snakemake_args:
        return [], {}
    from snakemake.cli import get_argument_parser

    from klondike.study._config_files import parse_overrides

    given = get_argument_parser().parse_args(snakemake_args)
    if given.directory:
        raise InputError("choose the results folder with --out, not with Snakemake's --directory")
    return list(map(Path, given.configfile or [])), parse_overrides(given.config or [])
