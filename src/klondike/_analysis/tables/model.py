"""The layout model's weights, fitted to the first deals of a series. The next deals test it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike._analysis.layout_model import chances_of, terms_of
from klondike._analysis.tables import Tables
from klondike._analysis.wins import wins_of
from klondike._game.deal import COLUMNS
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._records.tasks import Task

_FEWEST_DEALS, _MOST_DEALS = 2000, 100_000  # half to fit, and half to test; all in one batch
_FACE_UP = np.arange(1, COLUMNS + 1).cumsum() - 1  # their places in a deal
_PLACES = 4  # rounding hides the last-place differences between machines

Terms = Mapping[str, NDArray[Any]]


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

    task: Task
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


def series(study: Study) -> list[Series]:
    classic = (each for each in (*study.games, *study.solves) if each.task.is_classic)
    return [each for each in classic if len(each.seeds) >= _FEWEST_DEALS]


def rows(study: Study, _tables: Tables) -> list[ModelWeight]:
    return [
        ModelWeight(task.variant, str(task.rules), task.who, len(fitted), term, weight)
        for task, _, terms, won, fitted, _ in splits(study)
        for term, weight in fit({n: term[fitted] for n, term in terms.items()}, won[fitted]).items()
    ]


def splits(study: Study) -> Iterator[Split]:
    if not (played := series(study)):
        return
    from klondike._classic.shuffle import shuffle  # Numba is slow to import, and only this needs it

    seeds = max((each.seeds for each in played), key=len)[:_MOST_DEALS]
    terms = terms_of(shuffle(np.array(seeds))[:, _FACE_UP])
    for each in played:
        wins = next(wins_of(each)).first(_MOST_DEALS)
        known = np.flatnonzero(wins.won | wins.lost)
        if len(known) >= 0.99 * len(
            wins.seeds
        ):  # the unknown deals are no fair sample to leave out
            fitted, tested = np.array_split(known, 2)
            yield Split(each.task, wins.seeds, terms, wins.won, fitted, tested)


def fit(terms: Terms, won: NDArray[Any]) -> dict[str, float]:
    """The likeliest weights, under a standard normal prior that keeps a rare term's finite."""
    from scipy import optimize, special  # slow to import

    values = np.column_stack(list(terms.values())).astype(float)

    def slope_and_curvature(weights: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        chances = special.expit(values @ weights)
        curvature = (values.T * chances * (1 - chances)) @ values + np.eye(len(weights))
        return values.T @ (chances - won) + weights, curvature

    best = optimize.root(slope_and_curvature, np.zeros(len(terms)), jac=True, tol=1e-10).x
    return dict(zip(terms, (best.round(_PLACES) + 0.0).tolist(), strict=True))
