"""The report's Markdown as one HTML file."""

import base64
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from klondike._report import GENERATED, TEMPLATES
from klondike._report.markdown import anchor

# The rest shows only on a phone, where the picture is wider than the screen until it is tapped.
_FIGURE = (
    r"<figure><figcaption>\2. <small>Swipe the figure, or tap it to see it whole.</small>"
    r'</figcaption><label><input type="checkbox" hidden>\1</label></figure>'
)


def write_page(results: Path, path: Path) -> None:
    markdown = MarkdownIt("commonmark").enable("table")
    text = (results / "README.md").read_text("utf-8-sig", "replace").removeprefix(GENERATED)
    tokens = markdown.parse(text)
    _label(tokens)
    html = markdown.renderer.render(tokens, markdown.options, {})
    html = re.sub(r'<p>(<img [^>]*alt="([^"]*)" />)</p>', _FIGURE, html)
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES), autoescape=True, keep_trailing_newline=True
    )
    body = Markup(_with_figures_inside(html, results))
    page = templates.get_template("page.html.jinja").render(body=body)
    path.write_text(page, encoding="utf-8", newline="\n")


def _with_figures_inside(html: str, results: Path) -> str:
    def embedded(match: re.Match[str]) -> str:
        data = base64.b64encode((results / match[1]).read_bytes()).decode()
        return f'src="data:image/png;base64,{data}"'

    return re.sub(r'src="(figures/\w+\.png)"', embedded, html)


def _label(tokens: Sequence[Token]) -> None:
    """A heading gets its anchor. A cell gets its column's name, which a phone shows above it."""
    columns: list[str] = []
    place = 0
    for token, inside in pairwise(tokens):
        match token.type:
            case "heading_open":
                token.attrSet("id", anchor(inside.content))
            case "thead_open":
                columns = []
            case "th_open":
                columns.append(inside.content.replace("`", ""))
            case "td_open":
                token.attrSet("data-column", columns[place])
                place = (place + 1) % len(columns)
