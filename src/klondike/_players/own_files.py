"""Loading a user's own player from their file.

The file is run afresh for each use, and so are its *helpers*: the modules that it imports and that
belong to neither Python nor an installed library. So an edit is always seen, and two players never
share a helper. Their games are then played in this process, as the user's own code.
"""

import os
import sys
import sysconfig
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace
from importlib import metadata
from itertools import filterfalse
from pathlib import Path
from types import ModuleType

from klondike._fingerprints import bytes_digest, digest
from klondike._game.errors import InputError, Message
from klondike._io.files import home_expanded
from klondike._players.catalogue import Knowledge, Source

# In a player's digest, this stands before that of what its config says it depends on.
DEPENDENCIES_MARK = "-with-"

_FAIR = (Knowledge.FACE_UP, Knowledge.MEMORY)
_STDOUT, _STDERR = 1, 2
_NEVER_HELPERS = {"klondike", "__main__", "__mp_main__", *sys.stdlib_module_names}
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


def source_named(text: str, folder: Path = Path()) -> Source:
    """The player that `mine.py` names, or `mine.py:Class` where the file has several."""
    file, colon, wanted = text.strip().rpartition(".py:")
    path = (folder / home_expanded(f"{file}.py" if colon else wanted)).absolute()
    code = _read(path)
    with _running(path, code) as module:
        players = {
            name: value
            for name, value in vars(module).items()
            if isinstance(value, type) and hasattr(value, "choose")
            if not colon or name == wanted
        }
    if len(players) != 1:
        raise InputError(
            f"{path} has {len(players)} classes{f' named {wanted}' if colon else ''} with a "
            f"`choose` method, and needs one. To pick among several, write {path.name}:Name"
        )
    ((name, player),) = players.items()
    return Source(str(path), name, knowledge_of(player, f"{path}: {name}"), bytes_digest(code))


@contextmanager
def class_in(source: Source) -> Iterator[type]:
    """The player's class. Use it only inside the block, since its code may import at any time."""
    path = Path(source.path)
    code = _read(path)
    if not _is_code_of(source, code):
        raise InputError(f"{path} has been edited since these games were planned")
    with _running(path, code) as module:
        yield getattr(module, source.class_name)


def depending_on(source: Source, names: Sequence[object]) -> Source:
    """With these files, folders and libraries, as they are now, as part of its identity."""
    states = [_state_of(str(name), Path(source.path).parent) for name in names]
    code = source.digest.partition("-")[0]
    return replace(source, digest=f"{code}{DEPENDENCIES_MARK}{digest(states)}")


def is_unchanged(source: Source, depends_on: Sequence[str] | None = None) -> bool:
    """Are its file, and all that it is said to depend on, as they were? This does not run it."""
    with suppress(InputError):
        has_its_code = _is_code_of(source, _read(Path(source.path)))
        return has_its_code and (depends_on is None or depending_on(source, depends_on) == source)
    return False


def _state_of(name: str, folder: Path) -> object:
    """The content of a file or a folder, or the version of an installed library."""
    path = folder / home_expanded(name)
    if path.is_file():
        return bytes_digest(path.read_bytes())
    if path.is_dir():
        files = (f for f in sorted(path.rglob("*")) if f.is_file() and f.suffix != ".pyc")
        return [
            (file.relative_to(path).as_posix(), _state_of(file.name, file.parent)) for file in files
        ]
    try:
        return metadata.version(name)
    except (metadata.PackageNotFoundError, ValueError):
        raise InputError(
            f"depends_on names {name!r}, which is not in {folder}, and is no installed library"
        ) from None


def knowledge_of(player: object, name: str) -> str:
    knowledge = getattr(player, "knowledge", None)
    if knowledge not in _FAIR:
        raise InputError(f'{name} must set knowledge = "face-up" or "memory"')
    return str(knowledge)


def stored_player_file(path: str, results: Path) -> Path:
    """Where a record's player is now. Old records hold an absolute path, so it is sought nearby."""
    folder = results.resolve()
    places = [folder / path, folder.parent / Path(path).name, folder / Path(path).name]
    return next(filter(Path.is_file, places), places[0])


def fault_in(path: str, error: BaseException) -> Message:
    """The error, with the last line of this file that led to it."""
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
    where = f" at {Path(path).name}, line {lines[-1]}" if lines else ""
    return f"{type(error).__name__}: {error}{where}"


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the player {path}: {error.strerror}") from error


def _is_code_of(source: Source, code: bytes) -> bool:
    return source.digest.partition("-")[0] == bytes_digest(code)


@contextmanager
def _running(path: Path, code: bytes) -> Iterator[ModuleType]:
    """The file is not imported, since a cached .pyc can miss an edit made within a second."""
    module = ModuleType(f"klondike_player_{bytes_digest(code)}")
    module.__file__ = str(path)
    with _fresh_helpers(path.parent), _printing_to_stderr():
        sys.modules[module.__name__] = module  # a dataclass looks for its module there
        try:
            exec(compile(code, path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise InputError(f"cannot load {path}: {fault_in(str(path), error)}") from error
        yield module


@contextmanager
def _fresh_helpers(folder: Path) -> Iterator[None]:
    """Let the block import from this folder, and keep no helper from before it or after it."""
    callers_modules = _take_out_helpers()
    path, writes_no_bytecode = sys.path, sys.dont_write_bytecode
    # Libraries come first, so that a `random.py` in the folder replaces nothing.
    sys.path = [*filter(_is_in_a_library, path), str(folder), *filterfalse(_is_in_a_library, path)]
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        _take_out_helpers()
        sys.modules.update(callers_modules)
        sys.path, sys.dont_write_bytecode = path, writes_no_bytecode


def _take_out_helpers() -> dict[str, ModuleType]:
    """Make Python forget that it has imported them."""
    modules = sys.modules.copy()
    tops = [name for name in modules if "." not in name and name not in _NEVER_HELPERS]
    helpers = {name for name in tops if _is_helper(modules[name])}
    packages = tuple(f"{name}." for name in helpers)
    names = [name for name in modules if name in helpers or name.startswith(packages)]
    return {name: sys.modules.pop(name) for name in names}


def _is_helper(module: ModuleType) -> bool:
    names = getattr(module, "__dict__", {})
    place = names.get("__file__") or next(iter(names.get("__path__", ())), None)
    return place is not None and not _is_in_a_library(place)


def _is_in_a_library(place: object) -> bool:
    path = str(place)
    return path.startswith(_STANDARD_LIBRARY) or "site-packages" in path or "dist-packages" in path


@contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """What the block or its subprocesses print must not spoil a command's own output."""
    _flush()
    stdout = os.dup(_STDOUT)
    os.dup2(_STDERR, _STDOUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _flush()
        os.dup2(stdout, _STDOUT)
        os.close(stdout)


def _flush() -> None:
    if sys.__stdout__ and not sys.__stdout__.closed:
        sys.__stdout__.flush()
