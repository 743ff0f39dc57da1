"""How figures are worded, in the plots, the report and the terminal."""

from math import floor, log10

from klondike.study._rows import Comparison, Tables, Winnability, WinRate

MEASURES = {
    "hidden_ace": "At least one Ace is face down",
    "face_up_ace": "At least one Ace is face up",
    "no_opening_move": "No move among the face-up cards",
    "unplayable_turn1": "No move at all, Turn 1",
    "unplayable_turn3": "No move at all, Turn 3",
    "win_rate": "Won",
    "winnable": "Winnable",
    "dollars": "Dollars a deal",
}


def percent(rate: float | None, places: int = 1) -> str:
    """With more places if a rare event would round to nothing."""
    if rate is None:
        return ""
    if 0 < rate < 0.01:
        places = max(places, 1 - floor(log10(100 * rate)))
    return f"{100 * rate:.{places}f}%"


def points(difference: float) -> str:
    return f"{100 * difference:+z.2f}"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.2g}"


def dollars(amount: float | None) -> str:
    return "" if amount is None else f"{'-' if amount < 0 else '+'}${abs(amount):.2f}"


def amount(value: float | None, measure: str, places: int = 1) -> str:
    return dollars(value) if measure == "dollars" else percent(value, places)


def span(low: float | None, high: float | None, measure: str = "", places: int = 2) -> str:
    if low is None or high is None:
        return ""
    return f"{amount(low, measure, places)} to {amount(high, measure, places)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def headlines(tables: Tables) -> list[tuple[str, str, str, str]]:
    """What, its rate, the interval and the number of deals."""
    rates = [
        (MEASURES[row.statistic], row.rate, row.low, row.high, row.deals)
        for row in tables.openings
        if row.statistic in ("hidden_ace", "no_opening_move")
    ]
    for variant in main_variants(tables):
        rates += [
            (
                f"{variant}: can be won, every card known{unknowns(row)}",
                row.rate,
                row.low,
                row.high,
                row.deals,
            )
            for row in tables.winnability
            if row.variant == variant
        ]
        rates += [
            (
                f"{variant}: {row.player} ({row.knowledge}{at_effort(row)}) wins",
                row.rate,
                row.low,
                row.high,
                row.deals,
            )
            for row in tables.win_rates
            if row.variant == variant and row.player not in ("random", "greedy")
        ]
    lines = [
        (what, percent(rate, 2), span(low, high), f"{deals:,}")
        for what, rate, low, high, deals in rates
    ]
    for variant in main_variants(tables):
        paid = [
            row for row in tables.win_rates if row.variant == variant and row.dollars is not None
        ]
        if best := max(paid, key=lambda row: row.mean_score, default=None):
            interval = span(best.dollars_low, best.dollars_high, "dollars") or "too few deals"
            what = f"{variant}: the best payoff a deal, by {best.player}"
            lines.append((what, dollars(best.dollars), interval, f"{best.deals:,}"))
    return lines


def studied_variants(tables: Tables) -> list[str]:
    return list(rules_by_variant(tables))


def rules_by_variant(tables: Tables) -> dict[str, str]:
    rows: list[WinRate | Winnability] = [*tables.win_rates, *tables.winnability]
    return {row.variant: row.rules for row in rows}


def at_effort(row: WinRate) -> str:
    return "" if row.effort is None else f", effort {row.effort}"


def unknowns(row: Winnability) -> str:
    return f" ({row.unknown:,} unknown)" if row.unknown else ""


def main_variants(tables: Tables) -> list[str]:
    """The four that people play most, or the first four of a study that has none of them."""
    studied = studied_variants(tables)
    main = [name for name in studied if name in ("turn1", "turn3", "vegas1", "vegas3")]
    return main or studied[:4]


def credited(row: Comparison) -> str:
    return row.who if row.source in row.who else f"{row.who} ({row.source})"
