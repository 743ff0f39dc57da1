"""The deals or positions that a user asks for, and what to call them.

The readers of files are imported only when there is a file, since every command loads this.
"""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple

from klondike._deals.numberings import NUMBERINGS
from klondike._deals.solvitaire import STUDY_NUMBERING, deal_from_seed
from klondike._game.deal import KLONDIKE, Patience
from klondike._game.errors import InputError, pick_name
from klondike._game.position import Position
from klondike._game.rules import TURN1, Rules
from klondike._io.numbers import seed_number, seed_range, whole_number
from klondike._io.text import read_text

IN_FILE = "place in file"

_MOST_SEEDS = 2**32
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
    """A range of one numbering, or what a file holds, numbered from 1."""

    numbering: str
    seeds: Sequence[int]
    positions: Sequence[Position] = ()  # from a file, one for each seed

    def part(self, places: slice) -> "DealList":
        return DealList(self.numbering, self.seeds[places], self.positions[places])

    def dealt(self) -> Sequence[Position]:
        if self.numbering == IN_FILE:
            return self.positions
        return [Position.of(NUMBERINGS[self.numbering].deal(int(seed))) for seed in self.seeds]


def numbered_deal(
    seed: object, numbering: str | None = None, rules: Rules = TURN1
) -> ChosenPosition:
    name, text = _numbering_of(str(seed), numbering, rules)
    first, last, deal = NUMBERINGS[name]
    if name == STUDY_NUMBERING:
        number = seed_number("a seed", text, first, last)
        position = Position.of(deal_from_seed(number, rules.patience))
        return ChosenPosition(position, f"Deal {number}", number)
    number = seed_number(f"a {name} seed", text, first, last)
    return ChosenPosition(Position.of(deal(number)), f"Deal {number} of {name}", None)


def position_in_file(path: Path, place: object, rules: Rules) -> ChosenPosition:
    from klondike._deals.files import MOST_BYTES

    return position_in_text(read_text(path, MOST_BYTES), path, place, "--place", rules)


def position_in_text(
    text: str, path: PurePath, place: object, option: str, rules: Rules
) -> ChosenPosition:
    """One position of a file, which is read no further. `option` is the user's name for `place`."""
    from klondike._deals.files import parse_lazily

    number = 1 if place is None else whole_number(option, place, 1, _MOST_SEEDS)
    try:
        found = list(islice(parse_lazily(text, number, rules), None if place is None else number))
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


def deals_in_file(path: Path, check: Callable[[Position], object], rules: Rules) -> DealList:
    from klondike._deals.files import read_positions

    positions = read_positions(path, check, rules)
    return DealList(IN_FILE, range(1, len(positions) + 1), positions)


def _numbering_of(seeds: str, numbering: str | None, rules: Rules) -> tuple[str, str]:
    """The numbering's name, and the seeds without the `ms` that PySol puts before Microsoft's."""
    name = STUDY_NUMBERING if numbering is None else pick_name("numbering", numbering, NUMBERINGS)
    if _PYSOL_PREFIX.match(seeds.strip()) and (numbering is None or name.startswith("pysol")):
        name, seeds = "pysol-ms", _PYSOL_PREFIX.sub("", seeds)
    if name != STUDY_NUMBERING and rules.game != KLONDIKE:
        raise InputError(
            f"{name} numbers only Klondike's deals. For {rules.game}, leave out the numbering"
        )
    return name, seeds
