"""The published figures, read from their data file."""

from functools import cache
from typing import Literal

from pydantic import BaseModel

from klondike._game.rules import Build, Rules, Spaces, scoring_scheme
from klondike._io.files import PROJECT

PUBLISHED_FIGURES = PROJECT / "workflow" / "published.yaml"


class _Data(BaseModel, extra="forbid", defer_build=True):
    """Part of the data file. Every job imports these and few read it, so they are built late."""


class StatedRules(_Data):
    """The rules of a published figure, as far as its source states them."""

    draw: int = 1
    passes: int | None = None
    returns: bool | None = None
    game: str = Rules.game
    build: Build = Rules.build
    spaces: Spaces = Rules.spaces

    def __str__(self) -> str:
        return f"{self._rules()}{' not stated' if self.returns is None else ''}"

    def match(self, rules: Rules) -> bool:
        return self._rules().plays_like(rules)

    def _rules(self) -> Rules:
        """Any rule that no source states is at its default."""
        scoring = scoring_scheme("standard", self.draw)
        house = self.game, self.build, self.spaces
        return Rules(self.draw, self.passes, self.returns is not False, scoring, *house)


class PublishedFigure(_Data):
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


class PublishedLengths(_Data):
    """The published lengths of the shortest wins that were proved."""

    source: str
    rules: StatedRules
    sample: int
    proved: int
    mean: float
    percentiles: tuple[int, int, int]  # the 5th, the median and the 95th


class Reference(_Data):
    work: str
    url: str = ""


class Original(_Data):
    """The study that this one starts from."""

    deals: int
    figures: list[PublishedFigure]


class Literature(_Data):
    sources: dict[str, Reference]
    original: Original
    figures: list[PublishedFigure]
    fewest_moves: list[PublishedLengths]

    @property
    def every_figure(self) -> list[PublishedFigure]:
        return [*self.original.figures, *self.figures]


@cache
def literature() -> Literature:
    import yaml

    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    return Literature.model_validate(yaml.load(PUBLISHED_FIGURES.read_bytes(), loader))
