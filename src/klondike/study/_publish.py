"""Copying the finished tables, figures and report to the names that readers know.

They are built under digests in .work/, so a committed or stale copy can never pass as up to date.
"""

import filecmp
import secrets
import shutil
from pathlib import Path

from klondike._files import atomically
from klondike.game._errors import InputError
from klondike.study._plan import WORK, Plan

GENERATED = "<!-- Written by `klondike study`. Edits here are overwritten. -->"

_LEDGER = WORK / "published.txt"


def check_folder_is_ours(folder: Path) -> None:
    readme = folder / "README.md"
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. The study needs a folder for its results")
    if readme.exists() and not readme.read_bytes().startswith(GENERATED.encode()):
        raise InputError(f"the study would overwrite {readme}. Choose another folder for it")


def is_published(plan: Plan, folder: Path = Path()) -> bool:
    return all((folder / staged).is_dir() for staged in _staged(plan)) and all(
        name.is_file() and filecmp.cmp(source, name, shallow=False)
        for name, source in _copies(plan, folder).items()
    )


def new_receipt() -> Path:
    """A file that no run has made, for the workflow to ask for when the copies are stale."""
    return WORK / f"receipt-{secrets.token_hex(6)}"


def publish(plan: Plan) -> None:
    check_folder_is_ours(Path())
    copies = _copies(plan)
    earlier = _LEDGER.read_text(encoding="utf-8").splitlines() if _LEDGER.exists() else []
    for name in set(map(Path, earlier)) - copies.keys():
        name.unlink(missing_ok=True)  # a figure that this config does not draw
    with atomically(_LEDGER) as draft:
        draft.write_text("".join(f"{name}\n" for name in copies), encoding="utf-8")
    for name, source in copies.items():
        with atomically(name) as draft:
            shutil.copyfile(source, draft)
    for receipt in WORK.glob("receipt-*"):
        receipt.unlink()


def _staged(plan: Plan) -> dict[Path, Path]:
    return {
        plan.checks: Path(),
        plan.tables: Path("tables"),
        plan.figures: Path("figures"),
        plan.report: Path(),
    }


def _copies(plan: Plan, folder: Path = Path()) -> dict[Path, Path]:
    return {
        folder / target / source.name: source
        for staged, target in _staged(plan).items()
        for source in sorted((folder / staged).glob("[!.]*"))
    }
