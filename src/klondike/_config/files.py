"""Reading config files, and laying one over another."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from pydantic import ValidationError

from klondike._config.model import STORED, Config
from klondike._game.deal import FAMILY, KLONDIKE
from klondike._game.errors import InputError
from klondike._io.files import PROJECT
from klondike._io.text import read_text
from klondike._players.own_files import source_named, stored_player_file

_MOST_BYTES = 200_000
# Aliases can make a small file stand for a huge one.
_MOST_VALUES, _MOST_CHARACTERS = 20_000, 1_000_000
MOST_STORED_BYTES = 2**24  # a provenance.json spells out all that its config left unsaid

_DEFAULTS = PROJECT / "config.yaml"
# A study that was stored before there were these stages does not gain them.
_LATER_STAGES: dict[str, Any] = {name: {"variants": []} for name in ("most_home", "fewest_moves")}


class _Layer(NamedTuple):
    name: str
    settings: dict[str, Any]
    is_whole: bool = False  # and so hides the layers beneath it


def load_config(
    files: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None, folder: Path = Path()
) -> Config:
    """The defaults, then config.yaml in the working folder, then these files, then overrides."""
    local = folder / "config.yaml"
    has_local = local.exists() and not local.samefile(_DEFAULTS)
    layers = [_Layer("--config", _with_sources(_lowered(overrides or {}), folder))]
    for path in reversed([_DEFAULTS, *[local] * has_local, *files]):
        if not layers[0].is_whole:
            layers.insert(0, _read(path))
    try:
        return Config.model_validate(reduce(_laid_over, (layer.settings for layer in layers)))
    except ValidationError as error:
        raise InputError(_explained(error, layers)) from error


def _laid_over(beneath: dict[str, Any], layer: dict[str, Any]) -> dict[str, Any]:
    """A variant with a draw and no game is Klondike, though a relative may ship under its name."""
    ours, theirs = beneath.get("variants"), layer.get("variants")
    if isinstance(ours, dict) and isinstance(theirs, dict):
        taken = (n for n in FAMILY if isinstance(theirs.get(n), dict) and "draw" in theirs[n])
        klondikes = [name for name in taken if "game" not in theirs[name] and name != KLONDIKE]
        beneath = beneath | {"variants": ours | {name: {} for name in klondikes}}
    merged: dict[str, Any] = _merged(beneath, layer)
    return merged


def stored_config(settings: dict[str, Any], path: Path) -> Config:
    """From a study's provenance. Keys that are gone are dropped, and new ones get their default."""
    try:
        whole = _read(_DEFAULTS).settings | _LATER_STAGES | settings
        return Config.model_validate(whole, context=STORED)
    except ValidationError as error:
        raise InputError(_explained(error, [_Layer(str(path), settings)])) from error


def parse_overrides(entries: Sequence[str]) -> dict[str, Any]:
    """Read `deals=1000`, as Snakemake's `--config` takes it."""
    settings: dict[str, Any] = {}
    for entry in entries:
        key, equals, value = entry.partition("=")
        if not equals:
            raise InputError(f"--config takes entries like deals=1000, not {entry!r}")
        settings = _merged(settings, {key.strip().lower(): _parse(value, f"--config {key}")})
    return settings


def _read(path: Path) -> _Layer:
    text = read_text(path, MOST_STORED_BYTES)
    match _json_in(text):
        case {"format_version": _, "config": dict(stored)}:
            return _provenance_layer(stored, path)
    if len(text) > _MOST_BYTES:
        raise InputError(f"{path} is larger than the limit of {_MOST_BYTES:,} bytes")
    settings = _parse(text, str(path)) or {}
    if not isinstance(settings, dict):
        raise InputError(f"{path}: expected lines like `deals: 10000`")
    return _Layer(str(path), _with_sources(settings, path.parent))


def _json_in(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)


def _provenance_layer(stored: dict[str, Any], path: Path) -> _Layer:
    """A study's provenance.json serves as its config, and nothing else joins that study."""
    settings = stored_config(stored, path).settings
    for entry in settings["players"].values():
        file = stored_player_file(entry["source"]["path"], path.parent)
        entry["file"] = f"{file}:{entry['source']['class_name']}"
    return _Layer(str(path), _with_sources(settings, path.parent), is_whole=True)


def _with_sources(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Look into each own player's file. Its path starts from the config that names it."""
    players = settings.get("players")
    for name, entry in players.items() if isinstance(players, dict) else ():
        entry = {"file": entry} if isinstance(entry, str) else entry
        if isinstance(entry, dict) and isinstance(entry.get("file"), str):
            settings["players"][name] = entry | {"source": source_named(entry["file"], folder)}
    return settings


def _parse(text: str, path: str) -> Any:
    if re.search(r"^ *+\t[ \t]*+[^\s#]", text, re.M) and re.search(r"^\t*+ ++[^\s#]", text, re.M):
        raise InputError(f"{path}: it is indented with both tabs and spaces. Use spaces alone")
    try:
        document = yaml.load(text.expandtabs(2), _Loader)
        return "" if document is None else document
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}") from error
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply") from error
    except (yaml.YAMLError, InputError) as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from error


class _Loader(yaml.BaseLoader):
    """Every value stays text, since YAML would read `010` as 8 and a variant `no` as false."""

    values = characters = 0

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        self.constructed_objects.clear()  # so that an alias counts for all that it stands for
        self.values += 1
        self.characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        if self.values > _MOST_VALUES:
            raise InputError(f"holds more than {_MOST_VALUES:,} values")
        if self.characters > _MOST_CHARACTERS:
            raise InputError(f"its aliases stand for more than {_MOST_CHARACTERS:,} characters")
        return super().construct_object(node, deep)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping: dict[str, Any] = {}
        for (key_node, _), (typed, value) in zip(
            node.value, self.construct_pairs(node), strict=True
        ):
            key = str(typed).strip().lower()
            if key in mapping:
                raise InputError(f"line {key_node.start_mark.line + 1} repeats the key {key!r}")
            mapping[key] = value
        is_merge = isinstance(mapping.get("<<"), dict)
        return _merged(mapping.pop("<<"), mapping) if is_merge else mapping


def _lowered(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key).strip().lower(): _lowered(inner) for key, inner in value.items()}
    return list(map(_lowered, value)) if isinstance(value, list) else value


def _merged(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Mappings merge key by key; anything else is replaced."""
    merged = dict(under)
    for key, value in over.items():
        both_map = isinstance(value, dict) and isinstance(under.get(key), dict)
        merged[key] = _merged(under[key], value) if both_map else value
    return merged


def _explained(error: ValidationError, layers: list[_Layer]) -> str:
    fault = error.errors()[0]
    keys = [key for key in fault["loc"] if key != "[key]"]
    if fault["type"] == "value_error":
        reason = str(fault["ctx"]["error"])
    elif fault["type"] == "missing":
        reason = "this key is required"
    else:
        kind = fault["type"].partition("_")[0]
        expected = {"list": "a list", "string": "text"}.get(kind, "keys")
        reason = f"expected {expected}, not {fault['input']!r}"
    beneath, *given = layers
    culprits = [
        name for name, settings, _ in given if settings and (not keys or keys[0] in settings)
    ] or [beneath.name]
    place = ".".join(f"entry {key + 1}" if isinstance(key, int) else key for key in keys)
    return f"{' and '.join(culprits)}{f', at {place}' if place else ''}: {reason}"
