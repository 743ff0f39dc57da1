"""Tables of the variants, and of their opening layouts."""

from dataclasses import dataclass, fields
from fractions import Fraction

from klondike._analysis import exact
from klondike._analysis.literature import literature
from klondike._analysis.tables import TableRecipe, Tables
from klondike._game.rules import Rules, Scoring
from klondike._game.sight import Shows, Sight
from klondike._stages.openings import FamilyOpenings, Openings
from klondike._stages.series import Series, Study
from klondike._statistics import binomial_p, wilson

# Each of these statistics counts the deals in which its column is not 0.
_FAMILY_STATISTICS = {
    "hidden_ace": "hidden_aces",
    "face_up_ace": "face_up_aces",
    "no_opening_move": "no_opening_move",
}


# The rules of each variant in the study.


@dataclass(frozen=True)
class VariantRules:
    """A variant, as the fields of its Rules, its Scoring and its Sight."""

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
    shows: str = Sight.shows
    undo: int = Sight.undo
    asked_for: bool = True  # or else it only names records that another variant shares

    @property
    def sight(self) -> Sight:
        return Sight(Shows(self.shows), self.undo)

    @property
    def rules(self) -> Rules:
        points = {f.name: getattr(self, f.name) for f in fields(Scoring) if f.name != "name"}
        play = {f.name: getattr(self, f.name) for f in fields(Rules) if f.name != "scoring"}
        return Rules(**play, scoring=Scoring(self.scoring, **points))


def variants_rows(study: Study, _tables: Tables) -> list[VariantRules]:
    return [_variant_rules(study, variant) for variant in study.rules]


def _variant_rules(study: Study, variant: str) -> VariantRules:
    rules = study.rules[variant]
    points = dict(vars(rules.scoring))
    play = {field.name: getattr(rules, field.name) for field in fields(Rules)}
    entry = play | {"scoring": points.pop("name")} | points | vars(study.sight_of(variant))
    return VariantRules(variant, **entry, asked_for=variant in study.asked_for)


# Opening layouts: each statistic beside its exact value, and the published one.


@dataclass(frozen=True)
class OpeningRate:
    statistic: str
    value: int | None  # for a distribution: the number of Aces or moves
    deals: int
    count: int
    rate: float
    low: float
    high: float
    exact: float
    exact_fraction: str
    p_value: float  # binomial test of the count against the exact value
    published: float | None
    source: str


def openings_rows(study: Study, _tables: Tables) -> list[OpeningRate]:
    return opening_rates(study.of(Openings)[0])


def opening_rates(openings: Series, first: int | None = None) -> list[OpeningRate]:
    distributions = {
        "hidden_aces": exact.aces_among(exact.FACE_DOWN),
        "face_up_aces": exact.aces_among(exact.FACE_UP),
        "opening_moves": exact.opening_moves(),
    }
    events = {
        "no_opening_move": distributions["opening_moves"][0],
        "unplayable_turn1": exact.unplayable(1),
        "unplayable_turn3": exact.unplayable(3),
    }
    counts = openings.tally(*distributions, *events, first=first)
    deals = counts["hidden_aces"].total()

    def row(statistic: str, value: int | None, count: int, chance: Fraction) -> OpeningRate:
        figure = next((f for f in literature().every_figure if f.measure == statistic), None)
        return OpeningRate(
            statistic,
            value,
            deals,
            count,
            *wilson(count, deals),
            exact=float(chance),
            exact_fraction=str(chance),
            p_value=binomial_p(count, deals, float(chance)),
            published=figure.published if figure else None,
            source=figure.source if figure else "",
        )

    rows = [
        row(name[:-1], None, deals - counts[name][0], 1 - distributions[name][0])
        for name in ("hidden_aces", "face_up_aces")
    ]
    rows += [row(name, None, counts[name][True], chance) for name, chance in events.items()]
    for name, chances in distributions.items():
        rows += [row(name, value, counts[name][value], chances[value]) for value in chances]
    return rows


# Opening layouts in each variant that has a layout or a way of building of its own.


@dataclass(frozen=True)
class FamilyOpeningRate:
    variant: str
    statistic: str
    deals: int
    count: int
    rate: float
    low: float
    high: float


def family_openings_rows(study: Study, _tables: Tables) -> list[FamilyOpeningRate]:
    rates = []
    for openings in study.of(FamilyOpenings):
        counts, deals = openings.tally(*_FAMILY_STATISTICS.values()), len(openings.seeds)
        for statistic, column in _FAMILY_STATISTICS.items():
            count = deals - counts[column][0]
            about = openings.task.variant, statistic
            rates.append(FamilyOpeningRate(*about, deals, count, *wilson(count, deals)))
    return rates


RECIPES = {
    "variants": TableRecipe(variants_rows, lambda study: study.rules),
    "openings": TableRecipe(openings_rows),
    "family_openings": TableRecipe(family_openings_rows, lambda study: study.of(FamilyOpenings)),
}
