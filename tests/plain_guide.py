"""`guide` written from docs/players.md on the referee's table, to check the compiled one."""

from klondike._game.cards import ACE, KING, PACK
from klondike._game.moves import FOUNDATION, CardMove, StockMove
from klondike._game.table import RefereeTable


def play_guide(deal, rules, without=""):
    table, idle_passes = RefereeTable(deal, rules), 1
    while not table.won:
        look = Look(table, without)
        can_redeal = table.objection(StockMove.REDEAL) is None
        stuck = idle_passes > 1 if table.stock else idle_passes > 0 or not can_redeal
        move = next(look.advice(), None) or (stuck and next(look.simple_list(), None))
        if move:
            idle_passes = 0
        elif table.stock:
            move = StockMove.DRAW
        elif can_redeal and idle_passes < 2:
            move, idle_passes = StockMove.REDEAL, idle_passes + 1
        else:
            break
        table.play(move)
    return table.moves


class Look:
    def __init__(self, table, without):
        self.table, self.without = table, without
        columns = [column for column in table.columns if column.face_up]
        if without != "long-columns":
            columns.sort(key=lambda column: -len(column.face_down))
        self.columns = columns
        self.tops = [column.face_up[-1] for column in columns]
        self.covering = [column.face_up[0] for column in columns if column.face_down]
        self.waste = table.waste[-1:]

    def legal(self, cards, places):
        moves = (CardMove(card, to) for card in cards for to in places)
        return [move for move in moves if self.table.objection(move) is None]

    def home(self, cards):
        return self.legal(cards, [FOUNDATION])

    def built(self, cards):
        return self.legal(cards, range(1, 8))

    def in_step(self, card):
        if card.rank == ACE:
            return self.without != "aces"
        settled = [c for pile in self.table.foundations.values() for c in pile]
        settled += [c for column in self.columns for c in column.face_up[1:]]
        children = [child for child in PACK if child.fits_on(card)]
        return self.without == "in-step" or card.rank <= 3 or set(children) <= set(settled)

    def splits(self, wanted):
        for column in self.columns:
            for card, above in zip(column.face_up, column.face_up[1:], strict=False):
                if len(self.table.foundations[card.suit]) == card.rank - 1 and wanted(card):
                    yield from self.built([above])

    def turn_ups(self):
        for card in self.covering:
            home, built = self.home([card]), self.built([card])
            yield from home + built if self.in_step(card) else built + home

    def advice(self):
        rules = self.table.rules
        ready = [card for card in self.tops + self.waste if self.in_step(card)]
        yield from self.home(card for card in ready if card.rank == ACE)
        if self.without != "turn-up":
            yield from self.turn_ups()
        yield from self.home(ready)
        king = any(card.rank == KING for card in self.covering + self.waste)
        if (king and len(self.columns) == 7) or self.without == "spaces":
            bare = [column.face_up[0] for column in self.columns if not column.face_down]
            yield from self.built(card for card in bare if card.rank != KING)
        choosy = self.without != "waste" and (rules.draw, rules.passes) == (1, None)
        for card in self.waste:
            if not choosy or card.rank == KING or any(c.fits_on(card) for c in self.covering):
                yield from self.built([card])
        if rules.passes:
            yield from self.home(self.waste)
        yield from self.splits(self.in_step)
        yield from self.turn_ups()

    def simple_list(self):
        yield from self.home(self.tops + self.waste)
        bases = [c.face_up[0] for c in self.columns if c.face_down or c.face_up[0].rank != KING]
        yield from self.built(bases + self.waste)
        yield from self.splits(lambda card: True)
