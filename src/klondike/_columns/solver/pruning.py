"""The general solver's rules of pruning. Importing this compiles nothing."""

from enum import IntFlag, auto


class ColumnPruning(IntFlag):
    """Each can be switched off, to test the others against it."""

    TWINS = auto()
    SAFE_CARDS = auto()
    RAISE = auto()
    LOOSE_STOCK = auto()
    ON_DEMAND = auto()
    BLOCKED = auto()
    CROWDED = auto()
    EASIER_GAME = auto()


EVERY_RULE = ~ColumnPruning(0)

# For kernels.
TWINS = ColumnPruning.TWINS.value
SAFE_CARDS = ColumnPruning.SAFE_CARDS.value
RAISE = ColumnPruning.RAISE.value
ON_DEMAND = ColumnPruning.ON_DEMAND.value
BLOCKED = ColumnPruning.BLOCKED.value
CROWDED = ColumnPruning.CROWDED.value
