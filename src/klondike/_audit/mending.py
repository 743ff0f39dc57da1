"""Mending a card of a real game that was entered wrongly, and keeping the moves made since."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from klondike._audit.game import NAMING, GameInPlay
from klondike._game.cards import UNKNOWN, Card, parse_card
from klondike._game.errors import IllegalMoveError, InputError
from klondike._game.moves import CardMove, parse_move
from klondike._game.position import ColumnCards, Pile, Position
from klondike._game.table import RefereeTable


class NamedCard(NamedTuple):
    """One that the player has entered: in the start, or by a step."""

    card: Card
    words: str  # where it was
    pile: int | None  # among the start's
    place: int  # in that pile, or among the steps


class Mended(NamedTuple):
    steps: list[str]  # as far as they can still be taken
    objection: str | None  # to the next


def _piles_of(start: Position) -> list[Pile]:
    return [*(pile for column in start.tableau for pile in column), start.waste, start.stock]


def _with_piles(start: Position, piles: Sequence[Sequence[Card]]) -> Position:
    *tableau, waste, stock = map(tuple, piles)
    columns = tuple(map(ColumnCards, tableau[::2], tableau[1::2]))
    return replace(start, tableau=columns, waste=waste, stock=stock)


def named_cards(start: Position, steps: Sequence[str]) -> Iterator[NamedCard]:
    places = [
        f"{how}in column {n + 1}" for n in range(len(start.tableau)) for how in ("face down ", "")
    ]
    for index, pile in enumerate(_piles_of(start)):
        where = [*places, "in the waste", "in the stock"][index]
        for place, card in enumerate(pile):
            if card != UNKNOWN:
                yield NamedCard(card, f"{where} at the start", index, place)
    made = 0
    for place, step in enumerate(steps):
        made += "=" not in step
        if naming := NAMING.fullmatch(step):
            column = naming[2] or naming[4]
            where = f"in column {column}" if column else "in the waste"
            yield NamedCard(parse_card(naming[1]), f"{where} after move {made}", None, place)


def with_card_mended(
    table: RefereeTable, steps: Sequence[str], wrong: NamedCard, right: Card
) -> tuple[Position, Mended]:
    """The start and the steps, with one card renamed. In one pack the two change places."""
    start, piles, steps = (
        table.start,
        list(map(list, _piles_of(table.start))),
        _with_sources(table, steps),
    )
    swap = {wrong.card: right, right: wrong.card}
    if start.packs == 1:
        piles = [[swap.get(card, card) for card in pile] for pile in piles]
    elif wrong.pile is None:
        steps[wrong.place] = _renamed(steps[wrong.place], swap)
    else:
        piles[wrong.pile][wrong.place] = right
    try:
        start = _with_piles(start, piles).checked(table.rules)
    except InputError as error:
        raise InputError(
            f"with {right} for {wrong.card}, the start is impossible: {error}"
        ) from error
    return start, _carried_over(RefereeTable(start, table.rules, table.sight), steps, swap)


def with_start_mended(old: RefereeTable, table: RefereeTable, steps: Sequence[str]) -> Mended:
    """The steps of a game whose start has been entered again. A card's moves go by its place."""
    renames: dict[Card, Card] = {}
    for was, now in zip(_piles_of(old.start), _piles_of(table.start), strict=False):
        if len(was) == len(now):
            pairs = zip(was, now, strict=True)
            renames |= {a: b for a, b in pairs if a != b and UNKNOWN not in (a, b)}
    displaced = {b: a for a, b in renames.items() if b not in renames and a not in renames.values()}
    return _carried_over(table, _with_sources(old, steps), renames | displaced)


def _with_sources(table: RefereeTable, steps: Sequence[str]) -> list[str]:
    """With two packs, a mended card may be a second of its name, so each move must say which."""
    game, spelled = GameInPlay(table), []
    for step in steps:
        before, move = game.table, None if "=" in step else parse_move(step)
        game.take(step)
        if isinstance(move, CardMove) and table.rules.patience.packs > 1:
            move = move._replace(source=before.source_of(move))
        spelled.append(str(move or step))
    return spelled


def _carried_over(
    table: RefereeTable, steps: Sequence[str], renames: Mapping[Card, Card]
) -> Mended:
    """It stops at a step that no longer fits, since those after it could mean other cards."""
    game, kept = GameInPlay(table), list[str]()
    for step in steps:
        spellings = [_renamed(step, renames)]
        if table.rules.patience.packs > 1:  # the step may be about the card's other copy
            spellings = [step] if NAMING.fullmatch(step) else [step, *spellings]
        objections = []
        for spelling in spellings:
            try:
                kept.append(game.take(spelling).step)
                break
            except IllegalMoveError as error:
                objections.append(str(error))
        else:
            objection = min(objections, key=lambda each: "not show there" in each)
            made = len(game.table.moves)
            what = f"a card named after move {made}" if "=" in step else f"move {made + 1}"
            return Mended(kept, f"{what} no longer fits: {objection}")
    return Mended(kept, None)


def _renamed(step: str, renames: Mapping[Card, Card]) -> str:
    names = {str(old): str(new) for old, new in renames.items()}
    return names.get(step[:2], step[:2]) + step[2:]
