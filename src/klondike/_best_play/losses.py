"""Why a deal or a game was lost: the cards that are stuck or out of reach, a rule, or a move."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from klondike._best_play.goals import AnySolver, short_moves, solver_under
from klondike._game.cards import PACK, Card
from klondike._game.deal import Deal
from klondike._game.errors import MismatchError
from klondike._game.intents import finish
from klondike._game.moves import Move
from klondike._game.outcome import replay
from klondike._game.position import Position
from klondike._game.rules import Build, Rules, Spaces
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Aim, SearchResult, Verdict

if TYPE_CHECKING:
    from klondike._best_play.deadlock import Deadlock

_Aiming = Callable[[list[Card]], Aim]
_Lacking = Callable[[RefereeTable, list[Card]], list[Card]]

_PLURALS = {
    "lies": "lie",
    "is": "are",
    "never comes": "never come",
    "comes": "come",
    "finds": "find",
}

REASON_NODES = 2_000_000  # for each search that explains a loss
_CLASSIC_NODES, _GENERAL_NODES = 500_000, 50_000
_ONE_MORE_PASS, _UNLIMITED_PASSES = "one more pass", "unlimited passes"


# What each card of a blocked table waits for, in a player's words


class Block(NamedTuple):
    stuck: list[Card]  # those that can never move at all
    sentences: list[str]  # one for each card that explains it, and any that hold for them all


def explain_block(table: RefereeTable) -> Block | None:
    from klondike._best_play.deadlock import find_deadlock

    deadlock = find_deadlock(table)
    if deadlock is None:
        return None
    cards = sorted(deadlock.cards, key=lambda card: -card.rank)
    sentences = [_what_it_waits_for(table, deadlock, card) for card in cards]
    if not deadlock.has_space and any(map(table.rules.enters_space, cards)):
        sentences.append("No column can ever be emptied.")
    if table.rules.patience.packs > 1:
        sentences.append("The other copy of each card named is no better placed.")
    return Block([card for card in cards if not _may_be_carried(table, card)], sentences)


def _may_be_carried(table: RefereeTable, card: Card) -> bool:
    """Might a card that never leaves the one beneath it still move together with that one?"""
    for column in table.columns:
        for beneath, above in zip(column.face_up, column.face_up[1:], strict=False):
            if above == card and (
                table.rules.fits(card, beneath) or not table.rules.patience.moves_only_runs
            ):
                return True
    return False


def _what_it_waits_for(table: RefereeTable, deadlock: "Deadlock", card: Card) -> str:
    *_, stock = _piles_of(table)
    named = f"{card}, in the stock," if card in stock else card
    parents = [parent for parent in PACK if table.rules.fits(card, parent)]
    if parents:
        hindrances = _hindrances(table, deadlock, card, parents)
        building = f"{named} can go onto {' or '.join(map(str, parents))}, but {hindrances}."
    elif not table.rules.enters_space(card):
        building = f"{named} may not enter a space."
    elif deadlock.has_space:
        building = f"{named} needs a space, but one comes too late."
    else:
        building = f"{named} needs a space."
    if not any(card in pile for pile in _piles_of(table)):
        return f"{card} is home. Coming back, {building}"

    lower = [Card(rank, card.suit) for rank in range(1, card.rank)]
    missing = [each for each in lower if each not in deadlock.home][:1]
    if missing:
        hindrance = _hindrances(table, deadlock, card, missing)
        return f"{building} It can go home after {missing[0]}, but {hindrance}."
    cover = _cover_of(table, deadlock, card)
    return f"{building} By the time that it could go home, it lies under {cover}."


def _piles_of(table: RefereeTable) -> list[list[Card]]:
    """The columns, and the waste as it would be with the stock drawn."""
    columns = [column.face_down + column.face_up for column in table.columns]
    return [*columns, table.waste + table.stock[::-1]]


def _cover_of(table: RefereeTable, deadlock: "Deadlock", card: Card) -> Card | None:
    """The first stuck card above it."""
    pile = next(pile for pile in _piles_of(table) if card in pile)
    return next((each for each in pile[pile.index(card) + 1 :] if each in deadlock.cards), None)


def _hindrances(table: RefereeTable, deadlock: "Deadlock", card: Card, needed: list[Card]) -> str:
    groups: dict[tuple[str, str], list[Card]] = defaultdict(list)
    for each in needed:
        groups[_hindrance(table, deadlock, card, each)].append(each)
    if len(groups) == 1:
        ((verb, rest),) = groups
        subject = {1: "that", 2: "both"}.get(len(needed), "all")
        return f"{subject} {_PLURALS[verb] if len(needed) > 1 else verb} {rest}"
    return " and ".join(
        f"{' and '.join(map(str, cards))} {_PLURALS[verb] if len(cards) > 1 else verb} {rest}"
        for (verb, rest), cards in groups.items()
    )


def _hindrance(
    table: RefereeTable, deadlock: "Deadlock", card: Card, needed: Card
) -> tuple[str, str]:
    """What keeps the needed card away, as a verb and the rest of the sentence."""
    *columns, stock = _piles_of(table)
    if needed in deadlock.parents and needed.rank > card.rank:
        return "comes", f"free only after {_cover_of(table, deadlock, card)} has buried {card}"
    if any(needed in column for column in columns):
        cover = _cover_of(table, deadlock, needed)
        return "lies", f"under {cover} itself" if cover == card else f"under {cover}"
    if needed not in stock:
        return "is", "home for good"
    if needed in deadlock.cards:
        return "is", "stuck in the stock"
    if needed in deadlock.home:
        return "finds", "no place in a column"
    if table.passes == table.rules.passes:
        return "lies", f"under {_cover_of(table, deadlock, needed)} in the waste"
    return "never comes", "to the top of the waste"


# What no line of a lost table can reach


class OutOfReach(NamedTuple):
    """A list is None if the search gave out. Of two equal cards, neither goes home."""

    face_down: list[Card] | None  # no line turns these up
    not_home: list[Card] | None  # no line brings these home
    lacked_memory: bool


def out_of_reach(table: RefereeTable, solver: AnySolver) -> OutOfReach:
    """Ask for any card that no line has reached yet, until the solver proves that none can be."""
    ends, lacked_memory = [table], False

    def never(cards: list[Card], aim_at: _Aiming, lacking: _Lacking) -> list[Card] | None:
        nonlocal lacked_memory
        for end in ends:
            cards = lacking(end, cards)
        while cards:
            found = solver.reach(table, aim_at(cards), solver.max_nodes)
            if found.verdict is Verdict.UNWINNABLE:
                return cards
            if found.verdict is Verdict.UNKNOWN:
                lacked_memory |= found.nodes < solver.max_nodes and not table.rules.is_classic
                return None
            ends.append(end := table.copy())
            for move in found.moves():
                end.play(move)
            finish(end)
            if cards == (cards := lacking(end, cards)):
                raise MismatchError("the solver's line reaches none of the cards that it was for")
        return []

    # Of two equal cards that are both face down, nothing says which one a line has turned up.
    hidden = [card for card, copies in Counter(_face_down(table)).items() if copies == 1]
    return OutOfReach(
        never(hidden, lambda cards: Aim(1, among=(), turned_up=cards), _still_face_down),
        never(list(PACK), lambda cards: Aim(1, among=cards), _not_yet_home),
        lacked_memory,
    )


def _face_down(table: RefereeTable) -> list[Card]:
    return [card for column in table.columns for card in column.face_down]


def _still_face_down(table: RefereeTable, cards: list[Card]) -> list[Card]:
    return [card for card in cards if card in _face_down(table)]


def _not_yet_home(table: RefereeTable, cards: list[Card]) -> list[Card]:
    return [card for card in cards if not any(card in pile for pile in table.foundations.values())]


def lowest_of_each_suit(cards: list[Card]) -> list[Card]:
    return [card for card in cards if Card(card.rank - 1, card.suit) not in cards]


def reach_in_words(table: RefereeTable, limits: OutOfReach) -> Iterator[str]:
    for number, column in enumerate(table.columns, 1):
        if hidden := [card for card in column.face_down if card in (limits.face_down or ())]:
            beneath = column.face_down.index(hidden[-1]) + 1
            cover = (column.face_down + column.face_up)[beneath]
            rest = ", ".join(map(str, column.face_down[:beneath][::-1]))
            yield f"In column {number} no line ever moves {cover}, so none turns up {rest}."
    if limits.face_down == [] and _face_down(table) and table.rules.patience.packs == 1:
        yield "Each face-down card can be turned up, in one line or another."
    if limits.not_home:
        lowest = lowest_of_each_suit(limits.not_home)
        *others, last = map(str, lowest)
        named = f"{', '.join(others)} or {last}" if others else last
        suits = "those suits" if others else "its suit"
        higher = f", nor any higher card of {suits}" if limits.not_home != lowest else ""
        yield f"No line brings {named} home{higher}."
    elif limits.not_home == []:
        each = "Each card" if table.rules.patience.packs == 1 else "One copy of each card"
        yield f"{each} can go home in one line or another, but no line brings them all."
    if None in limits:
        lacking = "solver_memory_mb" if limits.lacked_memory else "--max-nodes"
        yield f"The search could not tell all that is out of reach; a larger {lacking} may."


# Which single freer rule would make a lost table winnable


def verdicts_if_freer(position: Position, rules: Rules, memory_mb: int) -> dict[str, Verdict]:
    """The verdict with each rule eased in turn, by the words for that change."""
    verdicts: dict[str, Verdict] = {}
    for words, freer in _freer_than(rules):
        if words != _UNLIMITED_PASSES or verdicts[_ONE_MORE_PASS] is not Verdict.WINNABLE:
            nodes = _CLASSIC_NODES if freer.is_classic else _GENERAL_NODES
            table = RefereeTable(replace(position, draw=None, rules=None), freer)
            verdicts[words] = solver_under(freer, nodes, memory_mb).solve(table).verdict
    return verdicts


def _freer_than(rules: Rules) -> Iterator[tuple[str, Rules]]:
    if not rules.returns:
        yield "returns", replace(rules, returns=True)
    if rules.passes:
        yield _ONE_MORE_PASS, replace(rules, passes=rules.passes + 1)
        yield _UNLIMITED_PASSES, replace(rules, passes=None)
    if rules.draw > 1:
        yield "draw 1", replace(rules, draw=1)
    if rules.spaces is Spaces.NONE:
        yield "Kings into spaces", replace(rules, spaces=Spaces.KINGS)
    if rules.spaces is not Spaces.ANY:
        yield "any card into a space", replace(rules, spaces=Spaces.ANY)
    if rules.build is not Build.ANY_SUIT:
        yield "building in any suit", replace(rules, build=Build.ANY_SUIT)


# Where a game that could have been won was lost


@dataclass(frozen=True)
class Blame:
    """Where a game was lost. Both counts are of moves made, and any between are in doubt."""

    alive_after: int
    lost_after: int | None  # None if no position was shown to be lost
    rescue: list[Move]  # wins from where the game was last known to be alive

    @property
    def fatal_move(self) -> int | None:
        return self.lost_after if self.lost_after == self.alive_after + 1 else None


def find_blame(
    start: Deal | Position, moves: list[Move], solver: AnySolver, at_start: SearchResult
) -> Blame:
    """A lost position never becomes winnable, so the turning point can be found by halving."""

    @cache
    def solution(made: int) -> SearchResult:
        return solver.solve(replay(start, solver.rules, moves[:made])) if made else at_start

    def first(earliest: int, verdicts: set[Verdict]) -> int:
        counts = range(len(moves) + 1)
        return bisect_left(
            counts, True, earliest, key=lambda made: solution(made).verdict in verdicts
        )

    alive = first(1, {Verdict.UNWINNABLE, Verdict.UNKNOWN}) - 1
    is_sharp = alive < len(moves) and solution(alive + 1).verdict is Verdict.UNWINNABLE
    lost = alive + 1 if is_sharp else first(alive + 1, {Verdict.UNWINNABLE})
    rescue = short_moves(replay(start, solver.rules, moves[:alive]), solution(alive))
    # The game is alive for as long as it follows a winning line, whatever the solver could show.
    while alive < len(moves) and rescue[:1] == [moves[alive]]:
        alive, rescue = alive + 1, rescue[1:]
    return Blame(alive, lost if lost <= len(moves) else None, rescue)
