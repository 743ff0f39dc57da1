"""A table drawn as a player sees it, for the terminal and for notebooks."""

from collections.abc import Sequence
from itertools import zip_longest

from klondike._audit.narration import score_in_words
from klondike._deals.forms.printouts import BACK
from klondike._game.cards import Card
from klondike._game.sight import with_sight
from klondike._game.table import RefereeTable
from klondike._io.terminal import printable

_SIGNS = {"C": "♣", "H": "♡", "S": "♠", "D": "♢"}  # red suits are hollow

Cell = Card | str


def _status_of(table: RefereeTable) -> str:
    limit = f" of {table.rules.passes}" if table.rules.passes else ""
    score = score_in_words(table.score, table.rules)
    passes = f"   Pass {table.passes}{limit}" if table.rules.patience.has_waste else ""
    return f"Score {score}   Moves {len(table.moves)}{passes}"


def _top_row(table: RefereeTable) -> tuple[list[Card], list[Cell]]:
    """The waste cards that show, and the top of each foundation."""
    homes = [pile[-1] if pile else f"-{name[0]}" for name, pile in table.foundations.items()]
    return table.waste[-min(table.sight.cards_shown(table.rules), 3) :], homes


def _tableau_rows(table: RefereeTable) -> list[tuple[Cell, ...]]:
    columns = ([BACK] * len(column.face_down) + column.face_up for column in table.columns)
    return list(zip_longest(*columns, fillvalue=""))


def show_table(about: str, table: RefereeTable) -> None:
    """Print the table under a title, in colour on a terminal."""
    from rich.console import Console

    console = Console(highlight=False, soft_wrap=True)
    print(printable(f"{about}: {with_sight(table.rules, table.sight)}\n"))
    console.print(_table_as_markup(table, console.encoding))


def table_as_text(table: RefereeTable) -> str:
    from rich.markup import render

    return "\n".join(map(str.rstrip, render(_table_as_markup(table, "ascii")).plain.splitlines()))


def _table_as_markup(table: RefereeTable, encoding: str) -> str:
    """The table in Rich's markup, with symbols for suits if the encoding has them."""
    signs = str.maketrans(_SIGNS if encoding.lower().startswith("utf") else {})

    def cell(item: Cell) -> str:
        name = str(item).translate(signs)
        if isinstance(item, str):
            return f"[dim] {name:2} [/]"
        return f"[bold {'red3' if item.is_red else 'grey0'} on grey100] {name} [/]"

    waste, homes = _top_row(table)
    padding, patience = [cell("")] * (3 - len(waste)), table.rules.patience
    stock = f"Stock {len(table.stock):<2}  " if patience.stock_size else ""
    drawn = f"Waste {''.join([*map(cell, waste), *padding])}  " if patience.has_waste else ""
    lines = [
        f"{stock}{drawn}Home {' '.join(map(cell, homes))}",
        "",
        "  ".join(f"  {column} " for column in range(1, patience.columns + 1)),
        *("  ".join(map(cell, row)) for row in _tableau_rows(table)),
    ]
    return "\n".join([*lines, "", _status_of(table)])


def table_as_html(table: RefereeTable) -> str:
    def cell(item: Cell) -> str:
        if isinstance(item, Card):
            ink = "#bd1522" if item.is_red else "#15181c"
            look, text = (
                f"background:#fffdf8;color:{ink}",
                str(item)[0] + _SIGNS.get(item.suit, "?"),
            )
        elif item == BACK:
            look, text = "background:#24467e;box-shadow:inset 0 0 0 2px #fffdf8", "&nbsp;"
        else:
            look, text = "color:#fff", item.translate(str.maketrans({"-": "", **_SIGNS}))
        return f'<div style="border-radius:4px;padding:2px;{look}">{text.replace("T", "10")}</div>'

    waste, homes = _top_row(table)
    stock = f"({len(table.stock)})" if table.rules.patience.stock_size else ""
    width = max(len(table.columns), len(homes) + 2)
    rows: list[Sequence[Cell]] = [
        [stock, waste[-1] if waste else "", *[""] * (width - len(homes) - 2), *homes],
        [str(number + 1) for number in range(len(table.columns))],
        *_tableau_rows(table),
    ]
    cells = [item for row in rows for item in (*row, *[""] * (width - len(row)))]
    return (
        f'<div style="display:inline-grid;grid-template-columns:repeat({width},3em);gap:2px 8px;'
        "padding:12px;border-radius:10px;background:#17603f;font:700 16px Georgia,serif;"
        f'text-align:center">{"".join(map(cell, cells))}</div><div>{_status_of(table)}</div>'
    )
