"""A game is a deal and its steps. The page keeps the steps, and the referee plays them afresh.

A step is a move, or names a card that was unknown: `7H=3` on top of column 3, `7H=W` on top of the
waste, `7H=W2` one beneath that. `?=W` only notes that the rest of a draw does not show.
"""

import re
from functools import lru_cache

from klondike._audit.advice.sight import shows_unknown
from klondike._audit.narration import play_in_words
from klondike._deals.choice import ChosenPosition, numbered_deal
from klondike._game.cards import UNKNOWN, parse_card
from klondike._game.errors import IllegalMoveError, InputError
from klondike._game.moves import FOUNDATION, CardMove, Move, parse_move
from klondike._game.rules import Build, Rules
from klondike._game.table import RefereeTable
from klondike._web.table.kept_deals import kept_deal
from klondike._web.table.requests import Address, SavedGame

_NAMING = re.compile(r"(\w\w)=(?:([1-9])|W([1-9]?))")
_UNSEEN = "?=W"
_BUILDS = {
    Build.ALTERNATE_COLOURS: "in alternate colours",
    Build.SAME_SUIT: "in one suit",
    Build.ANY_SUIT: "in any suit",
}

_numbered_deal = lru_cache(64)(numbered_deal)


def deal_at(address: Address, rules: Rules) -> ChosenPosition:
    if address.deal is not None and address.kept is None:
        return _numbered_deal(address.deal, address.numbering, rules)
    if address.kept is not None and (address.deal, address.numbering) == (None, None):
        return kept_deal(address.kept)
    raise InputError("the address must name one deal, as in ?deal=2&variant=turn3")


def table_after(game: SavedGame, rules: Rules) -> RefereeTable:
    table = RefereeTable(deal_at(game.address, rules).position, rules)
    for step in game.steps:
        if naming := _NAMING.fullmatch(step):
            table = _named(table, naming)
        elif step != _UNSEEN:
            table.play(parse_move(step))
    return table


def take_step(table: RefereeTable, step: str) -> tuple[RefereeTable, str, str]:
    """The table after it, the step as it is to be kept, and what happened."""
    if naming := _NAMING.fullmatch(step):
        return _named(table, naming), step, f"That card is {parse_card(naming[1])}"
    if step == _UNSEEN:
        return table, step, ""
    move, after = parse_move(step), table.copy()
    if pile := shows_unknown(table):
        raise IllegalMoveError(f"first name the card on top of {pile}")
    if objection := table.objection(move):
        raise IllegalMoveError(objection + _reminder(table, move, objection))
    words = play_in_words(after, move)
    return after, str(after.moves[-1]), words.replace(f" {UNKNOWN}", "")


def _reminder(table: RefereeTable, move: Move, objection: str) -> str:
    is_misfit = isinstance(move, CardMove) and move.to != FOUNDATION and "not fit" in objection
    return f". Columns go down one rank at a time, {_BUILDS[table.rules.build]}" * is_misfit


def _named(table: RefereeTable, naming: re.Match[str]) -> RefereeTable:
    card, column, depth = parse_card(naming[1]), int(naming[2] or 0), int(naming[3] or 1)
    named = table.copy()
    piles = [named.waste, *(each.face_up for each in named.columns)]
    if column >= len(piles) or piles[column][::-1][depth - 1 : depth] != [UNKNOWN]:
        raise IllegalMoveError("no unknown card shows there")
    if card not in table.start.unnamed:
        raise IllegalMoveError(f"{card} is already on the table")
    piles[column][-depth] = card
    named = RefereeTable(named.position.checked(table.rules), table.rules)
    named.score = table.score
    return named
