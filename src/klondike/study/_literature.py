"""The published figures, read from their data file."""

from functools import cache
from typing import Literal

import yaml
from pydantic import BaseModel

from klondike.game._rules import Rules, describe_rules
from klondike.study._plan import PUBLISHED_FIGURES


class StatedRules(BaseModel, extra="forbid"):
    draw: int
    passes: int | None
    returns: bool | None = None

    def __str__(self) -> str:
        described = describe_rules(self.draw, self.passes, self.returns is not False)
        return described + " not stated" if self.returns is None else described

    def match(self, rules: Rules) -> bool:
        stated = (self.draw, self.passes, self.returns is not False)
        return stated == (rules.draw, rules.passes, rules.returns)


class Figure(BaseModel, extra="forbid"):
    measure: str
    source: str
    basis: Literal["exact", "sample", "same_deals", "context"] = "context"
    who: str = ""
    rules: StatedRules | None = None
    knowledge: str = ""
    value: float | None = None
    count: int = 0
    unknown: int = 0
    sample: int | None = None
    out_of: int | None = None  # the denominator of an exact figure
    beside: str = ""
    note: str = ""
    secondary: bool = False

    @property
    def published(self) -> float:
        return self.count / (self.out_of or self.sample or 1) if self.value is None else self.value


class Original(BaseModel, extra="forbid"):
    deals: int
    figures: list[Figure]


class Literature(BaseModel, extra="forbid"):
    sources: dict[str, str]
    original: Original
    figures: list[Figure]

    @property
    def every_figure(self) -> list[Figure]:
        return [*self.original.figures, *self.figures]


@cache
def literature() -> Literature:
    return Literature.model_validate(yaml.safe_load(PUBLISHED_FIGURES.read_bytes()))
