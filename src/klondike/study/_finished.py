"""Opening a finished study from the provenance beside its tables."""

import json
from pathlib import Path

from klondike.game._errors import InputError
from klondike.study._config import Config
from klondike.study._plan import Plan


def finished_plan(folder: Path) -> Plan:
    path = folder / "provenance.json"
    if not path.is_file():
        raise InputError(f"{folder} holds no finished study: it has no provenance.json")
    try:
        provenance = json.loads(path.read_bytes())
        return Plan(Config.model_validate(provenance["config"]), provenance["engine_digests"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged") from error
