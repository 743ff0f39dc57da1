"""Options that several commands share, and how they are read.

Every command imports this, so what is slow to import is left until it is needed.
"""

import inspect
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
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
    seeds_in_file,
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
    from klondike._audit.saved_games import SavedGame
    from klondike._deals.forms import Dealing
    from klondike._stages.settings import Config

_USUAL_VARIANT, TRIAL = "turn1", "from-options"
_MOST_CORES = 100_000
_HOW_IT_WAS_DEALT = (
    "A bare shuffle is dealt row by row, and the first card left is drawn first. If yours is dealt "
    "otherwise, add --dealt columns or --drawn last. MinimalKlondike's 52 cards need both."
)

ConfigFile = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Settings to lay over the defaults.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Seed = Annotated[str | None, Argument(metavar="[SEED]", help="The deal's number.")]
NumberingName = Annotated[
    str | None,
    Option(
        "--numbering", metavar="NAME", help=f"Whose numbers the seeds are: {', '.join(NUMBERINGS)}."
    ),
]
Place = Annotated[str | None, Option(metavar="N", help="Which of the file's deals, from 1.")]
MovesFile = Annotated[
    Path | None,
    Option("--moves", metavar="FILE", help="A saved game. It knows its deal and rules."),
]
Cores = Annotated[str, Option("--cores", metavar="N", help="Processes to use; or all.")]
AdviceEffort = Annotated[str | None, Option(metavar="N", help="How long the advice thinks.")]
Effort = Annotated[
    str | None, Option(metavar="N", help="How long the planner thinks, or how far lookahead looks.")
]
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
    from klondike._study.config import load_config

    return load_config([*([file] if file else []), *more], overrides)


@dataclass(frozen=True)
class RuleOptions:
    """The options that choose the variant. Each after the first two is a key of one."""

    config: ConfigFile = None
    variant: Annotated[
        str | None,
        Option(
            metavar="NAME", help=f"One of the config's, such as turn3.  [default: {_USUAL_VARIANT}]"
        ),
    ] = None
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
    shows: Annotated[
        str | None, Option(metavar="NAME", help="Change which cards of a draw show: all, or top.")
    ] = None
    undo: Annotated[
        str | None, Option(metavar="N", help="With 1, a plan may be tried to its first turn-up.")
    ] = None

    def note_if_sight_is_given(self, reason: str) -> None:
        if (self.shows, self.undo) != (None, None):
            print(f"--shows and --undo have no effect: {reason}.", file=sys.stderr)

    def config_and_variant(self, saved: "SavedGame | None" = None) -> tuple["Config", str]:
        """The config, and the name of the chosen rules in it. A saved game's are the default.

        Changed rules make a new variant, whose records cannot pass for the old one's.
        """
        config, variant = config_from(self.config), self.variant
        if saved is None or saved.variant is None:
            return self._changed(config, _USUAL_VARIANT if variant is None else variant)
        played = saved.rules(config)
        if played is None and not self._changes:
            raise InputError(
                f"{saved.path} was played at {saved.variant}, and does not say what rules those "
                "are. Give the --config, or the options such as --draw, that it was played with"
            )
        is_listed = saved.variant in config.variants
        if variant is None and is_listed and saved.sight(config) == config.sight_of(saved.variant):
            variant = saved.variant
        if variant is None and saved.entry:
            config, variant = self._trial(saved.entry, saved.variant)
        else:
            config, variant = self._changed(config, variant or _USUAL_VARIANT)
        saved.check_rules(played, config.rules_of(variant))
        return config, variant

    @property
    def _changes(self) -> dict[str, Any]:
        given = (entry for entry in vars(self).items() if entry[0] not in ("config", "variant"))
        return {rule: value for rule, value in given if value is not None}

    def _changed(self, config: "Config", variant: str) -> tuple["Config", str]:
        if not self._changes:
            return config, variant
        return self._trial(config.variants[config.variant_named(variant)].model_dump(), variant)

    def _trial(self, entry: dict[str, Any], name: str) -> tuple["Config", str]:
        """A config with one more variant: this entry, as the options change it."""
        overrides = {"variants": {TRIAL: entry | self._changes}}
        try:
            return config_from(self.config, overrides=overrides), TRIAL
        except InputError as error:
            where = rf"--config, at variants\.{TRIAL}[\w.]*"
            message = re.sub(where, lambda _: f"{name} with these options", str(error))
            raise InputError(message) from error


@dataclass(frozen=True)
class FileOptions:
    """The options that give a file of deals."""

    deal: Annotated[
        Path | None, Option("--deal", metavar="FILE", help="Read deals or positions from a file.")
    ] = None
    dealt: Annotated[
        str | None, Option(metavar="NAME", help="How a bare shuffle is dealt: in rows, or columns.")
    ] = None
    drawn: Annotated[
        str | None, Option(metavar="NAME", help="Which card of its stock is drawn: first, or last.")
    ] = None

    def __post_init__(self) -> None:
        if self.deal is None and self._is_dealing_given:
            raise InputError("--dealt and --drawn have no effect here: they go with --deal FILE")

    @property
    def _is_dealing_given(self) -> bool:
        return (self.dealt, self.drawn) != (None, None)

    @contextmanager
    def dealing(self) -> Iterator["Dealing"]:
        """For reading the file. Afterwards it says how a shuffle was dealt, unless it was told."""
        from klondike._deals.forms import Dealing

        dealing = Dealing.named(self.dealt or "rows", self.drawn or "first")
        yield dealing
        if self._is_dealing_given and not dealing.is_used:
            raise InputError(f"--dealt and --drawn have no effect: {self.deal} has no bare shuffle")
        if dealing.is_used and not self._is_dealing_given:
            print(_HOW_IT_WAS_DEALT, file=sys.stderr)


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of RuleOptions and FileOptions, in place of the command's own two."""
    own = inspect.signature(command).parameters
    groups = {name: own[name].annotation for name in own}
    groups = {name: kind for name, kind in groups.items() if kind in (RuleOptions, FileOptions)}
    fields = {name: inspect.signature(kind).parameters for name, kind in groups.items()}
    parameters = [
        spliced.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name in own
        for spliced in (fields[name].values() if name in groups else [own[name]])
    ]

    @wraps(command)
    def run(**given: Any) -> None:
        for name, kind in groups.items():
            given[name] = kind(**{field: given.pop(field) for field in fields[name]})
        command(**given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def as_options(given: Mapping[str, object]) -> Iterator[str]:
    """Words for a command line that others will see, so a file is given by its name alone."""
    for name, value in given.items():
        if isinstance(value, bool):
            yield f"--{name}" if value else f"--no-{name}"
        elif value is not None:
            yield from (f"--{name}", value.name if isinstance(value, Path) else str(value))


def results_folder(given: Path | None) -> Path:
    """The study's folder: by default `results`, or the working folder if a study is there."""
    is_inside = not Path("results").is_dir() and Path("shards.csv").is_file()
    return given or Path("." if is_inside else "results")


def node_budget(text: str | None, default: int) -> int:
    return default if text is None else whole_number("--max-nodes", text, 1, MOST_NODES)


def effort_from(text: str | None) -> int | None:
    return None if text is None else whole_number("--effort", text, 0, MOST_EFFORT)


def cores_from(text: str) -> int | None:
    """The number of cores asked for, or None for all."""
    return None if text.strip().lower() == "all" else whole_number("--cores", text, 1, _MOST_CORES)


def workers_from(text: str) -> int:
    """How many processes to start: never more than there are cores, since each takes memory."""
    if (asked := cores_from(text)) == 1:
        return 1
    from joblib import cpu_count

    return min(asked or _MOST_CORES, int(cpu_count()))


def many_deals(
    seeds: str | None,
    numbering: str | None,
    file: FileOptions,
    check: Callable[[Position], object],
    rules: Rules,
) -> DealList:
    """The deals that --seeds or --deal gives. `check` may refuse a position of the file."""
    if seeds is not None and file.deal is None:
        if re.fullmatch(r"[\d\s,_.eEms+\u2013-]*", seeds) or not os.path.exists(seeds):  # noqa: PTH110
            return numbered_deals(seeds, numbering, rules)
        if listed := seeds_in_file(Path(seeds), numbering, rules):
            return listed
        raise InputError(f"{seeds} is not a file of seeds, one to a line. Give deals with --deal")
    if file.deal is not None and seeds is None:
        with file.dealing() as dealing:
            if listed := seeds_in_file(file.deal, numbering, rules):
                return listed
            if numbering is None:
                return deals_in_file(file.deal, check, rules, dealing)
    raise InputError("give either --seeds FIRST-LAST or --deal FILE. --numbering goes with seeds")


def one_deal(
    seed: str | None,
    numbering: str | None,
    file: FileOptions,
    place: str | None,
    rules: Rules,
    saved: "SavedGame | None" = None,
) -> ChosenPosition:
    """The deal that the options give. A saved game fills in for them, and they must agree."""
    if saved is None or saved.title is None:
        if saved and saved.path and (seed, file.deal) == (None, None):
            raise InputError(f"{saved.path} has no heading to name its deal. Give a SEED or --deal")
        return _given_deal(seed, numbering, file, place, rules)
    start = saved.start(rules, file.deal)
    if start is None:
        raise InputError(
            f"{saved.path} is a game of a deal in a file that is not here ({saved.title}). "
            "Give that file with --deal"
        )
    if file.deal is not None:
        place = saved.place if place is None else place
    elif saved.number:
        seed = saved.number[0] if seed is None else seed
        numbering = saved.number[1] if numbering is None else numbering
    elif (seed, numbering) == (None, None) and place in (None, saved.place):
        return start
    given = _given_deal(seed, numbering, file, place, rules)
    saved.check_start(start, given.position)
    return given._replace(position=given.position.as_dealers())


def _given_deal(
    seed: str | None, numbering: str | None, file: FileOptions, place: str | None, rules: Rules
) -> ChosenPosition:
    if seed is not None and file.deal is None and place is None:
        return numbered_deal(seed, numbering, rules)
    if file.deal is not None and seed is None and numbering is None:
        with file.dealing() as dealing:
            return position_in_file(file.deal, place, rules, dealing)
    raise InputError(
        "give either a SEED or --deal FILE. --numbering goes with one, --place with the other"
    )
