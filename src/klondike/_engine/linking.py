"""Link-time optimisation: a kernel that another calls is left as LLVM's IR until Python calls one.

Numba would optimise each kernel and make machine code of it, with all that it calls, so that the
deepest went through LLVM once for every layer above them.
"""

from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler, registry, types


class Entry(registry.CPUDispatcher):  # type: ignore[misc]
    """A kernel as Python calls it. Where a kernel names it, Numba finds `callee` in its place."""

    callee: "Callee"

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self.callee)


class Callee(registry.CPUDispatcher):  # type: ignore[misc]
    """A kernel as other kernels call it. It has no machine code, so Python must not."""

    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        options = options | {"no_cpython_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_ToIR)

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
    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for function in self._shared_module.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = binding.Linkage.linkonce_odr
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = binding.Linkage.available_externally  # so no code is made


def _plain(kind: Any) -> Any:
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types([_plain(part) for part in kind])
    return types.unliteral(kind)
