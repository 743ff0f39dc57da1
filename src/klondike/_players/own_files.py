"""Loading a user's own player from their file."""

import os
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from klondike._fingerprints import bytes_digest, digest
from klondike._game.errors import InputError
from klondike._io.files import home_expanded
from klondike._players.catalogue import Knowledge, Source
from klondike._sources import Module, module_file, modules_reached, parse_module

# Keeping a user's code from spoiling a command's output, or its exit status.

_STDOUT, _STDERR = 1, 2


@contextmanager
def contained() -> Iterator[None]:
    """What it or its subprocesses print goes to standard error, and `os._exit` is an exception."""
    leave, process = os._exit, os.getpid()

    def refuse_to_leave(status: int) -> NoReturn:
        if os.getpid() != process:
            leave(status)  # as a forked child must
        raise SystemExit(f"it called os._exit({status})")

    _flush()
    stdout = os.dup(_STDOUT)
    os.dup2(_STDERR, _STDOUT)
    os._exit = refuse_to_leave
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os._exit = leave
        _flush()
        os.dup2(stdout, _STDOUT)
        os.close(stdout)


def _flush() -> None:
    if sys.__stdout__ and not sys.__stdout__.closed:
        sys.__stdout__.flush()


# Loading a user's own player from their file.

_FAIR = (Knowledge.FACE_UP, Knowledge.MEMORY)


@dataclass
class _Loaded:
    module: ModuleType
    search_path: list[str]  # as its file left it
    digest: str = ""
    private: dict[str, ModuleType | None] = field(default_factory=dict)  # None until imported


def source_named(text: str, folder: Path = Path()) -> Source:
    """From `mine.py`, or `mine.py:Class` where the file has several players."""
    file, colon, wanted = text.strip().rpartition(".py:")
    path = (folder / home_expanded(f"{file}.py" if colon else wanted)).absolute()
    loaded = _load(path)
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
    return Source(str(path), name, knowledge_of(player, f"{path}: {name}"), loaded.digest)


def knowledge_of(player: object, name: str) -> str:
    knowledge = getattr(player, "knowledge", None)
    if knowledge not in _FAIR:
        raise InputError(f'{name} must set knowledge = "face-up" or "memory"')
    return str(knowledge)


def stored_player_file(path: str, results: Path) -> Path:
    """The first release stored absolute paths, so a moved study's player is looked for nearby."""
    folder = results.resolve()
    places = [folder / path, folder.parent / Path(path).name, folder / Path(path).name]
    return next(filter(Path.is_file, places), places[0])


def class_in(source: Source) -> Any:
    return getattr(_loaded(source, source.path).module, source.class_name)


def modules_beside(source: Source) -> AbstractContextManager[None]:
    """For as long as its code runs, which may import at any time."""
    return _importing_for(_loaded(source, source.path))


def is_unchanged(source: Source) -> bool:
    """Is it still there as it was, with its helpers? A file that has changed is not run."""
    with suppress(InputError):
        return bool(_loaded(source, source.path))
    return False


def fault_in(path: str, error: BaseException) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
    where = f" at {Path(path).name}, line {lines[-1]}" if lines else ""
    return f"{type(error).__name__}: {error}{where}"


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the player {path}: {error.strerror}") from error


@cache
def _loaded(source: Source, path: str) -> _Loaded:
    if source.digest.startswith(bytes_digest(_read(Path(path)))):
        loaded = _load(Path(path))
        if loaded.digest == source.digest:
            return loaded
    raise InputError(f"{path} has been edited since these games were planned")


def _load(path: Path) -> _Loaded:
    """Not imported, since a cached .pyc can miss an edit made within a second."""
    code, shared = _read(path), list(map(Path, sys.path))
    module = ModuleType(f"klondike_player_{bytes_digest(code)}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    # Its folder comes last, so that a `random.py` there replaces nothing.
    loaded = _Loaded(module, [*sys.path, str(path.parent)])
    with _importing_for(loaded):
        try:
            with contained():
                exec(compile(code, path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise InputError(f"cannot load {path}: {fault_in(str(path), error)}") from error
        finally:
            helpers = _helpers_of(path)
            private = (name.split(".") for name in helpers if not module_file(name, shared))
            loaded.private = {
                n: None for parts in private for n in accumulate(parts, "{}.{}".format)
            }
    digests = sorted((name, helper.digest) for name, helper in helpers.items())
    loaded.digest = bytes_digest(code) + (f"-{digest(digests)}" if helpers else "")
    return loaded


def _helpers_of(path: Path) -> dict[str, Module]:
    """The user's modules that it imports: all but Python's, installed libraries and ours."""
    installed = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]

    def load(name: str) -> Module | None:
        if name.partition(".")[0] in {"klondike", *sys.stdlib_module_names}:
            return None
        file = module_file(name, map(Path, sys.path))
        return (
            _parsed(name, file) if file and not any(map(file.is_relative_to, installed)) else None
        )

    return modules_reached(_parsed(path.stem, path).imports, load)


def _parsed(name: str, path: Path) -> Module:
    return _parsed_as_it_is(name, path, _read(path))


@lru_cache(256)
def _parsed_as_it_is(name: str, path: Path, code: bytes) -> Module:
    try:
        return parse_module(name, path)
    except (SyntaxError, ValueError):  # running it will say why
        return Module(bytes_digest(code), [])


@contextmanager
def _importing_for(loaded: _Loaded) -> Iterator[None]:
    """Each player keeps its path and helpers to itself: another's may have the same names."""
    sys.modules.update({name: module for name, module in loaded.private.items() if module})
    earlier = sys.path, sys.dont_write_bytecode
    sys.path, sys.dont_write_bytecode = loaded.search_path, True
    try:
        yield
    finally:
        loaded.search_path = sys.path
        sys.path, sys.dont_write_bytecode = earlier
        loaded.private = {name: sys.modules.pop(name, None) for name in loaded.private}
