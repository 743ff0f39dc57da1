"""The summary that `klondike study` prints when it ends."""

from collections.abc import Iterator
from textwrap import wrap
from typing import NamedTuple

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
from klondike._report.words import (
    MEASURE_LABELS,
    at_effort,
    counted,
    dollars,
    listed,
    percent,
    span,
    unknowns,
)

_WIDTH, _NAME_WIDTH = 80, 37
_MOST_NAMED = 12  # of the variants that are left out


class _Headline(NamedTuple):
    what: str
    figure: str
    interval: str
    deals: str


def summary_text(tables: Tables) -> str:
    """The main figures within 80 columns, and then what they leave out."""
    lines = []
    for what, figure, interval, deals in [_Headline("", "", "Interval", "Deals"), *_main(tables)]:
        *first_lines, last = wrap(what, _NAME_WIDTH, subsequent_indent="  ") or [""]
        lines += [*first_lines, f"{last:{_NAME_WIDTH}} {figure:>7}  {interval:20} {deals:>11}"]
    notes = wrap(f"Intervals are 95%. {_left_out(tables)}", _WIDTH, break_on_hyphens=False)
    return "\n".join([*lines, "", *notes])


def _main(tables: Tables) -> Iterator[_Headline]:
    variants, rules = main_variants(tables), rules_by_variant(tables)
    classic = "" if all(rules[name].is_classic for name in variants) else "Classic Klondike: "
    for opening in tables.openings:
        if opening.statistic in ("hidden_ace", "no_opening_move"):
            yield _rate(f"{classic}{MEASURE_LABELS[opening.statistic]}", opening)
    for variant in variants:
        if ceiling := ceiling_at(tables, variant):
            yield _rate(f"{variant}: can be won, every card known{unknowns(ceiling)}", ceiling)
        for row in players_at(tables, variant):
            yield _rate(f"{variant}: {row.player} ({row.knowledge}{at_effort(row)}) wins", row)
    for variant in variants:
        if best := best_earner(tables, variant):
            what = f"{variant}: payoff a deal of the best player, {best.player}"
            interval = span(best.dollars_low, best.dollars_high, "dollars") or "too few deals"
            yield _Headline(what, dollars(best.dollars), interval, f"{best.deals:,}")


def _rate(what: str, row: OpeningRate | WinRate | Winnability) -> _Headline:
    return _Headline(what, percent(row.rate, 2), span(row.low, row.high), f"{row.deals:,}")


def _left_out(tables: Tables) -> str:
    """A sentence on the variants and the players that have no line, if there are any."""
    main = main_variants(tables)
    shown = [row for variant in main for row in players_at(tables, variant)]
    players = [row.player for row in tables.win_rates if row.variant in main and row not in shown]
    parts = []
    if others := [name for name in rules_by_variant(tables) if name not in main]:
        names = f" ({', '.join(others)})" if len(others) <= _MOST_NAMED else ""
        parts.append(counted(len(others), "more variant") + names)
    if players:
        parts.append(f"the baseline play of {listed(dict.fromkeys(players))}")
    return f"The report also has {', and '.join(parts)}." if parts else ""
