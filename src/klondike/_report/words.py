"""How figures are worded, in the plots, the report and the terminal."""

from math import floor, log10

from klondike._analysis.tables import Tables
from klondike._analysis.tables.comparison import Comparison
from klondike._analysis.tables.openings import OpeningRate
from klondike._analysis.tables.pairs import Pair
from klondike._analysis.tables.rules import Freedom
from klondike._analysis.tables.win_rates import WinRate
from klondike._analysis.tables.winnability import Winnability
from klondike._game.rules import CLASSIC, Rules
from klondike._report.picks import (
    best_payoff,
    best_player,
    ceiling_at,
    main_variants,
    players_at,
    rules_by_variant,
)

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

_TIPS = {
    "aces": "Send Aces home at once",
    "turn-up": "Prefer a move that turns up a card",
    "long-columns": "Work on the longest columns first",
    "waste": "Pass over waste cards that do not help",
    "spaces": "Empty a column only for a King",
    "in-step": "Send cards home in step",
}


def tip_in(row: Pair) -> str:
    return _TIPS[row.other.removeprefix("guide-no-")]


def brief(count: float) -> str:
    size, letter = (1e6, "M") if count >= 1e6 else (1e3, "k") if count >= 1e3 else (1, "")
    return f"{count / size:,.4g}{letter}"


def percent(rate: float | None, places: int = 1) -> str:
    """With more places if a rare event would round to nothing."""
    if rate is None:
        return ""
    if 0 < rate < 0.01:
        places = max(places, 1 - floor(log10(100 * rate)))
    return f"{100 * rate:.{places}f}%"


def chance_in_span(chance: float | None, low: float | None, high: float | None) -> str:
    """Never as a certainty."""

    def rounded(share: float) -> str:
        return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"

    if chance is None or low is None or high is None:
        return ""
    is_sharp = rounded(low) == rounded(high)
    return rounded(chance) + ("" if is_sharp else f" ({rounded(low)} to {rounded(high)})")


def share_winnable(row: Winnability) -> str:
    """Rounded down if it is only a lower bound."""
    return (
        f"at least {1000 * row.winnable // row.deals / 10}%" if row.unknown else percent(row.rate)
    )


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


def at_effort(row: WinRate) -> str:
    return "" if row.effort is None else f", effort {row.effort}"


def unknowns(row: Winnability) -> str:
    return f" ({row.unknown:,} unknown)" if row.unknown else ""


def credited(row: Comparison) -> str:
    return row.who if row.source in row.who else f"{row.who} ({row.source})"


def in_brief(rules: Rules) -> str:
    """Returns go without saying."""
    words = rules.in_words()
    said = (words[rule] for rule in words if not (rule == "returns" and rules.returns))
    return ", ".join(filter(None, said))


def shared_rules(row: Freedom, tables: Tables) -> str:
    """Of its two variants. Returns and unlimited passes go without saying."""
    rules = rules_by_variant(tables)
    free, bound = rules[row.variant].in_words(), rules[row.without].in_words()
    usual = CLASSIC.in_words()
    shared = (rule for rule in free if free[rule] and free[rule] == bound[rule])
    return ", ".join(free[rule] for rule in shared if rule == "draw" or free[rule] != usual[rule])


def odds_in_brief(tables: Tables, variants: list[str]) -> str:
    sentences = []
    for variant in variants[:2]:
        ceiling, best = ceiling_at(tables, variant), best_player(tables, variant)
        claims = []
        if ceiling:
            claims.append(
                f"{share_winnable(ceiling)} of {counted(ceiling.deals, 'deal')} can be won"
            )
        if best:
            claims.append(f"{best.player} wins {percent(best.rate)} of {best.deals:,}")
        sentences.append(f"At {variant}, {'; '.join(claims)}")
    return "\n".join(sentences)


def headlines(tables: Tables) -> list[tuple[str, str, str, str]]:
    """What, its figure, the interval and the number of deals."""

    def line(what: str, row: OpeningRate | WinRate | Winnability) -> tuple[str, str, str, str]:
        return what, percent(row.rate, 2), span(row.low, row.high), f"{row.deals:,}"

    is_classic = all(rules_by_variant(tables)[name].is_classic for name in main_variants(tables))
    classic = "" if is_classic else "Classic Klondike: "
    lines = [
        line(f"{classic}{MEASURES[row.statistic]}", row)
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
        if best := best_payoff(tables, variant):
            interval = span(best.dollars_low, best.dollars_high, "dollars") or "too few deals"
            what = f"{variant}: the best payoff a deal, by {best.player}"
            lines.append((what, dollars(best.dollars), interval, f"{best.deals:,}"))
    return lines
