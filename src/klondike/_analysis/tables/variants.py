"""The rules of each variant in the study."""

from dataclasses import dataclass, fields

from klondike._analysis.tables import Tables
from klondike._game.rules import Rules, Scoring
from klondike._records.series import Series
from klondike._records.study import Study


@dataclass(frozen=True)
class VariantRules:
    """The fields of its Rules and of its Scoring."""

    variant: str
    draw: int
    passes: int | None
    returns: bool
    scoring: str
    to_foundation: int
    from_foundation: int
    waste_to_tableau: int
    turn_up_by_tableau_move: int
    turn_up_by_foundation_move: int
    redeal: int
    free_passes: int
    stake: int
    floored: bool
    game: str
    build: str
    spaces: str

    @property
    def rules(self) -> Rules:
        points = {f.name: getattr(self, f.name) for f in fields(Scoring) if f.name != "name"}
        play = {f.name: getattr(self, f.name) for f in fields(Rules) if f.name != "scoring"}
        return Rules(**play, scoring=Scoring(self.scoring, **points))


def series(_study: Study) -> list[Series]:
    return []


def rows(study: Study, _tables: Tables) -> list[VariantRules]:
    return [_row(variant, rules) for variant, rules in study.rules.items()]


def _row(variant: str, rules: Rules) -> VariantRules:
    points = dict(vars(rules.scoring))
    play = {field.name: getattr(rules, field.name) for field in fields(Rules)}
    return VariantRules(variant, **play | {"scoring": points.pop("name")} | points)
