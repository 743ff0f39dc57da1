"""Hints for the terminal and the card table, and advice in sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from klondike._audit.narration import chance_in_words, moves_in_short, plan_in_words
from klondike._best_play.goals import short_moves, solver_under
from klondike._game.cards import UNKNOWN
from klondike._game.moves import Move, parse_move
from klondike._game.sight import Shows
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._players.advice import DEAD, WON, Advice, Plan
from klondike._players.advice.knowledge import free_trip
from klondike._players.advice.reasons import reason_against
from klondike._players.advice.weighing import adviser_at
from klondike._report.words import counted, dollars
from klondike._stages.settings import Config

HINT_NODES = 5_000_000

_VERDICTS = {
    Verdict.WINNABLE: "wins from here",
    Verdict.UNWINNABLE: "finds that this can no longer be won",
    Verdict.UNKNOWN: "cannot tell from here",
}


class Hint(NamedTuple):
    moves: list[Move]
    opinion: str  # who is asked, and what it thinks of the game
    note: str = ""
    odds: str = ""  # a fair adviser's, in words
    chance: float | None = None
    verdict: Verdict | None = None  # the solver's
    assumed: str = ""  # what it took as known
    tries: tuple[list[Move], ...] = ()  # with Undo, where a card is unknown
    adviser: str = ""
    rivals: tuple[tuple[list[Move], str, str], ...] = ()  # each with its odds and its reason
    known: RefereeTable | None = None  # the table as a fair adviser knew it


def fair_hint(table: RefereeTable, config: Config, effort: int | None = None) -> Hint:
    """A plan that uses no unseen card."""
    adviser = adviser_at(table, effort, config.random_stream, config.solver_memory_mb)
    seen, advice = adviser.known, adviser.advice()
    odds = _odds_in_words(advice, advice)
    note = f"{_certainty_in_words(seen, advice)} {advice.why}".strip()
    rivals = tuple(
        (list(map(parse_move, plan.moves)), _odds_in_words(advice, plan), plan.why)
        for plan in advice.choices[1:]
    )
    called = "planner" if adviser.known.rules.is_classic else "lookahead player"
    who = f"The {called}, which knows only what you can"
    assumed, tries = _assumed_in_words(table, seen, advice), tuple(map(list, adviser.tries))
    opinion, chance = f"{who}, gives {odds}.", advice.chance
    return Hint(
        list(adviser.plan), opinion, note, odds, chance, None, assumed, tries, who, rivals, seen
    )


def solvers_hint(table: RefereeTable, config: Config) -> Hint:
    """The verdict with every card known, and a whole short win. Show only its start."""
    found = solver_under(table.rules, HINT_NODES, config.solver_memory_mb).solve(table)
    moves = short_moves(table, found) if found.verdict is Verdict.WINNABLE else []
    opinion = f"The solver, which sees every card, {_VERDICTS[found.verdict]}."
    note = f"It tried {found.nodes:,} positions, and neither found a win nor ruled one out."
    note = note if found.verdict is Verdict.UNKNOWN else ""
    return Hint(moves, opinion, note, verdict=found.verdict)


# Advice in sentences.

_CERTAIN = {
    WON: "This game is certainly won",
    DEAD: "This game is dead: it cannot be won",
}
_IF_KNOWN = "The deal has more cards than that, which are not used. If you know them, add --known."
_IF_TOP_ONLY = "If your table shows only the top card of a draw, add --shows top."


def advice_as_text(table: RefereeTable, seen: RefereeTable, advice: Advice) -> str:
    """All that `klondike advise` says. `seen` is the table as the adviser knew it."""
    if table.won:
        return "Every card is home: the game is won."
    parts = [_certainty_in_words(seen, advice)]
    if advice.tries:
        tries = (f"  {moves_in_short(list(map(parse_move, plan)))}" for plan in advice.tries)
        lead = "First try each of these, note the card that turns up, and undo. Then ask again:"
        parts.append("\n".join([lead, *tries]))
    if advice.moves:
        steps = (f"  {step}." for step in _steps(seen, advice))
        parts.append("\n".join([f"Best plan: {_odds_in_words(advice, advice)}", *steps]))
        parts.append(f"{advice.why}\nAs moves: {_short(advice)}")
    else:
        worth = "" if advice.dollars is None else f" It ends at {dollars(advice.dollars)}."
        parts.append(
            f"No move {'can win it' if advice.certain else 'was found that helps'}.{worth}"
        )
    if rivals := advice.choices[1:]:
        lines = (
            f"  {_odds_in_words(advice, plan)}\n    {_short(plan)}. {plan.why}" for plan in rivals
        )
        parts.append("\n".join(["Next best:", *lines]))
    if advice.tried:
        parts.append(_tried_in_words(seen, advice, advice.tried))
    notes = [_assumed_in_words(table, seen, advice), *_options_that_may_apply(table, seen)]
    if not advice.certain:
        precision = "It is exact" if advice.low == advice.high else "Its interval is 95%"
        notes.insert(0, f"A chance is that of following this advice to the end. {precision}.")
    return "\n\n".join(filter(None, [*parts, "\n".join(notes)]))


def _tried_in_words(seen: RefereeTable, advice: Advice, tried: Plan) -> str:
    lines = [f"Your plan: {_odds_in_words(advice, tried)}", f"{_short(tried)}. {tried.why}"]
    if advice.moves and (tried.dollars or 0, tried.chance) < (advice.dollars or 0, advice.chance):
        best, ours = (tuple(map(parse_move, plan.moves)) for plan in (advice, tried))
        lines.append(f"The best plan does more. {reason_against(seen, best, ours).words}")
    return "\n  ".join(lines)


def _assumed_in_words(table: RefereeTable, seen: RefereeTable, advice: Advice) -> str:
    assumes, row = advice.assumes, len(seen.stock) + len(seen.waste)
    face_down = sum(len(column.face_down) for column in seen.columns)
    piles = "the stock and the waste" if seen.rules.patience.has_waste else "the stock"
    known = (
        f"Taken as known: {assumes.stock_known} of {counted(row, 'card')} in {piles}, "
        f"and {assumes.face_down_known} of {face_down} face down."
        if seen.rules.patience.stock_size
        else f"Taken as known: {assumes.face_down_known} of {counted(face_down, 'face-down card')}."
    )
    if seen.sight.shows is not table.sight.shows:
        known += " Only top cards are named, so it takes only the top card of a draw to show."
    elif seen.rules.draw > 1:
        shown = "Only the top card" if seen.sight.shows is Shows.TOP else "Every card"
        known += f" {shown} of a draw shows."
    return f"{known} A plan can be tried, and undone." if assumes.undo else known


def _options_that_may_apply(table: RefereeTable, seen: RefereeTable) -> Iterator[str]:
    if table.start.unknown_count < seen.start.unknown_count:
        yield _IF_KNOWN
    turned = seen.waste + (seen.stock if seen.passes > 1 else [])
    if UNKNOWN in turned and seen.sight.cards_shown(seen.rules) > 1:
        yield _IF_TOP_ONLY


def _certainty_in_words(seen: RefereeTable, advice: Advice) -> str:
    if not advice.certain:
        return ""
    however = ", however the unknown cards lie" if seen.start.unknown_count else ""
    return f"{_CERTAIN[advice.certain]}{however}."


def _odds_in_words(advice: Advice, plan: Plan) -> str:
    odds = f"{chance_in_words(plan.chance)} to win"
    if plan.low != plan.high:
        # A sample can show neither a certain win nor a certain loss.
        chance, low, high = (
            min(max(each, 0.001), 0.999) for each in (plan.chance, plan.low, plan.high)
        )
        odds = (
            f"{chance_in_words(chance)} to win ({chance_in_words(low)} to {chance_in_words(high)})"
        )
    if plan.dollars is None:
        return odds
    return f"{odds}, ending at {dollars(plan.dollars)}{'' if plan.low == 1 else ' on average'}"


def _is_free_trip(seen: RefereeTable, plan: Plan) -> bool:
    """Is the plan to go through the stock, where that loses nothing?"""
    return bool(plan.moves) and plan.moves == list(map(str, free_trip(seen)))


def _short(plan: Plan) -> str:
    return moves_in_short(list(map(parse_move, plan.moves)))


def _steps(seen: RefereeTable, plan: Plan) -> list[str]:
    if _is_free_trip(seen, plan):
        return ["Go through the stock once and note each card, then ask again"]
    return plan_in_words(seen, list(map(parse_move, plan.moves)))
