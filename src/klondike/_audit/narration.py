"""Moves and endings in words."""

from collections.abc import Sequence
from itertools import groupby

from klondike._game.cards import UNKNOWN
from klondike._game.deal import Deal
from klondike._game.moves import FOUNDATION, WASTE, CardMove, Move, StockMove
from klondike._game.opening import opening_of
from klondike._game.outcome import CARD_MOVE_CAP, Ending
from klondike._game.rules import Rules
from klondike._game.sight import Shows
from klondike._game.table import RefereeTable

ENDINGS_IN_WORDS: dict[str, str] = {
    Ending.WON: "every card is home",
    Ending.NO_PROGRESS: "it found no more moves to make",
    Ending.NO_PASSES_LEFT: "no pass was left",
    Ending.REPEATED_POSITION: "it found only positions that it had been in",
    Ending.RESIGNED: "it resigned",
    Ending.MOVE_CAP: f"it reached the cap of {CARD_MOVE_CAP:,} card moves",
}


def play_in_words(table: RefereeTable, move: Move) -> str:
    """Make the move, and say what it did."""
    if table.objection(move) is None:
        words = (
            _card_move(table, move) if isinstance(move, CardMove) else _turn_of_stock(table, move)
        )
    table.play(move)
    return words


def score_in_words(score: int, rules: Rules) -> str:
    return f"{'-' if score < 0 else ''}${abs(score)}" if rules.scoring.stake else str(score)


def _turn_of_stock(table: RefereeTable, move: StockMove) -> str:
    if move is StockMove.REDEAL:
        return f"Turn the waste over for pass {table.passes + 1}"
    count = table.rules.draw if table.rules.patience.has_waste else len(table.columns)
    drawn = table.stock[::-1][:count]
    return f"Draw {' '.join(map(str, drawn[-1:] if table.sight.shows is Shows.TOP else drawn))}"


def _card_move(table: RefereeTable, move: CardMove) -> str:
    cards, turned_up, place = [move.card], "", table.source_of(move)
    if place not in (WASTE, FOUNDATION):
        column = table.columns[place - 1]
        cards = column.face_up[column.face_up.index(move.card) :]
        source = f"column {place}"
        if cards == column.face_up and column.face_down:
            beneath = column.face_down[-1]
            turned_up = f", turning up {'a card' if beneath == UNKNOWN else beneath}"
    else:
        source = "the waste" if place == WASTE else "its foundation"

    if move.to == FOUNDATION:
        target = "to its foundation"
    elif run := table.columns[move.to - 1].face_up:
        target = f"onto {run[-1]} in column {move.to}"
    else:
        target = f"into the space in column {move.to}"
    return f"{' '.join(map(str, cards))} from {source} {target}{turned_up}"


def opening_in_words(deal: Deal | None, rules: Rules) -> str:
    if deal is None:
        return ""
    opening = opening_of(deal, rules)
    words = (
        f"Aces face down: {opening.hidden_aces}. Aces face up: {opening.face_up_aces}. "
        f"Opening moves: {opening.opening_moves}."
    )
    if opening.unplayable_turn3 and not rules.patience.has_waste:
        words += " No card can ever move."
    elif opening.unplayable_turn3:
        words += f" No card can ever move at Turn {'1 or 3' if opening.unplayable_turn1 else 3}."
    return words


def plan_in_words(table: RefereeTable, moves: Sequence[Move]) -> list[str]:
    """A line for each move of a card, and for each run of draws. The table is untouched."""
    lines, played = [], table.copy()
    for move, same in groupby(moves):
        words = [play_in_words(played, each) for each in same]
        if move is StockMove.DRAW:
            top = "".join(f", to {card}" for card in played.waste[-1:] if card != UNKNOWN)
            words = [f"Draw{f' {len(words)} times' if len(words) > 1 else ''}{top}"]
        lines += words
    return lines


def chance_in_words(chance: float) -> str:
    """In whole percent, but never 0% or 100% by rounding alone."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "under 1%" if chance < 0.5 else "over 99%"
    return f"{chance:z.0%}"


def first_steps(line: Sequence[Move]) -> list[Move]:
    """A line as far as its first card move, which says more than `draw` would."""
    end = next((i + 1 for i, move in enumerate(line) if isinstance(move, CardMove)), len(line))
    return list(line[:end])


def moves_in_short(moves: Sequence[Move]) -> str:
    """Moves as in `draw 2 times, KS:2`, which can be typed in `play` or put in a saved game."""
    runs = ((str(move), len(list(same))) for move, same in groupby(moves))
    return ", ".join(f"{move} {times} times" if times > 1 else move for move, times in runs)
