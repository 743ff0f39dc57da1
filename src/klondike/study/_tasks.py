"""A task is all that decides a record, apart from the deal."""

from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any, Self

from klondike._sources import digest, source_digest
from klondike.game._rules import Rules
from klondike.game._scoring import Scoring
from klondike.players._catalogue import PLANNER, PLAYERS, Knowledge, Player, Source
from klondike.players._planner.schools import COURSES, school_for
from klondike.solver._verdicts import SOLVER


class Kind(StrEnum):
    OPENINGS = "openings"
    GAMES = "games"
    SOLVES = "solves"


_ENGINE = ("game", "engine", "study/_records.py", "study/_compute.py")
_PLANNER = (*_ENGINE, "players", "solver", "players/_planner")
_SOURCES = {
    "openings": _ENGINE,
    "games": (*_ENGINE, "players"),
    **{f"planner-{name}": (*_PLANNER, f"players/_planner/weights/{name}.npz") for name in COURSES},
    "solves": (*_ENGINE, "solver"),
}
ENGINES = tuple(_SOURCES)


@dataclass(frozen=True)
class Task:
    kind: Kind
    variant: str = ""
    rules: Rules | None = None
    player: str = ""
    budget: int | None = None  # the solver's nodes, or the planner's effort
    random_stream: int = 0
    memory_mb: int | None = None
    source: Source | None = None
    engine_digest: str = ""  # by default, of the code as it is now

    def __post_init__(self) -> None:
        if not self.engine_digest:
            object.__setattr__(self, "engine_digest", source_digest(*_SOURCES[self.engine]))

    def __str__(self) -> str:
        return "/".join(filter(None, (self.kind, self.variant, self.player)))

    @property
    def engine(self) -> str:
        """Which part of the code does the work."""
        if self.player == PLANNER.name and self.rules:
            return f"planner-{school_for(self.rules)}"
        return self.kind.value

    @property
    def who(self) -> str:
        return self.player or SOLVER

    @property
    def knowledge(self) -> Knowledge:
        return Knowledge.THOUGHTFUL if self.kind is Kind.SOLVES else self.seated.knowledge

    @property
    def seated(self) -> Player:
        """Who plays, in a task of games."""
        if self.source:
            return self.source.player(self.player)
        return PLAYERS[self.player].at_effort(self.budget)

    @property
    def is_current(self) -> bool:
        return self == replace(self, engine_digest="")

    @property
    def digest(self) -> str:
        """Of all but the budget, so that records which differ only in it are found together."""
        source = self.source and replace(self.source, path="")
        return digest(asdict(replace(self, budget=None, source=source)))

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
            settings["source"] and Source(**settings["source"]),
            settings["engine_digest"],
        )


OPENINGS = Task(Kind.OPENINGS)
