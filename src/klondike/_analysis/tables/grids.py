"""Grids of variants: those of the config, and the house rules, for the ceiling and each player."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from klondike._analysis.tables import TableRecipe, Tables
from klondike._game.rules import Build, Rules, Spaces
from klondike._game.verdicts import SOLVER
from klondike._stages.games import Games
from klondike._stages.series import Study
from klondike._stages.solves import Solves

HOUSE_RULES = "house rules"  # no grid of a config has a space in its name


@dataclass(frozen=True)
class GridCell:
    """One player's wins in one variant of a grid. The solver's are those shown to be winnable."""

    grid: str
    variant: str
    row: str  # the values that set it apart, as in "draw 2"
    column: str  # the last of them, if there are several
    player: str
    knowledge: str
    deals: int
    wins: int
    unknown: int
    rate: float
    low: float
    high: float


def grids_in(study: Study) -> dict[str, list[str]]:
    """Each grid's variants, of those that are played or solved, if that leaves several."""
    made = [*study.in_each_variant(Games), *study.in_each_variant(Solves)]
    rules = {series.task.variant: series.task.played_rules for series in made}
    solved = {series.task.variant: rules[series.task.variant] for series in study.of(Solves)}
    listed = study.settings.get("grids", {}).items()
    grids = {name: [each for each in members if each in rules] for name, members in listed}
    grids = {name: members for name, members in grids.items() if len(members) > 1}
    house = _house_rules(solved)
    is_listed = any(set(house) <= set(members) for members in grids.values())
    return grids | ({HOUSE_RULES: house} if house and not is_listed else {})


def without_house_rules(rules: Rules) -> Rules:
    return replace(rules, build=Rules.build, spaces=Rules.spaces)


def _house_rules(solved: Mapping[str, Rules]) -> list[str]:
    """The first variant with a house rule, and those that differ from it only in house rules."""
    plain = {name: without_house_rules(solved[name]) for name in solved}
    housed = [name for name in solved if plain[name].is_classic and not solved[name].is_classic]
    alike = [
        name
        for name in reversed(list(solved))
        if housed and plain[name].plays_like(plain[housed[0]])
    ]
    cells = {(solved[name].build, solved[name].spaces): name for name in alike}
    every = (
        (build, spaces) for build in Build for spaces in (Spaces.ANY, Spaces.KINGS, Spaces.NONE)
    )
    return [cells[cell] for cell in every if cell in cells]


def grids_rows(study: Study, tables: Tables) -> list[GridCell]:
    cells = []
    for grid, members in grids_in(study).items():
        keys = ["build", "spaces"] if grid == HOUSE_RULES else _axes(study, members)
        for variant in members:
            *values, last = (f"{key} {_worded(study, variant, key)}" for key in keys)
            place = (", ".join(values), last) if values else (last, "")
            cells += [GridCell(grid, variant, *place, *wins) for wins in _wins_at(tables, variant)]
    return cells


def _axes(study: Study, members: list[str]) -> list[str]:
    """The keys in which they differ. The one that changes soonest comes last, as in their names."""
    keys = study.settings["variants"][members[0]]
    values = {key: [_worded(study, name, key) for name in members] for key in keys}
    changes = {
        key: next((at for at, value in enumerate(its) if value != its[0]), 0)
        for key, its in values.items()
    }
    return sorted(filter(changes.get, changes), key=changes.__getitem__, reverse=True) or ["draw"]


def _worded(study: Study, variant: str, key: str) -> str:
    value = study.settings["variants"][variant].get(key, getattr(Rules, key, None))
    return "unlimited" if value is None else str(value).lower()


def _wins_at(tables: Tables, variant: str) -> Iterator[tuple[Any, ...]]:
    for row in (each for each in tables.winnability if each.variant == variant):
        yield (
            SOLVER,
            row.knowledge,
            row.deals,
            row.winnable,
            row.unknown,
            row.rate,
            row.low,
            row.high,
        )
    for row in (each for each in tables.win_rates if each.variant == variant):
        yield row.player, row.knowledge, row.deals, row.wins, 0, row.rate, row.low, row.high


RECIPES = {"grids": TableRecipe(grids_rows, grids_in)}
