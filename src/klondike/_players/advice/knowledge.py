"""The table as its player knows it. Advice is worked out from this alone."""

from collections.abc import Iterable
from dataclasses import replace

from klondike._game.cards import ACE, KING, UNKNOWN, Card
from klondike._game.errors import InputError, Message
from klondike._game.intents import stock_move
from klondike._game.moves import Move
from klondike._game.position import Position
from klondike._game.rules import Rules
from klondike._game.sight import NOTHING_SEEN, Shows
from klondike._game.table import RefereeTable
from klondike._players.advice import Assumes

MOST_EXACT = 6  # unknown cards, which lie in 720 ways

Moves = tuple[Move, ...]


def as_seen(table: RefereeTable) -> RefereeTable:
    """The table with ?? for each card that its player has neither seen nor been told of."""
    seen = table.seen
    if table.start.told != NOTHING_SEEN:
        told = RefereeTable(table.start, table.rules, table.sight)
        told.seen |= table.start.told
        for move in table.moves:
            told.play(move)
        seen |= told.seen
    known = known_table(table.position.with_only(seen).checked(table.rules), table)
    if pile := shows_unknown(known):
        raise InputError(f"the top card of {pile} is ??, but it shows. Name it, and ask again")
    if _names_only_top_cards(known):
        known.sight = replace(known.sight, shows=Shows.TOP).in_effect(known.rules)
    return known


def known_table(position: Position, game: RefereeTable) -> RefereeTable:
    """A table in the same game, whose player has seen just the cards that the position names."""
    table = RefereeTable(position, game.rules, game.sight)
    table.score, table.seen = game.score, position.named
    return table


def _names_only_top_cards(table: RefereeTable) -> bool:
    """Where every card of a draw shows, many unknown ones do not lie between single known ones."""
    is_hole = [card == UNKNOWN for card in table.stock + table.waste[::-1]]
    alone = sum(is_hole[at : at + 3] == [True, False, True] for at in range(len(is_hole)))
    return alone >= 2 and sum(is_hole) > MOST_EXACT


def assumed_at(known: RefereeTable) -> Assumes:
    stock, face_down = map(len, known.start.named)
    return Assumes(known.sight.shows.value, face_down, stock, known.sight.undo)


def shows_unknown(table: RefereeTable) -> Message | None:
    """The pile that has an unknown card on top, if one has."""
    for number, column in enumerate(table.columns, 1):
        if UNKNOWN in column.face_up:
            return f"column {number}"
    return "the waste" if table.waste[-1:] == [UNKNOWN] else None


def glimpsed(table: RefereeTable) -> list[tuple[list[Card], int]]:
    """Where unknown cards have shown since the table was made: each a pile, and an index in it."""
    stock = len(table.stock)
    spots = [(column.face_up, -1) for column in table.columns if column.face_up]
    for place in sorted(table.seen.stock):
        spots.append((table.stock, place) if place < stock else (table.waste, stock - place - 1))
    return [(pile, index) for pile, index in spots if pile[index] == UNKNOWN]


def draws_freely(rules: Rules) -> bool:
    return rules.patience.has_waste and not rules.passes


def played_on(table: RefereeTable, moves: Iterable[Move]) -> RefereeTable:
    """A copy, after these moves."""
    played = table.copy()
    for move in moves:
        played.play(move)
    return played


def has_news(before: RefereeTable, after: RefereeTable) -> bool:
    """Has an unknown card shown? With Undo any turn-up counts, as new plans can then be tried."""
    face_down = [sum(len(column.face_down) for column in each.columns) for each in (before, after)]
    return bool(glimpsed(after) or (after.sight.undo and face_down[1] < face_down[0]))


def free_trip(known: RefereeTable) -> Moves:
    """The draws that show unknown cards, if they lose nothing."""
    is_free = draws_freely(known.rules) and known.is_in_step
    if not is_free or UNKNOWN not in known.stock + known.waste:
        return ()
    table, needed = known.copy(), 0
    while table.stock or table.passes == known.passes:
        before = table.seen
        table.play(stock_move(table))
        needed = needed if table.seen == before else len(table.moves)
    return tuple(table.moves[len(known.moves) : needed])


def is_blocked(known: RefereeTable) -> bool:
    """Does some known face-down card stay buried, even if every other card can be had at will?"""
    piles = [column.face_down + column.face_up[:1] for column in known.columns]
    while True:
        piles = [[card for card in pile if card != UNKNOWN] for pile in piles]
        buried = {card for pile in piles for card in pile[:-1]}
        freed = [pile for pile in piles if len(pile) > 1 and _might_leave(pile[-1], buried)]
        if not freed:
            return bool(buried)
        for pile in freed:
            pile.pop()


def _might_leave(card: Card, buried: set[Card]) -> bool:
    goes_home = not any(Card(rank, card.suit) in buried for rank in range(ACE, card.rank))
    return goes_home or card.rank == KING or sum(map(card.fits_on, buried)) < 2
