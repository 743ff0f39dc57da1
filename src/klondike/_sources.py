"""Where the project's own files are, and fingerprints that change whenever code's meaning can."""

import ast
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).resolve().parent

# A wheel bundles the Snakefile and its files; in a checkout they are at the top level.
PROJECT = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parents[1]


class Module(NamedTuple):
    digest: str
    imports: list[str]  # anywhere in it. Some name no module, as `math.inf` does


def digest(*parts: object) -> str:
    """A short name for anything that JSON can hold."""
    return bytes_digest(json.dumps(parts).encode())


def bytes_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


@cache
def fingerprint(*names: str) -> str:
    """Of these modules and all of ours that they import. Comments and layout do not count."""
    modules = modules_reached(names, _own_module)
    if missing := set(names) - modules.keys():
        raise ModuleNotFoundError(", ".join(missing))
    return digest(sorted((name, module.digest) for name, module in modules.items()))


def modules_reached(
    names: Iterable[str], load: Callable[[str], Module | None]
) -> dict[str, Module]:
    waiting, tried = list(names), {}
    while waiting:
        name = waiting.pop()
        if name and name not in tried:
            tried[name] = module = load(name)
            waiting += [name.rpartition(".")[0], *(module.imports if module else ())]
    return {name: module for name, module in tried.items() if module}


def module_file(name: str, folders: Iterable[Path]) -> Path | None:
    paths = (folder.joinpath(*name.split(".")) for folder in folders)
    files = (file for path in paths for file in (path / "__init__.py", path.with_suffix(".py")))
    return next(filter(Path.is_file, files), None)


def parse_module(name: str, path: Path) -> Module:
    statements: list[ast.Import | ast.ImportFrom] = []
    outline = _outline(ast.parse(path.read_bytes(), path), statements)
    package = name if path.stem == "__init__" else name.rpartition(".")[0]
    return Module(digest(outline), [n for each in statements for n in _imported(each, package)])


@cache
def _own_module(name: str) -> Module | None:
    """Not `klondike` itself, which leads to everything and which no code of ours depends on."""
    path = module_file(name, [PACKAGE.parent]) if name.startswith("klondike.") else None
    return parse_module(name, path) if path else None


def _imported(statement: ast.Import | ast.ImportFrom, package: str) -> Iterator[str]:
    if isinstance(statement, ast.Import):
        yield from (alias.name for alias in statement.names)
        return
    with suppress(ImportError):  # a relative import that could never work
        source = resolve_name("." * statement.level + (statement.module or ""), package)
        yield from (f"{source}.{alias.name}" for alias in statement.names)


def _outline(node: object, imports: list[ast.Import | ast.ImportFrom]) -> object:
    """A syntax tree as plain data. `ast.dump` differs between Pythons, as do their empty fields."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, list):
        return [_outline(item, imports) for item in node if not _says_nothing(item)]
    if not isinstance(node, ast.AST):
        return node
    if isinstance(node, ast.Import | ast.ImportFrom):
        imports.append(node)
    if isinstance(node, ast.JoinedStr):  # some Pythons pad a format with empty text
        node.values = [part for part in node.values if getattr(part, "value", None) != ""]
    fields = {
        name: _outline(value, imports)
        for name, value in ast.iter_fields(node)
        if value is not None and value != [] and name != "ctx"
    }
    return type(node).__name__, fields


def _says_nothing(node: object) -> bool:
    """A docstring."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
