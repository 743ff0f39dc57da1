"""Where a search starts: a fresh deal, or any table."""

from typing import Annotated

import numpy as np

from klondike.engine._cards import KINGS, PACK
from klondike.engine._compile import Array, Record, kernel
from klondike.engine._shuffle import STOCK_START, column_start
from klondike.game._cards import CARD_NUMBERS, Card
from klondike.game._deal import COLUMNS, STOCK_SIZE
from klondike.game._rules import Rules
from klondike.game._table import Table
from klondike.solver._state import MOST_REDEALS, NO_CARD, Game, State, rewind, settle
from klondike.solver._verdicts import Pruning


class Start(Record):
    deal: Annotated[Array, np.uint8, 52]  # as the engine has it; only the counted cards are read
    heights: Annotated[Array, np.int64, COLUMNS]  # each column's face-down cards, and its base
    stock_size: int  # with the waste, whose cards come first
    waste_size: int
    home: int
    redeals: int


def fresh_starts(deals: Array, rules: Rules) -> Array:
    starts = Start.zeros(len(deals))
    starts["deal"] = deals
    starts["heights"] = range(1, COLUMNS + 1)
    starts["stock_size"] = STOCK_SIZE
    starts["redeals"] = _redeals_left(rules, 1)
    return starts


def start_at(table: Table) -> Array:
    def numbers(cards: list[Card]) -> list[int]:
        return [CARD_NUMBERS[card] for card in cards]

    starts = Start.zeros(1)
    start: Start = starts[0]
    for index, column in enumerate(table.columns):
        cards = numbers(column.face_down + column.face_up[:1])
        start.deal[column_start(index) :][: len(cards)] = cards
        start.heights[index] = len(cards)
    stock = numbers(table.waste + table.stock[::-1])
    start.deal[STOCK_START:][: len(stock)] = stock
    start.stock_size, start.waste_size = len(stock), len(table.waste)
    start.home = sum(1 << card for pile in table.foundations.values() for card in numbers(pile))
    start.redeals = _redeals_left(table.rules, table.passes)
    return starts


def _redeals_left(rules: Rules, passes_begun: int) -> int:
    return min(rules.passes - passes_begun, MOST_REDEALS) if rules.passes else 0


def game_under(draw: int, limited: bool, returns: bool, pruning: Pruning) -> Game:
    game: Game = Game.new()
    game.draw, game.limited, game.returns = draw, limited, returns
    game.forces_safe_cards = Pruning.SAFE_CARDS in pruning
    game.raises = returns and Pruning.RAISE in pruning
    game.tests_for_blocks = Pruning.BLOCKED in pruning
    game.keeps_losses = Pruning.KNOWN_LOSSES in pruning
    game.trusts_fewer_passes = Pruning.FEWER_PASSES in pruning
    return game


@kernel
def set_out(game: Game, state: State, start: Start, places_in_order: int) -> None:
    """Fill in the deal's part of the game, and the state that it opens with."""
    unmoved = _set_out_columns(game, state, start)
    game.cards_from[start.stock_size] = 0
    for place in range(start.stock_size - 1, -1, -1):
        card = start.deal[STOCK_START + place]
        game.card_at[place], game.place_of[card] = 1 << card, place
        game.cards_from[place] = game.cards_from[place + 1] | 1 << card
    game.in_order = (1 << places_in_order) - 1
    game.loose = game.cards_from[min(places_in_order, start.stock_size)]

    state.home, state.stock = start.home, game.cards_from[0]
    state.built = state.built_by_move = PACK & ~(unmoved | state.home | state.stock)
    state.held, state.waste = (1 << start.stock_size) - 1, (1 << start.waste_size) - 1
    state.redeals, state.card = start.redeals, NO_CARD


@kernel
def adopt(game: Game, state: State) -> None:
    """Make a state of this deal into a state of this game, whose stock may be more generous."""
    state.waste &= game.in_order
    if not game.limited:
        state.redeals = 0
        rewind(game, state)
    settle(game, state)


@kernel
def _set_out_columns(game: Game, state: State, start: Start) -> int:
    unmoved = game.bottoms = state.bases = state.layout = 0
    step = 1
    for column in range(COLUMNS):
        first, height = column_start(column), start.heights[column]
        if height == 1 and 1 << start.deal[first] & KINGS:
            height = 0  # it is built, like any King in a space
        top = 0
        for card in start.deal[first : first + height]:
            game.beneath[card], game.layout_step[card] = top, step
            game.bottoms |= 0 if top else 1 << card
            top = 1 << card
            unmoved |= top
        state.bases |= top
        state.layout += height * step
        step *= column + 2
    return unmoved
