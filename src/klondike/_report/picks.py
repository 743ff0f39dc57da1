"""Which rows of the tables the plots, the report and the terminal speak of."""

from collections.abc import Iterable, Mapping

from klondike._analysis.tables import Tables
from klondike._analysis.tables.layouts import LayoutRate
from klondike._analysis.tables.win_rates import WinRate
from klondike._analysis.tables.winnability import Winnability
from klondike._game.rules import Rules

_MAIN_VARIANTS = ("turn1", "turn3", "vegas1", "vegas3")
_BASELINES = ("random", "greedy")


def rules_by_variant(tables: Tables) -> dict[str, Rules]:
    return {row.variant: row.rules for row in tables.variants}


def main_among(variants: Iterable[str]) -> list[str]:
    """The four that people play most, or the first four of a study that has none of them."""
    studied = list(variants)
    return [name for name in studied if name in _MAIN_VARIANTS] or studied[:4]


def leads_among(variants: Mapping[str, Rules]) -> list[str]:
    """Those that get a closer look: Turn 1 and Turn 3, or else other classic ones."""
    return main_among(name for name in variants if variants[name].is_classic)[:2]


def main_variants(tables: Tables) -> list[str]:
    return main_among(rules_by_variant(tables))


def lead_variants(tables: Tables) -> list[str]:
    return leads_among(rules_by_variant(tables))


def players_at(tables: Tables, variant: str) -> list[WinRate]:
    """Without the two baselines, which are there only to meet a paper's."""
    rows = [row for row in tables.win_rates if row.variant == variant]
    return [row for row in rows if row.player not in _BASELINES] or rows


def best_player(tables: Tables, variant: str) -> WinRate | None:
    """By the low end of its interval, so that a few lucky deals do not make the best."""
    rows = [row for row in tables.win_rates if row.variant == variant]
    return max(rows, key=lambda row: row.low, default=None)


def best_payoff(tables: Tables, variant: str) -> WinRate | None:
    """A profit that is shown comes first, and a payoff with no interval last."""
    rows = [row for row in tables.win_rates if row.variant == variant and row.dollars is not None]
    steady = [row for row in rows if row.dollars_low is not None]
    profitable = [row for row in steady if (row.dollars_low or 0) > 0]
    return max(profitable or steady or rows, key=lambda row: row.mean_score, default=None)


def ceiling_at(tables: Tables, variant: str) -> Winnability | None:
    return next((row for row in tables.winnability if row.variant == variant), None)


def layout_rows(tables: Tables, variant: str, fact: str) -> dict[str, dict[int, LayoutRate]]:
    """By player, then by the fact's value."""
    rows: dict[str, dict[int, LayoutRate]] = {}
    for row in tables.layouts:
        if (row.variant, row.fact) == (variant, fact):
            rows.setdefault(row.player, {})[row.value] = row
    return rows
