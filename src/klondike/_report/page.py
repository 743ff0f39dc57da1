"""The report's Markdown as one HTML file."""

import base64
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from markupsafe import Markup

from klondike._report import GENERATED, TEMPLATES


def write_page(results: Path, path: Path) -> None:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES), autoescape=True, keep_trailing_newline=True
    )
    page = templates.get_template("page.html.jinja").render(body=page_body(results))
    path.write_text(page, encoding="utf-8", newline="\n")


def page_body(results: Path) -> Markup:
    """Figures go inside the page, and each table in a box that scrolls on a narrow screen."""

    def embedded(match: re.Match[str]) -> str:
        data = base64.b64encode((results / match[1]).read_bytes()).decode()
        return f'src="data:image/png;base64,{data}"'

    text = (results / "README.md").read_text("utf-8-sig", "replace").removeprefix(GENERATED)
    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    html = html.replace("</table>", "</table></div>")
    return Markup(re.sub(r'src="(figures/\w+\.png)"', embedded, html))
