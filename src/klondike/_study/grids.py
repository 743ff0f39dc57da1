"""Grids in a config: a variant's entry that has lists stands for every mix of their values."""

from itertools import product
from math import prod
from typing import Any

from klondike._game.errors import InputError

MOST_IN_A_GRID = 100


def with_grids_expanded(settings: dict[str, Any]) -> dict[str, Any]:
    """Each grid's variants take its place: in the catalogue, and wherever variants are listed."""
    entries, grids = settings.get("variants"), settings.get("grids", {})
    if not (isinstance(entries, dict) and isinstance(grids, dict)):
        return settings  # to be refused with the rest
    variants, grids = dict[str, Any](), dict(grids)
    for name, entry in entries.items():
        members = _members_of(name, entry)
        if name not in members:
            grids[name] = list(members)
        for taken in members.keys() & variants.keys():
            raise InputError(f"{taken} is the name of a variant, and of one in a grid")
        variants |= members
    sections = {key: _listing(value, grids) for key, value in settings.items()}
    if isinstance(players := settings.get("players"), dict):
        sections["players"] = {name: _listing(entry, grids) for name, entry in players.items()}
    chosen = _expanded(settings.get("study_variants"), grids)
    return sections | {"variants": variants, "grids": grids, "study_variants": chosen}


def _members_of(name: str, entry: Any) -> dict[str, Any]:
    if not isinstance(entry, dict):
        return {name: entry}
    axes = {key: values for key, values in entry.items() if isinstance(values, list)}
    for key, values in axes.items():
        words = [str(value).strip().lower() for value in values]
        if (
            not values
            or len(set(words)) < len(words)
            or any(isinstance(v, dict | list) for v in values)
        ):
            raise InputError(f"in the grid {name}, {key} must list plain values, each once")
    if (size := prod(map(len, axes.values()))) > MOST_IN_A_GRID:
        raise InputError(
            f"the grid {name} has {size:,} variants, and the limit is {MOST_IN_A_GRID}"
        )
    mixes = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
    return {
        "-".join([name, *(f"{key}{str(mix[key]).strip().lower()}" for key in mix)]): entry | mix
        for mix in mixes
    }


def _listing(section: Any, grids: dict[str, Any]) -> Any:
    """A stage's entry, or a list of them."""
    if isinstance(section, list):
        return [_listing(entry, grids) for entry in section]
    if not isinstance(section, dict):
        return section
    return section | {
        key: _expanded(section[key], grids) for key in {"variants", "without"} & section.keys()
    }


def _expanded(names: Any, grids: dict[str, Any]) -> Any:
    listed = names.split(",") if isinstance(names, str) else names
    if not isinstance(listed, list):
        return names
    groups = [grids.get(str(name).strip().lower(), [name]) for name in listed]
    return (
        [name for group in groups for name in group]
        if all(isinstance(g, list) for g in groups)
        else names
    )
