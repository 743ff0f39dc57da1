"""A row of the network as one vector, which Numba does not manage by itself.

Every operation is rounded exactly, lane by lane, so no processor's vector width changes a result.
One with no fused multiply-add gets the same from the C library, far more slowly.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from klondike._kernels.compile import Array, Struct, inlined

CHANNELS = 32
_VECTOR = ir.VectorType(ir.FloatType(), CHANNELS)
_CACHE_LINE = 64


class Row(Protocol):
    def __add__(self, other: "Row") -> "Row": ...
    def __mul__(self, other: "Row") -> "Row": ...


class _RowType(types.Type):  # type: ignore[misc]
    vector: Any


register_model(_RowType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def row_type(name: str, vector: Any) -> Any:
    kind = _RowType(name)
    kind.vector = vector
    return kind


ROW = row_type("Row", _VECTOR)


def address_of(context: Any, builder: Any, kind: Any, array: Any, unit: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(data, unit.as_pointer())


def loader(row: Any) -> Any:
    def typed(_typing_context: Any, array: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return builder.load(
                address_of(context, builder, array, arguments[0], row.vector), align=2
            )

        return row(array), emit

    return intrinsic(typed)


def storer(row: Any) -> Any:
    def typed(_typing_context: Any, array: Any, _row: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
            address = address_of(context, builder, array, arguments[0], row.vector)
            builder.store(arguments[1], address, align=2)

        return types.void(array, row), emit

    return intrinsic(typed)


def operation(signature: Any, instructions: Callable[..., Any]) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return instructions(builder, *arguments)

    typed = {
        0: lambda _context: (signature, emit),
        1: lambda _context, _a: (signature, emit),
        2: lambda _context, _a, _b: (signature, emit),
        3: lambda _context, _a, _b, _c: (signature, emit),
    }
    return intrinsic(typed[len(signature.args)])


def _broadcast(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), number, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, CHANNELS)(None))


def _fma(builder: Any, *rows: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
    name = f"llvm.fma.v{CHANNELS}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), rows)


def _where_positive(builder: Any, test: Any, row: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, _VECTOR(None)), row, _VECTOR(None))


load, store = loader(ROW), storer(ROW)
broadcast = operation(ROW(types.float32), _broadcast)
fma: Callable[[Row, Row, Row], Row] = operation(ROW(ROW, ROW, ROW), _fma)  # a * b + c
# The second row where the first is positive, and 0 elsewhere.
where_positive: Callable[[Row, Row], Row] = operation(ROW(ROW, ROW), _where_positive)
_plus = operation(ROW(ROW, ROW), ir.IRBuilder.fadd)
_times = operation(ROW(ROW, ROW), ir.IRBuilder.fmul)
overload(operator.add)(lambda a, b: (lambda a, b: _plus(a, b)) if a == b == ROW else None)
overload(operator.mul)(lambda a, b: (lambda a, b: _times(a, b)) if a == b == ROW else None)


@inlined
def add_to(array: Array, row: Row) -> None:
    store(array, load(array) + row)


@inlined
def two_products(left: Array, first: int, right: Array, start: int, end: int) -> tuple[Row, Row]:
    """Two rows of `left[:, start:end] @ right[start:end]`. One alone leaves the processor idle."""
    one = other = broadcast(0)
    for inner in range(np.uint64(start), np.uint64(end)):
        row = load(right[inner])
        one = fma(broadcast(left[first, inner]), row, one)
        other = fma(broadcast(left[first + 1, inner]), row, other)
    return one, other


def aligned(struct: type[Struct]) -> Any:
    """A new one, whose rows start on cache lines."""
    size = struct.dtype().itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(struct.dtype()).view(np.recarray)[0]


def flat(weights: Struct) -> Array:
    """All its numbers, as one array that shares their memory."""
    return np.asarray(weights).reshape(1).view(np.float32)
