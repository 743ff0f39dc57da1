"""Reading a win off the search's stack, as the cards that move."""

from collections.abc import Iterator

from klondike.game._cards import PACK, Card
from klondike.solver._intents import Intent
from klondike.solver._search import Search
from klondike.solver._slots import suit_up_to
from klondike.solver._start import Start, set_out
from klondike.solver._state import NO_CARD, Game, State, settle_one
from klondike.solver._successors import finish_step


def winning_line(search: Search, start: Start) -> list[Intent]:
    """Each step is made again, to see the order in which its cards settle."""
    steps: list[State] = []
    step: State = search.stack[search.progress.winner]
    while step.card != NO_CARD:
        steps.append(step)
        step = search.stack[step.parent]

    game, state = search.game, State.new()
    set_out(game, state, start, int(game.in_order).bit_length())
    line = list(_settle(game, state))
    for step in reversed(steps):
        line += [*_make(game, state, step), *_settle(game, state)]
    return line


def _make(game: Game, state: State, step: State) -> list[Intent]:
    card, built = int(step.card), int(step.built_by_move)
    parents = _cards_in(built & ~state.built & ~(1 << card))[::-1]
    sent_home = 0 if 1 << card & built else suit_up_to(card) & ~state.home
    state.card, state.built, state.home = card, built, state.home & ~built | sent_home
    finish_step(game, state, 0)
    moving = [Intent(each, True) for each in _cards_in(sent_home)] or [Intent(PACK[card], False)]
    return [Intent(parent, False) for parent in parents] + moving


def _settle(game: Game, state: State) -> Iterator[Intent]:
    while card := settle_one(game, state):
        yield Intent(PACK[card.bit_length() - 1], True)


def _cards_in(cards: int) -> list[Card]:
    bits = int(cards)
    return [card for number, card in enumerate(PACK) if bits >> number & 1]
