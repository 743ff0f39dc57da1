"""A task is all that decides a record, apart from the deal."""

from dataclasses import dataclass, fields, is_dataclass, replace
from enum import StrEnum
from typing import Any, Self

from klondike._fingerprints import digest
from klondike._game.deal import Patience
from klondike._game.rules import TURN1, Rules, Scoring
from klondike._game.verdicts import HASTY_SOLVERS, SOLVER, Goal
from klondike._players.catalogue import PLANNER, PLAYERS, Knowledge, Player, Source
from klondike._players.planner.settings import weight_set_for
from klondike._records.identity import record_id


class Kind(StrEnum):
    OPENINGS = "openings"
    GAMES = "games"
    SOLVES = "solves"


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
    engine_digest: str = ""  # its record ID; by default, that of the code as it is now

    def __post_init__(self) -> None:
        if not self.engine_digest:
            object.__setattr__(self, "engine_digest", record_id(self.engine))

    def __str__(self) -> str:
        return "/".join(filter(None, (self.kind, self.variant, self.player)))

    @property
    def engine(self) -> str:
        """Which part of the code does the work."""
        if self.player == PLANNER.name and self.rules:
            return f"planner-{weight_set_for(self.rules)}"
        if self.goal is not Goal.WIN:
            return f"goals-{self.goal}"
        return self.kind.value if self.is_classic else f"column_{self.kind}"

    @property
    def goal(self) -> Goal:
        """Any but a win stands in the player's place, as the hasty solver does."""
        has_one = self.kind is Kind.SOLVES and self.player in list(Goal)
        return Goal(self.player) if has_one else Goal.WIN

    @property
    def hurried_ranks(self) -> int:
        """From the Ace up. Only a hasty solver has any."""
        return HASTY_SOLVERS.get(self.player, 0) if self.kind is Kind.SOLVES else 0

    @property
    def is_classic(self) -> bool:
        return self.rules is None or self.rules.is_classic

    @property
    def patience(self) -> Patience:
        return (self.rules or TURN1).patience

    @property
    def who(self) -> str:
        return self.player or SOLVER * (self.kind is Kind.SOLVES)

    @property
    def played_rules(self) -> Rules:
        """In any task but the classic openings."""
        assert self.rules is not None
        return self.rules

    @property
    def solver_limits(self) -> tuple[int, int]:
        """Nodes and megabytes, in a task of solves."""
        assert self.budget is not None
        assert self.memory_mb is not None
        return self.budget, self.memory_mb

    @property
    def gets_second_opinion(self) -> bool:
        return self.who == SOLVER and self.is_classic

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
        """Can today's code make its records?"""
        return record_id(self.engine, self.engine_digest) == record_id(self.engine)

    @property
    def digest(self) -> str:
        """Of all but the budget, so that records which differ only in it are found together."""
        source = self.source and replace(self.source, path="")
        return digest(_identifying(replace(self, budget=None, source=source)))

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Self:
        """The inverse of `asdict`. A record file's metadata will do."""
        given = {
            field.name: settings[field.name] for field in fields(cls) if field.name in settings
        }
        rules, source = settings["rules"], settings["source"]
        parts: dict[str, Any] = {
            "kind": Kind(settings["kind"]),
            "rules": rules and Rules(**rules | {"scoring": Scoring(**rules["scoring"])}),
            "source": source and Source(**source),
        }
        return cls(**given | parts)


def openings_task(variant: str, rules: Rules) -> Task:
    """All classic variants share one."""
    return Task(Kind.OPENINGS) if rules.is_classic else Task(Kind.OPENINGS, variant, rules)


# The first release put these into every digest.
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
