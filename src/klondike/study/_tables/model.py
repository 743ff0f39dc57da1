"""Fitting the layout model to the first deals of a series, and testing it on the next."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from klondike.engine._shuffle import shuffle
from klondike.game._deal import COLUMNS
from klondike.study._layout_model import chances_of, terms_of
from klondike.study._results import results_of
from klondike.study._rows import Calibration, ModelTest, ModelWeight
from klondike.study._series import Series
from klondike.study._tables.statistics import wilson

_FEWEST_DEALS, _MOST_DEALS = 2000, 100_000  # half to fit, and half to test; all in one batch
_FACE_UP = np.arange(1, COLUMNS + 1).cumsum() - 1  # their places in a deal
_PLACES = 4  # rounding hides the last-place differences between machines

Terms = Mapping[str, NDArray[Any]]


class Models(NamedTuple):
    weights: list[ModelWeight]
    tests: list[ModelTest]
    calibration: list[Calibration]


def layout_models(played: list[Series]) -> Models:
    models = Models([], [], [])
    played = [series for series in played if len(series.seeds) >= _FEWEST_DEALS]
    if played:
        seeds = max((series.seeds for series in played), key=len)[:_MOST_DEALS]
        terms = terms_of(shuffle(np.array(seeds))[:, _FACE_UP])
        for series in played:
            _add_model(models, series, terms)
    return models


def fit(terms: Terms, won: NDArray[Any]) -> dict[str, float]:
    """The likeliest weights, under a standard normal prior that keeps a rare term's finite."""
    values = np.column_stack(list(terms.values())).astype(float)

    def slope_and_curvature(weights: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        chances = special.expit(values @ weights)
        curvature = (values.T * chances * (1 - chances)) @ values + np.eye(len(weights))
        return values.T @ (chances - won) + weights, curvature

    best = optimize.root(slope_and_curvature, np.zeros(len(terms)), jac=True, tol=1e-10).x
    return dict(zip(terms, (best.round(_PLACES) + 0.0).tolist(), strict=True))


def _add_model(models: Models, series: Series, terms: Terms) -> None:
    task, results = series.task, next(results_of(series)).first(_MOST_DEALS)
    known = np.flatnonzero(results.won | results.lost)
    if len(known) < 0.99 * len(results.seeds):
        return  # the unknown deals are no fair sample to leave out
    fitted, tested = np.array_split(known, 2)
    weights = fit({name: term[fitted] for name, term in terms.items()}, results.won[fitted])
    chances, won = chances_of(terms, weights)[tested].round(12), results.won[tested]

    models.weights.extend(
        ModelWeight(task.variant, str(task.rules), task.who, len(fitted), term, weight)
        for term, weight in weights.items()
    )
    briers = (float(np.mean((c - won) ** 2)) for c in (chances, results.won[fitted].mean()))
    sizes = len(fitted), len(tested), results.seeds[tested[0]]
    models.tests.append(ModelTest(task.variant, task.who, task.knowledge, *sizes, *briers))
    for tenth, deals in enumerate(np.array_split(np.argsort(chances, kind="stable"), 10), 1):
        predicted, rate = float(chances[deals].mean()), wilson(int(won[deals].sum()), len(deals))
        models.calibration.append(
            Calibration(task.variant, task.who, tenth, len(deals), predicted, *rate)
        )
