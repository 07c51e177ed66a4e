"""Machine operations that numba does not expose, as portable LLVM. They honour NUMBA_BOUNDSCHECK."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

_as_intrinsic = cast(Callable[[Callable[..., Any]], Callable[..., Any]], intrinsic)


def _pointer(context: Any, builder: Any, kind: Any, arguments: Any, pointee: Any, size: int) -> Any:
    """To so many bytes of an array, at an offset."""
    array = context.make_array(kind)(context, builder, arguments[0])
    if context.enable_boundscheck:
        for edge in (0, size - 1):
            cgutils.do_boundscheck(context, builder, builder.add(arguments[1], arguments[1].type(edge)), array.nitems)
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), pointee.as_pointer())


def _load(context: Any, builder: Any, signature: Any, arguments: Any, loaded: Any, size: int) -> Any:
    return builder.load(_pointer(context, builder, signature.args[0], arguments, loaded, size), align=1, typ=loaded)


@_as_intrinsic
def eight_bytes(_: Any, array: Any, at: Any) -> Any:
    """`array[at:at + 8]` as one integer."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _load(context, builder, signature, arguments, ir.IntType(64), 8)

    return types.int64(array, types.int64), generate


@_as_intrinsic
def copy_sixteen(_: Any, source: Any, at: Any, target: Any, to: Any) -> Any:
    """`target[to:to + 16] = source[at:at + 16]`"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _load(context, builder, signature, arguments, ir.VectorType(ir.IntType(8), 16), 16)
        builder.store(block, _pointer(context, builder, target, arguments[2:], block.type, 16), align=1)

    return types.void(source, types.int64, target, types.int64), generate


def _block_and_byte(context: Any, builder: Any, signature: Any, arguments: Any) -> tuple[Any, Any]:
    """Vectors of the 64 bytes at an offset, and of the last argument 64 times."""
    vector = ir.VectorType(ir.IntType(8), 64)
    first = builder.insert_element(vector(None), arguments[2], ir.IntType(32)(0))
    spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 64)(None))
    return _load(context, builder, signature, arguments, vector, 64), spread


@_as_intrinsic
def flagged(_: Any, array: Any, at: Any, flags: Any) -> Any:
    """An integer whose bit i is set where `array[at + i] & flags`, for 64 bytes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block, spread = _block_and_byte(context, builder, signature, arguments)
        is_set = builder.icmp_unsigned("!=", builder.and_(block, spread), block.type(None))
        return builder.bitcast(is_set, ir.IntType(64))

    return types.int64(array, types.int64, types.uint8), generate


@_as_intrinsic
def equal_to(_: Any, array: Any, at: Any, byte: Any) -> Any:
    """An integer whose bit i is set where `array[at + i] == byte`, for 64 bytes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block, spread = _block_and_byte(context, builder, signature, arguments)
        return builder.bitcast(builder.icmp_unsigned("==", block, spread), ir.IntType(64))

    return types.int64(array, types.int64, types.uint8), generate


@_as_intrinsic
def count_bits(_: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@_as_intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    """The position of the lowest set bit, or 64."""
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.cttz(
        arguments[0], cgutils.false_bit
    )
