"""The colours, settings and ways of drawing that the figures share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import cycle
from textwrap import fill
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

# Okabe and Ito's colours, which survive colour blindness.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
GREY, INK = "#888888", "#222222"

KNOWS = {
    "human": "people",
    "face-up": "sees face-up cards",
    "memory": "remembers the stock",
    "thoughtful": "sees every card",
    "not stated": "not stated",
}
KNOWLEDGE_COLOURS = {
    "human": VERMILION,
    "face-up": BLUE,
    "memory": ORANGE,
    "thoughtful": GREEN,
    "not stated": GREY,
}

# A player keeps its look in every figure. Users' own players take the spare ones in turn.
_LOOKS = {
    "simple": ("#56B4E9", "v"),
    "guide": (BLUE, "s"),
    "lookahead": ("#CC79A7", "^"),
    "planner": (ORANGE, "o"),
    "solver": (GREEN, "D"),
    "random": ("#BBBBBB", "x"),
    "greedy": (GREY, "+"),
}
_SPARE_COLOURS = (VERMILION, INK, "#F0E442", "#882255")
_SPARE_MARKERS = "P*<>Xh"

SETTINGS: dict[Any, Any] = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "grid.color": "#E4E4E4",
    "legend.frameon": False,
    "savefig.dpi": 150,
    "text.parse_math": False,
}

_WIDTH = 9.0
_LEGEND_WIDTH, _KEY_WIDTH = 125, 8  # in letters


def new_figure(finding: str, height: float) -> Figure:
    """An empty figure whose title states its finding."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(_WIDTH, height), layout="constrained")
    figure.suptitle(
        "\n".join(fill(line, 80) for line in finding.splitlines()),
        x=0.01,
        ha="left",
        fontsize=13,
        fontweight="bold",
    )
    figure.set_label(". ".join(finding.splitlines()))  # for readers who cannot see it
    return figure


def swatch(**look: Any) -> Patch:
    """A patch of colour, for a legend."""
    from matplotlib.patches import Patch

    return Patch(**look)


def looks_of(players: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Each player's colour and marker."""
    spare = zip(cycle(_SPARE_COLOURS), cycle(_SPARE_MARKERS))
    return {name: _LOOKS.get(name) or next(spare) for name in dict.fromkeys(players)}


def shared_legend(figure: Figure, title: str = "") -> None:
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    columns = max(_LEGEND_WIDTH // (max(map(len, entries), default=0) + _KEY_WIDTH), 1)
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns, title=title)


def draw_rates(
    axes: Axes, places: Sequence[float], rows: Sequence[Any], look: tuple[str, str], label: str
) -> None:
    """A line through rows that have a rate and its interval."""
    colour, marker = look
    axes.plot(places, [row.rate for row in rows], color=colour, marker=marker, ms=4, label=label)
    axes.vlines(places, [row.low for row in rows], [row.high for row in rows], colour)


def stacked_panels(figure: Figure, rows: Sequence[int]) -> list[Axes]:
    """Panels one above another, each as tall as its number of rows."""
    ratios = [count + 0.4 for count in rows]
    return list(figure.subplots(len(rows), squeeze=False, sharex=True, height_ratios=ratios)[:, 0])


def label_rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def widen(axes: Axes, share: float) -> None:
    """Make room on the right for labels."""
    left, right = axes.get_xlim()
    axes.set_xlim(left, right + share * (right - left))


def percent_axis(axis: Any) -> None:
    axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")


def draw_interval(axes: Axes, row: float, low: float | None, high: float | None) -> None:
    if low is not None and high is not None:
        axes.plot([low, high], [row, row], color=INK, linewidth=1.2, marker="|", markersize=5)


def annotate(axes: Axes, row: float, beyond: float, text: str) -> None:
    """Write a label to the right of a point or a bar."""
    label = axes.annotate(
        text, (beyond, row), (6, 0), textcoords="offset points", va="center", fontsize=9
    )
    # A line through a minus sign would turn a loss into a gain.
    label.set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 1})
