"""A task is all that decides a record, apart from the deal. It also says where records are kept."""

import re
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Self

from klondike._fingerprints import digest
from klondike._game.deal import Patience
from klondike._game.rules import TURN1, Rules, Scoring
from klondike._game.sight import USUAL_SIGHT, Sight
from klondike._players.catalogue import Source

RECORDS = "records"

_NAME = r"[a-z0-9][a-z0-9_.-]*"
SHARD_FOLDER = re.compile(
    rf"{RECORDS}/(?P<kind>{_NAME})(?:/(?P<variant>{_NAME})(?:/(?P<player>{_NAME}))??)??"
    r"/[0-9a-f]{12}(?:/budget-\d+)?"
)
_SHARD_FILE = re.compile(r"(\d+)-(\d+)\.parquet")


@dataclass(frozen=True)
class Task:
    """Its fields are those of a file's metadata, which docs/records.md describes."""

    kind: str
    variant: str = ""
    rules: Rules | None = None
    player: str = ""
    budget: int | None = None  # the solver's nodes, or a player's effort
    random_stream: int = 0
    memory_mb: int | None = None
    source: Source | None = None
    engine_digest: str = ""  # the record ID
    sight: Sight = USUAL_SIGHT  # another only for a player that uses it

    def __str__(self) -> str:
        return "/".join(filter(None, (self.kind, self.variant, self.player)))

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Self:
        """The inverse of `asdict`. A file's metadata will do."""
        given = {each.name: settings[each.name] for each in fields(cls) if each.name in settings}
        rules, source = settings["rules"], settings["source"]
        given["rules"] = rules and Rules(**rules | {"scoring": Scoring(**rules["scoring"])})
        given["source"] = source and Source(**source)
        given["sight"] = Sight(**settings.get("sight", {}))
        return cls(**given)

    @property
    def played_rules(self) -> Rules:
        """A task without rules serves every classic variant."""
        return self.rules or TURN1

    @property
    def is_classic(self) -> bool:
        return self.played_rules.is_classic

    @property
    def patience(self) -> Patience:
        return self.played_rules.patience

    @property
    def digest(self) -> str:
        """Of all but the budget, so that records which differ only in it are found together."""
        source = self.source and replace(self.source, path="")
        return digest(_identifying(replace(self, budget=None, source=source)))

    @property
    def folder(self) -> str:
        """Where its shards are, within a results folder."""
        budget = "" if self.budget is None else f"/budget-{self.budget}"
        return f"{RECORDS}/{self}/{self.digest}{budget}"


def seeds_in(file_name: str) -> range:
    """The seeds of a shard with this name, or none if it is no shard's name."""
    ends = _SHARD_FILE.fullmatch(file_name)
    return range(int(ends[1]), int(ends[2]) + 1) if ends else range(0)


# The first release put these fields into every digest.
_ALWAYS_COUNTED: dict[type, str] = {
    Task: "kind variant rules player budget random_stream memory_mb source engine_digest",
    Rules: "draw passes returns scoring",
    Scoring: "name to_foundation from_foundation waste_to_tableau turn_up_by_tableau_move "
    "turn_up_by_foundation_move redeal free_passes stake floored",
    Source: "path class_name knowledge digest",
}


def _identifying(value: Any) -> Any:
    """A later field is left out while it holds its default, so adding one moves no record."""
    if not is_dataclass(value):
        return value
    always = next((n for kind, n in _ALWAYS_COUNTED.items() if isinstance(value, kind)), "").split()
    return {
        field.name: _identifying(getattr(value, field.name))
        for field in fields(value)
        if field.name in always or getattr(value, field.name) != field.default
    }
