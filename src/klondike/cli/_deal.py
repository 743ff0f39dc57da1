"""`klondike deal`."""

from typing import Annotated

from typer import Option

from klondike.cli._options import ConfigFile, DealFile, Seed, config_from, one_deal
from klondike.deals._files import WRITERS
from klondike.game._errors import pick_name


def deal(
    seed: Seed = None,
    deal: DealFile = None,
    format: Annotated[str, Option(metavar="NAME", help=", ".join(WRITERS) + ".")] = "text",
    config: ConfigFile = None,
) -> None:
    """Print a deal, face-down cards and all."""
    if config:
        config_from(config)
    write = WRITERS[pick_name("format", format, WRITERS)]
    print(write(one_deal(seed, deal).deal))
