"""The figures of `lookahead`'s strategy: a worked example, and what looking further is worth."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from klondike._analysis.tables import Tables, table_recipes
from klondike._game.cards import UNKNOWN, Card, parse_card
from klondike._game.intents import draw_until
from klondike._game.moves import CardMove
from klondike._game.position import ColumnCards, Position
from klondike._game.rules import Rules, scoring_scheme
from klondike._game.table import RefereeTable
from klondike._players.catalogue import GUIDE, LOOKAHEAD, PLANNER, USUAL_PLAN
from klondike._report import style
from klondike._report.figures import FigureRecipe
from klondike._report.picks import people_at, player_at
from klondike._report.words import counted, light_effort, percent, titles

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# The win rate against the moves in a plan.


def draw_lookahead(tables: Tables) -> Figure:
    efforts = (row for row in tables.strategy if row.player == LOOKAHEAD.name)
    every = {name: list(rows) for name, rows in groupby(efforts, lambda row: row.variant)}
    panels = dict(list(every.items())[:2])
    name, rows = list(panels.items())[-1]
    first, usual = percent(rows[0].rate), percent(rows[USUAL_PLAN - 1].rate)
    finding = f"At {titles(tables)[name]}, plans of one move win {first}, and of four {usual}"
    figure = style.new_figure(finding, 3.9)
    every_axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (name, rows) in zip(every_axes, panels.items(), strict=True):
        look = style.looks_of([LOOKAHEAD.name])[LOOKAHEAD.name]
        style.draw_rates(axes, [row.effort for row in rows], rows, look, "the page of rules")
        for row in filter(None, (player_at(tables, name, p.name) for p in (GUIDE, PLANNER))):
            colour = style.looks_of([row.player])[row.player][0]
            dashes = "--" if row.player == GUIDE.name else "-."
            axes.axhspan(row.low, row.high, color=colour, alpha=0.15, linewidth=0)
            axes.axhline(row.rate, color=colour, ls=dashes, label=row.player + light_effort(row))
        if people := people_at(tables, name):
            axes.axhline(people.published, color=style.VERMILION, ls=":", label="people, published")
        axes.set_title(f"{titles(tables)[name]}, {counted(rows[0].deals, 'deal')}")
        axes.set(xlabel="The most card moves in a plan", ylim=(0, 1))
        axes.grid()
    every_axes[0].set_ylabel("Won, with 95% interval")
    style.percent_axis(every_axes[0].yaxis)
    style.shared_legend(figure)
    return figure


# The worked example. It is made up, and a test sees that the player chooses as it says.

_FACE_UP = "9H 4S QD 4C QH 2S 7D"
_STOCK = "5C TH KD 2H 7S 8S 9C 5D TD 6C 4H 9S AH 7C 8C KH 3S 6D JS 2D JD 5S QC 4D"
_PARENT, _MOVED = parse_card("9H"), parse_card("7D")
_WORSE, BETTER = parse_card("8C"), parse_card("8S")

_SIGNS = {"C": "♣", "H": "♥", "S": "♠", "D": "♦"}
_HEIGHT = 1.3  # of a card whose width is 1
_BACK, _COVERED = "#5B8DB8", "#E4E4E4"


def example_table() -> RefereeTable:
    tops = enumerate(map(parse_card, _FACE_UP.split()))
    tableau = tuple(ColumnCards((UNKNOWN,) * beneath, (card,)) for beneath, card in tops)
    position = Position(tableau, tuple(map(parse_card, _STOCK.split())))
    return RefereeTable(position, Rules(3, None, True, scoring_scheme("standard", 3)))


def _after_taking(card: Card) -> RefereeTable:
    table = example_table()
    draw_until(table, card)
    for each in (card, _MOVED):
        table.play(CardMove(each, 1))
    return table


def _next_pass(table: RefereeTable) -> list[list[Card]]:
    row, draw = table.waste + table.stock[::-1], table.rules.draw
    return [row[first : first + draw] for first in range(0, len(row), draw)]


def _playable(table: RefereeTable) -> list[Card]:
    tops = [column.face_up[-1] for column in table.columns]
    shown = (draw[-1] for draw in _next_pass(table))
    return [
        card
        for card in shown
        if any(map(card.fits_on, tops)) or card.rank == len(table.foundations[card.suit]) + 1
    ]


def _face(card: Card) -> str:
    return f"{str(card)[0].replace('T', '10')}{_SIGNS[card.suit]}"


def draw_example(_tables: Tables) -> Figure:
    table, after = example_table(), {card: _after_taking(card) for card in (_WORSE, BETTER)}
    worse, better = (len(_playable(each)) for each in after.values())
    finding = f"Take {_face(BETTER)}, and the next pass has {better} cards to play, not {worse}"
    figure = style.new_figure(finding, 4.7)
    axes = figure.subplots()
    axes.set(xlim=(-0.1, 27), ylim=(12.9, -0.9), aspect="equal")
    axes.axis("off")

    _caption(
        axes, 0, f"Either black eight can go on {_face(_PARENT)}, and then take {_face(_MOVED)}"
    )
    for index, (face_down, (top,)) in enumerate((c.face_down, c.face_up) for c in table.columns):
        for depth in range(len(face_down)):
            _draw_card(axes, 1.4 * index, 0.2 * depth, "", _BACK)
        _draw_card(axes, 1.4 * index, 0.2 * index, top, "white", top in (_PARENT, _MOVED))
    key = "The stock is shown in draws of three.\nOnly the white card of each comes to the top."
    axes.text(11.5, 1.2, key, va="center", color=style.INK)

    _draw_pass(axes, 4, "The stock now", table, list(after))
    for index, (card, each) in enumerate(after.items()):
        playable = _playable(each)
        words = f"The next pass, after taking {_face(card)}: {len(playable)} to play"
        _draw_pass(axes, 7.2 + 3.2 * index, words, each, playable)
    return figure


def _draw_pass(axes: Axes, top: float, words: str, table: RefereeTable, marked: list[Card]) -> None:
    _caption(axes, top, words)
    for index, draw in enumerate(_next_pass(table)):
        for place, card in enumerate(draw):
            colour = "white" if card == draw[-1] else _COVERED
            _draw_card(axes, 3.4 * index + place, top, card, colour, card in marked)


def _caption(axes: Axes, top: float, words: str) -> None:
    axes.text(0, top - 0.3, words, fontweight="bold", color=style.INK)


def _draw_card(
    axes: Axes, left: float, top: float, card: Card | str, colour: str, is_marked: bool = False
) -> None:
    from matplotlib.patches import FancyBboxPatch

    edge = {"ec": style.GREEN, "lw": 3, "zorder": 2} if is_marked else {"ec": style.GREY, "lw": 0.6}
    shape = "round,pad=0,rounding_size=0.12"
    axes.add_patch(FancyBboxPatch((left, top), 1, _HEIGHT, shape, fc=colour, **edge))  # type: ignore[arg-type]
    if isinstance(card, Card):
        ink = "#B3261E" if card.suit in "HD" else style.INK
        axes.text(
            left + 0.5, top + _HEIGHT / 2, _face(card), ha="center", va="center", c=ink, size=9
        )


_APPLIES = table_recipes()["strategy"].applies
RECIPES = {
    "lookahead": FigureRecipe(draw_lookahead, _APPLIES),
    "example": FigureRecipe(draw_example, _APPLIES),
}
