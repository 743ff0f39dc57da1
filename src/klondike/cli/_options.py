"""Options that several commands share, and how they are read."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

from klondike._numbers import whole_number
from klondike.deals._files import read_deals
from klondike.deals._solvitaire import LAST_SEED, deal_from_seed
from klondike.game._deal import Deal
from klondike.game._errors import InputError

if TYPE_CHECKING:
    from klondike.study._config import Config

ConfigFile = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Settings to lay over the defaults.")
]
Seed = Annotated[str | None, Argument(metavar="[SEED]", help="The deal's number.")]
DealFile = Annotated[Path | None, Option("--deal", metavar="FILE", help="Read deals from a file.")]
VariantName = Annotated[
    str, Option("--variant", metavar="NAME", help="A variant from the config, such as turn3.")
]


class NamedDeal(NamedTuple):
    deal: Deal
    title: str
    seed: int | None  # in the study's numbering


def config_from(
    file: Path | None, more: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None
) -> "Config":
    from klondike.study._config_files import load_config

    return load_config([*([file] if file else []), *more], overrides)


def one_deal(seed: str | None, file: Path | None) -> NamedDeal:
    if seed is not None and file is None:
        number = whole_number("a seed", seed.strip(), 0, LAST_SEED)
        return NamedDeal(deal_from_seed(number), f"Deal {number}", number)
    if file is None or seed is not None:
        raise InputError("give either a SEED or --deal FILE")
    deal, *others = read_deals(file)
    if others:
        raise InputError(f"{file} holds {len(others) + 1} deals, and this command takes one")
    return NamedDeal(deal, f"The deal in {file.name}", None)
