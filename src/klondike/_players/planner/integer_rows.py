"""Rows of whole numbers as vectors. A processor takes twice as many short ones at once as floats.

A sum of short rows, of 16 bits, stops at the end of their range. Every processor rounds alike.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from klondike._players.planner.rows import (
    CHANNELS,
    ROW,
    Row,
    address_of,
    loader,
    operation,
    row_type,
    storer,
)

ONE = 2**15  # as a factor
MATRIX_BITS = 10  # the binary places of a matrix's entries

_SHORT, _LONG = ir.IntType(16), ir.IntType(32)
_SHORTS, _LONGS = ir.VectorType(_SHORT, CHANNELS), ir.VectorType(_LONG, CHANNELS)
_SHORT_ROW, _LONG_ROW = row_type("ShortRow", _SHORTS), row_type("LongRow", _LONGS)
_PAIR, _TWO_ROWS = ir.VectorType(_LONG, 1), ir.VectorType(_SHORT, 2 * CHANNELS)
_HALVES = range(CHANNELS // 2), range(CHANNELS // 2, CHANNELS)


def _lanes(builder: Any, lanes: range, *rows: Any) -> Any:
    chosen = ir.VectorType(_LONG, len(lanes))(list(lanes))
    return builder.shuffle_vector(rows[0], rows[-1], chosen)


def _call(builder: Any, name: str, *rows: Any) -> Any:
    kind = ir.FunctionType(rows[0].type, [row.type for row in rows])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), rows)


def _long_product(builder: Any, *rows: Any) -> Any:
    longs = ir.VectorType(_LONG, rows[0].type.count)
    return builder.mul(*(builder.sext(row, longs) for row in rows))


@intrinsic  # type: ignore[untyped-decorator]
def scaled(_typing_context: Any, _row: Any, _factors: Any) -> Any:
    """`row * factors / ONE`, rounded. LLVM does not find x86's instruction for it by itself."""

    def emit(context: Any, builder: Any, _signature: Any, rows: Any) -> Any:
        if "+avx2" in context.codegen().magic_tuple()[-1]:
            halves = ([_lanes(builder, half, row) for row in rows] for half in _HALVES)
            products = (_call(builder, "x86.avx2.pmul.hr.sw", *half) for half in halves)
            return _lanes(builder, range(CHANNELS), *products)
        rounded = builder.add(_long_product(builder, *rows), _LONGS(ONE // 2))
        return builder.trunc(builder.ashr(rounded, _LONGS(15)), _SHORTS)

    return _SHORT_ROW(_SHORT_ROW, _SHORT_ROW), emit


@intrinsic  # type: ignore[untyped-decorator]
def two_terms(_typing_context: Any, pair: Any, rows: Any) -> Any:
    """Each of two numbers times its row of a matrix, summed. The two rows are interleaved."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        two, two_rows = (
            builder.load(address_of(context, builder, kind, array, unit), align=2)
            for kind, array, unit in zip((pair, rows), arguments, (_PAIR, _TWO_ROWS), strict=True)
        )
        twos = builder.bitcast(builder.shuffle_vector(two, two, _LONGS(0)), _TWO_ROWS)
        terms = _long_product(builder, twos, two_rows)
        return builder.add(*(_lanes(builder, range(odd, 2 * CHANNELS, 2), terms) for odd in (0, 1)))

    return _LONG_ROW(pair, rows), emit


def _plus(builder: Any, *rows: Any) -> Any:
    return _call(builder, f"sadd.sat.v{CHANNELS}i16", *rows)


def _at_least(builder: Any, row: Any, least: int = 0) -> Any:
    return _call(builder, f"smax.v{CHANNELS}{row.type.element}", row, row.type(least))


def _shortened(builder: Any, row: Any) -> Any:
    row = _call(builder, f"smin.v{CHANNELS}i32", _at_least(builder, row, -ONE), _LONGS(ONE - 1))
    return builder.trunc(row, _SHORTS)


def _second_half(builder: Any, row: Any) -> Any:
    halves = _lanes(builder, _HALVES[0], _SHORTS(0)), _lanes(builder, _HALVES[1], row)
    return _lanes(builder, range(CHANNELS), *halves)


_ON_SHORTS = _SHORT_ROW(_SHORT_ROW)
load_short, store_short = loader(_SHORT_ROW), storer(_SHORT_ROW)
short_zeros = operation(_SHORT_ROW(), lambda _builder: _SHORTS(0))
plus: Callable[[Row, Row], Row] = operation(_SHORT_ROW(_SHORT_ROW, _SHORT_ROW), _plus)
short_relu = operation(_ON_SHORTS, _at_least)
second_half: Callable[[Row], Row] = operation(_ON_SHORTS, _second_half)  # with zeros for the first
lengthened = operation(_LONG_ROW(_SHORT_ROW), lambda builder, row: builder.sext(row, _LONGS))

load_long, store_long = loader(_LONG_ROW), storer(_LONG_ROW)
long_zeros = operation(_LONG_ROW(), lambda _builder: _LONGS(0))
long_plus = operation(_LONG_ROW(_LONG_ROW, _LONG_ROW), ir.IRBuilder.add)
long_relu = operation(_LONG_ROW(_LONG_ROW), _at_least)
unscaled = operation(
    _LONG_ROW(_LONG_ROW), lambda builder, row: builder.ashr(row, _LONGS(MATRIX_BITS))
)
shortened = operation(_SHORT_ROW(_LONG_ROW), _shortened)
as_floats = operation(ROW(_LONG_ROW), lambda builder, row: builder.sitofp(row, ROW.vector))
