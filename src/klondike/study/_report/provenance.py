"""What made these results: versions, config and digests. It has no time, so reruns are equal."""

import json
import platform
from importlib.metadata import version
from pathlib import Path

from klondike.study._plan import Plan
from klondike.study._records import FORMAT_VERSION

_PACKAGES = (
    "klondike-study",
    "matplotlib",
    "numba",
    "numpy",
    "pandas",
    "pyarrow",
    "scipy",
    "snakemake",
)


def write_provenance(plan: Plan, folder: Path) -> None:
    provenance = {
        "format_version": FORMAT_VERSION,
        "versions": {"python": platform.python_version(), **{p: version(p) for p in _PACKAGES}},
        "config": plan.config.settings,
        "engine_digests": {series.task.engine: series.task.engine_digest for series in plan.series},
        "records": {
            str(series.task): {
                "digest": series.task.digest,
                "seeds": f"{series.seeds[0]}-{series.seeds[-1]}",
            }
            for series in plan.series
        },
    }
    text = json.dumps(provenance, indent=2) + "\n"
    (folder / "provenance.json").write_text(text, encoding="utf-8", newline="\n")
