"""How kernels are compiled, and how their state is declared."""

from collections.abc import Callable
from enum import Enum
from functools import cache, cached_property
from typing import Annotated, Any, TypeVar, cast, get_origin, get_type_hints

import numba
import numpy as np
from llvmlite import binding
from numba.core import codegen, compiler, registry, types
from numpy.typing import NDArray

from klondike._kernels.cache import KernelCache

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {
    "nopython": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,  # no reference counting, which costs more than a move does
}

# How the names start of a function's environment, and of an address that rules out caching.
_NUMBAS_VARIABLES = ("_ZN08NumbaEnv", "numba.dynamic.globals")


def kernel(function: F) -> F:
    """Compile a function. A kernel cannot allocate: its caller brings every buffer."""
    return cast(F, _Kernel(function, inline=False))


def inlined(function: F) -> F:
    """Compile a small or hot function into each kernel that calls it."""
    return cast(F, _Kernel(function, inline=True))


def template(function: F) -> F:
    """Paste a function into each kernel that calls it, so that it can take a kernel as an argument.

    Numba cannot cache a call that really passes one. It also suits a thin layer over a large
    kernel, which Numba would otherwise optimise all over again for that layer.
    """
    return cast(F, numba.njit(function, inline="always"))


def code_of(member: Enum) -> int:
    """The number that stands for it in a kernel's rows."""
    return list(type(member)).index(member)


class Struct:
    """Declares a NumPy record, which kernels pass by reference, as a class that mypy can read.

    A field is an `int`, another Struct, or `Annotated[type, dtype]`, with a shape for an array.
    """

    @classmethod
    @cache
    def dtype(cls) -> np.dtype[np.void]:
        fields: list[Any] = []
        for name, hint in get_type_hints(cls, include_extras=True).items():
            if get_origin(hint) is Annotated:
                fields.append((name, *hint.__metadata__))
            else:
                fields.append((name, np.int64 if hint is int else hint.dtype()))
        return np.dtype(fields, align=True)

    @classmethod
    def zeros(cls, count: int) -> Array:
        return np.zeros(count, cls.dtype()).view(np.recarray)

    @classmethod
    def unwritten(cls, count: int) -> Array:
        """Room that costs nothing until it is written, which it must be before it is read."""
        return np.empty(count, cls.dtype()).view(np.recarray)

    @classmethod
    def new(cls) -> Any:
        return cls.zeros(1)[0]


# Link-time optimisation
#
# Numba would optimise each kernel and make machine code of it, with all that it calls, so that the
# deepest went through LLVM once for every layer above them. Here a kernel that another calls is
# left as LLVM's IR, and is optimised only as a part of the one that Python calls.


class _Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    """A kernel as Python calls it. Where a kernel names it, Numba finds `callee` in its place."""

    def __init__(self, function: Any, inline: bool) -> None:
        super().__init__(function, targetoptions=_OPTIONS | {"forceinline": inline})
        self._cache = KernelCache(function, "kernel")

    @cached_property
    def callee(self) -> "_Callee":
        return _Callee(self.py_func, self.targetoptions)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self.callee)

    def _compilation_chain_init_hook(self) -> None:
        """Numba would search every installed package for extensions, of which we use none."""


class _Callee(registry.CPUDispatcher):  # type: ignore[misc]
    """A kernel as other kernels call it. It has no machine code, so Python must not."""

    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        options = options | {"no_cpython_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_ToIR)
        self._cache = KernelCache(function, "callee")

    def get_call_template(self, args: Any, keywords: dict[str, Any]) -> Any:
        """Numba would compile it again for each constant given. LLVM folds them anyway."""
        plain_keywords = {name: _plain(kind) for name, kind in keywords.items()}
        return super().get_call_template(tuple(map(_plain, args)), plain_keywords)


class _ToIR(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _IRLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _IRLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    _final_module: Any

    def _optimize_final_module(self) -> None:
        """Set the code aside for callers to link. Numba is left only the variables that it sets."""
        code = self._shared_module = self._final_module
        for function in code.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = binding.Linkage.linkonce_odr
        variables = [str(v) for v in code.global_variables if v.name.startswith(_NUMBAS_VARIABLES)]
        self._final_module = binding.parse_assembly("\n".join(variables))
        self._final_module.triple, self._final_module.data_layout = code.triple, code.data_layout


def _plain(kind: Any) -> Any:
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types([_plain(part) for part in kind])
    return types.unliteral(kind)
