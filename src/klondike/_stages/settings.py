"""The part of the config that all stages share, as a typed model. Each stage adds its sections.

Values may arrive as text, from a file or from the command line.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationInfo,
    model_serializer,
    model_validator,
)

from klondike._deals.solvitaire import LAST_SEED
from klondike._game.deal import FAMILY, KLONDIKE, STOCK_SIZE
from klondike._game.errors import InputError, pick_name, unknown_name
from klondike._game.rules import Build, Rules, Scoring, Spaces, scoring_scheme
from klondike._game.sight import Shows, Sight
from klondike._game.verdicts import HASTIEST, SOLVER
from klondike._io.numbers import whole_number
from klondike._players.catalogue import PLAYERS, Player, Source, Strategy
from klondike._players.own_files import source_named

MOST_DEALS = LAST_SEED + 1
MOST_PASSES = 100
MOST_POINTS = 10_000

# The context for a config that another release stored, whose keys may be ones that are gone.
STORED = "stored"


def whole(least: int, most: int, none: tuple[str, ...] = ()) -> BeforeValidator:
    """A number in this range, or None for one of the words in `none`."""

    def read(value: object, info: ValidationInfo) -> int | None:
        if none and (value is None or str(value).strip().lower() in none):
            return None
        try:
            return whole_number(str(info.field_name), value, least, most)
        except InputError as error:
            raise InputError(f"{error}. It may also be {none[0]}" if none else error) from error

    return BeforeValidator(read)


def _one_of(names: Iterable[str]) -> BeforeValidator:
    plain = list(map(str, names))
    return BeforeValidator(lambda value, info: pick_name(info.field_name, str(value), plain))


def _flag(value: object) -> bool:
    answer = pick_name("answer", str(value), ("true", "false", "yes", "no", "on", "off"))
    return answer in ("true", "yes", "on")


def _name(value: object) -> str:
    """Names go into paths, shell commands, tables and figures, so they are kept plain."""
    name = value.strip().lower() if isinstance(value, str) else ""
    if name == "all" or not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,79}", name):
        raise InputError(
            f"{value!r} cannot be a name. Use up to 80 letters, digits, dots, hyphens and "
            "underscores, starting with a letter or digit. The name `all` is taken"
        )
    return name


def _names(value: object) -> list[str]:
    """A list of names, which may also be typed as one text with commas."""
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list):
        raise InputError(f"expected a list of names, not {value!r}")
    return list(dict.fromkeys(map(_name, names)))


def _selection(value: object) -> object:
    words = value if isinstance(value, list) else [value]
    return "all" if [str(word).strip().lower() for word in words] == ["all"] else _names(value)


Count = Annotated[int, whole(1, MOST_DEALS)]
PointsChange = Annotated[int | None, whole(-MOST_POINTS, MOST_POINTS, ("unchanged",))]
Name = Annotated[str, BeforeValidator(_name)]
Names = Annotated[list[str], BeforeValidator(_names)]
Flag = Annotated[bool, BeforeValidator(_flag)]
Selection = Annotated[Literal["all"] | list[str], BeforeValidator(_selection)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any, info: ValidationInfo) -> Any:
        if not isinstance(given, dict):
            raise InputError(f"expected keys ({', '.join(cls.model_fields)}), not {given!r}")
        for key in () if info.context == STORED else given.keys() - cls.model_fields.keys():
            raise unknown_name("key", str(key), cls.model_fields)
        return given


class ScoringSection(_Section):
    """A named scheme, with any of its points changed."""

    like: Annotated[str, BeforeValidator(lambda name: scoring_scheme(str(name), 1).name)]
    to_foundation: PointsChange = None
    from_foundation: PointsChange = None
    waste_to_tableau: PointsChange = None
    turn_up_by_tableau_move: PointsChange = None
    turn_up_by_foundation_move: PointsChange = None
    redeal: PointsChange = None
    free_passes: Annotated[int | None, whole(1, MOST_PASSES, ("unchanged",))] = None
    stake: Annotated[int | None, whole(0, MOST_POINTS, ("unchanged",))] = None

    @model_serializer
    def _as_typed(self) -> str | dict[str, Any]:
        return {"like": self.like, **self._changes()} if self._changes() else self.like

    def _changes(self) -> dict[str, Any]:
        return {key: value for key, value in self if key != "like" and value is not None}

    def scheme(self, draw: int) -> Scoring:
        changes = self._changes()
        if "to_foundation" in changes and self.like != "standard":
            # Or a card could earn points by going home and coming back.
            changes.setdefault("from_foundation", -changes["to_foundation"])
        if changes.get("stake"):
            changes["floored"] = False
        return replace(scoring_scheme(self.like, draw), **changes)


class Variant(_Section):
    draw: Annotated[int, whole(1, STOCK_SIZE)]
    passes: Annotated[int | None, whole(1, MOST_PASSES, ("unlimited", "null", "none", "~"))] = None
    returns: Flag = True
    scoring: Annotated[
        ScoringSection,
        BeforeValidator(lambda given: {"like": given} if isinstance(given, str) else given),
    ] = ScoringSection.model_construct(like="standard")
    game: Annotated[str, _one_of(FAMILY)] = KLONDIKE
    build: Annotated[str, _one_of(Build)] = Rules.build.value
    spaces: Annotated[str, _one_of(Spaces)] = Rules.spaces.value
    shows: Annotated[str, _one_of(Shows)] = Sight.shows.value
    undo: Annotated[int, whole(0, 1)] = Sight.undo

    @model_validator(mode="before")
    @classmethod
    def _let_a_relative_draw_one(cls, given: Any) -> Any:
        """Only Klondike has no usual draw."""
        game = given.get("game", KLONDIKE) if isinstance(given, dict) else KLONDIKE
        return given if str(game).strip().lower() == KLONDIKE else {"draw": 1} | given

    @model_validator(mode="after")
    def _check_the_mix(self) -> Self:
        self.sight.check_fits(self.rules)
        return self

    @property
    def rules(self) -> Rules:
        scoring, house = self.scoring.scheme(self.draw), (Build(self.build), Spaces(self.spaces))
        return Rules(self.draw, self.passes, self.returns, scoring, self.game, *house)

    @property
    def sight(self) -> Sight:
        return Sight(Shows(self.shows), self.undo)


def sight_in(entry: Mapping[str, Any]) -> Sight:
    """Of a variant that is given as plain data."""
    return Sight(**{key: entry[key] for key in vars(Sight()) if key in entry})


def shared_name(variants: Mapping[str, Mapping[str, Any]], variant: str) -> str:
    """The name on a variant's records that no sight changes: the solver's and face-up players'.

    It is the first variant that differs from it in sight alone, and has the usual one if any has.
    """
    usual = vars(Sight())
    if sight_in(variants.get(variant, {})) == Sight():
        return variant
    alike = (
        name for name in variants if {**variants[name], **usual} == {**variants[variant], **usual}
    )
    return min(alike, key=lambda name: sight_in(variants[name]) != Sight())


class Entry(_Section):
    """What every request for records says: in which variants, and on how many deals."""

    variants: Selection = "all"
    without: Names = []
    at_most: Count = MOST_DEALS
    shard_size: Annotated[int | None, whole(1, MOST_DEALS, ("default", "null"))] = None


class OwnPlayer(Entry):
    """`file` is what the user writes. Reading the config turns it into `source`."""

    file: str
    source: Source
    at_most: Count = 500
    depends_on: list[str] | None = None


SECOND_OPINION_NODES = 1000


class Referee(_Section):
    original: Count
    others: Count
    planner: Count
    second_opinion_nodes: Count = SECOND_OPINION_NODES


class Config(_Section):
    first_seed: Annotated[int, whole(0, LAST_SEED)]
    deals: Count
    shard_size: Count
    random_stream: Annotated[int, whole(0, 2**32 - 1)]
    variants: dict[Name, Variant]
    grids: dict[Name, Names] = {}  # each one's variants, which its entry's lists have made
    study_variants: Selection
    players: dict[Name, OwnPlayer]
    search_shard_size: Count
    solver_memory_mb: Annotated[int, whole(1, 2**20)]
    referee: Referee
    earlier_engines: dict[str, str]

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.first_seed + self.deals - 1 > LAST_SEED:
            raise InputError(
                f"first_seed {self.first_seed:,} and deals {self.deals:,} run past the last "
                f"seed, {LAST_SEED:,}"
            )
        if not self._named(self.study_variants):
            raise InputError("study_variants is empty. Name a variant, or write all")
        # A stored config may have a player of its own called lookahead, which then keeps the name.
        taken = (name for name, each in PLAYERS.items() if each.strategy is not Strategy.LOOKAHEAD)
        for name in self.players.keys() & {*taken, SOLVER, HASTIEST}:
            raise InputError(f"the name {name} is taken by a player of ours")
        for _, section in (*self, *self.players.items()):
            for entry in section if isinstance(section, list) else [section]:
                if isinstance(entry, Entry):
                    self.variants_of(entry)  # which refuses an unknown name
        return self

    @property
    def settings(self) -> dict[str, Any]:
        """Plain data that reads back as this config, whatever it is laid over."""
        return self.model_dump()

    def section(self, name: str) -> Any:
        """One that a stage has declared."""
        return getattr(self, name)

    @property
    def every_player(self) -> dict[str, Player]:
        return PLAYERS | {name: own.source.player(name) for name, own in self.players.items()}

    def player_named(self, name: str) -> Player:
        """A name from the config, or the path of a player's file."""
        if re.search(r"\.py(:\w+)?$", name.strip()):
            source = source_named(name)
            return source.player(f"own-{source.class_name.lower()}")
        return self.every_player[pick_name("player", name, self.every_player)]

    def variant_named(self, name: str) -> str:
        if members := self.grids.get(str(name).strip().lower()):
            raise InputError(f"{name} is a grid. Choose one of its variants: {', '.join(members)}")
        return pick_name("variant", name, self.variants)

    def rules_of(self, variant: str) -> Rules:
        return self.variants[self.variant_named(variant)].rules

    def sight_of(self, variant: str) -> Sight:
        return self.variants[self.variant_named(variant)].sight.in_effect(self.rules_of(variant))

    def shared(self, variants: Iterable[str]) -> list[str]:
        """Each one's `shared_name`, once, in the catalogue's order."""
        entries = {name: variant.model_dump() for name, variant in self.variants.items()}
        names = {shared_name(entries, variant) for variant in variants}
        return [name for name in self.variants if name in names]

    def selected(self, selection: Selection) -> list[str]:
        """Those of these variants that are in the study, in the catalogue's order."""
        wanted = set(self._named(selection)) & set(self._named(self.study_variants))
        return [name for name in self.variants if name in wanted]

    def variants_of(self, entry: Entry) -> set[str]:
        return set(self.selected(entry.variants)) - set(self._named(entry.without))

    def _named(self, selection: Selection) -> list[str]:
        return list(self.variants if selection == "all" else map(self.variant_named, selection))
