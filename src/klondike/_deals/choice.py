"""The deals or positions that a user asks for, and what to call them.

The readers of files are imported only when there is a file, since every command loads this.
"""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, NamedTuple

from klondike._deals.numberings import NUMBERINGS
from klondike._deals.solvitaire import LAST_SEED, STUDY_NUMBERING, deal_from_seed
from klondike._game.deal import Patience
from klondike._game.errors import InputError, pick_name
from klondike._game.position import Position
from klondike._game.rules import TURN1, Rules
from klondike._io.numbers import seed_number, seed_range, whole_number
from klondike._io.text import read_text, tidied, without_comments

if TYPE_CHECKING:
    from klondike._deals.forms import Dealing

IN_FILE = "place in file"

_MOST_SEEDS = 2**32
_MOST_SEEDS_BYTES = 2**25
_LONGEST_SEED = 68  # digits, in Microsoft's numbering
_PYSOL_PREFIX = re.compile(r"\bms(?=\d)", re.I)


class ChosenPosition(NamedTuple):
    position: Position
    title: str
    seed: int | None  # only in the study's numbering

    def in_game(self, patience: Patience) -> "ChosenPosition":
        """The same seed's deal for another game, which only the study's numbering has."""
        if self.seed is None or self.position.dealt_for == patience:
            return self
        return self._replace(position=Position.of(deal_from_seed(self.seed, patience)))


class DealList(NamedTuple):
    """Seeds of one numbering, or what a file holds, numbered from 1."""

    numbering: str
    seeds: Sequence[int]
    positions: Sequence[Position] = ()  # from a file, one for each seed

    def part(self, places: slice) -> "DealList":
        return DealList(self.numbering, self.seeds[places], self.positions[places])

    def dealt(self, patience: Patience) -> Sequence[Position]:
        if self.numbering == IN_FILE:
            return self.positions
        deal = NUMBERINGS[self.numbering].deal
        return [Position.of(deal(int(seed), patience)) for seed in self.seeds]

    def in_order(self) -> "DealList":
        """As a file of records has them. Seeds that leave no gap are a range, however given."""
        if isinstance(self.seeds, range):
            return self
        seeds = sorted(self.seeds)
        is_range = seeds[-1] - seeds[0] == len(seeds) - 1
        return DealList(self.numbering, range(seeds[0], seeds[-1] + 1) if is_range else seeds)


def numbered_deal(
    seed: object, numbering: str | None = None, rules: Rules = TURN1
) -> ChosenPosition:
    name, text = _numbering_of(str(seed), numbering, rules)
    first, last, deal, _ = NUMBERINGS[name]
    if name == STUDY_NUMBERING:
        number = seed_number("a seed", text, first, last)
        position = Position.of(deal_from_seed(number, rules.patience))
        return ChosenPosition(position, f"Deal {number}", number)
    number = seed_number(f"a {name} seed", text, first, last)
    return ChosenPosition(
        Position.of(deal(number, rules.patience)), f"Deal {number} of {name}", None
    )


def position_in_file(
    path: Path, place: object, rules: Rules, dealing: "Dealing | None" = None
) -> ChosenPosition:
    from klondike._deals.files import MOST_BYTES

    return position_in_text(read_text(path, MOST_BYTES), path, place, "--place", rules, dealing)


def position_in_text(
    text: str,
    path: PurePath,
    place: object,
    option: str,
    rules: Rules,
    dealing: "Dealing | None" = None,
) -> ChosenPosition:
    """One position of a file, which is read no further. `option` is the user's name for `place`."""
    from klondike._deals.files import parse_lazily

    number = 1 if place is None else whole_number(option, place, 1, _MOST_SEEDS)
    try:
        found = list(
            islice(parse_lazily(text, number, rules, dealing), None if place is None else number)
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if len(found) > number:
        raise InputError(f"{path} holds {len(found):,} deals. Choose one with {option}")
    if len(found) < number:
        raise InputError(f"{option} must be from 1 to {len(found):,} for {path}, not {number:,}")
    position, name = found[-1], " ".join(path.name.split())
    kind = "deal" if position.is_fresh else "position"
    title = f"The {kind} in {name}" if place is None else f"{kind.title()} {number} in {name}"
    return ChosenPosition(position, title, None)


def numbered_deals(seeds: str, numbering: str | None, rules: Rules = TURN1) -> DealList:
    name, text = _numbering_of(seeds, numbering, rules)
    chosen = seed_range(text, *NUMBERINGS[name][:2])
    if chosen.stop - chosen.start > _MOST_SEEDS:
        raise InputError(f"a range may hold {_MOST_SEEDS:,} seeds, and {seeds!r} has more")
    return DealList(name, chosen)


def seeds_in_file(path: Path, numbering: str | None, rules: Rules) -> DealList | None:
    """One to a line, each once, or the CSV of `list`. None if the file holds something else."""
    lines = list(filter(None, without_comments(tidied(read_text(path, _MOST_SEEDS_BYTES)))))
    if lines and re.match(r'"?seed"?(?:[,;\t]|$)', lines[0], re.I):
        lines = [re.split("[,;\t]", line)[0].strip('"') for line in lines[1:]]
    elif not (lines and _is_seed(lines[0], numbering)):
        return None
    name, _ = _numbering_of("", numbering, rules)
    first, last = NUMBERINGS[name][:2]
    try:
        seeds = [seed_number("each line's seed", line, first, last) for line in lines]
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if not seeds:
        raise InputError(f"{path} holds no seed")
    return DealList(name, list(dict.fromkeys(seeds)))


def _is_seed(line: str, numbering: str | None) -> bool:
    """And not the start of a deal in digits, which is longer than any seed of the study's."""
    return line.isdecimal() and len(line) <= (_LONGEST_SEED if numbering else len(str(LAST_SEED)))


def deals_in_file(
    path: Path, check: Callable[[Position], object], rules: Rules, dealing: "Dealing"
) -> DealList:
    from klondike._deals.files import read_positions

    positions = read_positions(path, check, rules, dealing)
    return DealList(IN_FILE, range(1, len(positions) + 1), positions)


def _numbering_of(seeds: str, numbering: str | None, rules: Rules) -> tuple[str, str]:
    """The numbering's name, and the seeds without the `ms` that PySol puts before Microsoft's."""
    name = STUDY_NUMBERING if numbering is None else pick_name("numbering", numbering, NUMBERINGS)
    if _PYSOL_PREFIX.match(seeds.strip()) and (numbering is None or name.startswith("pysol")):
        name, seeds = "pysol-ms", _PYSOL_PREFIX.sub("", seeds)
    if rules.game not in NUMBERINGS[name].games:
        able = ", ".join(each for each in NUMBERINGS if rules.game in NUMBERINGS[each].games)
        raise InputError(f"{name} has no numbers for deals of {rules.game}. These have: {able}")
    return name, seeds
