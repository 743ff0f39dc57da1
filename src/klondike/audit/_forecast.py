"""The layout model's chances for one deal."""

from pathlib import Path

import numpy as np

from klondike._sources import PROJECT
from klondike.game._cards import CARD_NUMBERS
from klondike.game._deal import Deal
from klondike.game._errors import MismatchError
from klondike.game._rules import Rules
from klondike.study._csv_files import read_rows
from klondike.study._layout_model import chances_of, terms_of
from klondike.study._rows import ModelWeight

_FULL_STUDY = PROJECT / "results" / "full"


def forecast(deal: Deal, rules: Rules, results: Path) -> dict[str, float]:
    """By player. Of the full study's model and these results', the one fitted on more deals."""
    terms = terms_of(np.array([[CARD_NUMBERS[card] for card in deal.face_up]]))
    models: dict[tuple[int, str], dict[str, float]] = {}
    for row in (*_weights_in(_FULL_STUDY), *_weights_in(results)):
        if row.rules == str(rules):
            models.setdefault((row.fitted_on, row.player), {})[row.term] = row.weight
    chances = {
        player: float(chances_of(terms, weights)[0])
        for (_, player), weights in sorted(models.items())
        if weights.keys() == terms.keys()
    }
    return dict(sorted(chances.items(), key=lambda entry: entry[1]))


def _weights_in(folder: Path) -> list[ModelWeight]:
    path = folder / "tables" / "model.csv"
    try:
        return read_rows(path, ModelWeight) if path.exists() else []
    except ValueError as error:
        raise MismatchError(f"{path} is damaged. Run the study again to restore it") from error
