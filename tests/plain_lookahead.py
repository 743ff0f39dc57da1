"""An own player, written from the report's page of rules alone. It imports nothing of ours."""

from typing import NamedTuple

RANKS, SUITS = "A23456789TJQK", "CHSD"


def rank(card):
    return RANKS.index(card[0]) + 1


class Table(NamedTuple):
    down: tuple
    up: tuple
    home: tuple  # every card that is there
    row: tuple  # the waste and then the stock, with None for a card that has not been seen
    drawn: int


class Step(NamedTuple):
    card: str
    source: object  # a column from 0, "W" or "F"
    depth: int  # in the column, or in the row
    to: object


class ByThePage:
    knowledge = "memory"

    def __init__(self, longest=4, without=None):
        self.longest, self.follows = longest, set(range(1, 10)) - {without}
        self.plan, self.has_moved = [], False

    def choose(self, view, moves):
        self.view, self.has_waste = view, view.game in ("klondike", "double")
        self.packs = 2 if view.game == "double" else 1
        turn = "draw" if view.stock_size else "redeal"
        home = [r + suit[0] for suit, size in view.foundations.items() for r in RANKS[:size]]
        columns = zip(*view.columns, strict=True)
        table = Table(*columns, tuple(sorted(home)), view.waste + view.stock, view.waste_size)

        if not self.plan and not (1 in self.follows and self.must_look(table)):
            self.plan = self.safe_card(table) or self.best_plan(table)
            if not self.plan and (turn not in moves or not (view.stock_size or self.has_moved)):
                return None
        if not self.plan or (self.plan[0].source == "W" and self.plan[0].depth != table.drawn - 1):
            self.has_moved &= turn == "draw"
            return turn
        (card, source, _, to), *self.plan = self.plan
        self.has_moved = True
        source, to = (place if isinstance(place, str) else place + 1 for place in (source, to))
        return f"{card}@{source}:{to}"

    # The stock

    def shown_from(self, table, drawn):
        ends = range(drawn + self.view.draw, len(table.row) + self.view.draw, self.view.draw)
        return {min(end, len(table.row)) - 1 for end in ends}

    def must_look(self, table):
        if self.view.pass_limit or not self.has_waste:
            return False
        shown = self.shown_from(table, 0) if self.view.shows == "top" else range(len(table.row))
        is_whole = table.drawn == len(table.row) or table.drawn % self.view.draw == 0
        return is_whole and any(table.row[place] is None for place in shown)

    def in_reach(self, table):
        places = {table.drawn - 1} - {-1}
        if self.has_waste and not self.view.pass_limit:
            places |= self.shown_from(table, table.drawn) | self.shown_from(table, 0)
        return [place for place in sorted(places, reverse=8 in self.follows) if table.row[place]]

    # The rules of the game

    def fits(self, card, parent):
        suits = {
            "alternate-colours": (card[1] in "HD") != (parent[1] in "HD"),
            "same-suit": card[1] == parent[1],
            "any-suit": True,
        }
        return rank(card) + 1 == rank(parent) and suits[self.view.build]

    def enters_a_space(self, card):
        return self.view.spaces == "any" or (self.view.spaces == "kings" and card[0] == "K")

    def can_go_home(self, table, card):
        below = self.packs if card[0] == "A" else table.home.count(RANKS[rank(card) - 2] + card[1])
        return table.home.count(card) < below

    def column_for(self, table, card, source=None):
        others = [(n, up) for n, up in enumerate(table.up) if n != source]
        parents = [n for n, up in others if up and up[-1] and self.fits(card, up[-1])]
        spaces = [n for n, up in others if not up and self.enters_a_space(card)]
        return next(iter(parents + spaces), None)

    def steps(self, table):
        """In the order of rule 8."""
        lifted = []
        for column, up in enumerate(table.up):
            for depth, card in enumerate(up):
                is_run = all(map(self.fits, up[depth + 1 :], up[depth:]))
                if is_run or self.view.game == "yukon":
                    lifted.append((card, column, depth, depth == len(up) - 1))
        lifted += [(table.row[place], "W", place, True) for place in self.in_reach(table)]
        if self.view.returns and 5 in self.follows:
            for card in (r + suit for r in RANKS[1:] for suit in SUITS):
                above = 0 if card[0] == "K" else table.home.count(RANKS[rank(card)] + card[1])
                lifted += [(card, "F", 0, False)] * (table.home.count(card) > above)
        for card, source, depth, is_on_top in lifted:
            if is_on_top and self.can_go_home(table, card):
                yield Step(card, source, depth, "F")
            to = self.column_for(table, card, source)
            fills_a_space = source not in ("W", "F") and depth == table.down[source] == 0
            if to is not None and (table.up[to] or not fills_a_space):
                yield Step(card, source, depth, to)

    def after(self, table, step):
        """A card that turns up is None."""
        card, source, depth, to = step
        up, home, row, drawn, cards = [*table.up], [*table.home], table.row, table.drawn, (card,)
        if source == "W":
            row, drawn = row[:depth] + row[depth + 1 :], depth
        elif source == "F":
            home.remove(card)
        else:
            cards, rest = up[source][depth:], up[source][:depth]
            up[source] = rest or (None,) * bool(table.down[source])
        if to == "F":
            home.append(card)
        else:
            up[to] += cards
        return Table(table.down, tuple(up), tuple(sorted(home)), row, drawn)

    # The strategy

    def safe_card(self, table):
        for step in self.steps(table) if 2 in self.follows else ():
            waits = step.source == "W" and self.view.draw > 1 and 3 in self.follows
            children = [r + s for r in RANKS for s in SUITS if self.fits(r + s, step.card)]
            is_safe = (step.card[0] == "2" and self.view.game != "yukon") or all(
                table.home.count(child) == self.packs for child in children
            )
            if step.to == "F" and is_safe and not waits:
                return [step]
        return []

    def is_built(self, table, column, depth):
        card = table.up[column][depth]
        if depth:
            return self.fits(card, table.up[column][depth - 1])
        return not table.down[column] and self.enters_a_space(card)

    def count(self, table):
        if 7 not in self.follows:
            return 0
        if not self.has_waste:
            return -sum(
                any(rank(under) < rank(card) for under in up[:depth])
                for up in table.up
                for depth, card in enumerate(up)
            )
        shown = filter(None, (table.row[place] for place in self.shown_from(table, 0)))
        return sum(
            self.can_go_home(table, card) or self.column_for(table, card) is not None
            for card in shown
        )

    def best_plan(self, start):
        plans, useful = {start: []}, []
        for _ in range(self.longest):
            longer, turning_up, useful_now = {}, [], []
            for table, plan in plans.items():
                for step in self.steps(table):
                    end, source = self.after(table, step), step.source
                    turns_up = (None,) in end.up
                    if turns_up and 4 in self.follows:
                        beneath = table.down[source] * (6 in self.follows)
                        turning_up.append(((beneath, self.count(end)), [*plan, step]))
                    elif not useful and (turns_up or self.is_useful(start, table, step, end)):
                        useful_now.append((self.count(end), [*plan, step]))
                    if not turns_up:
                        longer.setdefault(end, [*plan, step])
            useful, plans = useful or useful_now, longer
            if turning_up or (useful and not (any(start.down) and 4 in self.follows)):
                break
        return max(turning_up or useful, key=lambda each: each[0], default=(0, []))[1]

    def is_useful(self, start, table, step, end):
        if 9 not in self.follows or step.source == "F":
            return False
        is_loose = step.source == "W" or not self.is_built(table, step.source, step.depth)
        return is_loose or len(end.home) > len(start.home)
