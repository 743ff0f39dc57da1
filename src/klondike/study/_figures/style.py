"""What every figure shares."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which survive colour blindness.
BLUE, ORANGE, GREEN, VERMILION, GREY, INK = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#888888",
    "#222222",
)
KNOWLEDGE_COLOURS = {"face-up": BLUE, "memory": ORANGE, "thoughtful": GREEN}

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


def new_figure(finding: str, height: float) -> Figure:
    figure = Figure(figsize=(_WIDTH, height), layout="constrained")
    figure.suptitle(
        "\n".join(fill(line, 80) for line in finding.splitlines()),
        x=0.01,
        ha="left",
        fontsize=13,
        fontweight="bold",
    )
    return figure


def stacked_panels(figure: Figure, rows: Sequence[int]) -> list[Axes]:
    """Panels one above another, each as tall as its number of rows."""
    ratios = [count + 0.4 for count in rows]
    return list(figure.subplots(len(rows), squeeze=False, sharex=True, height_ratios=ratios)[:, 0])


def label_rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def percent_axis(axis: Any) -> None:
    axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")


def draw_interval(axes: Axes, row: float, low: float | None, high: float | None) -> None:
    if low is not None and high is not None:
        axes.plot([low, high], [row, row], color=INK, linewidth=1.2, marker="|", markersize=5)


def annotate(axes: Axes, row: float, beyond: float, text: str) -> None:
    axes.annotate(text, (beyond, row), (6, 0), textcoords="offset points", va="center", fontsize=9)
