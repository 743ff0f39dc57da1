"""Loading a user's own player from their file."""

import hashlib
import sys
import traceback
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from klondike.game._errors import InputError
from klondike.players._catalogue import Knowledge, Source

_FAIR = (Knowledge.FACE_UP, Knowledge.MEMORY)


def source_named(text: str, folder: Path = Path()) -> Source:
    """From `mine.py`, or `mine.py:Class` where the file has several players."""
    file, colon, wanted = text.strip().rpartition(".py:")
    path = (folder / Path(f"{file}.py" if colon else wanted).expanduser()).absolute()
    code = _read(path)
    players = {
        name: value
        for name, value in vars(_run(path, code)).items()
        if isinstance(value, type) and hasattr(value, "choose") and (not colon or name == wanted)
    }
    if len(players) != 1:
        raise InputError(
            f"{path} has {len(players)} classes{f' named {wanted}' if colon else ''} with a "
            f"`choose` method, and needs one. To pick among several, write {path.name}:Name"
        )
    ((name, player),) = players.items()
    knowledge = getattr(player, "knowledge", None)
    if knowledge not in _FAIR:
        raise InputError(f'{path}: {name} must set knowledge = "face-up" or "memory"')
    return Source(str(path), name, str(knowledge), _digest(code))


@cache
def class_in(source: Source) -> Any:
    path = Path(source.path)
    code = _read(path)
    if _digest(code) != source.digest:
        raise InputError(f"{path} has been edited since these games were planned")
    return getattr(_run(path, code), source.class_name)


def fault_in(path: str, error: BaseException) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
    where = f" at {Path(path).name}, line {lines[-1]}" if lines else ""
    return f"{type(error).__name__}: {error}{where}"


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the player {path}: {error.strerror}") from error


def _digest(code: bytes) -> str:
    return hashlib.sha256(code).hexdigest()[:12]


def _run(path: Path, code: bytes) -> ModuleType:
    """Not imported, since a cached .pyc can miss an edit made within a second."""
    module = ModuleType(f"klondike_player_{_digest(code)}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(code, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {path}: {fault_in(str(path), error)}") from error
    return module
