"""Deals written a pile to a line: our own text, and PySol's.

    Column 1: 5H               Talon: 8D 4D 7H ...
    Column 2: [9S] 8S          5H
    ...                        <9S> 8S
    Stock: 8D 4D 7H ...        ...

In both, a column starts with its deepest card, and the stock with the first to be drawn.
"""

import re
from collections.abc import Sequence

from klondike._game.cards import Card, parse_card
from klondike._game.deal import COLUMNS, Deal
from klondike._game.errors import InputError

_LINE = re.compile(
    r"(?:(?P<stock>stock|talon)\s*:|column\s*(?P<number>\d+)\s*:|:)?(?P<cards>.*)", re.I
)
_EMPTY_FOUNDATIONS = re.compile(r"foundations\s*:(\s*[chsd]-0)*", re.I)


def write_text(deal: Deal) -> str:
    lines = []
    for number, (*face_down, face_up) in enumerate(deal.tableau, 1):
        hidden = f"[{_names(face_down)}] " if face_down else ""
        lines.append(f"Column {number}: {hidden}{face_up}")
    return "\n".join([*lines, f"Stock: {_names(deal.stock)}"])


def write_pysol(deal: Deal) -> str:
    columns = ("".join(f"<{card}> " for card in down) + str(up) for *down, up in deal.tableau)
    return "\n".join([f"Talon: {_names(deal.stock)}", *columns])


def read_piles(lines: Sequence[str]) -> list[Deal]:
    lines = [line for line in lines if not _EMPTY_FOUNDATIONS.fullmatch(line)]
    size = COLUMNS + 1
    return [_read_deal(lines[start : start + size]) for start in range(0, max(len(lines), 1), size)]


def _read_deal(lines: Sequence[str]) -> Deal:
    stocks: list[tuple[Card, ...]] = []
    columns: list[tuple[Card, ...]] = []
    for line in lines:
        parts = _LINE.fullmatch(line)
        assert parts  # every part of the pattern is optional
        pile = tuple(map(parse_card, re.findall(r"[^\s,;<>\[\]]+", parts["cards"])))
        (stocks if parts["stock"] else columns).append(pile)
        if parts["number"] not in (None, str(len(columns))):
            raise InputError(f"expected column {len(columns)}, not column {parts['number']}")
        if not parts["stock"]:
            _check_face_down(parts["cards"], len(pile), len(columns))
    if len(stocks) != 1:
        raise InputError("a deal needs seven columns and one line that starts Stock: or Talon:")
    return Deal(tuple(columns), stocks[0])


def _check_face_down(text: str, cards: int, column: int) -> None:
    """Brackets may be left out. Any that are given must show a game that has not begun."""
    hidden = " ".join(re.findall(r"[<\[]([^<>\[\]]*)[>\]]", text))
    last_is_hidden = text.rstrip(" \t,;").endswith((">", "]"))
    if hidden.strip() and (last_is_hidden or len(re.findall(r"[^\s,;]+", hidden)) != cards - 1):
        raise InputError(f"in column {column}, all cards but the last must be face down")


def _names(cards: Sequence[Card]) -> str:
    return " ".join(map(str, cards))
