"""Every file that is made from the records: what it reads, what code makes it, and how.

The rules, their jobs and `verify` all ask here, by the file's path within the results folder.
"""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from platform import machine, system

from klondike._analysis.tables import TABLE_NAMES, table_file, table_module
from klondike._fingerprints import bytes_digest, digest
from klondike._game.errors import InputError
from klondike._io.files import PROJECT
from klondike._pipeline.work import CHECKS, checks_file, trained_file
from klondike._records.identity import engine_fingerprint
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._report import TEMPLATES
from klondike._report.figures import FIGURE_NAMES, figure_module
from klondike._sources import fingerprint

TABLES = list(map(table_file, TABLE_NAMES))
PAGES = ["README.md", "report.html"]
ON_REQUEST = [
    *(f"tables/{name}.tex" for name in TABLE_NAMES),
    *(f"figures/{name}.{form}" for name in FIGURE_NAMES for form in ("svg", "pdf")),
]


@dataclass(frozen=True)
class Output:
    name: str
    make: "partial[None]"  # given the path to write
    modules: Sequence[str] = ()  # its code, beside the module of `make`
    bundled: object = None  # all else of ours that decides it
    settings: object = None  # all of the study that decides it, beside what it reads
    series: Sequence[Series] = ()  # whose shards it reads
    files: Sequence[str] = ()  # the other outputs that it reads
    waits_for: Sequence[str] = ()

    @property
    def maker(self) -> str:
        return digest(fingerprint(self.make.func.__module__, *self.modules), self.bundled)


def figures_of(study: Study) -> list[str]:
    return [name for name in FIGURE_NAMES if figure_module(name).applies(study)]


def published_files(study: Study) -> list[str]:
    """All that a whole run leaves, but for the provenance that lists them."""
    figures = [f"figures/{name}.png" for name in figures_of(study)]
    return ["shards.csv", "checks.csv", *TABLES, *figures, *PAGES]


def is_offered(study: Study, name: str) -> bool:
    """Not a figure that this study has nothing for."""
    path = PurePosixPath(name)
    return path.parts[0] != "figures" or bool(figure_module(path.stem).applies(study))


def output_named(study: Study, name: str) -> Output:
    """Each kind imports its own code, since a job can be shorter than its imports."""
    path = PurePosixPath(name)
    by_folder: dict[str, Callable[[Study, str], Output]] = {
        "tables": _latex if path.suffix == ".tex" else _table,
        "figures": _figure,
        "weights": _weights,
        "shards.csv": _listing,
        "checks.csv": _study_checks,
        "README.md": _report_text,
        "report.html": _report_page,
        "provenance.json": _provenance,
    }
    describe = _series_checks if name.startswith(CHECKS) else by_folder[path.parts[0]]
    return describe(study, name)


def _series_checks(study: Study, name: str) -> Output:
    from klondike._checks.series import sample_size, write_series_checks

    (series,) = (each for each in study.series if checks_file(each) == name)
    size = sample_size(series.task, study.settings["referee"])
    engine = engine_fingerprint(series.task.engine), series.task.is_current
    make = partial(write_series_checks, series, size)
    return Output(name, make, bundled=engine, settings=size, series=[series])


def _study_checks(study: Study, name: str) -> Output:
    from klondike._checks.series import write_study_checks

    files = {series: checks_file(series) for series in study.series}
    make = partial(write_study_checks, study, files)
    return Output(name, make, series=study.series, files=list(files.values()))


def _listing(study: Study, name: str) -> Output:
    from klondike._records.listing import write_listing

    return Output(name, partial(write_listing, study), series=study.series)


def _table(study: Study, name: str) -> Output:
    from klondike._analysis.tables import write_table

    module = table_module(table := PurePosixPath(name).stem)
    own = study.only(module.series(study))
    return Output(
        name,
        partial(write_table, table, own),
        [module.__name__],
        bundled=_literature(),
        settings=repr(study.rules),
        series=own.series,
        files=list(map(table_file, getattr(module, "TABLES", ()))),
        waits_for=list(map(checks_file, own.series)),
    )


def _latex(study: Study, name: str) -> Output:
    from klondike._report.latex import write_latex

    table = PurePosixPath(name).stem
    return Output(name, partial(write_latex, table, study.results), files=[table_file(table)])


def _figure(study: Study, name: str) -> Output:
    from klondike._report.drawing import drawing_libraries, save_figure

    path = PurePosixPath(name)
    if not is_offered(study, name):
        raise InputError(f"this study has nothing for the figure {path.stem} to show")
    module = figure_module(path.stem)
    return Output(
        name,
        partial(save_figure, path.stem, path.suffix[1:], study.results),
        [module.__name__],
        bundled=(drawing_libraries(), system(), machine()),
        files=list(map(table_file, module.TABLES)),
    )


def _report_text(study: Study, name: str) -> Output:
    from klondike._report.citation import citation
    from klondike._report.text import write_report

    tasks, files = [series.task for series in study.series], published_files(study)
    engines = [(engine_fingerprint(task.engine), task.is_current) for task in tasks]
    return Output(
        name,
        partial(write_report, study, figures_of(study)),
        [table_module(table).__name__ for table in TABLE_NAMES],
        bundled=(_templates(), _literature(), citation().model_dump_json(), engines),
        files=[file for file in files if file not in PAGES],
    )


def _report_page(study: Study, name: str) -> Output:
    from klondike._report.drawing import drawing_libraries
    from klondike._report.page import write_page

    figures = [file for file in published_files(study) if file.startswith("figures/")]
    text = _report_text(study, "README.md")
    return Output(
        name,
        partial(write_page, study.results),
        bundled=(text.maker, drawing_libraries(), system(), machine()),
        files=[text.name, *figures],
    )


def _provenance(study: Study, name: str) -> Output:
    from klondike._records.provenance import versions, write_provenance

    makers = {file: output_named(study, file).maker for file in published_files(study)}
    return Output(
        name,
        partial(write_provenance, study, makers),
        bundled=(versions(), makers),
        settings=study.settings,
        files=list(makers),
    )


def _weights(study: Study, name: str) -> Output:
    trained = trained_file(PurePosixPath(name).name)
    return Output(name, partial(_copy, study.results / trained), files=[trained])


def _copy(source: Path, path: Path) -> None:
    shutil.copyfile(source, path)


def _literature() -> str:
    return bytes_digest((PROJECT / "workflow" / "published.yaml").read_bytes())


def _templates() -> list[str]:
    return [bytes_digest(path.read_bytes()) for path in sorted(TEMPLATES.glob("[!.]*.jinja"))]
