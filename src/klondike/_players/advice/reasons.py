"""Reasons in the game's words: what a plan does, and what one does that another does not.

Each is read off the tables that the plans leave, so it is true. That it is what makes a plan better
is only likely: the first difference in a fixed order is the one that is given.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import NamedTuple

from klondike._game.cards import ACE, KING, PACK, UNKNOWN, Card
from klondike._game.errors import Message
from klondike._game.intents import stock_move
from klondike._game.moves import CardMove
from klondike._game.table import RefereeTable
from klondike._players.advice import Slip
from klondike._players.advice.knowledge import Moves, free_trip, glimpsed, played_on

_MOST_FACTS, _MOST_NAMED = 2, 3


class Reason(NamedTuple):
    slip: Slip
    words: Message


class _Effect:
    """What some moves do to a table, as its player knows it."""

    def __init__(self, known: RefereeTable, moves: Moves) -> None:
        self.known, self.moves, self.after = known, moves, played_on(known, moves)
        after = self.after
        self.home = list(_at_home(after) - _at_home(known))
        self.taken = list(Counter(known.waste + known.stock) - Counter(after.waste + after.stock))
        self.taken = self.taken if known.rules.patience.has_waste else []
        self.moved = [move.card for move in moves if isinstance(move, CardMove)]
        self.entered = [card for card in _in_spaces(after) if card not in _in_spaces(known)]
        # By a column's number, how many cards it had face down.
        self.turned: dict[int, int] = {}
        self.emptied: list[int] = []
        for number, (was, now) in enumerate(zip(known.columns, after.columns, strict=True), 1):
            if len(now.face_down) < len(was.face_down):
                self.turned[number] = len(was.face_down)
            if was.face_up and not now.face_up:
                self.emptied.append(number)

    @cached_property
    def reach(self) -> list[Card]:
        return in_reach(self.after)

    @property
    def longest(self) -> int:
        """Of the columns in which it turns up a card."""
        return max(self.turned, key=self.turned.__getitem__)

    def is_wanted(self, card: Card) -> bool:
        """Could it then be played at once, or would it take a card that lies on face-down ones?"""
        table = self.after
        covering = (column.face_up[0] for column in table.columns if column.face_down)
        return has_place(table, card) or any(table.rules.fits(each, card) for each in covering)


def has_place(table: RefereeTable, card: Card) -> bool:
    """Could it be played, if it were on top of the waste?"""
    table = table.copy()
    table.waste = [card]
    return any(isinstance(move, CardMove) and move.card == card for move in table.legal_moves())


def in_reach(table: RefereeTable) -> list[Card]:
    """The cards that drawing alone brings to the top of the waste, in this pass or the next."""
    drawn, tops = table.copy(), table.waste[-1:]
    while table.rules.patience.has_waste and not drawn.objection(stock_move(drawn)):
        if not drawn.stock and drawn.passes > table.passes:
            break
        drawn.play(stock_move(drawn))
        tops += drawn.waste[-1:]
    return list(dict.fromkeys(tops))


def _at_home(table: RefereeTable) -> Counter[Card]:
    return Counter(chain(*table.foundations.values()))


def _spaces(table: RefereeTable) -> int:
    return sum(not column.face_up for column in table.columns)


def _in_spaces(table: RefereeTable) -> list[Card]:
    """The cards that could enter a space, and lie where one would be."""
    bottoms = (each.face_up[0] for each in table.columns if each.face_up and not each.face_down)
    return list(filter(table.rules.enters_space, bottoms))


def _named(cards: Iterable[Card]) -> Message:
    names = list(map(str, cards))
    if len(names) > _MOST_NAMED:
        return f"{len(names)} cards"
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


# One plan


def reason_for(known: RefereeTable, plan: Moves) -> Message:
    """One sentence on what a plan does."""
    if not plan:
        return ""
    facts = list(islice(_facts(_Effect(known, plan)), _MOST_FACTS))
    return _sentence(", and ".join(facts) or "turns up no card, and sends none home")


def _facts(plan: _Effect) -> Iterator[Message]:
    """The weightiest first."""
    known = plan.known
    if plan.after.won:
        yield "sends every card home"
        return
    if plan.turned:
        others = (c for number, c in enumerate(known.columns, 1) if number != plan.longest)
        is_longest = all(len(column.face_down) < plan.turned[plan.longest] for column in others)
        which = ", which has the most face down" if is_longest else ""
        yield f"turns up a card in column {plan.longest}{which}"
    if (shown := len(glimpsed(plan.after)) - len(plan.turned)) > 0:
        yield f"shows {'a new card' if shown == 1 else f'{shown} new cards'} of the stock"
        if plan.moves == free_trip(known):
            yield "loses no chance by that"
    before = in_reach(known)
    if gained := [card for card in plan.reach if card not in before and plan.is_wanted(card)]:
        yield f"brings {_named(gained[:_MOST_NAMED])} into reach in the stock"
    for number in plan.emptied:
        yield f"empties column {number}"
    if plan.home:
        yield f"sends {_named(plan.home)} home"
    if built := [card for card in plan.taken if card not in plan.home]:
        yield f"plays {_named(built)} from the stock"


# One plan against another


def reason_against(known: RefereeTable, better: Moves, played: Moves) -> Reason:
    """What the better plan does that the played one does not."""
    slip, words = next(_differences(_Effect(known, better), _Effect(known, played)))
    return Reason(slip, _sentence(words))


def _sentence(words: Message) -> Message:
    return f"It {words}."


def _differences(better: _Effect, played: _Effect) -> Iterator[tuple[Slip, Message]]:
    if not played.moves:
        yield Slip.GAVE_UP, f"plays on, and {next(_facts(better), 'may yet win')}"
    yield from _on_looking(better, played)
    yield from _on_spaces(better, played)
    had, kept = in_reach(better.known), (UNKNOWN, *played.reach, *played.taken)
    if missed := [card for card in better.taken if card in had and card not in kept]:
        yield Slip.REACH, f"plays {_named(missed)} from the stock before the chance is gone"
    if not glimpsed(played.after):
        # They may be the start of a longer plan, so what they did says more than what they did not.
        yield from _on_haste(better, played)
        yield from _on_taking(better, played)
        yield from _on_moving(better, played)
    if better.turned and not played.turned:
        yield Slip.TURN_UP, next(_facts(better))

    lost = [card for card in better.reach if card not in kept]
    if wanted := list(filter(better.is_wanted, lost)):
        yield Slip.REACH, f"keeps {_named(wanted[:_MOST_NAMED])} in reach in the stock"
    yield from _on_haste(better, played)
    if better.turned and played.turned:
        ours, theirs = better.turned[better.longest], played.turned[played.longest]
        if ours > theirs:
            words = f"turns up a card in column {better.longest}, which has {ours} face down"
            yield Slip.TURN_UP, f"{words} where column {played.longest} has {theirs}"
    if left := [card for card in better.taken if card not in played.taken]:
        yield Slip.LEFT, f"plays {_named(left)} from the stock"
    yield from _on_taking(better, played)
    if lost:
        yield Slip.REACH, f"keeps {_named(lost[:_MOST_NAMED])} in reach in the stock"
    yield from _on_the_rest(better, played)


def _on_taking(better: _Effect, played: _Effect) -> Iterator[tuple[Slip, Message]]:
    if taken := [card for card in played.taken if card not in better.taken]:
        yield Slip.TAKEN, f"leaves {_named(taken)} in the stock for now"


def _on_moving(better: _Effect, played: _Effect) -> Iterator[tuple[Slip, Message]]:
    for card in (each for each in played.moved if each not in better.moved):
        yield Slip.OTHER, f"leaves {card} where it is for now"


def _on_looking(better: _Effect, played: _Effect) -> Iterator[tuple[Slip, Message]]:
    known = better.known
    if better.moved or not played.moved or not glimpsed(better.after):
        return
    card = played.moved[0]
    if better.moves == free_trip(known):
        yield Slip.BLIND, f"goes through the stock, which loses no chance, before it moves {card}"
    elif card not in played.taken or card in better.reach:
        yield Slip.BLIND, f"sees more of the stock before it decides on {card}"


def _on_spaces(better: _Effect, played: _Effect) -> Iterator[tuple[Slip, Message]]:
    """A card that only turned up at the foot of its column was given no space."""
    ours, theirs = (
        [card for card in one.entered if card not in other.entered and card in one.moved]
        for one, other in ((better, played), (played, better))
    )
    if theirs and ours:
        yield Slip.SPACE, f"gives the space to {ours[0]}, and not to {theirs[0]}"
    elif theirs and _spaces(better.after) > _spaces(played.after):
        table = better.after
        takers = Counter(filter(table.rules.enters_space, PACK * table.rules.patience.packs))
        if waiting := takers - Counter([theirs[0], *_in_spaces(table)]) - _at_home(table):
            other = "King" if all(card.rank == KING for card in waiting) else "card"
            yield Slip.SPACE, f"saves the space for another {other}, where {theirs[0]} took it"


def _on_haste(better: _Effect, played: _Effect) -> Iterator[tuple[Slip, Message]]:
    table = better.after
    built = (card for column in table.columns for _, card in _built_pairs(table, column.face_up))
    placed = _at_home(table) + Counter(built)
    for card in (
        each for each in played.home if each not in better.home and table.column_showing(each)
    ):
        children = (each for each in PACK if each.rank > ACE and table.rules.fits(each, card))
        if loose := [each for each in children if placed[each] < table.rules.patience.packs]:
            yield Slip.HASTE, f"keeps {card} in its column, where {loose[0]} could be built on it"


def _built_pairs(table: RefereeTable, cards: list[Card]) -> list[tuple[Card, Card]]:
    return [(parent, card) for parent, card in pairwise(cards) if table.rules.fits(card, parent)]


def _on_the_rest(better: _Effect, played: _Effect) -> Iterator[tuple[Slip, Message]]:
    for number in (each for each in better.emptied if each not in played.emptied):
        yield Slip.SPACE, f"empties column {number}"
    if more := [card for card in better.home if card not in played.home]:
        yield Slip.OTHER, f"sends {_named(more)} home"
    for number in (each for each in better.turned if each not in played.turned):
        yield Slip.TURN_UP, f"turns up a card in column {number} first"
    yield from _on_moving(better, played)
    for card in (each for each in better.moved if each not in played.moved):
        yield Slip.OTHER, f"moves {card} first"
    if better.after.passes < played.after.passes:
        yield Slip.OTHER, "saves a pass through the stock"
    yield Slip.OTHER, "leaves the cards lying otherwise"
