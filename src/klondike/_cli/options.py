"""Options that several commands share, and how they are read."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from klondike._deals.choice import (
    ChosenPosition,
    DealList,
    deals_in_file,
    numbered_deal,
    numbered_deals,
    position_in_file,
)
from klondike._deals.numberings import NUMBERINGS
from klondike._game.deal import FAMILY
from klondike._game.errors import InputError
from klondike._game.position import Position
from klondike._game.rules import Build, Rules, Spaces
from klondike._game.verdicts import MOST_NODES
from klondike._io.numbers import whole_number
from klondike._players.catalogue import MOST_EFFORT

if TYPE_CHECKING:
    from klondike._config.model import Config

_TRIAL = "from-options"
_MOST_CORES = 100_000

ConfigFile = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Settings to lay over the defaults.")
]
Seed = Annotated[str | None, Argument(metavar="[SEED]", help="The deal's number.")]
NumberingName = Annotated[
    str | None,
    Option(
        "--numbering", metavar="NAME", help=f"Whose numbers the seeds are: {', '.join(NUMBERINGS)}."
    ),
]
DealFile = Annotated[
    Path | None, Option("--deal", metavar="FILE", help="Read deals or positions from a file.")
]
Place = Annotated[str | None, Option(metavar="N", help="Which of the file's deals, from 1.")]
MovesFile = Annotated[Path | None, Option("--moves", metavar="FILE", help="A saved game.")]
Cores = Annotated[str, Option("--cores", metavar="N", help="Processes to use; or all.")]
Effort = Annotated[str | None, Option(metavar="N", help="How long the planner thinks.")]
GoalName = Annotated[
    str | None,
    Option(
        "--goal",
        metavar="NAME",
        help="The solver's: win, most-home or fewest-moves.  [default: win]",
    ),
]
MaxNodes = Annotated[
    str | None, Option("--max-nodes", metavar="N", help="The solver's budget for one deal.")
]


def config_from(
    file: Path | None, more: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None
) -> "Config":
    from klondike._config.files import load_config

    return load_config([*([file] if file else []), *more], overrides)


@dataclass(frozen=True)
class RuleOptions:
    """The options that choose the rules. Each after the first two is a key of a variant."""

    config: ConfigFile = None
    variant: Annotated[
        str, Option(metavar="NAME", help="A variant from the config, such as turn3.")
    ] = "turn1"
    draw: Annotated[str | None, Option(metavar="N", help="Change the variant's draw.")] = None
    passes: Annotated[str | None, Option(metavar="N", help="Change its passes; or unlimited.")] = (
        None
    )
    returns: Annotated[
        bool | None, Option("--returns/--no-returns", help="Change its returns.")
    ] = None
    scoring: Annotated[str | None, Option(metavar="NAME", help="Change its scoring.")] = None
    game: Annotated[
        str | None, Option(metavar="NAME", help=f"Change its game: {', '.join(FAMILY)}.")
    ] = None
    build: Annotated[
        str | None,
        Option(metavar="NAME", help=f"Change how columns are built: {', '.join(Build)}."),
    ] = None
    spaces: Annotated[
        str | None, Option(metavar="NAME", help=f"Change what enters a space: {', '.join(Spaces)}.")
    ] = None

    def config_and_variant(self) -> tuple["Config", str]:
        """Changed rules make a new variant, whose records cannot pass for the old one's."""
        config = config_from(self.config)
        given = [entry for entry in vars(self).items() if entry[0] not in ("config", "variant")]
        changes = {rule: value for rule, value in given if value is not None}
        if not changes:
            return config, self.variant
        rules = config.variants[config.variant_named(self.variant)].model_dump() | changes
        try:
            return config_from(self.config, overrides={"variants": {_TRIAL: rules}}), _TRIAL
        except InputError as error:
            where = rf"--config, at variants\.{_TRIAL}[\w.]*"
            raise InputError(
                re.sub(where, f"{self.variant} with these options", str(error))
            ) from error


def with_rule_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of RuleOptions in place of the command's `chosen_rules`."""
    shared = inspect.signature(RuleOptions).parameters
    parameters = [
        spliced.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for own in inspect.signature(command).parameters.values()
        for spliced in (shared.values() if own.annotation is RuleOptions else [own])
    ]

    @wraps(command)
    def run(**given: Any) -> None:
        command(chosen_rules=RuleOptions(**{name: given.pop(name) for name in shared}), **given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def as_options(given: Mapping[str, object]) -> Iterator[str]:
    """To be passed on to others, so a file has its name alone."""
    for name, value in given.items():
        if isinstance(value, bool):
            yield f"--{name}" if value else f"--no-{name}"
        elif value is not None:
            yield from (f"--{name}", value.name if isinstance(value, Path) else str(value))


def results_folder(given: Path | None) -> Path:
    """By default `results`, or the working folder if that is a study's itself."""
    is_inside = not Path("results").is_dir() and Path("shards.csv").is_file()
    return given or Path("." if is_inside else "results")


def node_budget(text: str | None, default: int) -> int:
    return default if text is None else whole_number("--max-nodes", text, 1, MOST_NODES)


def effort_from(text: str | None) -> int | None:
    return None if text is None else whole_number("--effort", text, 0, MOST_EFFORT)


def cores_from(text: str) -> int | None:
    """None is all."""
    return None if text.strip().lower() == "all" else whole_number("--cores", text, 1, _MOST_CORES)


def workers_from(text: str) -> int:
    """Never more than this machine has cores, since each takes memory."""
    if (asked := cores_from(text)) == 1:
        return 1
    from joblib import cpu_count

    return min(asked or _MOST_CORES, int(cpu_count()))


def many_deals(
    seeds: str | None,
    numbering: str | None,
    file: Path | None,
    check: Callable[[Position], object],
    rules: Rules,
) -> DealList:
    """`check` may refuse a position of the file."""
    if seeds is not None and file is None:
        return numbered_deals(seeds, numbering, rules)
    if file is not None and seeds is None and numbering is None:
        return deals_in_file(file, check, rules)
    raise InputError("give either --seeds FIRST-LAST or --deal FILE. --numbering goes with --seeds")


def one_deal(
    seed: str | None, numbering: str | None, file: Path | None, place: str | None, rules: Rules
) -> ChosenPosition:
    if seed is not None and file is None and place is None:
        return numbered_deal(seed, numbering, rules)
    if file is not None and seed is None and numbering is None:
        return position_in_file(file, place, rules)
    raise InputError(
        "give either a SEED or --deal FILE. --numbering goes with one, --place with the other"
    )


def check_replaceable(out: Path, mark: bytes, kind: str) -> None:
    """A file is replaced only if its start shows that it is of the kind to be written."""
    check_writable(out)
    if out.exists() and out.stat().st_size:
        with out.open("rb") as file:
            if mark not in file.read(200):
                raise InputError(f"{out} exists and is not {kind}, so it is left alone")


def check_writable(out: Path) -> None:
    if out.exists() and not out.is_file():
        raise InputError(f"the output must name a file, and {out} is not one")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not folder.is_dir():
        raise InputError(f"cannot write {out}: {folder} is not a folder")
