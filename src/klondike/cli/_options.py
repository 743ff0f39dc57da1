"""Options that several commands share, and how they are read."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from klondike._numbers import whole_number
from klondike.deals._choice import ChosenDeal, deal_in_file, numbered_deal
from klondike.deals._numberings import NUMBERINGS, STUDY_NUMBERING
from klondike.game._errors import InputError
from klondike.players._catalogue import MOST_EFFORT
from klondike.solver._verdicts import MOST_NODES

if TYPE_CHECKING:
    from klondike.study._config import Config

_TRIAL = "from-options"

ConfigFile = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Settings to lay over the defaults.")
]
Seed = Annotated[str | None, Argument(metavar="[SEED]", help="The deal's number.")]
NumberingName = Annotated[
    str | None,
    Option("--numbering", metavar="NAME", help=f"Whose number SEED is: {', '.join(NUMBERINGS)}."),
]
DealFile = Annotated[Path | None, Option("--deal", metavar="FILE", help="Read deals from a file.")]
Place = Annotated[str | None, Option(metavar="N", help="Which of the file's deals, from 1.")]
VariantName = Annotated[
    str, Option("--variant", metavar="NAME", help="A variant from the config, such as turn3.")
]
Draw = Annotated[str | None, Option(metavar="N", help="Change the variant's draw.")]
Passes = Annotated[str | None, Option(metavar="N", help="Change its passes; or unlimited.")]
Returns = Annotated[bool | None, Option("--returns/--no-returns", help="Change its returns.")]
ScoringName = Annotated[str | None, Option("--scoring", metavar="NAME", help="Change its scoring.")]
Effort = Annotated[str | None, Option(metavar="N", help="The planner's samples.")]
MaxNodes = Annotated[
    str | None, Option("--max-nodes", metavar="N", help="The solver's budget for one deal.")
]


def config_from(
    file: Path | None, more: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None
) -> "Config":
    from klondike.study._config_files import load_config

    return load_config([*([file] if file else []), *more], overrides)


def config_and_variant(
    file: Path | None,
    variant: str,
    draw: str | None,
    passes: str | None,
    returns: bool | None,
    scoring: str | None,
) -> tuple["Config", str]:
    """Rules given as options make a new variant, whose records cannot pass for the old one's."""
    config = config_from(file)
    given = {"draw": draw, "passes": passes, "returns": returns, "scoring": scoring}
    changes = {rule: value for rule, value in given.items() if value is not None}
    if not changes:
        return config, variant
    rules = config.variants[config.variant_named(variant)].model_dump() | changes
    return config_from(file, overrides={"variants": {_TRIAL: rules}}), _TRIAL


def node_budget(text: str | None, default: int) -> int:
    return default if text is None else whole_number("--max-nodes", text, 1, MOST_NODES)


def effort_from(text: str | None) -> int | None:
    return None if text is None else whole_number("--effort", text, 0, MOST_EFFORT)


def one_deal(
    seed: str | None, numbering: str | None, file: Path | None, place: str | None
) -> ChosenDeal:
    if seed is not None and file is None and place is None:
        return numbered_deal(seed, STUDY_NUMBERING if numbering is None else numbering)
    if file is not None and seed is None and numbering is None:
        return deal_in_file(file, place)
    raise InputError(
        "give either a SEED or --deal FILE. --numbering goes with one, --place with the other"
    )


def check_replaceable(out: Path, mark: bytes, kind: str) -> None:
    """A file is replaced only if its start shows that it is of the kind to be written."""
    if out.exists() and not out.is_file():
        raise InputError(f"the output must name a file, and {out} is not one")
    if out.exists() and out.stat().st_size:
        with out.open("rb") as file:
            if mark not in file.read(200):
                raise InputError(f"{out} exists and is not {kind}, so it is left alone")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not folder.is_dir():
        raise InputError(f"cannot write {out}: {folder} is not a folder")
