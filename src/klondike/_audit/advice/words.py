"""Advice in sentences."""

from collections.abc import Iterator
from itertools import groupby

from klondike._audit.advice import DEAD, WON, Advice, Plan
from klondike._audit.advice.candidates import trip_at
from klondike._audit.narration import moves_in_short, play_in_words
from klondike._game.cards import UNKNOWN
from klondike._game.moves import CardMove, StockMove, parse_move
from klondike._game.table import RefereeTable
from klondike._report.words import dollars

_CERTAIN = {
    WON: "This game is certainly won, however the unknown cards lie.",
    DEAD: "This game is dead: it cannot be won, however the unknown cards lie.",
}
_UNSEEN_STOCK = "In the first pass the stock is unseen, so the file's order for it is not used."
_NAMED_STOCK = "The stock cards that the file names are taken to be ones that you know."


def advice_as_text(table: RefereeTable, seen: RefereeTable, advice: Advice) -> str:
    """`seen` is the table as a player sees it."""
    if table.won:
        return "Every card is home: the game is won."
    parts = [certainty_in_words(seen, advice)]
    if advice.moves:
        steps = (f"  {step}." for step in _steps(seen, advice))
        parts.append("\n".join([f"Best plan: {odds_in_words(advice, advice)}", *steps]))
        parts.append(f"As moves: {_short(advice)}")
    else:
        worth = "" if advice.dollars is None else f" It ends at {dollars(advice.dollars)}."
        parts.append(
            f"No move {'can win it' if advice.certain else 'was found that helps'}.{worth}"
        )
    if rivals := advice.choices[1:]:
        lines = (f"  {odds_in_words(advice, plan)}\n    {_short(plan)}" for plan in rivals)
        parts.append("\n".join(["Next best:", *lines]))
    if not advice.certain:
        parts.append("A chance is that of the planner from here on, with a 95% interval.")
    if table.passes == 1 and _names_stock(table):
        parts.append(_UNSEEN_STOCK if table.rules.passes else _NAMED_STOCK)
    return "\n\n".join(filter(None, parts))


def certainty_in_words(seen: RefereeTable, advice: Advice) -> str:
    words = _CERTAIN.get(advice.certain or "", "")
    return (
        words if seen.start.unknown_count else words.replace(", however the unknown cards lie", "")
    )


def odds_in_words(advice: Advice, plan: Plan) -> str:
    odds = f"{_percent(plan.chance)} to win"
    if advice.certain:
        odds = f"{plan.chance:.0%} to win"
    elif plan.low != plan.high:
        odds += f" ({_percent(plan.low)} to {_percent(plan.high)})"
    if plan.dollars is None:
        return odds
    return (
        f"{odds}, ending at {dollars(plan.dollars)}{'' if advice.certain == WON else ' on average'}"
    )


def is_free_trip(seen: RefereeTable, plan: Plan) -> bool:
    trip = trip_at(seen)
    return bool(trip and trip.is_free and plan.moves == list(map(str, trip.moves)))


def _percent(chance: float) -> str:
    """Never 0% or 100% by rounding alone."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "under 1%" if chance < 0.5 else "over 99%"
    return f"{chance:.0%}"


def _short(plan: Plan) -> str:
    return moves_in_short(list(map(parse_move, plan.moves)))


def _names_stock(table: RefereeTable) -> bool:
    return bool(set(table.stock) - table.start.unseen - {UNKNOWN})


def _steps(seen: RefereeTable, plan: Plan) -> Iterator[str]:
    if is_free_trip(seen, plan):
        yield "Go through the stock once and note each card, then ask again. That loses no chance"
        return
    table = seen.copy()
    for move, same in groupby(map(parse_move, plan.moves)):
        words = [play_in_words(table, each) for each in same]
        if isinstance(move, CardMove) or move is StockMove.REDEAL:
            yield from words
        else:
            top = "" if table.waste[-1] == UNKNOWN else f", to {table.waste[-1]}"
            yield f"Draw{f' {len(words)} times' if len(words) > 1 else ''}{top}"
