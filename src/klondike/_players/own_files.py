"""Loading a user's own player from their file."""

import site
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from functools import cache
from itertools import accumulate
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from klondike._files import home_expanded
from klondike._game.errors import InputError
from klondike._players.catalogue import Knowledge, Source
from klondike._sources import (
    Module,
    bytes_digest,
    digest,
    module_file,
    modules_reached,
    parse_module,
)

_FAIR = (Knowledge.FACE_UP, Knowledge.MEMORY)


class _Loaded(NamedTuple):
    module: ModuleType
    digest: str
    helpers: dict[str, ModuleType | None]  # those that only its folder has; None until imported


def source_named(text: str, folder: Path = Path()) -> Source:
    """From `mine.py`, or `mine.py:Class` where the file has several players."""
    file, colon, wanted = text.strip().rpartition(".py:")
    path = (folder / home_expanded(f"{file}.py" if colon else wanted)).absolute()
    loaded = _load(path, _digest(path))
    players = {
        name: value
        for name, value in vars(loaded.module).items()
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
    return Source(str(path), name, str(knowledge), loaded.digest)


def stored_player_file(path: str, results: Path) -> Path:
    """The first release stored absolute paths, so a moved study's player is looked for nearby."""
    folder = results.resolve()
    places = [folder / path, folder.parent / Path(path).name, folder / Path(path).name]
    return next(filter(Path.is_file, places), places[0])


def class_in(source: Source) -> Any:
    return getattr(_load(Path(source.path), source.digest).module, source.class_name)


def modules_beside(source: Source) -> AbstractContextManager[None]:
    """For as long as its code runs, which may import at any time."""
    return _importing_for(Path(source.path), _load(Path(source.path), source.digest).helpers)


def is_unchanged(source: Source) -> bool:
    """Is its file still there, as it was? The file is not run."""
    return Path(source.path).is_file() and _digest(Path(source.path)) == source.digest


def fault_in(path: str, error: BaseException) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
    where = f" at {Path(path).name}, line {lines[-1]}" if lines else ""
    return f"{type(error).__name__}: {error}{where}"


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the player {path}: {error.strerror}") from error


def _digest(path: Path) -> str:
    own = bytes_digest(_read(path))
    helpers = sorted((name, module.digest) for name, module in _helpers_of(path).items())
    return digest(own, helpers) if helpers else own


def _helpers_of(path: Path) -> dict[str, Module]:
    """The user's modules that it imports: all but Python's, installed libraries and ours."""
    folders = [*_users_folders(), path.parent]

    def load(name: str) -> Module | None:
        if name.partition(".")[0] in {"klondike", *sys.stdlib_module_names}:
            return None
        file = module_file(name, folders)
        return _parsed(name, file) if file else None

    return modules_reached(_parsed(path.stem, path).imports, load)


def _users_folders() -> list[Path]:
    installed = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    return [Path(entry) for entry in sys.path if not entry.startswith(tuple(installed))]


def _parsed(name: str, path: Path) -> Module:
    try:
        return parse_module(name, path)
    except (SyntaxError, ValueError):  # running it will say why
        return Module(bytes_digest(_read(path)), [])


@cache
def _load(path: Path, expected: str) -> _Loaded:
    """Not imported, since a cached .pyc can miss an edit made within a second."""
    if _digest(path) != expected:
        raise InputError(f"{path} has been edited since these games were planned")
    module = ModuleType(f"klondike_player_{expected}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    beside = [name for name in _helpers_of(path) if not module_file(name, _users_folders())]
    packages = (part for name in beside for part in accumulate(name.split("."), "{}.{}".format))
    helpers: dict[str, ModuleType | None] = dict.fromkeys(packages)
    try:
        with redirect_stdout(sys.stderr), _importing_for(path, helpers):
            exec(compile(_read(path), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {path}: {fault_in(str(path), error)}") from error
    return _Loaded(module, expected, helpers)


@contextmanager
def _importing_for(path: Path, helpers: dict[str, ModuleType | None]) -> Iterator[None]:
    """Each player keeps its helpers to itself, since another's may have the same names.

    Its folder comes last on the path, so that a `random.py` there replaces nothing.
    """
    others = {name: sys.modules.pop(name) for name in helpers if name in sys.modules}
    sys.modules.update({name: module for name, module in helpers.items() if module})
    earlier = sys.path, sys.dont_write_bytecode
    sys.path, sys.dont_write_bytecode = [*sys.path, str(path.parent)], True
    try:
        yield
    finally:
        sys.path, sys.dont_write_bytecode = earlier
        helpers.update({name: sys.modules.pop(name, None) for name in helpers})
        sys.modules.update(others)
