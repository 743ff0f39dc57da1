"""A table for a paper: the report's columns, from its CSV file."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from textwrap import wrap
from typing import Any, NamedTuple

from klondike._analysis.tables import Tables
from klondike._analysis.tables.layouts import FACTS
from klondike._report import MARK, words
from klondike._stages.series import Study

_MOST_ROWS_ON_A_PAGE = 22
_LINE_LETTERS, _LETTER_CM = 82, 0.147  # at the table's size, across the plainest article's page
_NOUNS = {fact.column: fact.label for fact in FACTS}
_SPECIAL = {"<": "$<$", ">": "$>$", "\\": r"\textbackslash{}", "~": r"\~{}", "^": r"\^{}"}


class _Column(NamedTuple):
    """As in the report, a heading that ends in a colon is of numbers."""

    heading: str
    cell: Callable[[Any], object] | None = None  # with none, it has the variant's title
    note: Callable[[Any], str] = lambda _row: ""  # small print beneath the figure


def _plain(heading: str, field: str, form: str = "") -> _Column:
    """Whole numbers get their commas, and a label loses its underscores."""

    def cell(row: Any) -> str:
        value = getattr(row, field)
        if isinstance(value, str):
            return words.MEASURE_LABELS.get(value) or _NOUNS.get(value) or value.replace("_", " ")
        return "" if value is None else format(value, form or ("," if type(value) is int else ""))

    return _Column(heading, cell)


def _estimate(heading: str, field: str, ends: str, wording: Callable[[float], str]) -> _Column:
    """A figure with its interval, whose fields are `ends` and then `low` or `high`."""

    def interval(row: Any) -> str:
        low, high = getattr(row, f"{ends}low"), getattr(row, f"{ends}high")
        return "" if low is None else f"{wording(low)} to {wording(high)}"

    def cell(row: Any) -> str:
        return "" if getattr(row, field) is None else wording(getattr(row, field))

    return _Column(heading, cell, note=interval)


def _rate(heading: str, field: str = "rate", ends: str = "") -> _Column:
    return _estimate(heading, field, ends, lambda rate: words.percent(rate, 2))


def _points(heading: str, field: str, ends: str = "") -> _Column:
    return _estimate(heading, field, ends, words.points)


def _number(heading: str, field: str, ends: str = "") -> _Column:
    return _estimate(heading, field, ends, "{:.1f}".format)


def _change(heading: str, field: str) -> _Column:
    """In a review's unit."""

    def interval(row: Any) -> str:
        ends = getattr(row, f"{field}_low"), getattr(row, f"{field}_high")
        return "" if None in ends else " to ".join(words.change_in(row.unit, e) for e in ends)

    return _Column(
        heading, lambda row: words.change_in(row.unit, getattr(row, field)), note=interval
    )


def _ahead(deals: int) -> _Column:
    def cell(row: Any) -> str:
        return words.chance_and_span(getattr(row, f"ahead_{deals}"), 0, 0)[0]

    return _Column(f"Ahead after {deals:,}:", cell)


_GAME, _PLAYER, _DEALS = (
    _Column("Game"),
    _Column("Player", lambda row: row.player),
    _plain("Deals:", "deals"),
)
_AGAINST = _Column("Against", lambda row: row.other)
_P = _Column("p:", lambda row: "" if row.p_value is None else words.p_value(row.p_value))
_PAIRED = _points("Difference, in points:", "difference"), _DEALS, _P
_NEEDING = (
    _points("Points:", "rate"),
    _DEALS,
    _plain("Need it:", "needing_it"),
    _plain("In doubt:", "in_doubt"),
)
_PUBLISHED = (
    _plain("Figure", "measure"),
    _GAME,
    _Column("Source", lambda row: row.source),
    _Column("Published:", lambda row: words.amount(row.published, row.measure, 2)),
    _Column(
        "Ours:",
        lambda row: words.amount(row.ours, row.measure, 2),
        note=lambda row: words.span(row.low, row.high, row.measure),
    ),
    _Column("Verdict", lambda row: row.verdict.replace("context", "no test")),
)

_PAPERS: dict[str, tuple[str, *tuple[_Column, ...]]] = {
    "variants": (
        "The games",
        _GAME,
        _Column("Name", lambda row: row.variant),
        _Column("Rules", lambda row: row.rules),
        _plain("Scoring", "scoring"),
    ),
    "openings": (
        "Opening layouts",
        _plain("Layout", "statistic"),
        _plain("Value:", "value"),
        _rate("Ours:"),
        _plain("Count:", "count"),
        _Column("Exact:", lambda row: words.percent(row.exact, 4)),
        _P,
    ),
    "family_openings": (
        "Opening layouts in other games",
        _GAME,
        _plain("Layout", "statistic"),
        _rate("Share:"),
        _DEALS,
    ),
    "win_rates": (
        "How often each fair player wins",
        _GAME,
        _PLAYER,
        _rate("Won:"),
        _DEALS,
        _plain("Moves in a win:", "mean_moves_in_wins", ".0f"),
        _plain("Cards home:", "mean_cards_home", ".1f"),
        _plain("Score:", "mean_score", ".1f"),
    ),
    "endings": (
        "Why each player stopped",
        _GAME,
        _PLAYER,
        _plain("Ending", "ending"),
        _plain("Games:", "count"),
    ),
    "pairs": ("Two players on the same deals", _GAME, _PLAYER, _AGAINST, *_PAIRED),
    "tips": (
        "What each of the guide's tips is worth",
        _GAME,
        _Column("Tip", words.tip_in),
        *_PAIRED,
    ),
    "strategy": (
        "The page of rules, with one thing changed",
        _GAME,
        _PLAYER,
        _plain("Effort:", "effort"),
        _rate("Won:"),
        _points("Points lost:", "worth", "worth_"),
        _DEALS,
    ),
    "gambler": (
        "The risk of playing for money",
        _GAME,
        _PLAYER,
        _Column("Median:", lambda row: words.dollars(row.median_dollars)),
        _rate("Deals that lose money:", "losing", "losing_"),
        _ahead(10),
        _ahead(100),
        _ahead(1000),
    ),
    "dollar_pairs": (
        "Two players on the same deals, in dollars",
        _GAME,
        _PLAYER,
        _AGAINST,
        _estimate("Difference a deal:", "difference", "", words.dollars),
        _DEALS,
    ),
    "luck": (
        "Skill and luck, in points or dollars a deal",
        _GAME,
        _PLAYER,
        _change("Skill:", "skill"),
        _change("Luck:", "luck"),
        _DEALS,
    ),
    "mistakes": (
        "What each kind of fault costs, in points or dollars",
        _GAME,
        _PLAYER,
        _Column("Fault", lambda row: words.SLIPS[row.kind]),
        _Column("Cost a deal:", lambda row: words.change_in(row.unit, -row.cost)),
        _plain("Times:", "steps"),
        _DEALS,
    ),
    "winnability": (
        "Deals that can be won, with every card known",
        _GAME,
        _rate("Shown winnable:"),
        _DEALS,
        _plain("Winnable:", "winnable"),
        _plain("Unknown:", "unknown"),
        _Column("Budget:", lambda row: words.brief(row.max_nodes)),
    ),
    "budgets": (
        "Deals that the solver wins within a budget",
        _GAME,
        _plain("Positions tried, at most:", "nodes"),
        _rate("Won:"),
        _DEALS,
    ),
    "grids": (
        "Wins across each grid of rules",
        _plain("Grid", "grid"),
        _Column("Rules", lambda row: ", ".join(filter(None, (row.row, row.column)))),
        _PLAYER,
        _rate("Won:"),
        _DEALS,
    ),
    "rules": (
        "What each rule is worth to the ceiling",
        _plain("Rule", "freedom"),
        _Column("With it"),
        *_NEEDING,
    ),
    "haste": (
        "What sending low cards home at once loses",
        _GAME,
        _Column("Sent home at once", lambda row: words.hurried_by(row.without)),
        *_NEEDING,
    ),
    "most_home": (
        "The best payoff, with every card known",
        _GAME,
        _estimate("Dollars a deal:", "dollars", "dollars_", words.dollars),
        _plain("Cards home:", "cards_home", ".2f"),
        _DEALS,
        _plain("Unproved:", "unproved"),
    ),
    "fewest_moves": (
        "Moves in the shortest win found",
        _GAME,
        _Column("Source", lambda row: row.source),
        _number("Mean:", "mean"),
        _plain("Median:", "median"),
        _plain("Wins:", "wins"),
        _plain("Proved:", "proved"),
    ),
    "knowledge": (
        "What knowing more is worth",
        _GAME,
        _plain("Knows", "step"),
        _PLAYER,
        _rate("Won:"),
        _points("Gain, in points:", "gain", "gain_"),
    ),
    "layouts": (
        "Wins by a fact of the opening layout",
        _GAME,
        _PLAYER,
        _plain("Fact", "fact"),
        _plain("Value:", "value"),
        _rate("Won:"),
        _DEALS,
    ),
    "trends": (
        "Tests for trend in the facts of the layout, with Holm's correction",
        _GAME,
        _PLAYER,
        _plain("Fact", "fact"),
        _points("Points for each:", "slope"),
        _P,
        _Column("Matters", lambda row: "yes" if row.matters else "not shown"),
    ),
    "model": (
        "The layout model's weights",
        _GAME,
        _PLAYER,
        _plain("Term", "term"),
        _plain("Weight:", "weight", "+z.3f"),
    ),
    "model_tests": (
        "The layout model's Brier scores, on other deals",
        _GAME,
        _PLAYER,
        _plain("Fitted on:", "fitted_on"),
        _plain("Tested on:", "tested_on"),
        _plain("The model:", "brier", ".4f"),
        _plain("A constant:", "brier_of_constant", ".4f"),
    ),
    "calibration": (
        "The layout model's forecasts",
        _GAME,
        _PLAYER,
        _plain("Tenth:", "tenth"),
        _Column("Forecast:", lambda row: words.percent(row.predicted, 2)),
        _rate("Won:"),
        _DEALS,
    ),
    "original": ("The original study's figures beside ours", *_PUBLISHED),
    "comparison": ("Published figures beside ours", *_PUBLISHED),
    "streaks": (
        "The longest run of losses in 100 deals",
        _GAME,
        _PLAYER,
        _Column("Wins:", lambda row: words.percent(row.rate)),
        _number("On average:", "longest"),
        _plain("19 in 20 have none above:", "percentile_95"),
    ),
}


def write_latex(name: str, study: Study, tables: Tables, path: Path) -> None:
    caption, *columns = _PAPERS[name]
    titles = words.titles_of({v: (rules, study.sight_of(v)) for v, rules in study.rules.items()})
    rows = [[_cell(column, row, titles) for column in columns] for row in getattr(tables, name)]
    if any(note for row in rows for _, note in row):
        caption += ", with 95% intervals"
    is_long = len(rows) > _MOST_ROWS_ON_A_PAGE
    forms = _forms(columns, rows)
    heading = " & ".join(_heading(column.heading) for column in columns)
    top = [r"\toprule", rf"{heading} \tabularnewline", r"\midrule"]
    body = [" & ".join(map(_typeset, row, forms)) + r" \tabularnewline" for row in rows]
    title, form = rf"\caption{{{_escaped(caption)}.}}\label{{tab:{name}}}", "".join(forms)
    small = r"\footnotesize\setlength{\tabcolsep}{2.5pt}"
    if is_long:
        start = [rf"{{{small}", rf"\begin{{longtable}}{{@{{}}{form}@{{}}}}", rf"{title} \\"]
        lines = [*start, *top, r"\endfirsthead", *top, r"\endhead", *body]
        lines += [r"\bottomrule", r"\end{longtable}}"]
    else:
        start = [r"\begin{table}", rf"\centering{small}", title]
        lines = [*start, rf"\begin{{tabular}}{{@{{}}{form}@{{}}}}", *top, *body]
        lines += [r"\bottomrule", r"\end{tabular}", r"\end{table}"]
    needs = "the booktabs and longtable packages" if is_long else "the booktabs package"
    text = "\n".join([f"% {MARK}. It needs {needs}.", *lines, ""])
    path.write_text(text, encoding="utf-8", newline="\n")


_Cell = tuple[str, str]  # its words, and its small print


def _cell(column: _Column, row: Any, titles: Mapping[str, str]) -> _Cell:
    text = column.cell(row) if column.cell else titles.get(row.variant, row.variant)
    return str(text), column.note(row)


def _forms(columns: list[_Column], rows: list[list[_Cell]]) -> list[str]:
    """The columns of words share the room that the numbers leave, and wrap if they must."""
    needs, wordy = [], dict[int, int]()
    for index, column in enumerate(columns):
        texts = [text for row in rows for text in row[index]] + _lines_of(column.heading)
        needs.append(max(map(len, texts)))
        if not column.heading.endswith(":"):
            wordy[index] = max(len(word) for text in texts for word in re.split("[ -]", text)) + 2
    while sum(needs) + 2 * len(needs) > _LINE_LETTERS and any(needs[i] > wordy[i] for i in wordy):
        needs[max((i for i in wordy if needs[i] > wordy[i]), key=needs.__getitem__)] -= 1
    return [
        f"p{{{(n + 1) * _LETTER_CM:.1f}cm}}" if i in wordy else "r" for i, n in enumerate(needs)
    ]


def _lines_of(heading: str) -> list[str]:
    return wrap(heading.removesuffix(":"), 11, break_long_words=False)


def _heading(heading: str) -> str:
    side, lines = "r" if heading.endswith(":") else "l", _lines_of(heading)
    stacked = r" \\ ".join(map(_escaped, lines))
    return (
        rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"
        if lines[1:]
        else stacked
    )


def _typeset(cell: _Cell, form: str) -> str:
    text, note = map(_escaped, cell)
    if form != "r":
        return rf"\raggedright {text}"
    return (
        rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{text} \\ \scriptsize {note}\end{{tabular}}"
        if note
        else text
    )


def _escaped(text: str) -> str:
    plain = re.sub(r"[&%$#_{}<>\\~^]", lambda sign: _SPECIAL.get(sign[0], f"\\{sign[0]}"), text)
    return re.sub(r"(?<!\w)-(?=\d|\\\$)", "$-$", plain)
