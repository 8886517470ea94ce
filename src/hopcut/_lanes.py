"""A numba type for ``LANES`` neighbouring channels of one row, held in vector registers.

A loop over a hundred channels is too short for the compiler's own vectoriser: its overlap checks
and scalar remainders cost more than the arithmetic. Lanes have ``+ - * / %`` among themselves and
with scalars. LLVM fits them to whatever registers the processor has.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_jitable, register_model

LANES = 32
SHORT_ROW = 16
GRAIN = 8
ROWS_AHEAD = 48
CACHE_LINE = 64


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int = LANES) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Lanes) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.count))


def _spread(builder: Any, scalar: Any, count: int = LANES) -> Any:
    blank = ir.VectorType(scalar.type, count)(None)
    first = builder.insert_element(blank, scalar, cgutils.int32_t(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(cgutils.int32_t, count)(None))


def _as_lanes(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """The arguments, with scalars spread over all lanes in the precision of the result."""
    dtype, count = signature.return_type.dtype, signature.return_type.count
    return [
        value
        if isinstance(kind, Lanes)
        else _spread(builder, context.cast(builder, value, kind, dtype), count)
        for kind, value in zip(signature.args, arguments, strict=True)
    ]


def _first_lanes(*kinds: Any) -> Lanes | None:
    return next((kind for kind in kinds if isinstance(kind, Lanes)), None)


def _call(builder: Any, name: str, result: Any, arguments: list[Any]) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _place(
    context: Any, builder: Any, signature: Any, arguments: Any, inside: bool = True
) -> tuple[Any, ...]:
    """For (matrix, row, channel): the address, whether all lanes lie in the row, and which do."""
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, arguments[0])
    row, channel = (
        context.cast(builder, arguments[at], signature.args[at], types.intp) for at in (1, 2)
    )
    checked = inside and context.enable_boundscheck
    address = cgutils.get_item_pointer(
        context, builder, kind, matrix, [row, channel], False, checked
    )
    pointer = builder.bitcast(address, context.get_value_type(Lanes(kind.dtype)).as_pointer())
    left = builder.sub(builder.extract_value(matrix.shape, 1), channel)
    numbers = ir.VectorType(cgutils.int32_t, LANES)(list(range(LANES)))
    mask = builder.icmp_signed("<", numbers, _spread(builder, builder.trunc(left, cgutils.int32_t)))
    return pointer, builder.icmp_signed(">=", left, left.type(LANES)), mask


def _is_matrix(kind: Any) -> bool:
    return isinstance(kind, types.Array) and (kind.ndim, kind.layout) == (2, "C")


@intrinsic
def load(_: Any, matrix: Any, row: Any, channel: Any) -> Any:
    """``matrix[row, channel : channel + LANES]``, with zeros past the end of the row."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, is_whole, mask = _place(context, builder, signature, arguments)
        vector = context.get_value_type(signature.return_type)
        result = cgutils.alloca_once(builder, vector)
        # Masked access is slow on older processors, so only the end of a row uses it.
        with builder.if_else(is_whole, likely=True) as (whole, partial):
            with whole:
                builder.store(builder.load(pointer, align=1), result)
            with partial:
                name = f"llvm.masked.load.v{LANES}f{matrix.dtype.bitwidth}.p0"
                inputs = [pointer, cgutils.int32_t(1), mask, vector(None)]
                builder.store(_call(builder, name, vector, inputs), result)
        return builder.load(result)

    return (Lanes(matrix.dtype)(matrix, row, channel), emit) if _is_matrix(matrix) else None


@intrinsic
def store(_: Any, matrix: Any, row: Any, channel: Any, value: Any) -> Any:
    """The reverse of ``load``. Lanes past the end of the row are dropped."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, is_whole, mask = _place(context, builder, signature, arguments)
        with builder.if_else(is_whole, likely=True) as (whole, partial):
            with whole:
                builder.store(arguments[3], pointer, align=1)
            with partial:
                _store_part(builder, arguments[3], pointer, mask, matrix.dtype.bitwidth)

    fits = _is_matrix(matrix) and value == Lanes(matrix.dtype)
    return (types.none(matrix, row, channel, value), emit) if fits else None


def _store_part(builder: Any, value: Any, pointer: Any, mask: Any, bits: int) -> None:
    """One masked store takes AMD's AVX2 as long as a dozen plain ones, so few are made."""
    first = builder.bitcast(pointer, ir.VectorType(value.type.element, GRAIN).as_pointer())
    for start in range(0, LANES, GRAIN):
        lanes = ir.VectorType(cgutils.int32_t, GRAIN)(list(range(start, start + GRAIN)))
        part, own = (builder.shuffle_vector(x, x, lanes) for x in (value, mask))
        place = builder.gep(first, [cgutils.int32_t(start // GRAIN)])
        begins, ends = (builder.extract_element(own, cgutils.int32_t(x)) for x in (0, GRAIN - 1))
        with builder.if_then(begins), builder.if_else(ends) as (whole, partial):
            with whole:
                builder.store(part, place, align=1)
            with partial:
                name = f"llvm.masked.store.v{GRAIN}f{bits}.p0"
                _call(builder, name, ir.VoidType(), [part, place, cgutils.int32_t(1), own])


@intrinsic
def load_row(_: Any, matrix: Any, row: Any) -> Any:
    """``matrix[row]``, of a matrix with exactly ``SHORT_ROW`` columns."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row(context, builder, signature, arguments), align=1)

    return (Lanes(matrix.dtype, SHORT_ROW)(matrix, row), emit) if _is_matrix(matrix) else None


@intrinsic
def store_row(_: Any, matrix: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row(context, builder, signature, arguments), align=1)

    fits = _is_matrix(matrix) and value == Lanes(matrix.dtype, SHORT_ROW)
    return (types.none(matrix, row, value), emit) if fits else None


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    vector = context.get_value_type(Lanes(kind.dtype, SHORT_ROW))
    first = context.make_array(kind)(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(first, vector.as_pointer()), [row])


@intrinsic
def read_ahead(_: Any, matrix: Any, row: Any, channel: Any) -> Any:
    """Start fetching the lanes ``ROWS_AHEAD`` rows further on. Past the end, nothing happens.

    Neighbours are read in no order that the processor could foresee, but they lie near the node.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        later = builder.add(arguments[1], arguments[1].type(ROWS_AHEAD))
        place = arguments[0], later, arguments[2]
        pointer, _, _ = _place(context, builder, signature, place, inside=False)
        first = builder.bitcast(pointer, cgutils.voidptr_t)
        for offset in range(0, LANES * matrix.dtype.bitwidth // 8, CACHE_LINE):
            line = builder.gep(first, [cgutils.int32_t(offset)])
            hints = map(cgutils.int32_t, (0, 3, 1))  # to be read, to be kept, data
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), [line, *hints])

    return (types.none(matrix, row, channel), emit) if _is_matrix(matrix) else None


@register_jitable(forceinline=True)
def accumulate(matrix: Any, row: int, channel: int, value: Any) -> None:
    store(matrix, row, channel, load(matrix, row, channel) + value)


@intrinsic
def zeros(_: Any, like: Any) -> Any:
    """Zeros in the precision of the array ``like``."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_value_type(signature.return_type)(None)

    return Lanes(like.dtype)(like), emit


@intrinsic
def where_less(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """``np.where(left < right, then, otherwise)``"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        a, b, *choices = _as_lanes(context, builder, signature, arguments)
        return builder.select(builder.fcmp_ordered("<", a, b), *choices)

    kind = _first_lanes(left, right)
    return kind and (kind(left, right, then, otherwise), emit)


@intrinsic
def power_of_two(_: Any, whole: Any) -> Any:
    """2^whole, for float32 lanes that hold whole numbers from -126 to 127."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        integers = ir.VectorType(cgutils.int32_t, LANES)
        biased = builder.add(builder.fptosi(arguments[0], integers), integers([127] * LANES))
        return builder.bitcast(builder.shl(biased, integers([23] * LANES)), arguments[0].type)

    return whole(whole), emit


def _lane_by_lane(names: dict[int, str]) -> Any:
    """A function of one number, named for each precision, applied to every lane."""

    @intrinsic
    def function(_: Any, x: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            name, (result,) = names[x.dtype.bitwidth], arguments
            if name.startswith("llvm."):
                return _call(builder, name, result.type, [result])
            for lane in map(cgutils.int32_t, range(LANES)):
                value = builder.extract_element(result, lane)
                value = _call(builder, name, value.type, [value])
                result = builder.insert_element(result, value, lane)
            return result

        return x(x), emit

    return function


magnitude, nearest_whole = (
    _lane_by_lane({bits: f"llvm.{name}.v{LANES}f{bits}" for bits in (32, 64)})
    for name in ("fabs", "rint")
)
exp, erfc = (_lane_by_lane({32: f"{name}f", 64: name}) for name in ("exp", "erfc"))


def _define(operations: list[Any], on_floats: str, on_integers: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            operands = _as_lanes(context, builder, signature, arguments)
            if signature.return_type.dtype in types.integer_domain:
                return getattr(builder, on_integers)(*operands)
            # Fused multiply-add is the only liberty: NaN and infinity must still come through.
            return getattr(builder, on_floats)(*operands, flags=["contract"])

        kind = _first_lanes(left, right)
        return kind and (kind(left, right), emit)

    def choose(left, right):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        return _first_lanes(left, right) and (lambda left, right: apply(left, right))

    for operation in operations:
        overload(operation, jit_options={"forceinline": True})(choose)


_define([operator.add, operator.iadd], "fadd", "add")
_define([operator.sub], "fsub", "sub")
_define([operator.mul], "fmul", "mul")
_define([operator.truediv], "fdiv", "sdiv")
_define([operator.mod], "frem", "srem")
