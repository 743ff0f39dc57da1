"""The files that a study publishes: their names, how each is made, and which code decides it.

What each is made from is in the workflow's rules. Names are paths within the results folder.
Every job imports this, so each function imports the code that only it needs.
"""

import os
import platform
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import cache
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

from klondike._analysis.literature import PUBLISHED_FIGURES
from klondike._analysis.tables import Tables, table_file, table_recipes, tables_in
from klondike._fingerprints import bytes_digest, digest, fingerprint
from klondike._io.files import PROJECT, write_rows
from klondike._report import TEMPLATES
from klondike._stages.series import Series, Shard, Study
from klondike._stages.stage import Check
from klondike._store.listing import (
    LISTING,
    PROVENANCE,
    Listed,
    Provenance,
    PublishedFile,
    hash_of,
    provenance_if_any,
)
from klondike._store.parquet import FORMAT_VERSION, read_metadata, written_hash

CHECKS, REPORT_TEXT, REPORT_PAGE = "checks.csv", "README.md", "report.html"

_PACKAGES = "klondike-study matplotlib numba numpy pandas pyarrow scipy snakemake"


def output_files(study: Study) -> list[str]:
    """All that a whole run leaves, but for the provenance that lists them."""
    from klondike._report.figures import figure_file, figures_in

    tables, figures = map(table_file, tables_in(study)), map(figure_file, figures_in(study))
    return [LISTING, CHECKS, *tables, *figures, REPORT_TEXT, REPORT_PAGE]


@cache
def possible_files() -> list[str]:
    """All that a whole run of some study leaves."""
    from klondike._report.figures import figure_file, figure_recipes

    tables, figures = map(table_file, table_recipes()), map(figure_file, figure_recipes())
    return [LISTING, CHECKS, *tables, *figures, REPORT_TEXT, REPORT_PAGE, PROVENANCE]


@cache
def other_forms() -> dict[str, str]:
    """The files that are made only on request, each with the one that it is another form of."""
    forms = {".csv": [".tex"], ".png": [".svg", ".pdf"]}
    paths = (path for path in map(PurePosixPath, possible_files()) if path.parent.name)
    return {str(path.with_suffix(form)): str(path) for path in paths for form in forms[path.suffix]}


def is_published(study: Study) -> bool:
    """Is the folder's provenance this study's, and every file as it says?"""
    provenance = provenance_if_any(study.results)
    return (
        provenance is not None
        and (provenance.records, provenance.config) == (records_of(study), _portable(study))
        and all(provenance.vouches_for(study.results, name) for name in output_files(study))
    )


# Making them


def make_file(study: Study, tables: Tables, name: str, path: Path) -> None:
    """Write a table, a figure or the report to `path`, from the study's records and tables."""
    file = PurePosixPath(name)
    if name == REPORT_TEXT:
        from klondike._report.text import write_report

        write_report(study, tables, path)
    elif name == REPORT_PAGE:
        from klondike._report.page import write_page

        write_page(study.results, path)
    elif file.suffix == ".csv":
        recipe = table_recipes()[file.stem]
        write_rows(path, recipe.row_type, recipe.rows(study, tables))
    elif file.suffix == ".tex":
        from klondike._report.latex import write_latex

        write_latex(file.stem, study, tables, path)
    else:
        from klondike._report.figures import save_figure

        save_figure(file.stem, file.suffix[1:], tables, path)


def write_listing(study: Study, path: Path) -> None:
    write_rows(path, Listed, map(_listed, study.shards))


def _listed(shard: Shard) -> Listed:
    task, content = shard.task, written_hash(shard.path) or shard.content_hash()
    made_by = read_metadata(shard.path).get("fingerprint", task.engine_digest)
    return Listed(shard.name, len(shard.seeds), content, task.kind, task.variant, task.who, made_by)


def referee_groups(study: Study) -> dict[str, list[Series]]:
    """The series that one job checks together, since starting one costs more than a small check."""
    groups = defaultdict(list)
    for series in study.series:
        groups[series.task.referee_group].append(series)
    return groups


def refereed(series: Series, study: Study) -> list[Check]:
    task, sizes = series.task, study.settings["referee"]
    return task.referee(series, task.referee_size(sizes)) + task.second_opinion(series, sizes)


def all_checks(study: Study, checks_of: Callable[[Series], list[Check]]) -> list[Check]:
    """Each series' own checks, and those of one series against another."""
    return [
        check
        for series in study.series
        for check in (*checks_of(series), *series.task.cross_check(series, study))
    ]


def write_provenance(study: Study, makers: Mapping[str, str], path: Path) -> None:
    """`makers` has a digest of the code behind each published file."""
    tasks = [series.task for series in study.series]
    Provenance(
        format_version=FORMAT_VERSION,
        versions=versions(),
        config=_portable(study),
        engine_digests={task.engine.name: task.engine_digest for task in tasks},
        fingerprints={task.engine.name: task.engine.fingerprint for task in tasks},
        records=records_of(study),
        files={name: PublishedFile(hash_of(study.results / name), makers[name]) for name in makers},
    ).write_sealed(path)


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{p: version(p) for p in _PACKAGES.split()}}


def records_of(study: Study) -> dict[str, dict[str, str]]:
    return {
        str(each.task): {"digest": each.task.digest, "seeds": f"{each.seeds[0]}-{each.seeds[-1]}"}
        for each in study.series
    }


def _portable(study: Study) -> dict[str, Any]:
    """An own player's path starts from the results, so that the two can be moved together."""
    settings = deepcopy(dict(study.settings))
    for entry in settings["players"].values():
        source = entry["source"]
        source["path"] = os.path.relpath(Path(source["path"]).resolve(), study.results.resolve())
        entry["file"] = "{path}:{class_name}".format(**source)
    return settings


# The code behind them


def code_behind(study: Study, name: str) -> str:
    """A digest of all that decides a file, beside its inputs and the study's settings."""
    file = PurePosixPath(name)
    if name == LISTING:
        return fingerprint(write_listing)
    if name == CHECKS:
        return fingerprint(all_checks, *{type(series.task) for series in study.series})
    if name == PROVENANCE:
        return digest(fingerprint(write_provenance), versions())
    if name == REPORT_TEXT:
        engines = [(each.task.engine.fingerprint, each.task.is_current) for each in study.series]
        return digest(_report_code(), _contents(PROJECT / "CITATION.cff"), engines)
    if name == REPORT_PAGE:
        page = _printing("klondike._report.page:write_page")
        return digest(page, _contents(TEMPLATES / "page.html.jinja"))
    if file.suffix == ".csv":
        rows = _printing(table_recipes()[file.stem].rows, write_rows)
        return digest(rows, _contents(PUBLISHED_FIGURES))
    if file.suffix == ".tex":
        return _printing("klondike._report.latex:write_latex")
    from klondike._report.figures import figure_recipes, save_figure

    return digest(_printing(figure_recipes()[file.stem].draw, save_figure), _drawing_tools())


def code_of_referee(series: list[Series]) -> str:
    engines = {(each.task.engine.fingerprint, each.task.is_current) for each in series}
    return digest(fingerprint(refereed, type(series[0].task)), sorted(engines))


def _printing(*roots: Any, attributes: frozenset[str] = frozenset()) -> str:
    """The fingerprint of code whose words are part of its output, and that may read any table."""
    return fingerprint(*roots, *_row_types(), with_messages=True, attributes=attributes)


@cache
def _row_types() -> list[type]:
    return [recipe.row_type for recipe in table_recipes().values()]


@cache
def _report_code() -> str:
    templates = sorted(TEMPLATES.glob("[!.]*.md.jinja"))
    text = " ".join(template.read_text(encoding="utf-8") for template in templates)
    read = frozenset(re.findall(r"[.\"](\w+)", text))
    code = _printing("klondike._report.text:write_report", attributes=read)
    return digest(code, text, _contents(PUBLISHED_FIGURES))


@cache
def _contents(path: Path) -> str:
    return bytes_digest(path.read_bytes())


@cache
def _drawing_tools() -> list[str]:
    """Another version, or another kind of machine, draws other bytes."""
    return [version("matplotlib"), version("pillow"), platform.system(), platform.machine()]
