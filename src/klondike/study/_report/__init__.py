"""From tables and figures to the report: one Markdown text, also rendered as one HTML file."""

import base64
import re
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from PIL import Image

from klondike.study import _picks, _words
from klondike.study._csv_files import read_rows
from klondike.study._facts import FACTS
from klondike.study._literature import literature
from klondike.study._plan import Plan
from klondike.study._publish import GENERATED
from klondike.study._report.provenance import write_provenance
from klondike.study._rows import Check, Tables


def build(plan: Plan, folder: Path) -> None:
    folder.mkdir()
    tables = Tables.read(plan.tables)
    templates = Environment(
        loader=PackageLoader("klondike.study._report", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        lstrip_blocks=True,
        autoescape=lambda name: name == "page.html.jinja",
    )
    templates.filters["thousands"] = "{:,}".format
    text = templates.get_template("report.md.jinja").render(
        tables=tables,
        checks=read_rows(plan.checks / "checks.csv", Check),
        config=plan.config,
        sources=literature().sources,
        figure=lambda name: _figure(plan.figures / f"{name}.png"),
        heading=_heading,
        cells=_cells,
        facts=FACTS,
        audit=_audit_command,
        earlier=[series.task for series in plan.series if not series.task.is_current],
        **{k: v for k, v in (vars(_picks) | vars(_words)).items() if not k.startswith("_")},
    )
    text = re.sub(r"\n{3,}", "\n\n", text).strip()
    page = templates.get_template("page.html.jinja").render(body=_html(text, plan.figures))
    for name, content in {"README.md": f"{GENERATED}\n{text}\n", "report.html": page}.items():
        (folder / name).write_text(content, encoding="utf-8", newline="\n")
    write_provenance(plan, folder)


def _audit_command(seed: int, variant: str = "", player: str = "") -> str:
    who = f"--variant {variant} " * bool(variant) + f"--player {player} " * bool(player)
    return f"klondike audit {seed} {who}--config provenance.json --results ."


def _figure(path: Path) -> str:
    if not path.exists():
        return ""
    with Image.open(path) as image:
        return f"![{image.info['Title']}](figures/{path.name})"


def _heading(*names: str) -> str:
    """A table's first two lines. A name that ends in a colon is a column of numbers."""
    rules = ["--:" if name.endswith(":") else "---" for name in names]
    return f"{_line(name.removesuffix(':') for name in names)}\n{_line(rules)}"


def _cells(*values: object) -> str:
    return _line(f"{value:,}" if type(value) is int else str(value or "") for value in values)


def _line(texts: Iterable[str]) -> str:
    return f"| {' | '.join(texts)} |"


def _html(text: str, figures: Path) -> Markup:
    """Figures go inside the page, and each table in a box that scrolls on a narrow screen."""

    def embedded(match: re.Match[str]) -> str:
        data = base64.b64encode((figures / match[1]).read_bytes()).decode()
        return f'src="data:image/png;base64,{data}"'

    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    html = html.replace("</table>", "</table></div>")
    return Markup(re.sub(r'src="figures/(\w+\.png)"', embedded, html))
