"""Fingerprints of our own code, which change whenever what it computes can.

A fingerprint starts from a definition and follows the names that it uses, from module to module.
It hashes the syntax trees of the definitions that it reaches. So it does not change with comments,
layout, the file that a definition is in, or code that is never reached. A method is reached once
its class is, and some reached code has an attribute of its name.
"""

import ast
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from klondike._io.cache import read_cached, write_cached

PACKAGE = Path(__file__).resolve().parent

# These decide where a result is kept and what it is called, but never what it is.
_NOT_FOLLOWED = (__name__, "klondike._kernels.cache", "klondike._store.identity")

# Any other decorator may register its function, which then runs although nothing names it.
_PLAIN_DECORATORS = {
    *("cache", "cached_property", "classmethod", "contextmanager", "dataclass", "lru_cache"),
    *("abstractmethod", "property", "staticmethod", "inlined", "intrinsic", "kernel", "template"),
}

_Import = tuple[str, str]  # a module, and a name in it or "" for the module itself
_Imports = dict[str, set[_Import]]  # by the name that they bind


def digest(*parts: object) -> str:
    """A short name for anything that JSON can hold."""
    return bytes_digest(json.dumps(parts).encode())


def bytes_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def fingerprint(
    *roots: Callable[..., Any] | str, with_messages: bool = False, attributes: Iterable[str] = ()
) -> str:
    """Of these functions or classes, and of all that they use.

    A root may also be named, as "module:name", or as "module" for all that is in it. What a `raise`
    says never counts. The sentences of a function that returns a `Message` count only if asked for.
    `attributes` are those that something other than Python, such as a template, may read.
    """
    names = sorted(r if isinstance(r, str) else f"{r.__module__}:{r.__qualname__}" for r in roots)
    asked = names, with_messages, sorted(attributes)
    # Working one out takes longer than many a job, so it is kept until any source file changes.
    note = f"{digest(SOURCES.digest, *asked)}.fingerprint"
    if len(found := (read_cached(note) or b"").decode("ascii", "ignore")) != len(SOURCES.digest):
        found = SOURCES.fingerprint(*asked)
        write_cached(note, found.encode())
    return found


class _Definition(NamedTuple):
    module: str
    node: ast.stmt
    owner: str = ""  # a method's class


@dataclass
class _Module:
    definitions: dict[str, list[_Definition]] = field(default_factory=dict)
    imports: _Imports = field(default_factory=dict)
    always_run: list[_Definition] = field(default_factory=list)  # whatever is used of the module


class _Step(NamedTuple):
    """What reaching one definition adds to a fingerprint."""

    digest: str
    needs: list[_Definition]
    attributes: set[str]  # that it names
    methods: list[_Definition]  # of a class: those that count only once they are named


class Sources:
    """A package's code, as it was when this was made."""

    def __init__(self, package: Path) -> None:
        self._files = {}
        self._changed = {file: file.stat().st_ctime_ns for file in package.rglob("[!.]*.py")}
        for file in sorted(self._changed, key=str):
            name = package.name + str(file).removeprefix(str(package)).removesuffix(".py")
            self._files[name.replace("/", ".").removesuffix(".__init__")] = file, file.read_bytes()
        self.digest = digest(
            [(name, bytes_digest(code)) for name, (_, code) in self._files.items()]
        )
        self._module, self._outline = cache(self._read_module), cache(self._read_outline)
        self._step = cache(self._read_step)

    def are_unedited(self) -> bool:
        """If not, a module that was imported later may not be the one that is fingerprinted."""
        with suppress(OSError):
            return all(file.stat().st_ctime_ns == when for file, when in self._changed.items())
        return False

    def fingerprint(
        self, roots: Iterable[str], with_messages: bool = False, attributes: Iterable[str] = ()
    ) -> str:
        waiting = [each for root in roots for each in self._root(root)]
        reached: dict[_Definition, str] = {}
        named, methods = set(attributes), set()
        while waiting:
            definition = waiting.pop()
            if definition not in reached:
                step = self._step(definition, with_messages)
                reached[definition] = step.digest
                waiting += step.needs
                named |= step.attributes
                methods.update(step.methods)
            if not waiting:
                waiting = [m for m in methods - reached.keys() if _name_of(m.node) in named]
        return digest(sorted(reached.values()))

    def _root(self, root: str) -> list[_Definition]:
        module, _, name = root.partition(":")
        found = self._resolve((module, name.partition(".")[0]))
        if definitions := [each for each in found if isinstance(each, _Definition)]:
            return definitions
        raise LookupError(f"{root} is not defined in this package")

    def _read_module(self, name: str) -> _Module:
        module, (file, code) = _Module(), self._files[name]
        statements = ast.parse(code, file).body
        for node in statements:
            if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
                statements += node.body
            elif isinstance(node, ast.Import | ast.ImportFrom):
                _note_imports(node, module.imports)
            elif not _is_docstring(node):
                names = _names_defined(node)
                for defined in names:
                    module.definitions.setdefault(defined, []).append(_Definition(name, node))
                for part in () if names else ast.walk(node):
                    _note_imports(part, module.imports)  # such as those in a `try`
                if not names or _may_register(node):
                    module.always_run.append(_Definition(name, node))
        return module

    def _read_outline(self, definition: _Definition, with_messages: bool) -> "_Outline":
        methods = _optional_methods(definition.node, self._module(definition.module).imports)
        return _Outline(definition.node, methods, with_messages)

    def _read_step(self, definition: _Definition, with_messages: bool) -> _Step:
        """A local name may pass for a global one here, which only makes it cover too much."""
        outline, needs = self._outline(definition, with_messages), []
        bindings = []  # so that it counts which of two definitions a name stands for
        for name, attribute in outline.names:
            imports = outline.imports.get(name, {(definition.module, name)})
            for each in (
                each for imported in imports for each in self._resolve(imported, attribute)
            ):
                if isinstance(each, str):
                    bindings.append((name, each))
                else:
                    bindings.append((name, self._outline(each, with_messages).digest))
                    needs.append(each)
        return _Step(
            digest(definition.owner, outline.digest, sorted(set(bindings))),
            needs + self._module(definition.module).always_run,
            outline.attributes,
            [
                _Definition(definition.module, method, _name_of(definition.node))
                for method in outline.methods
            ],
        )

    def _resolve(self, imported: _Import, attribute: str = "") -> Iterator[_Definition | str]:
        """The definitions behind a name. One from a library is given as its full name."""
        module, name = imported
        if f"{module}.{name}" in self._files:
            module, name = f"{module}.{name}", attribute
        if module not in self._files:
            yield f"{module}.{name}"
        elif module not in _NOT_FOLLOWED:
            own = self._module(module)
            for each in [name] if name else [*own.definitions, *own.imports]:
                yield from own.definitions.get(each, ())
                for further in own.imports.get(each, ()):
                    yield from self._resolve(further, attribute)


SOURCES = Sources(PACKAGE)


# Reading a module


def _names_defined(node: ast.stmt) -> list[str]:
    """None for a statement that does more than define, such as `TABLE[0] = 1`."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [node.name]
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    parts = [part for target in targets for part in ast.walk(target)]
    if any(isinstance(part, ast.Subscript | ast.Attribute) for part in parts):
        return []
    return [part.id for part in parts if isinstance(part, ast.Name)]


def _may_register(node: ast.stmt) -> bool:
    decorators = (getattr(each, "func", each) for each in getattr(node, "decorator_list", ()))
    return any(ast.unparse(decorator) not in _PLAIN_DECORATORS for decorator in decorators)


def _note_imports(node: object, imports: _Imports) -> None:
    if isinstance(node, ast.Import):
        for each in node.names:
            if each.name.startswith("klondike") and not each.asname:
                raise ImportError(f"a fingerprint cannot follow `import {each.name}`: use `from`")
            imports.setdefault(each.asname or each.name.partition(".")[0], set()).add(
                (each.name, "")
            )
    elif isinstance(node, ast.ImportFrom):
        if node.level or node.names[0].name == "*":
            raise ImportError(f"a fingerprint cannot follow `{ast.unparse(node)}`: name it in full")
        for each in node.names:
            imports.setdefault(each.asname or each.name, set()).add((node.module or "", each.name))


# Reading one definition


class _Outline:
    """A definition's syntax tree as plain data, since `ast.dump` differs between Pythons."""

    def __init__(self, node: ast.stmt, methods: list[ast.stmt], with_messages: bool) -> None:
        self.names: set[tuple[str, str]] = set()  # each with the attribute that is read from it
        self.attributes: set[str] = set()
        self.imports: _Imports = {}
        self.methods = methods
        returns = getattr(node, "returns", None)
        self._drops_text = not with_messages and "Message" in ast.unparse(returns or ast.Pass())
        self.digest = digest(self._read(node))

    def _read(self, node: object) -> object:
        if isinstance(node, list):
            return [self._read(each) for each in node if self._counts(each)]
        if not isinstance(node, ast.AST):
            return node
        if isinstance(node, ast.Raise):
            return "raise"
        if self._drops_text and _is_sentence(node):
            return "text"
        if isinstance(node, ast.Constant):
            if isinstance(node.value, str):
                self.attributes.add(node.value)  # for getattr
            return ascii(node.value)
        if isinstance(node, ast.Name):
            self.names.add((node.id, ""))
            return [node.id]
        if isinstance(node, ast.Attribute):
            self.attributes.add(node.attr)
            if isinstance(node.value, ast.Name):
                self.names.add((node.value.id, node.attr))
                return [node.value.id, node.attr]
        if isinstance(node, ast.MatchClass):
            self.attributes.update(node.kwd_attrs)
        if isinstance(node, ast.JoinedStr):  # some Pythons pad a format with empty text
            node.values = [part for part in node.values if getattr(part, "value", None) != ""]
        fields = {
            name: self._read(value)
            for name, value in ast.iter_fields(node)
            if value is not None and value != [] and name != "ctx"
        }
        return type(node).__name__, fields

    def _counts(self, node: object) -> bool:
        if isinstance(node, ast.Import | ast.ImportFrom):
            _note_imports(node, self.imports)
            return False
        return not _is_docstring(node) and node not in self.methods


def _optional_methods(node: ast.stmt, imports: _Imports) -> list[ast.stmt]:
    """Those that run only where they are named. A library may call any method of its subclass."""
    if not isinstance(node, ast.ClassDef):
        return []
    for base in node.bases:
        for module, _ in imports.get(ast.unparse(base).partition(".")[0], ()):
            if module.partition(".")[0] not in ("klondike", "enum", "typing"):
                return []
    return [
        method
        for method in node.body
        if isinstance(method, ast.FunctionDef)
        if not (method.name.endswith("_") or _may_register(method))
    ]


def _name_of(node: ast.stmt) -> str:
    return getattr(node, "name", "")


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_sentence(node: ast.AST) -> bool:
    text = node.value if isinstance(node, ast.Constant) else None
    return isinstance(node, ast.JoinedStr) or (isinstance(text, str) and " " in text)
