"""The report as Markdown, from the tables, the checks and the figures' titles."""

import re
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from klondike._analysis.facts import FACTS
from klondike._analysis.literature import literature
from klondike._analysis.tables import Tables
from klondike._checks.check import LOSSES_CONFIRMED, LOSSES_TRIED, Check
from klondike._csv_files import read_rows
from klondike._records.identity import engine_fingerprint
from klondike._records.listing import read_listing
from klondike._records.study import Study
from klondike._report import GENERATED, TEMPLATES, picks, words


def write_report(study: Study, figures: list[str], path: Path) -> None:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        lstrip_blocks=True,
    )
    templates.filters["thousands"] = "{:,}".format
    text = templates.get_template("report.md.jinja").render(
        tables=Tables(study.results),
        checks=read_rows(study.results / "checks.csv", Check),
        seeds=study.openings.seeds,
        sources=literature().sources,
        figure=lambda name: _figure(study.results, name) if name in figures else "",
        heading=_heading,
        cells=_cells,
        facts=FACTS,
        losses_tried=LOSSES_TRIED,
        losses_confirmed=LOSSES_CONFIRMED,
        audit=_audit_command,
        certified=_certified(study),
        earlier=[series.task for series in study.series if not series.task.is_current],
        **{k: v for k, v in (vars(picks) | vars(words)).items() if not k.startswith("_")},
    )
    text = re.sub(r"\n{3,}", "\n\n", text).strip()
    path.write_text(f"{GENERATED}\n{text}\n", encoding="utf-8", newline="\n")


def _certified(study: Study) -> dict[str, list[str]]:
    """By player, the variants with a shard that other code made under today's record ID."""
    tasks = {series.folder: series.task for series in study.series}
    found: dict[str, dict[str, None]] = {}
    for row in read_listing(study.results):
        task = tasks[row.folder]
        if task.is_current and row.fingerprint != engine_fingerprint(task.engine):
            found.setdefault(task.who, {})[task.variant] = None
    return {player: list(variants) for player, variants in found.items()}


def _audit_command(seed: int, variant: str = "", player: str = "") -> str:
    who = f"--variant {variant} " * bool(variant) + f"--player {player} " * bool(player)
    return f"klondike audit {seed} {who}--config provenance.json --results ."


def _figure(results: Path, name: str) -> str:
    file = f"figures/{name}.png"
    with Image.open(results / file) as image:
        return f"![{image.info['Title']}]({file})" if "Title" in image.info else ""


def _heading(*names: str) -> str:
    """A table's first two lines. A name that ends in a colon is a column of numbers."""
    rules = ["--:" if name.endswith(":") else "---" for name in names]
    return f"{_line(name.removesuffix(':') for name in names)}\n{_line(rules)}"


def _cells(*values: object) -> str:
    return _line(f"{value:,}" if type(value) is int else str(value or "") for value in values)


def _line(texts: Iterable[str]) -> str:
    return f"| {' | '.join(texts)} |"
