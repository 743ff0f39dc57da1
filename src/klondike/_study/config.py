"""Reading config files, laying one over another, and checking the result."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_origin

import yaml
from pydantic import BeforeValidator, Field, ValidationError, create_model

from klondike._game.errors import InputError, pick_name
from klondike._io.files import PROJECT
from klondike._io.text import read_text, unpasted
from klondike._players.catalogue import Source
from klondike._players.own_files import depending_on, source_named, stored_player_file
from klondike._stages import ENGINES, STAGES
from klondike._stages.settings import STORED, Config
from klondike._study.grids import with_grids_expanded

_MOST_BYTES = 200_000
# Aliases can make a small file stand for a huge one.
_MOST_VALUES, _MOST_CHARACTERS = 20_000, 1_000_000
MOST_STORED_BYTES = 2**24  # a provenance.json spells out all that its config left unsaid

_DEFAULTS = PROJECT / "config.yaml"
_SECTIONS = {name: model for stage in STAGES for name, model in stage.sections.items()}

# What a word processor puts around a value, and in place of the spaces that YAML gives a meaning.
_CURLY_QUOTED = re.compile(r"[\u201c\u2018](.*)[\u201d\u2019]")
_HARD_SPACES = re.compile(
    r"(?:^|(?<=[-:,\[{]))[ \xa0\u202f]+|[\xa0\u202f](?=\d{3}\b|[ \xa0]{0,9}(?:[#\]}]|$))",
    re.MULTILINE,
)


class _Layer(NamedTuple):
    name: str
    settings: dict[str, Any]
    is_whole: bool = False  # and so hides the layers beneath it


def load_config(
    files: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None, folder: Path = Path()
) -> Config:
    """The defaults, then config.yaml in the working folder, then these files, then overrides."""
    local = folder / "config.yaml"
    is_own = local.exists() and not local.samefile(_DEFAULTS)
    layers = [_Layer("--config", _with_sources(_lowered(overrides or {}), folder))]
    for path in reversed([_DEFAULTS, local, *files] if is_own else [_DEFAULTS, *files]):
        if not layers[0].is_whole:
            layers.insert(0, _read(path))
    settings = _with_dependencies(reduce(_merged, (layer.settings for layer in layers)))
    own, are_games_ours = settings["players"], not any("games" in e.settings for e in layers[1:])
    if isinstance(own, dict) and are_games_ours and not layers[0].is_whole:
        # The default games are for our players, and not for a user's of the same name.
        settings["games"] = [e for e in settings["games"] if own.keys().isdisjoint(e["players"])]
    return _checked(settings, layers)


def stored_config(settings: dict[str, Any], path: Path) -> Config:
    """From a study's provenance. A key that is gone is dropped, and a later stage stays off."""
    defaults = {
        key: value for key, value in _read(_DEFAULTS).settings.items() if key not in _SECTIONS
    }
    return _checked(defaults | settings, [_Layer(str(path), settings)], STORED)


def parse_overrides(entries: Sequence[str]) -> dict[str, Any]:
    """Read `deals=1000`, as Snakemake's `--config` takes it."""
    settings: dict[str, Any] = {}
    for entry in entries:
        key, equals, value = entry.partition("=")
        if not equals:
            raise InputError(f"--config takes entries like deals=1000, not {entry!r}")
        settings = _merged(settings, {key.strip().lower(): _parse(value, f"--config {key}")})
    return settings


# Checking


def _record_id(value: object) -> str:
    text = str(value).strip().lower()
    if not re.fullmatch(r"[0-9a-f]{12}|current|", text):
        raise InputError(f"expected `current`, or a digest from a provenance.json, not {value!r}")
    return "" if text == "current" else text


_EngineName = Annotated[str, BeforeValidator(lambda name: pick_name("engine", str(name), ENGINES))]
_STAGE_FIELDS: dict[str, Any] = {
    name: (model, Field([] if get_origin(model) else {"variants": []}, validate_default=True))
    for name, model in _SECTIONS.items()
}

# With every stage's sections. A stage that no layer mentions is off.
WholeConfig = create_model(
    "WholeConfig",
    __base__=Config,
    earlier_engines=(dict[_EngineName, Annotated[str, BeforeValidator(_record_id)]], ...),
    **_STAGE_FIELDS,
)


def _checked(settings: dict[str, Any], layers: list[_Layer], context: str | None = None) -> Config:
    try:
        config = WholeConfig.model_validate(with_grids_expanded(settings), context=context)
    except ValidationError as error:
        raise InputError(_explained(error, layers)) from error
    except InputError as error:
        raise InputError(f"{_blamed(layers, 'variants')}: {error}") from error
    try:
        for stage in STAGES:
            stage.check_config(config)
    except InputError as error:
        raise InputError(f"{_blamed(layers)}: {error}") from error
    return config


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
    place = ".".join(f"entry {key + 1}" if isinstance(key, int) else key for key in keys)
    return f"{_blamed(layers, *keys[:1])}{f', at {place}' if place else ''}: {reason}"


def _blamed(layers: list[_Layer], key: object = None) -> str:
    """The names of the user's layers that set this key, or that set any."""
    beneath, *given = layers
    names = [name for name, settings, _ in given if settings and key in (None, *settings)]
    return " and ".join(names or [beneath.name])


# Layers


def _read(path: Path) -> _Layer:
    text = unpasted(read_text(path, MOST_STORED_BYTES))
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


def _with_sources(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Look into each own player's file. Its path starts from the config that names it."""
    players = settings.get("players")
    for name, entry in players.items() if isinstance(players, dict) else ():
        entry = {"file": entry} if isinstance(entry, str) else entry
        if isinstance(entry, dict) and isinstance(entry.get("file"), str):
            settings["players"][name] = entry | {"source": source_named(entry["file"], folder)}
    return settings


def _with_dependencies(settings: dict[str, Any]) -> dict[str, Any]:
    """What an own player's `depends_on` lists becomes part of its identity."""
    players = settings.get("players")
    for entry in players.values() if isinstance(players, dict) else ():
        match entry:
            case {"source": Source() as source, "depends_on": list(names)}:
                entry["source"] = depending_on(source, names)
    return settings


# YAML


def _parse(text: str, path: str) -> Any:
    text = _HARD_SPACES.sub(lambda spaces: " " * len(spaces[0]), text)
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

    flatten_mapping = yaml.SafeLoader.flatten_mapping  # which carries out a merge key, `<<`

    def construct_document(self, node: yaml.Node) -> Any:
        _check_size(node)
        return super().construct_document(node)

    def compose_scalar_node(self, anchor: Any) -> yaml.ScalarNode:
        node = super().compose_scalar_node(anchor)
        if not node.style and (quoted := _CURLY_QUOTED.fullmatch(node.value)):
            node.value = quoted[1]
        return node

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, keys = super().compose_mapping_node(anchor), set()
        for place, (key, value) in enumerate(node.value):
            if isinstance(key, yaml.ScalarNode) and key.tag != _MERGE:
                name = key.value.strip().lower()
                if name in keys:
                    raise InputError(f"line {key.start_mark.line + 1} repeats the key {name!r}")
                keys.add(name)
                node.value[place] = yaml.ScalarNode(key.tag, name), value
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)  # type: ignore[misc]
        return super().construct_mapping(node, deep)


_MERGE = "tag:yaml.org,2002:merge"
_Loader.add_implicit_resolver(_MERGE, re.compile("<<$"), "<")


def _check_size(document: yaml.Node) -> None:
    """An alias counts for all that it stands for."""
    waiting, values, characters = [document], 0, 0
    while waiting:
        node, values = waiting.pop(), values + 1
        if isinstance(node, yaml.ScalarNode):
            characters += len(node.value)
        elif isinstance(node, yaml.MappingNode):
            waiting += (part for pair in node.value for part in pair)
        else:
            waiting += node.value
        if values + len(waiting) > _MOST_VALUES:
            raise InputError(f"holds more than {_MOST_VALUES:,} values")
        if characters > _MOST_CHARACTERS:
            raise InputError(f"its aliases stand for more than {_MOST_CHARACTERS:,} characters")
