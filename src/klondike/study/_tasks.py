"""A task is all that decides a record, apart from the deal."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Self

from klondike._sources import digest, source_digest
from klondike.game._rules import Rules
from klondike.game._scoring import Scoring


class Kind(StrEnum):
    OPENINGS = "openings"
    GAMES = "games"


_ENGINE = ("game", "engine", "study/_records.py", "study/_compute.py")
_SOURCES = {Kind.OPENINGS: _ENGINE, Kind.GAMES: (*_ENGINE, "players")}


@dataclass(frozen=True)
class Task:
    kind: Kind
    variant: str = ""
    rules: Rules | None = None
    player: str = ""
    budget: int | None = None
    random_stream: int = 0

    def __str__(self) -> str:
        return "/".join(filter(None, (self.kind, self.variant, self.player)))

    @property
    def engine_digest(self) -> str:
        return source_digest(*_SOURCES[self.kind])

    @property
    def digest(self) -> str:
        return digest(asdict(self), self.engine_digest)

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
        )


OPENINGS = Task(Kind.OPENINGS)
