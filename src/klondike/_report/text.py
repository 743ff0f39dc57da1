"""The report as Markdown, from the tables, the checks and the figures' titles."""

import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from klondike._analysis.literature import literature
from klondike._analysis.tables import Tables
from klondike._analysis.tables.layouts import FACTS
from klondike._analysis.tables.published import SITTING
from klondike._fingerprints import digest
from klondike._game.sight import with_sight
from klondike._io.files import read_rows
from klondike._players.catalogue import HEADLINE_EFFORT
from klondike._report import GENERATED, TEMPLATES, markdown, picks, words
from klondike._report.citation import citation
from klondike._report.figures import figure_file, figures_in
from klondike._stages.series import Study
from klondike._stages.solves import LOSSES_CONFIRMED, LOSSES_TRIED
from klondike._stages.stage import Check
from klondike._statistics import LEVEL
from klondike._store.listing import read_listing

_CONTENTS = "[contents]"


def write_report(study: Study, tables: Tables, path: Path) -> None:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        lstrip_blocks=True,
        optimized=False,  # each template is used once
    )
    templates.filters["thousands"] = "{:,}".format
    templates.globals |= {
        name: value
        for module in (markdown, picks, words)
        for name, value in vars(module).items()
        if not name.startswith("_")
    }
    figures = figures_in(study)
    text = templates.get_template("report.md.jinja").render(
        tables=tables,
        title=words.titles(tables),
        rules=picks.rules_by_variant(tables),
        checks=read_rows(study.results / "checks.csv", Check),
        seeds=study.seeds,
        sources=literature().sources,
        citation=citation(),
        run=digest([(each.folder, each.seeds.start, each.seeds.stop) for each in study.series])[:8],
        figure=lambda name: _figure(study.results, name) if name in figures else "",
        link=_link,
        audit=_audit_command,
        with_sight=with_sight,
        facts=FACTS,
        level=LEVEL,
        sitting=SITTING,
        full_effort=HEADLINE_EFFORT,
        losses_tried=LOSSES_TRIED,
        losses_confirmed=LOSSES_CONFIRMED,
        certified=_certified(study),
        earlier=[series.task for series in study.series if not series.task.is_current],
    )
    text = re.sub(r"\n{3,}", "\n\n", text).strip().replace(_CONTENTS, markdown.contents(text), 1)
    path.write_text(f"{GENERATED}\n{text}\n", encoding="utf-8", newline="\n")


def _certified(study: Study) -> dict[str, list[str]]:
    """By player, the variants with a shard that other code made under today's record ID."""
    tasks = {series.folder: series.task for series in study.series}
    found: dict[str, dict[str, None]] = {}
    for row in read_listing(study.results):
        task = tasks[row.folder]
        if task.is_current and row.fingerprint != task.engine.fingerprint:
            found.setdefault(task.who, {})[task.variant] = None
    return {player: list(variants) for player, variants in found.items()}


def _audit_command(seed: int, variant: str = "", player: str = "") -> str:
    command = f"klondike audit {seed}"
    if variant:
        command += f" --variant {variant}"
    if player:
        command += f" --player {player}"
    return f"{command} --config provenance.json --results ."


def _figure(results: Path, name: str) -> str:
    """A figure as Markdown, with its finding as the text for those who cannot see it."""
    file = figure_file(name)
    with Image.open(results / file) as image:
        return f"![{image.info['Title']}]({file})" if "Title" in image.info else ""


def _link(name: str) -> str:
    """A link to a source. One with no address leads to its entry in the report."""
    source = literature().sources.get(name)
    return f"[{name}]({source.url or '#sources'})" if source else name
