"""A table drawn as a player sees it, for the terminal and for notebooks."""

from itertools import zip_longest

from klondike._audit.narration import score_in_words
from klondike._deals.forms.drawn import BACK
from klondike._game.cards import Card
from klondike._game.deal import COLUMNS
from klondike._game.errors import printable
from klondike._game.table import RefereeTable

_SIGNS = {"C": "♣", "H": "♡", "S": "♠", "D": "♢"}  # red suits are hollow

Cell = Card | str


def status_of(table: RefereeTable) -> str:
    limit = f" of {table.rules.passes}" if table.rules.passes else ""
    score = score_in_words(table.score, table.rules)
    return f"Score {score}   Moves {len(table.moves)}   Pass {table.passes}{limit}"


def top_row(table: RefereeTable) -> tuple[list[Card], list[Cell]]:
    """The waste cards that show, and the top of each foundation."""
    homes = [pile[-1] if pile else f"-{suit}" for suit, pile in table.foundations.items()]
    return table.waste[-min(table.rules.draw, 3) :], homes


def tableau_rows(table: RefereeTable) -> list[tuple[Cell, ...]]:
    columns = ([BACK] * len(column.face_down) + column.face_up for column in table.columns)
    return list(zip_longest(*columns, fillvalue=""))


def show_table(about: str, table: RefereeTable) -> None:
    from rich.console import Console

    console = Console(highlight=False, soft_wrap=True)
    print(printable(f"{about}: {table.rules}\n"))
    console.print(table_as_markup(table, console.encoding))


def table_as_text(table: RefereeTable) -> str:
    from rich.markup import render

    return "\n".join(map(str.rstrip, render(table_as_markup(table, "ascii")).plain.splitlines()))


def table_as_markup(table: RefereeTable, encoding: str) -> str:
    """In Rich's markup, with symbols for suits if the encoding has them. Colour is only a help."""
    signs = str.maketrans(_SIGNS if encoding.lower().startswith("utf") else {})

    def cell(item: Cell) -> str:
        name = str(item).translate(signs)
        if isinstance(item, str):
            return f"[dim] {name:2} [/]"
        return f"[bold {'red3' if item.is_red else 'grey0'} on grey100] {name} [/]"

    waste, homes = top_row(table)
    padding = [cell("")] * (3 - len(waste))
    lines = [
        f"Stock {len(table.stock):<2}  Waste {''.join([*map(cell, waste), *padding])}  "
        f"Home {' '.join(map(cell, homes))}",
        "",
        "  ".join(f"  {column} " for column in range(1, COLUMNS + 1)),
        *("  ".join(map(cell, row)) for row in tableau_rows(table)),
    ]
    return "\n".join([*lines, "", status_of(table)])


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

    waste, homes = top_row(table)
    cells = [f"({len(table.stock)})", waste[-1] if waste else "", "", *homes]
    cells += [*map(str, range(1, COLUMNS + 1)), *(c for row in tableau_rows(table) for c in row)]
    return (
        '<div style="display:inline-grid;grid-template-columns:repeat(7,3em);gap:2px 8px;'
        "padding:12px;border-radius:10px;background:#17603f;font:700 16px Georgia,serif;"
        f'text-align:center">{"".join(map(cell, cells))}</div><div>{status_of(table)}</div>'
    )
