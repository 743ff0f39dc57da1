"""Reading config files, and laying one over another."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from klondike._files import read_text
from klondike._sources import PROJECT
from klondike.game._errors import InputError
from klondike.players._own_files import source_named
from klondike.study._config import Config

_MOST_BYTES = 200_000
_MOST_VALUES = 20_000  # aliases can make a small file stand for a huge one


def load_config(
    files: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None, folder: Path = Path()
) -> Config:
    """The defaults, then config.yaml in the working folder, then these files, then overrides."""
    default, local = PROJECT / "config.yaml", folder / "config.yaml"
    has_local = local.exists() and not local.samefile(default)
    layers = {str(path): _read(path) for path in [default, *[local] * has_local, *files]}
    layers["--config"] = _with_sources(_lowered(overrides or {}), folder)
    settings: dict[str, Any] = {}
    for layer in layers.values():
        settings = _merged(settings, layer)
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise InputError(_explained(error, layers)) from error


def parse_overrides(entries: Sequence[str]) -> dict[str, Any]:
    """Read `deals=1000`, as Snakemake's `--config` takes it."""
    settings: dict[str, Any] = {}
    for entry in entries:
        key, equals, value = entry.partition("=")
        if not equals:
            raise InputError(f"--config takes entries like deals=1000, not {entry!r}")
        settings = _merged(settings, {key.strip().lower(): _parse(value, f"--config {key}")})
    return settings


def _read(path: Path) -> dict[str, Any]:
    settings = _parse(read_text(path, _MOST_BYTES), str(path)) or {}
    if not isinstance(settings, dict):
        raise InputError(f"{path}: expected lines like `deals: 10000`")
    return _with_sources(_unwrapped(settings), path.parent)


def _unwrapped(settings: dict[str, Any]) -> dict[str, Any]:
    """A study's provenance.json serves as its config."""
    config = settings.get("config")
    if "format_version" not in settings or not isinstance(config, dict):
        return settings
    with suppress(AttributeError, KeyError, TypeError):  # the model will say what is wrong
        for entry in config["players"].values():
            entry["file"] = "{path}:{class_name}".format(**entry["source"])
    return config


def _with_sources(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Look into each own player's file. Its path starts from the config that names it."""
    players = settings.get("players")
    for name, entry in players.items() if isinstance(players, dict) else ():
        entry = {"file": entry} if isinstance(entry, str) else entry
        if isinstance(entry, dict) and isinstance(entry.get("file"), str):
            settings["players"][name] = entry | {"source": source_named(entry["file"], folder)}
    return settings


def _parse(text: str, path: str) -> Any:
    """Every value stays text, since YAML would read `010` as 8 and a variant `no` as false."""
    if re.search(r"^ *\t\s*[^\s#]", text, re.M) and re.search(r"^\t* +[^\s#]", text, re.M):
        raise InputError(f"{path}: it is indented with both tabs and spaces. Use spaces alone")
    try:
        document = yaml.compose(text.expandtabs(2), yaml.BaseLoader)
        return _plain(document, iter(range(_MOST_VALUES))) if document else ""
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}") from error
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply") from error
    except (yaml.YAMLError, InputError) as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from error


def _plain(node: yaml.Node, allowance: Iterator[int]) -> Any:
    if next(allowance, None) is None:
        raise InputError(f"holds more than {_MOST_VALUES:,} values")
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, allowance) for item in node.value]
    mapping: dict[str, Any] = {}
    for key_node, value in node.value:
        key = str(_plain(key_node, allowance)).strip().lower()
        if key in mapping:
            raise InputError(f"line {key_node.start_mark.line + 1} repeats the key {key!r}")
        mapping[key] = _plain(value, allowance)
    return _merged(mapping.pop("<<"), mapping) if isinstance(mapping.get("<<"), dict) else mapping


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


def _explained(error: ValidationError, layers: dict[str, dict[str, Any]]) -> str:
    fault = error.errors()[0]
    keys = [key for key in fault["loc"] if key != "[key]"]
    if fault["type"] == "value_error":
        reason = str(fault["ctx"]["error"])
    elif fault["type"] == "missing":
        reason = "this key is required"
    else:
        reason = (
            f"expected {'a list' if 'list' in fault['type'] else 'keys'}, not {fault['input']!r}"
        )
    default, *given = [name for name, layer in layers.items() if layer]
    culprits = [name for name in given if not keys or keys[0] in layers[name]] or [default]
    place = ".".join(f"entry {key + 1}" if isinstance(key, int) else key for key in keys)
    return f"{' and '.join(culprits)}{f', at {place}' if place else ''}: {reason}"
