"""What the study expects: the layout model's chances for one deal, and the players' rates."""

from functools import cache
from pathlib import Path

import numpy as np

from klondike._analysis.tables import Tables, table_file
from klondike._analysis.tables.layouts import ModelWeight, chances_of, terms_of
from klondike._analysis.tables.players import WinRate
from klondike._game.cards import CARD_NUMBERS
from klondike._game.deal import Deal
from klondike._game.errors import MismatchError
from klondike._game.rules import Rules
from klondike._game.sight import Sight
from klondike._io.files import PROJECT
from klondike._players.catalogue import GUIDE, LOOKAHEAD, PLANNER, SIMPLE
from klondike._store.listing import PROVENANCE, read_provenance
from klondike._study.config import stored_config

_FULL_STUDY = PROJECT / "results" / "full"
_TO_BEAT = SIMPLE, GUIDE, LOOKAHEAD, PLANNER


def forecast(deal: Deal, rules: Rules, sight: Sight, results: Path) -> dict[str, float]:
    """By player. Of the full study's model and these results', the one fitted on more deals."""
    terms = terms_of(np.array([[CARD_NUMBERS[card] for card in deal.face_up]]))
    models: dict[tuple[int, str], dict[str, float]] = {}
    for row in (*_weights_in(_FULL_STUDY, rules, sight), *_weights_in(results, rules, sight)):
        models.setdefault((row.fitted_on, row.player), {})[row.term] = row.weight
    return {
        player: float(chances_of(terms, weights)[0])
        for (_, player), weights in sorted(models.items())
        if weights.keys() == terms.keys()
    }


def rates_under(rules: Rules, sight: Sight) -> list[WinRate]:
    """Of the full study's main players, the weakest first."""
    games, tables = _variants_in(_FULL_STUDY).items(), _full_tables()
    alike = {name for name, (r, s) in games if r == rules and s == sight.in_effect(rules)}
    rows = {row.player: row for row in tables.win_rates if row.variant in alike}
    return sorted((rows[p.name] for p in _TO_BEAT if p.name in rows), key=lambda row: row.rate)


@cache
def _full_tables() -> Tables:
    return Tables(_FULL_STUDY)


def _weights_in(results: Path, rules: Rules, sight: Sight) -> list[ModelWeight]:
    if not (results / table_file("model")).exists():
        return []
    try:
        games = _variants_in(results).items()
        alike = {name for name, (r, s) in games if r.plays_like(rules) and s == sight}
        return [row for row in Tables(results).model if row.variant in alike]
    except ValueError as error:
        raise MismatchError(
            f"the tables in {results} are damaged. Run the study again to restore them"
        ) from error


def _variants_in(results: Path) -> dict[str, tuple[Rules, Sight]]:
    if (results / table_file("variants")).exists():
        return {row.variant: (row.rules, row.sight) for row in Tables(results).variants}
    if not (results / PROVENANCE).exists():
        return {}
    config = stored_config(read_provenance(results).config, results / PROVENANCE)
    # The first release had no such table.
    return {name: (each.rules, each.sight) for name, each in config.variants.items()}
