"""Exhaustive search on the referee: every legal move, and no pruning.

It can also be given a rule that looks safe and is not, to show that the test positions expose it.
"""

from collections import defaultdict

from klondike._game.cards import PACK, SUITS, Card
from klondike._game.moves import FOUNDATION, CardMove, StockMove


def can_win(table, most_positions, rule=None):
    """True or False, or None if there are too many positions to visit."""
    seen, waiting = set(), [table]
    while waiting:
        table = waiting.pop()
        if table.won:
            return True
        key = position_of(table, rule)
        if key in seen:
            continue
        if len(seen) == most_positions:
            return None
        seen.add(key)
        moves = table.legal_moves()
        for move in sorted(
            rule(table, moves) if rule else moves, key=lambda m: eagerness(table, m)
        ):
            waiting.append(table.copy())
            waiting[-1].play(move)
    return False


def most_home(table, most_positions):
    """The most cards that are ever home at once, or None if there are too many positions."""
    seen, waiting, most = set(), [table], 0
    while waiting and len(seen) < most_positions:
        table = waiting.pop()
        if (key := position_of(table, None)) not in seen:
            seen.add(key)
            most = max(most, table.cards_home)
            waiting += one_move_on(table)
    return None if waiting else most


def never_reached(table, most_positions):
    """The cards that are never turned up, and those that are never home. Or None, as above."""
    seen, waiting = set(), [table]
    face_down, not_home = {card for c in table.columns for card in c.face_down}, set(PACK)
    while waiting and len(seen) < most_positions:
        table = waiting.pop()
        if (key := position_of(table, None)) not in seen:
            seen.add(key)
            face_down &= {card for column in table.columns for card in column.face_down}
            not_home -= {card for pile in table.foundations.values() for card in pile}
            waiting += one_move_on(table)
    return None if waiting else (face_down, not_home)


def fewest_moves(table, most_positions):
    """Breadth first, or None. A layer is the moves made plus the cards still to go home."""
    every_card = table.rules.patience.cards
    seen, layers = set(), defaultdict(list, {every_card - table.cards_home: [table]})
    while layers and len(seen) < most_positions:
        layer = min(layers)
        table = layers[layer].pop()
        if table.won:
            return layer
        if (key := position_of(table, None)) not in seen:
            seen.add(key)
            for after in one_move_on(table):
                layers[layer + 1 + table.cards_home - after.cards_home].append(after)
        if not layers[layer]:
            del layers[layer]
    return None


def one_move_on(table):
    """A redeal is no move, so it is made with the draw after it."""
    for move in table.legal_moves():
        after = table.copy()
        after.moves = []
        for each in (move, StockMove.DRAW) if move is StockMove.REDEAL else (move,):
            after.play(each)
        yield after


def position_of(table, rule):
    columns = [(tuple(c.face_down), tuple(c.face_up)) for c in table.columns]
    if table.rules.patience.has_waste or not table.stock:  # or else their order matters
        columns.sort()
    passes = table.rules.passes and rule is not forget_the_passes and table.passes
    last_move = rule is never_come_straight_back and tuple(went_home(table))
    return *columns, tuple(table.stock), tuple(table.waste), passes, last_move


def eagerness(table, move):
    """Only an order, so that a win is met soon."""
    if isinstance(move, StockMove):
        return 2
    column = table.column_showing(move.card)
    if move.to == FOUNDATION or (column and column.face_down and column.face_up[0] == move.card):
        return 4
    return 3 if move.card in table.waste else 1 if column else 0


def homeward(moves):
    return [move for move in moves if isinstance(move, CardMove) and move.to == FOUNDATION]


def went_home(table):
    return [
        move.card for move in homeward([m for m in table.moves if isinstance(m, CardMove)][-1:])
    ]


def heights(table, card):
    """The lower foundation of the other colour, and the other one of the card's own."""
    others = [Card(len(table.foundations[suit]), suit) for suit in SUITS if suit != card.suit]
    (same,) = (top.rank for top in others if top.is_red == card.is_red)
    return min(top.rank for top in others if top.is_red != card.is_red), same


def is_safe(table, card):
    opposite, same = heights(table, card)
    return opposite >= card.rank - 2 and same >= card.rank - 3


def force_home_once_children_are(table, moves):
    on_tableau = [move for move in homeward(moves) if table.column_showing(move.card)]
    return [m for m in on_tableau if heights(table, m.card)[0] >= m.card.rank - 1][:1] or moves


def force_safe_stock_cards_home(table, moves):
    return [m for m in homeward(moves) if m.card in table.waste and is_safe(table, m.card)] or moves


def force_the_last_two_stock_cards_home(table, moves):
    return force_safe_stock_cards_home(table, moves) if len(table.stock) < 2 else moves


def never_come_straight_back(table, moves):
    return [move for move in moves if getattr(move, "card", None) not in went_home(table)]


def forget_the_last_card(table, moves):
    """Offer only every third card, as if a short last draw showed nothing."""
    after_draw = table.moves[-1:] == [StockMove.DRAW]
    short = after_draw and not table.stock and len(table.waste) % table.rules.draw
    return [move for move in moves if not (short and getattr(move, "card", None) in table.waste)]


def forget_the_passes(table, moves):
    """Works through `position_of`: a position is not visited again with more passes in hand."""
    return moves
