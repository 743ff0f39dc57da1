"""What a user passes on to Snakemake."""

from pathlib import Path
from typing import Any

from klondike._config.files import parse_overrides
from klondike._game.errors import InputError


def settings_in(snakemake_args: list[str]) -> tuple[list[Path], dict[str, Any]]:
    """Snakemake's own `--configfile` and `--config`, so that they too are checked first."""
    if not snakemake_args:
        return [], {}
    from snakemake.cli import get_argument_parser

    given = get_argument_parser().parse_args(snakemake_args)
    if given.directory:
        raise InputError("choose the results folder with --out, not with Snakemake's --directory")
    return list(map(Path, given.configfile or [])), parse_overrides(given.config or [])
