"""Sums of rows of weights, with each row as one vector, which Numba does not manage by itself."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from klondike._engine.compile import Array, inlined

UNITS = 64
_ROW = ir.VectorType(ir.FloatType(), UNITS)
_FIRST = ir.Constant(ir.IntType(32), 0)
_EVERYWHERE_THE_FIRST = ir.Constant(ir.VectorType(ir.IntType(32), UNITS), None)


def _as_row(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return builder.bitcast(
        context.make_array(kind)(context, builder, array).data, _ROW.as_pointer()
    )


@intrinsic  # type: ignore[untyped-decorator]
def _add_row(_typing_context: Any, target: Any, source: Any, _times: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        to = _as_row(context, builder, target, arguments[0])
        more = builder.load(_as_row(context, builder, source, arguments[1]), align=4)
        times = builder.insert_element(ir.Constant(_ROW, None), arguments[2], _FIRST)
        times = builder.shuffle_vector(times, times, _EVERYWHERE_THE_FIRST)
        builder.store(
            builder.fadd(builder.load(to, align=4), builder.fmul(more, times)), to, align=4
        )

    return types.void(target, source, types.float32), emit


@inlined
def add_row(target: Array, source: Array, times: float) -> None:
    _add_row(target, source, np.float32(times))


def aligned(weights: Array) -> Array:
    """A float32 copy whose rows start on cache lines."""
    memory = np.empty(weights.size + 16, np.float32)
    copy = memory[-memory.ctypes.data // 4 % 16 :][: weights.size].reshape(weights.shape)
    copy[:] = weights
    return copy
