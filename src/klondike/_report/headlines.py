"""The figures that `klondike study` prints when it ends."""

from klondike._analysis.tables import Tables
from klondike._analysis.tables.ceilings import Winnability
from klondike._analysis.tables.openings import OpeningRate
from klondike._analysis.tables.players import WinRate
from klondike._report.picks import (
    best_earner,
    ceiling_at,
    main_variants,
    players_at,
    rules_by_variant,
)
from klondike._report.words import MEASURE_LABELS, at_effort, dollars, percent, span, unknowns


def headlines(tables: Tables) -> list[tuple[str, str, str, str]]:
    """What, its figure, the interval and the number of deals."""

    def line(what: str, row: OpeningRate | WinRate | Winnability) -> tuple[str, str, str, str]:
        return what, percent(row.rate, 2), span(row.low, row.high), f"{row.deals:,}"

    is_classic = all(rules_by_variant(tables)[name].is_classic for name in main_variants(tables))
    classic = "" if is_classic else "Classic Klondike: "
    lines = [
        line(f"{classic}{MEASURE_LABELS[row.statistic]}", row)
        for row in tables.openings
        if row.statistic in ("hidden_ace", "no_opening_move")
    ]
    for variant in main_variants(tables):
        if ceiling := ceiling_at(tables, variant):
            what = f"{variant}: can be won, every card known{unknowns(ceiling)}"
            lines.append(line(what, ceiling))
        for row in players_at(tables, variant):
            lines.append(
                line(f"{variant}: {row.player} ({row.knowledge}{at_effort(row)}) wins", row)
            )
    for variant in main_variants(tables):
        if best := best_earner(tables, variant):
            interval = span(best.dollars_low, best.dollars_high, "dollars") or "too few deals"
            what = f"{variant}: payoff a deal of the best player, {best.player}"
            lines.append((what, dollars(best.dollars), interval, f"{best.deals:,}"))
    return lines
