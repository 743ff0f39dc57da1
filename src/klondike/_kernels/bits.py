"""Sets held as the bits of a non-negative int64."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from klondike._kernels.compile import Array, inlined


def _instruction(name: str) -> Any:
    """One of LLVM's bit-counting instructions, which Numba does not offer."""

    def typed(_typing_context: Any, _bits: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            zero_is_undefined = [] if name == "ctpop" else [context.get_constant(types.bool, False)]
            return getattr(builder, name)(*arguments, *zero_is_undefined)

        return types.int64(types.int64), emit

    return intrinsic(typed)


_trailing_zeros = _instruction("cttz")
_leading_zeros = _instruction("ctlz")
_population = _instruction("ctpop")


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_typing_context: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        address = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(address, cgutils.voidptr_t)
        for_reading_soon = [cgutils.int32_t(flag) for flag in (0, 3, 1)]
        signature = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [address, *for_reading_soon])

    return types.void(array), emit


@inlined
def prefetch(array: Array) -> None:
    """A hint that the array's start is about to be read."""
    _prefetch(array)


@inlined
def widened(number: Any) -> int:
    """As an int64. A kernel is compiled all over again for each narrower type that it is given."""
    return int(np.int64(number))


@inlined
def lowest(bits: int) -> int:
    return int(_trailing_zeros(bits))


@inlined
def highest(bits: int) -> int:
    return 63 - int(_leading_zeros(bits))


@inlined
def without_lowest(bits: int) -> int:
    return bits & bits - 1


@inlined
def count(bits: int) -> int:
    return int(_population(bits))


@inlined
def union_of(sets: Array, chosen: int) -> int:
    """The union of the sets whose index is among the chosen."""
    union = 0
    while chosen:
        union |= sets[lowest(chosen)]
        chosen = without_lowest(chosen)
    return union


@inlined
def scramble(value: int | np.uint64) -> np.uint64:
    """Spread every bit over all 64: the output step of Vigna's SplitMix64."""
    mixed = np.uint64(value)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))
