"""A deal's difficulty: how the jury fares on it, as a percentile among winnable deals."""

from functools import cache

import numpy as np

from klondike._audit.grades import JURY
from klondike._classic.shuffle import shuffle
from klondike._classic.solver.solver import Solver
from klondike._game.rules import Rules
from klondike._game.verdicts import Verdict
from klondike._kernels.compile import Array, code_of
from klondike._players.games import play_games

# Fixed, so that a deal's difficulty does not depend on the list that it is in.
_REFERENCE_SEEDS = range(4_000_000_001, 4_000_003_001)
_REFERENCE_NODES = 10_000
_MOVES_TO_A_CARD = 10_000  # so that moves only break ties


def difficulties(deals: Array, rules: Rules) -> list[float]:
    """From 0 to 100: the share of reference deals that are easier, and half of those as easy."""
    reference, struggle = _reference(rules), _struggle(deals, rules)
    easier = np.searchsorted(reference, struggle) + np.searchsorted(reference, struggle, "right")
    return [round(50 * count / max(len(reference), 1), 1) for count in easier.tolist()]


def _struggle(deals: Array, rules: Rules) -> Array:
    """The cards that the jury leaves out. Then the longer its wins and the shorter its losses."""
    struggle = np.zeros(len(deals), np.int64)
    for rows in (play_games(deals, rules, player, 0) for player in JURY):
        struggle += np.where(rows["won"], rows["moves"], -rows["moves"])
        struggle -= _MOVES_TO_A_CARD * rows["cards_home"]
    return struggle


@cache
def _reference(rules: Rules) -> Array:
    deals = shuffle(np.array(_REFERENCE_SEEDS))
    verdicts = Solver(rules, _REFERENCE_NODES).solve_deals(deals)["verdict"]
    return np.sort(_struggle(deals[verdicts == code_of(Verdict.WINNABLE)], rules))
