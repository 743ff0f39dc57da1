"""A check that the records passed: a row of checks.csv."""

from dataclasses import dataclass

SECOND_OPINION = "losses tried by the general solver"


@dataclass(frozen=True)
class Check:
    check: str
    variant: str
    player: str
    deals: int
