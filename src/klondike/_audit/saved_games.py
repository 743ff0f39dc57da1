"""Saved games: a file of moves, under a heading that says which deal and rules they belong to.

    # A game of Klondike. Deal 2, at turn3
    # Rules: {"draw": 3, "passes": null, "returns": true, "scoring": "standard", ...}
    8C:4
    draw

The rules are a variant's entry in a config. A deal that has no number adds a line `# Start:`, with
its cards in our JSON. The output of `audit --json` says the same things in its keys.
"""

import json
import re
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from klondike._deals.choice import ChosenPosition, numbered_deal, position_in_file
from klondike._deals.forms.json import position_in_json, write_json
from klondike._game.errors import InputError
from klondike._game.moves import Move, parse_move
from klondike._game.position import Position
from klondike._game.rules import Rules, scoring_scheme
from klondike._game.sight import USUAL_SIGHT, Sight
from klondike._game.table import RefereeTable
from klondike._io.files import check_replaceable
from klondike._io.numbers import whole_number
from klondike._io.terminal import printable
from klondike._io.text import read_text, tidied, without_comments
from klondike._stages.settings import Config, Variant

MOST_BYTES = 2**20
MOST_REPEATS = 100

_MARK = "# A game of Klondike."
_TITLE_LINE = re.compile(rf"{re.escape(_MARK)} (.{{1,2000}}), at (\S+)", re.I)
_JSON_LINE = re.compile(r"# (rules|start): (\{.*)", re.I)
_NUMBERED = re.compile(r"Deal (\d+)(?: of (\S+))?", re.I)
_IN_FILE = re.compile(r"(?:The )?(?:deal|position) (?:(\d+) )?in (.+)", re.I)
_TO_USE_ELSEWHERE = "Leave that out, or delete the heading to use the moves in another game"


@dataclass(frozen=True)
class SavedGame:
    """Some moves, and what their heading says. A bare list of moves says nothing."""

    moves: list[Move] = field(default_factory=list)
    path: Path | None = None
    title: str | None = None  # of the deal
    variant: str | None = None
    entry: dict[str, Any] | None = None  # the rules, as a config would have them
    cards: Position | None = None  # at the start, where the title does not tell

    def rules(self, config: Config) -> Rules | None:
        """Those that it was played under, if the heading or the config tells."""
        if self.entry is not None:
            return Variant.model_validate(self.entry).rules
        return config.rules_of(self.variant) if self.variant in config.variants else None

    def sight(self, config: Config) -> Sight:
        """Another may be chosen, since its moves are legal under any."""
        if self.entry is not None:
            return Variant.model_validate(self.entry).sight
        return config.sight_of(self.variant) if self.variant in config.variants else USUAL_SIGHT

    def check_rules(self, played: Rules | None, rules: Rules) -> None:
        """Refuse rules that differ from those that it was played under, if these are known."""
        if played and played != rules:
            raise InputError(
                f"{self._name} was played at {self.variant} ({_in_words(played)}), but the "
                f"variant, options or config given have {_in_words(rules)}. {_TO_USE_ELSEWHERE}"
            )

    @property
    def number(self) -> tuple[str, str | None] | None:
        """The seed and the numbering, if the deal has them."""
        numbered = _NUMBERED.fullmatch(self.title or "")
        return (numbered[1], numbered[2]) if numbered else None

    @property
    def place(self) -> str | None:
        """Which of its file's deals it is, if the file had several."""
        in_file = _IN_FILE.fullmatch(self.title or "")
        return in_file[1] if in_file else None

    def start(self, rules: Rules, given: Path | None = None) -> ChosenPosition | None:
        """The deal, if it can be told.

        A heading may only name the deal's file. That is the given one if it has this name, or else
        is looked for beside the saved game and in the working folder.
        """
        if self.number:
            return numbered_deal(*self.number, rules)
        if self.title and self.cards:
            return ChosenPosition(self.cards.checked(rules), self.title, None)
        in_file = _IN_FILE.fullmatch(self.title or "")
        if not (in_file and self.path):
            return None
        name = Path(in_file[2]).name
        for file in (given, self.path.parent / name, Path(name)):
            if file and file.name.split() == name.split() and file.is_file():
                found = position_in_file(file, self.place, rules)
                return found._replace(position=found.position.as_dealers())
        return None

    def check_start(self, start: ChosenPosition | None, position: Position) -> None:
        """Refuse a position that is not the one it started from, if that is known."""
        if start and start.position != position:
            raise InputError(
                f"{self._name} is a game of another deal than the one given ({start.title}). "
                f"{_TO_USE_ELSEWHERE}"
            )

    @property
    def _name(self) -> str:
        return str(self.path or "this saved game")


def _in_words(rules: Rules) -> str:
    is_usual = rules.scoring == scoring_scheme(rules.scoring.name, rules.draw)
    return f"{rules}, {rules.scoring.name} scoring{'' if is_usual else ' with changed points'}"


def _entry_of(rules: dict[str, Any]) -> dict[str, Any]:
    """From the fields of a `Rules` to the variant of a config that has them."""
    points = dict(rules["scoring"])
    if points == asdict(scoring_scheme(points["name"], rules["draw"])):
        return rules | {"scoring": points["name"]}
    del points["floored"]  # A config has no such key, since the stake decides it.
    return rules | {"scoring": {"like": points.pop("name"), **points}}


# Reading.


def read_game(path: Path | None) -> SavedGame:
    """The game in a file. With no file, no move has been made."""
    return SavedGame() if path is None else parse_game(read_text(path, MOST_BYTES), path)


def parse_game(text: str, path: Path | None = None) -> SavedGame:
    """Moves apart by spaces, commas or lines, perhaps numbered; or one game of `audit --json`."""
    text, name = tidied(text), path or "the moves"
    lines, heading = without_comments(text), _heading_in(text, name)
    if "".join(lines).startswith(("{", "[")):
        data = _json_in(" ".join(lines), name)
        lines = _moves_in_json(data, name)
        if isinstance(data, dict) and {"variant", "rules", "deal"} <= data.keys():
            heading = _heading_of_audit(data, path)
    moves = []
    for number, line in enumerate(lines, 1):
        try:
            moves += moves_in(line)
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from error
    return replace(heading, moves=moves, path=path)


def moves_in(line: str) -> list[Move]:
    """The moves on one line, where `draw 3 times` is three draws."""
    spaced = " ".join(re.findall(r'[^\s,;"]+', line)).replace(" :", ":").replace(": ", ":")
    moves = []
    for word, times in re.findall(r"(\S+)(?: (\d+) times\b\.?)?", spaced, re.I):
        if not re.fullmatch(r"\d+[.)]", word):
            repeats = whole_number("a move's repeats", times, 1, MOST_REPEATS) if times else 1
            moves += [parse_move(word.removesuffix("."))] * repeats
    return moves


def plan_in(text: str) -> tuple[Move, ...]:
    """A plan to try, as it is typed or as the advice prints one."""
    if not (moves := moves_in(tidied(text))):
        raise InputError('the plan to try has no moves. Write them as in "8S:4 draw"')
    return tuple(moves)


def _heading_in(text: str, name: object) -> SavedGame:
    lines = [" ".join(line.split()) for line in text.split("\n") if "#" in line]
    titles = list(filter(None, map(_TITLE_LINE.fullmatch, lines)))
    if not titles:
        return SavedGame()
    if len(titles) > 1:
        raise InputError(f"{name} holds {len(titles)} games. Give each a file of its own")
    parts = filter(None, map(_JSON_LINE.fullmatch, lines))
    said = {part[1].lower(): _json_in(part[2], f"the heading of {name}") for part in parts}
    title, variant = titles[0].groups()
    return _checked_heading(title, variant, said.get("rules"), said.get("start"), name)


def _heading_of_audit(data: dict[str, Any], path: Path | None) -> SavedGame:
    name = path.name if path else "the JSON"
    title = f"The deal in {name}" if data.get("seed") is None else f"Deal {data['seed']}"
    try:
        entry = _entry_of(data["rules"]) | data.get("sight", {})
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{name}: its `rules` are not as `audit --json` writes them") from error
    return _checked_heading(title, str(data["variant"]), entry, data["deal"], name)


def _checked_heading(title: str, variant: str, entry: Any, start: Any, name: object) -> SavedGame:
    try:
        if entry is not None:
            Variant.model_validate(entry)
        cards = None if start is None else position_in_json(start)
    except ValueError as error:
        raise InputError(f"{name}: the rules or the cards that it states are damaged") from error
    return SavedGame(title=title, variant=variant.lower(), entry=entry, cards=cards)


def _json_in(text: str, name: object) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid JSON") from error


def _moves_in_json(data: Any, name: object) -> list[str]:
    match data:
        case {"moves": list(moves)} | list(moves) if all(isinstance(m, str) for m in moves):
            return moves
    raise InputError(f'{name}: expected a list of moves, such as ["draw", "7H:3"]')


# Writing.


def game_as_text(title: str, variant: str, table: RefereeTable) -> str:
    entry = _entry_of(asdict(table.rules)) | asdict(table.sight)
    lines = [f"{_MARK} {printable(title)}, at {variant}", f"# Rules: {json.dumps(entry)}"]
    if not _NUMBERED.fullmatch(title):
        lines.append(f"# Start: {write_json(table.start)}")
    return "\n".join([*lines, *map(str, table.moves), ""])


def game_lost_by_saving(
    path: Path, table: RefereeTable, saved_moves: list[Move], config: Config
) -> SavedGame | None:
    """The game in the file, unless it is this one: as it was last saved, or on its way here.

    A file that is no saved game is refused.
    """
    mark = _MARK.encode()
    check_replaceable(path, "a saved game", lambda raw: raw.removeprefix(BOM_UTF8).startswith(mark))
    if not (path.exists() and path.stat().st_size):
        return None
    old = SavedGame()
    with suppress(InputError):  # One that cannot be read is taken for another game.
        old = read_game(path)
        start = old.start(table.rules)
        is_same_deal = start and (start.position, old.rules(config)) == (table.start, table.rules)
        if is_same_deal and old.moves in (saved_moves, table.moves[: len(old.moves)]):
            return None
    return old
