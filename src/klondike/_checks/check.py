"""A check that the records passed: a row of checks.csv."""

from dataclasses import dataclass

LOSSES_TRIED = "losses tried by the general solver"
LOSSES_CONFIRMED = "losses confirmed by the general solver"


@dataclass(frozen=True)
class Check:
    check: str
    variant: str
    player: str
    deals: int
