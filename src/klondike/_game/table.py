"""The table: the cards as they lie, the moves that are legal, and what each move does."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from klondike._game.cards import KING, PACK, SUITS, UNKNOWN, Card
from klondike._game.deal import Deal, Draws
from klondike._game.errors import IllegalMoveError, Message
from klondike._game.moves import FOUNDATION, WASTE, CardMove, Move, StockMove
from klondike._game.position import ColumnCards, Position, checked_tops, foundation_up_to
from klondike._game.rules import Rules, Spaces
from klondike._game.sight import USUAL_SIGHT, Seen, Sight, seen_after, seen_at_start

_NEXT_HOME = {suit: [Card(rank + 1, suit) for rank in range(KING + 1)] for suit in SUITS}


@dataclass(slots=True)
class Column:
    face_down: list[Card]
    face_up: list[Card]


class RefereeTable:
    """A game in progress. In every pile the last card is the top one."""

    def __init__(self, start: Deal | Position, rules: Rules, sight: Sight = USUAL_SIGHT) -> None:
        self.start = start = Position.of(start) if isinstance(start, Deal) else start
        start.check_fits(rules)
        self.rules, self._welcome = rules, _welcome_under(rules)
        self.columns = [Column(list(down), list(up)) for down, up in start.tableau]
        self.stock = list(reversed(start.stock))
        self.waste = list(start.waste)

        # By suit. With two packs there are also C2 and so on, each no higher than its suit's first.
        names = [suit + copy for copy in ("", "2")[: rules.patience.packs] for suit in SUITS]
        self.foundations: dict[str, list[Card]] = {name: [] for name in names}
        self._names = {suit: [name for name in names if name[0] == suit] for suit in SUITS}
        for top in sorted(start.foundations, reverse=True):
            next(pile for pile in self._homes(top) if not pile).extend(foundation_up_to(top))

        self.passes = start.passes
        # A position does not say how it came about, so only its cards home are scored.
        self.score = rules.scoring.to_foundation * self.cards_home - rules.scoring.stake
        self.moves: list[Move] = []
        self.sight = sight.in_effect(rules)
        self.seen = seen_at_start(self.sight, len(self.stock), len(self.waste), self.passes)

    def copy(self) -> "RefereeTable":
        table = object.__new__(RefereeTable)
        vars(table).update(vars(self))
        table.columns = [Column(c.face_down[:], c.face_up[:]) for c in self.columns]
        table.stock, table.waste, table.moves = self.stock[:], self.waste[:], self.moves[:]
        table.foundations = {name: pile[:] for name, pile in self.foundations.items()}
        return table

    @property
    def position(self) -> Position:
        tops = tuple(pile[-1] for pile in self.foundations.values() if pile)
        return Position(
            tuple(ColumnCards(tuple(c.face_down), tuple(c.face_up)) for c in self.columns),
            tuple(reversed(self.stock)),
            tuple(self.waste),
            checked_tops(tops, self.rules.patience.packs),
            self.passes,
        )

    @property
    def cards_home(self) -> int:
        return sum(map(len, self.foundations.values()))

    @property
    def won(self) -> bool:
        return not (self.stock or self.waste) and self.cards_home == self.rules.patience.cards

    @property
    def is_in_step(self) -> bool:
        """Will the next pass show again all that the rest of this one can?"""
        return not self.stock or len(self.waste) % self.rules.draw == 0

    def legal_moves(self) -> list[Move]:
        """The moves with no objection. To save time, it tries only cards that some pile wants."""
        if self.won:
            return []
        wanted_by = {_NEXT_HOME[n[0]][len(p)]: [FOUNDATION] for n, p in self.foundations.items()}
        for number, column in enumerate(self.columns, 1):
            for card in self._welcome[column.face_up[-1] if column.face_up else None]:
                wanted_by.setdefault(card, []).append(number)
        moves: list[Move] = []
        for card, places in self._showing(wanted_by).items():
            for to in wanted_by[card]:
                sources: tuple[int, ...] = ()
                for place in places:
                    if not self._objection_to_lifting(card, place, to):
                        sources += (place,)
                moves += _spelled(card, to, sources)
        turn = StockMove.DRAW if self.stock else StockMove.REDEAL
        return moves if self._objection_to_turning(turn) else [*moves, turn]

    def objection(self, move: Move) -> Message | None:
        """Why the move is illegal, or None if it is legal."""
        if self.won:
            return "the game is already won"
        if isinstance(move, CardMove):
            return self._objection_to_card_move(move)
        return self._objection_to_turning(move)

    def play(self, move: Move) -> None:
        """Make a move, or raise IllegalMoveError and leave the table as it was."""
        if objection := self.objection(move):
            raise IllegalMoveError(f"move {len(self.moves) + 1}, {move}, is illegal: {objection}")
        waste = len(self.waste)
        if isinstance(move, CardMove):
            card, to, source = move
            sources = self._sources_for(CardMove(card, to))
            source = sources[0] if source is None else source
            self.score += self._move_cards(card, source, to)
            move = _spelled(card, to, sources)[sources.index(source)]
        elif move is StockMove.DRAW:
            self._draw()
        else:
            self.score += self._redeal()
        if self.rules.scoring.floored:
            self.score = max(self.score, 0)
        if move is not StockMove.REDEAL and (change := len(self.waste) - waste):
            self.seen = seen_after(self.seen, self.sight, len(self.stock), len(self.waste), change)
        self.moves.append(move)

    def try_out(self, moves: Iterable[Move]) -> Card | None:
        """Make a plan's moves and take them back. Returns the card that the last one turned up."""
        if not self.sight.undo:
            raise IllegalMoveError("a plan can be tried only with undo: 1")
        tried, turned_up, seen = self.copy(), None, self.seen
        places = list(range(len(self.stock) + len(self.waste)))  # here, of the cards still there
        for move in moves:
            if turned_up:
                raise IllegalMoveError(f"a try ends at its first turn-up, and {move} is after it")
            tried.play(move)
            if gone := len(places) - len(tried.stock) - len(tried.waste):
                seen |= Seen(frozenset(places[len(tried.stock) :][:gone]))
                del places[len(tried.stock) : len(tried.stock) + gone]
            seen |= Seen(frozenset(p for i, p in enumerate(places) if i in tried.seen.stock))
            for index, (before, after) in enumerate(zip(self.columns, tried.columns, strict=True)):
                if len(after.face_down) < len(before.face_down):
                    turned_up = after.face_up[0]
                    seen |= Seen(face_down=frozenset({(index, len(after.face_down))}))
        self.seen = seen
        return turned_up

    def source_of(self, move: CardMove) -> int:
        """Where a legal move takes its card from: a column's number, WASTE or FOUNDATION."""
        return self._sources_for(move)[0]

    def column_showing(self, card: Card) -> Column | None:
        for column in self.columns:
            if card in column.face_up:
                return column
        return None

    def _homes(self, card: Card) -> list[list[Card]]:
        return [self.foundations[name] for name in self._names.get(card.suit, ())]

    def _showing(self, cards: Container[Card]) -> dict[Card, list[int]]:
        """The places where each of these cards shows. With two packs there may be two."""
        places: dict[Card, list[int]] = {}
        for number, column in enumerate(self.columns, 1):
            for card in column.face_up:
                if card in cards:
                    places.setdefault(card, []).append(number)
        if self.waste and self.waste[-1] in cards:
            places.setdefault(self.waste[-1], []).append(WASTE)
        for pile in self.foundations.values():
            if pile and pile[-1] in cards and FOUNDATION not in places.setdefault(pile[-1], []):
                places[pile[-1]].append(FOUNDATION)
        return places

    def _places_for(self, move: CardMove) -> list[int]:
        places = self._showing({move.card}).get(move.card, [])
        return places if move.source is None else [p for p in places if p == move.source]

    def _sources_for(self, move: CardMove) -> tuple[int, ...]:
        places = [] if self._objection_to_placing(move) else self._places_for(move)
        return tuple([p for p in places if not self._objection_to_lifting(move.card, p, move.to)])

    def _objection_to_turning(self, move: StockMove) -> Message | None:
        if self.rules.patience.draws is Draws.NEVER:
            return f"{self.rules.patience.title} has no stock"
        if move is StockMove.DRAW:
            return None if self.stock else "the stock is empty"
        if not self.rules.patience.has_waste:
            return f"{self.rules.patience.title} has no waste"
        if self.stock:
            return "the stock is not empty yet"
        if not self.waste:
            return "the waste is empty"
        return "no pass is left" if self.passes == self.rules.passes else None

    def _objection_to_card_move(self, move: CardMove) -> Message | None:
        if len(sources := self._sources_for(move)) > 1:
            either = " or ".join(map(str, _spelled(move.card, move.to, sources)))
            return f"either {move.card} could go there. Write {either}"
        if sources:
            return None
        objections = [
            self._objection_to_lifting(move.card, p, move.to) for p in self._places_for(move)
        ]
        if not objections and move.source is not None:
            return f"{move.card} does not show there"
        if not objections:
            return (
                f"{move.card} is not face up in a column, nor on top of the waste or a foundation"
            )
        return objections[0] if all(objections) else self._objection_to_placing(move)

    def _objection_to_lifting(self, card: Card, source: int, to: int) -> Message | None:
        if source == WASTE:
            return None
        if source == FOUNDATION:
            if to == FOUNDATION:
                return f"{card} is already home"
            return None if self.rules.returns else "cards may not return from a foundation"
        face_up = self.columns[source - 1].face_up
        cards = face_up[face_up.index(card) :]
        if to == FOUNDATION:
            return f"other cards lie on {card}" if len(cards) > 1 else None
        if self.rules.patience.moves_only_runs:
            for parent, child in pairwise(cards):
                if child not in self._welcome[parent]:
                    return f"only a run may move, and {child} does not fit on {parent}"
        return f"{card} is already in column {source}" if to == source else None

    def _objection_to_placing(self, move: CardMove) -> Message | None:
        card = move.card
        if move.to == FOUNDATION:
            wanted = [_NEXT_HOME[card.suit][len(pile)] for pile in self._homes(card)]
            if card in wanted:
                return None
            names = dict.fromkeys(str(each) for each in wanted if each.rank <= KING)
            return f"its foundation needs {' or '.join(names)} next"
        if move.to > len(self.columns):
            return f"there are only {len(self.columns)} columns"
        run = self.columns[move.to - 1].face_up
        if card in self._welcome[run[-1] if run else None]:
            return None
        if run:
            return f"{card} does not fit on {run[-1]}"
        takers = "no card" if self.rules.spaces is Spaces.NONE else "only a King"
        return f"{takers} may enter a space"

    def _move_cards(self, card: Card, source: int, to: int) -> int:
        """Move the cards, turn up the one they uncover, and return the points earned."""
        scoring, going_home, cards = self.rules.scoring, to == FOUNDATION, [card]
        points = scoring.to_foundation if going_home else 0

        if source == WASTE:
            self.waste.pop()
            points += 0 if going_home else scoring.waste_to_tableau
        elif source == FOUNDATION:
            next(pile for pile in reversed(self._homes(card)) if len(pile) == card.rank).pop()
            points += scoring.from_foundation
        else:
            column = self.columns[source - 1]
            depth = column.face_up.index(card)
            column.face_up, cards = column.face_up[:depth], column.face_up[depth:]
            if column.face_down and not column.face_up:
                column.face_up.append(column.face_down.pop())
                if going_home:
                    points += scoring.turn_up_by_foundation_move
                else:
                    points += scoring.turn_up_by_tableau_move

        if going_home:
            next(pile for pile in self._homes(card) if len(pile) == card.rank - 1).append(card)
        else:
            self.columns[to - 1].face_up.extend(cards)
        return points

    def _draw(self) -> None:
        to_waste = self.rules.patience.has_waste
        piles = [self.waste] * self.rules.draw if to_waste else [c.face_up for c in self.columns]
        for pile in piles[: len(self.stock)]:
            pile.append(self.stock.pop())
        if not to_waste:
            self.seen = self.seen._replace(stock=self.seen.stock & {*range(len(self.stock))})

    def _redeal(self) -> int:
        self.stock, self.waste = self.waste[::-1], []
        self.passes += 1
        scoring = self.rules.scoring
        return scoring.redeal if self.passes > scoring.free_passes else 0


@cache
def _spelled(card: Card, to: int, sources: tuple[int, ...]) -> tuple[CardMove, ...]:
    """A move names its source only where it must."""
    return tuple(CardMove(card, to, source if len(sources) > 1 else None) for source in sources)


@cache
def _welcome_under(rules: Rules) -> dict[Card | None, list[Card]]:
    """The cards that each top card takes, and those that a space does."""
    welcome: dict[Card | None, list[Card]] = {None: list(filter(rules.enters_space, PACK))}
    for top in (*PACK, UNKNOWN):
        welcome[top] = [card for card in PACK if rules.fits(card, top)]
    return welcome
