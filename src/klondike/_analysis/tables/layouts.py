"""Tables of what the opening layout says about the chance of a win, under classic rules."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike._analysis.tables import TableRecipe, Tables
from klondike._game.cards import ACE, KING, PACK, RANKS
from klondike._game.deal import COLUMNS
from klondike._stages.games import Games
from klondike._stages.openings import Openings
from klondike._stages.series import Series, Study
from klondike._stages.solves import Solves
from klondike._stages.stage import Stage
from klondike._statistics import holm, trend, wilson, wilson_with_unknowns


class Fact(NamedTuple):
    """A count in an opening layout, by which win rates are sorted."""

    column: str  # of the openings' records
    noun: str
    is_visible: bool
    highest: int  # larger values are counted with this one
    can_be_higher: bool = False

    @property
    def label(self) -> str:
        return self.noun[0].upper() + self.noun[1:]

    def worded(self, value: int) -> str:
        return f"{value}+" if self.can_be_higher and value == self.highest else str(value)


FACTS = (
    Fact("opening_moves", "opening moves", True, 5, can_be_higher=True),
    Fact("face_up_aces", "Aces face up", True, 3, can_be_higher=True),
    Fact("face_up_kings", "Kings face up", True, 3, can_be_higher=True),
    Fact("hidden_aces", "Aces face down", False, 4),
    Fact("ace_depth", "cards on the deepest Ace", False, 6),
    Fact("buried_kings", "Kings face down", False, 4),
)


_OUTCOMES = ("unknown", "lost", "won")
_SHAPE = (*(fact.highest + 1 for fact in FACTS), len(_OUTCOMES))

_RANK = np.array([card.rank for card in PACK])
_IS_RED = np.array([card.is_red for card in PACK])
_FITS_ON = np.array([[card.fits_on(parent) for parent in PACK] for card in PACK])
_BENEATH = np.arange(COLUMNS)  # face-down cards
_FACE_UP = np.arange(1, COLUMNS + 1).cumsum() - 1  # their places in a deal

_PLAIN_RANK = 7  # the ranks' counts add up to seven, so one of them needs no weight
_FEWEST_DEALS, _MOST_DEALS = 2000, 100_000  # half to fit, and half to test; all in one batch
_MOST_UNKNOWN = 0.01  # unknown deals are no fair sample, so only a few may be left out
_PLACES = 4  # rounding hides the last-place differences between machines

Terms = Mapping[str, NDArray[Any]]  # what the model counts, for each deal


# Win rates by what the opening layout holds, under classic rules.


@dataclass(frozen=True)
class LayoutRate:
    """The wins among the deals whose opening layout has this value of one fact."""

    variant: str
    player: str
    knowledge: str
    fact: str
    is_visible: bool
    value: int  # the highest of a fact stands for that or more
    deals: int
    wins: int
    unknown: int
    rate: float
    low: float
    high: float
    example: int  # the first such seed


def _classic(study: Study) -> list[Series]:
    return [each for each in study.of(Games, Solves) if each.task.is_classic]


def layouts_rows(study: Study, _tables: Tables) -> list[LayoutRate]:
    played = _classic(study)
    counts, examples = _count(study.of(Openings)[0], played)
    rates = []
    for each, by_layout in zip(played, counts, strict=True):
        task = each.task
        for axis, fact in enumerate(FACTS):
            others = tuple(other for other in range(len(FACTS)) if other != axis)
            for value, (unknown, lost, won) in enumerate(by_layout.sum(others).tolist()):
                if deals := won + lost + unknown:
                    about = task.variant, task.who, task.knowledge, fact.column, fact.is_visible
                    estimate = wilson_with_unknowns(won, unknown, deals)
                    example = examples[fact][value]
                    rates.append(LayoutRate(*about, value, deals, won, unknown, *estimate, example))
    return rates


def _count(openings: Series, played: list[Series]) -> tuple[Any, dict[Fact, dict[int, int]]]:
    """Each series' deals by every fact and their outcome; and the first seed with each value."""
    counts = np.zeros((len(played), np.prod(_SHAPE)), np.int64)
    examples: dict[Fact, dict[int, int]] = defaultdict(dict)
    streams = [each.wins() for each in played]
    for batch in openings.batches([fact.column for fact in FACTS]):
        cells = np.zeros(len(batch["seed"]), np.int64)
        for fact in FACTS:
            values = np.minimum(batch[fact.column], fact.highest)
            cells = cells * (fact.highest + 1) + values
            for value in set(range(fact.highest + 1)) - examples[fact].keys():
                for seed in batch["seed"][values == value][:1].tolist():
                    examples[fact][value] = seed
        cells *= len(_OUTCOMES)
        for by_layout, stream in zip(counts, streams, strict=True):
            if wins := next(stream, None):
                outcomes = wins.lost + np.int8(2) * wins.won
                by_layout += np.bincount(cells[: len(outcomes)] + outcomes, None, len(by_layout))
    return counts.reshape(-1, *_SHAPE), examples


# Whether each fact matters.


@dataclass(frozen=True)
class Trend:
    """The change in the rate of wins for each one more of a fact, among the decided deals."""

    variant: str
    player: str
    fact: str
    deals: int
    slope: float
    low: float
    high: float
    p_value: float
    matters: bool  # by Holm's method, over all the rows of this table


def trends_rows(_study: Study, tables: Tables) -> list[Trend]:
    found = []
    for about, rows in groupby(tables.layouts, lambda row: (row.variant, row.player, row.fact)):
        counts = {row.value: (row.wins, row.deals - row.unknown) for row in rows}
        if test := trend(counts):
            found.append((about, sum(deals for _, deals in counts.values()), *test))
    verdicts = holm([p for *_, p in found])
    return [
        Trend(*about, deals, *slope, p, matters)
        for (about, deals, slope, p), matters in zip(found, verdicts, strict=True)
    ]


# The chance of a win from the seven face-up cards alone: a logistic model of a few counts.


def terms_of(face_up: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """The model's terms for rows of seven card numbers, from the left. See docs/method.md."""
    rank, is_red = _RANK[face_up], _IS_RED[face_up]
    fits = _FITS_ON[face_up[:, :, None], face_up[:, None, :]].any(axis=2) & (rank != ACE)
    can_move = fits | (rank == ACE)
    kind = rank * 2 + is_red
    counted = {
        **{f"rank_{name}": rank == r for r, name in enumerate(RANKS, ACE) if r != _PLAIN_RANK},
        "fitting": fits,
        "twins": np.tril(kind[:, :, None] == kind[:, None, :], -1).any(axis=2),
        "beneath_movable": can_move * _BENEATH,
        "beneath_kings": (rank == KING) * _BENEATH,
        "beneath_low_cards": np.isin(rank, (2, 3)) * _BENEATH,
        "first_can_move": can_move[:, :1],
    }
    terms = {name: cards.sum(axis=1) for name, cards in counted.items()}
    return {"constant": np.ones(len(face_up), np.int64), **terms}


def chances_of(terms: Terms, weights: Mapping[str, float]) -> NDArray[Any]:
    """The model's chance of a win in each deal."""
    log_odds = np.sum([weight * terms[name] for name, weight in weights.items()], axis=0)
    chances: NDArray[Any] = 1 / (1 + np.exp(-log_odds))
    return chances


def fit(terms: Terms, won: NDArray[Any]) -> dict[str, float]:
    """The likeliest weights, under a standard normal prior that keeps a rare term's finite."""
    from scipy import optimize, special  # slow to import

    values = np.column_stack(list(terms.values())).astype(float)

    def slope(weights: NDArray[Any]) -> Any:
        return values.T @ (special.expit(values @ weights) - won) + weights

    def curvature(weights: NDArray[Any]) -> Any:
        chances = special.expit(values @ weights)
        return (values.T * chances * (1 - chances)) @ values + np.eye(len(weights))

    best = optimize.root(slope, np.zeros(len(terms)), jac=curvature, tol=1e-10).x
    return dict(zip(terms, (best.round(_PLACES) + 0.0).tolist(), strict=True))


# The layout model's weights, fitted to the first deals of a series. The next deals test it.


@dataclass(frozen=True)
class ModelWeight:
    variant: str
    rules: str
    player: str
    fitted_on: int  # deals
    term: str
    weight: float  # in log-odds


class Split(NamedTuple):
    """A series' deals, as places in it: some to fit a model to, and the rest to test it on."""

    task: Stage
    seeds: range
    terms: Terms
    won: NDArray[Any]
    fitted: NDArray[Any]
    tested: NDArray[Any]

    def tested_chances(self, model: list[ModelWeight]) -> NDArray[Any]:
        ours = self.task.variant, self.task.who
        weights = {row.term: row.weight for row in model if (row.variant, row.player) == ours}
        chances: NDArray[Any] = chances_of(self.terms, weights)[self.tested].round(12)
        return chances


def modelled(study: Study) -> list[Series]:
    """The series that are long enough to get a model."""
    return [each for each in _classic(study) if len(each.seeds) >= _FEWEST_DEALS]


def model_rows(study: Study, _tables: Tables) -> list[ModelWeight]:
    rows = []
    for task, _, terms, won, fitted, _ in _splits(study):
        weights = fit({name: term[fitted] for name, term in terms.items()}, won[fitted])
        about = task.variant, str(task.rules), task.who, len(fitted)
        rows += [ModelWeight(*about, term, weight) for term, weight in weights.items()]
    return rows


def _splits(study: Study) -> Iterator[Split]:
    if not (played := modelled(study)):
        return
    from klondike._classic.shuffle import shuffle  # Numba is slow to import, and only this needs it

    seeds = max((each.seeds for each in played), key=len)[:_MOST_DEALS]
    terms = terms_of(shuffle(np.array(seeds))[:, _FACE_UP])
    for each in played:
        wins = next(each.wins(_MOST_DEALS))
        known = np.flatnonzero(wins.won | wins.lost)
        if len(known) >= (1 - _MOST_UNKNOWN) * len(wins.seeds):
            fitted, tested = np.array_split(known, 2)
            yield Split(each.task, each.seeds, terms, wins.won, fitted, tested)


# Each layout model on deals that it was not fitted to.


@dataclass(frozen=True)
class ModelTest:
    variant: str
    player: str
    knowledge: str
    fitted_on: int
    tested_on: int
    first_tested: int  # a seed
    brier: float  # the mean squared error of its chances
    brier_of_constant: float  # of giving every deal the win rate of the fitted deals


def model_tests_rows(study: Study, tables: Tables) -> list[ModelTest]:
    tests = []
    for split in _splits(study):
        task, won = split.task, split.won[split.tested]
        forecasts = split.tested_chances(tables.model), split.won[split.fitted].mean()
        briers = (float(np.mean((chances - won) ** 2)) for chances in forecasts)
        sizes = len(split.fitted), len(won), split.seeds[split.tested[0]]
        tests.append(ModelTest(task.variant, task.who, task.knowledge, *sizes, *briers))
    return tests


# What each layout model said of its tested deals, against how they went.


@dataclass(frozen=True)
class Calibration:
    """A tenth of the tested deals, from the least promising up."""

    variant: str
    player: str
    tenth: int
    deals: int
    predicted: float
    rate: float
    low: float
    high: float


def calibration_rows(study: Study, tables: Tables) -> list[Calibration]:
    tenths = []
    for split in _splits(study):
        task, won, chances = split.task, split.won[split.tested], split.tested_chances(tables.model)
        for tenth, deals in enumerate(np.array_split(np.argsort(chances, kind="stable"), 10), 1):
            predicted = float(chances[deals].mean())
            rate = wilson(int(won[deals].sum()), len(deals))
            tenths.append(Calibration(task.variant, task.who, tenth, len(deals), predicted, *rate))
    return tenths


RECIPES = {
    "layouts": TableRecipe(layouts_rows, _classic),
    "trends": TableRecipe(trends_rows, _classic),
    "model": TableRecipe(model_rows, modelled),
    "model_tests": TableRecipe(model_tests_rows, modelled),
    "calibration": TableRecipe(calibration_rows, modelled),
}
