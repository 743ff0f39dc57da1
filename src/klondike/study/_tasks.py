"""A task is all that decides a record, apart from the deal."""

from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any, Self

from klondike._sources import digest, source_digest
from klondike.game._rules import Rules
from klondike.game._scoring import Scoring


class Kind(StrEnum):
    OPENINGS = "openings"
    GAMES = "games"
    SOLVES = "solves"


_ENGINE = ("game", "engine", "study/_records.py", "study/_compute.py")
_SOURCES = {
    Kind.OPENINGS: _ENGINE,
    Kind.GAMES: (*_ENGINE, "players"),
    Kind.SOLVES: (*_ENGINE, "solver"),
}


@dataclass(frozen=True)
class Task:
    kind: Kind
    variant: str = ""
    rules: Rules | None = None
    player: str = ""
    budget: int | None = None
    random_stream: int = 0
    memory_mb: int | None = None
    engine_digest: str = ""  # by default, of the code as it is now

    def __post_init__(self) -> None:
        if not self.engine_digest:
            object.__setattr__(self, "engine_digest", source_digest(*_SOURCES[self.kind]))

    def __str__(self) -> str:
        return "/".join(filter(None, (self.kind, self.variant, self.player)))

    @property
    def is_current(self) -> bool:
        return self == replace(self, engine_digest="")

    @property
    def digest(self) -> str:
        """Of all but the budget, so that records which differ only in it are found together."""
        return digest(asdict(replace(self, budget=None)))

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Self:
        """The inverse of `asdict`. A record file's metadata will do."""
        rules = settings["rules"]
        return cls(
            Kind(settings["kind"]),
            settings["variant"],
            rules and Rules(**rules | {"scoring": Scoring(**rules["scoring"])}),
            settings["player"],
            settings["budget"],
            settings["random_stream"],
            settings["memory_mb"],
            settings["engine_digest"],
        )


OPENINGS = Task(Kind.OPENINGS)
