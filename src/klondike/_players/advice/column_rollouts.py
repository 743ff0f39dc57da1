"""Plans under any rules, and rollouts of them by `lookahead` over sampled cards."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from klondike._game.cards import CARD_NUMBERS, PACK, UNKNOWN, Card
from klondike._game.intents import draw_until, stock_move
from klondike._game.moves import CardMove
from klondike._game.table import RefereeTable
from klondike._general.bridge import PLACES, starts_at
from klondike._general.layout import ColumnStart, how_many
from klondike._general.moves import DRAW, REDEAL, WASTE, parts_of
from klondike._kernels.compile import Array, kernel
from klondike._players.advice.knowledge import Moves, draws_freely, free_trip, glimpsed
from klondike._players.catalogue import EVERY_MAXIM, LONGEST_PLAN, USUAL_PLAN, Maxim
from klondike._players.column_loop import Seat, begin_memory, seat_at
from klondike._players.habits import NO_MOVE
from klondike._players.lookahead import (
    EVERY_COLUMN,
    Thinker,
    is_useful,
    list_moves,
    new_thinker,
    play_ahead,
    safe_move,
    search,
)
from klondike._players.loop import GameRow

_QUICK_PLAN, _RIVAL_PLAN = 3, 5  # the most moves in a plan: in a rollout, and of a rival
_EVERY_MAXIM = EVERY_MAXIM.value

PackedPlan = tuple[int, ...]  # as the player holds it, the last move first


class ColumnSampler:
    """Every plan meets the same arrangements of the unknown cards."""

    def __init__(self, known: RefereeTable, stream: int) -> None:
        self._known, self._stream, self._seat = known, stream, seat_at(known)
        # The unknown cards lie here in the order of the pack. A player reads none until it shows.
        filled = known.start.filled_with(known.start.unnamed)
        self._starts = starts_at([RefereeTable(filled, known.rules)])
        self._thinker, self._quick = (new_thinker(_QUICK_PLAN, EVERY_MAXIM) for _ in range(2))
        self.is_stuck = False  # have the proposals shown that no card can ever make progress?

    # The plans that might be best

    def proposals(self) -> Iterator[tuple[Moves, PackedPlan]]:
        """The player's own comes first. Each makes progress, so advice never goes round."""
        known, mind = self._known, self._thinker.mind
        if trip := free_trip(known):
            yield trip, ()
            return
        safe, count = _safe_and_useful(self._seat, self._starts[0], self._thinker)
        if safe != NO_MOVE:
            yield self._written_out((safe,)), (safe,)
            return
        useful = [(move,) for move in self._thinker.moves[:count].tolist()]
        own = self._search(USUAL_PLAN, tries_every_place=False) or self._search(LONGEST_PLAN)
        has_nothing = not own and bool(mind.has_seen_all)
        covered = (index for index, column in enumerate(known.columns) if column.face_down)
        turn_ups = [self._search(_RIVAL_PLAN, ~Maxim.USEFUL, 1 << index) for index in covered]
        for plan in filter(None, (own, *turn_ups, *useful)):
            yield self._written_out(plan), plan

        if not draws_freely(known.rules) and known.objection(stock_move(known)) is None:
            yield (stock_move(known),), (DRAW if known.stock else REDEAL,)
        elif not own and (draws := self._draws_to_news()):
            yield draws, ()
        else:
            self.is_stuck = has_nothing

    def _search(
        self,
        depth: int,
        maxims: Maxim = EVERY_MAXIM,
        columns: int = EVERY_COLUMN,
        tries_every_place: bool = True,
    ) -> PackedPlan:
        mind = self._thinker.mind
        mind.depth, mind.maxims, mind.columns = depth, maxims.value, columns
        mind.tries_every_place = tries_every_place
        search(self._seat.rules, self._starts[0].layout, self._seat.memory, self._thinker)
        return tuple(mind.plan[: mind.moves_left].tolist())

    def _written_out(self, plan: PackedPlan) -> Moves:
        """With its draws, as far as the first unknown card that shows."""
        table, shown, taken = self._known.copy(), self._known.copy(), list[int]()
        for card, source, place, destination in map(parts_of, reversed(plan)):
            if source == WASTE:
                draw_until(table, PACK[card], place + 1 - sum(each < place for each in taken))
                taken.append(place)
            table.play(CardMove(PACK[card], PLACES[destination], PLACES[source]))
        for move in takewhile(lambda _: not glimpsed(shown), table.moves):
            shown.play(move)
        return tuple(shown.moves)

    def _draws_to_news(self) -> Moves:
        table = self._known.copy()
        while table.passes <= self._known.passes + 1 and not table.objection(stock_move(table)):
            table.play(stock_move(table))
            if glimpsed(table):
                return tuple(table.moves)
        return ()

    # Rollouts

    @property
    def nodes(self) -> int:
        """That all the rollouts so far have taken."""
        return int(self._quick.mind.nodes)

    def rollouts(self, plan: PackedPlan, games: range, sample: int) -> Array:
        """A GameRow for each of these arrangements, out of a numbered endless sample."""
        rows = GameRow.zeros(len(games))
        rows["score"] = self._known.score
        starts = self._arrangements(games.stop, sample)[games.start :]
        play_ahead(self._seat, starts, rows, self._quick, np.array(plan, np.int64))
        return rows

    def _arrangements(self, games: int, sample: int) -> Array:
        known, starts = self._known, np.repeat(self._starts, games)
        cards = np.array([CARD_NUMBERS[card] for card in known.start.unnamed], np.uint8)
        # NumPy keeps this generator's stream the same for ever.
        draws = np.random.RandomState([self._stream, sample]).random_sample((games, len(cards)))
        dealt, hidden, layout = iter(cards[draws.argsort()].T), starts["hidden"], starts["layout"]
        for index, column in enumerate(known.columns):
            _deal(dealt, hidden["face_down"][:, index], column.face_down)
            # After a plan that is being priced, unknown cards may show.
            _deal(dealt, layout["face_up"][:, index], column.face_up)
        _deal(dealt, hidden["stock"], known.waste + known.stock[::-1])
        if known.waste:
            layout["waste_top"] = 1 << hidden["stock"][:, len(known.waste) - 1].astype(np.int64)
        return starts


def _deal(dealt: Iterator[Array], pile: Array, names: list[Card]) -> None:
    """Fill a pile's unknown places, in every arrangement at once."""
    for depth in (depth for depth, card in enumerate(names) if card == UNKNOWN):
        pile[:, depth] = next(dealt)


@kernel
def _safe_and_useful(seat: Seat, start: ColumnStart, thinker: Thinker) -> tuple[int, int]:
    """The safe move, and how many useful ones it has left in the thinker's moves."""
    rules, layout, moves, kept = seat.rules, start.layout, thinker.moves, 0
    begin_memory(seat, start)
    thinker.mind.tries_every_place, thinker.mind.maxims = True, _EVERY_MAXIM
    for index in range(list_moves(rules, layout, seat.memory, thinker, False)):
        moves[kept] = moves[index]
        kept += is_useful(rules, layout, moves[index], how_many(rules, layout.piles.home))
    return safe_move(rules, layout, seat.memory, _EVERY_MAXIM), kept
