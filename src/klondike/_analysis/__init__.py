"""From records to tables."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Difference:
    """Two files of records on the deals that they share. docs/add-a-player.md has the keys."""

    deals: int
    rate_a: float
    rate_b: float
    difference: float
    low: float
    high: float
    p: float
    only_a: int
    only_b: int
    unknown: int
    seeds_a: list[int]
    seeds_b: list[int]
    dollars: float | None = None
    dollars_low: float | None = None
    dollars_high: float | None = None
