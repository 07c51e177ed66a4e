"""Operations on many bytes at once, which numba does not expose.

Each function's body says what it does, and runs under NUMBA_DISABLE_JIT=1. Kernels get the LLVM instructions below.
What may overflow is unsigned, since numba lets LLVM assume that signed numbers never do.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending, types

from seedlex.runtime.arrays import Bytes, Flags
from seedlex.runtime.kernels import helper, int64

BLOCK = 64  # bytes, one for each bit of a mask
_MULTIPLIER = np.uint64(0x2545F4914F6CDD1D)


def flagged(array: Bytes, at: int, flags: int) -> Any:
    """A mask whose bit i is set where `array[at + i] & flags`, for one block."""
    return _as_mask(array[at : at + BLOCK] & flags != 0)


def equal_to(array: Bytes, at: int, byte: int) -> Any:
    """A mask whose bit i is set where `array[at + i] == byte`, for one block."""
    return _as_mask(array[at : at + BLOCK] == byte)


def _as_mask(bits: Flags) -> Any:
    return np.packbits(bits, bitorder="little").view(np.int64)[0]


def count_bits(mask: Any) -> int:
    return int(np.uint64(mask)).bit_count()


@helper
def lowest_bit(mask: Any) -> int:
    """The position of the lowest set bit, or 64."""
    return count_bits(~mask & _minus_one(mask))


@helper
def without_lowest_bit(mask: Any) -> Any:
    return mask & _minus_one(mask)


@helper
def _minus_one(mask: Any) -> Any:
    return int64(np.uint64(mask) - np.uint64(1))


@helper
def multiplicative_hash(key: Any) -> Any:
    """An unsigned number whose high bits depend on all of the key's."""
    return np.uint64(key) * _MULTIPLIER


def eight_bytes(array: Bytes, at: int) -> Any:
    """`array[at:at + 8]` as one integer."""
    return array[at : at + 8].view(np.int64)[0]


def copy_sixteen(source: Bytes, at: int, target: Bytes, to: int) -> None:
    target[to : to + 16] = source[at : at + 16]


_intrinsic = cast(Callable[[Callable[..., Any]], Callable[..., Any]], extending.intrinsic)
_BYTE = ir.IntType(8)
_WORD = ir.IntType(64)


@helper
def _address(array: Bytes, at: int, size: int) -> int:
    _ = array[at], array[at + size - 1]  # for NUMBA_BOUNDSCHECK; without it they compile to nothing
    return int64(array.ctypes.data) + at


def _load(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.inttoptr(address, kind.as_pointer()), align=1, typ=kind)


@_intrinsic
def _compare_block(_: Any, address: Any, kept: Any, byte: Any) -> Any:
    """A mask of the bytes that equal `byte` in the bits that are `kept`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(_BYTE, BLOCK)

        def repeated(value: Any) -> Any:
            first = builder.insert_element(vector(None), value, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), BLOCK)(None))

        block = builder.and_(_load(builder, arguments[0], vector), repeated(arguments[1]))
        return builder.bitcast(builder.icmp_unsigned("==", block, repeated(arguments[2])), _WORD)

    return types.int64(types.int64, types.uint8, types.uint8), generate


@_intrinsic
def _count_bits(_: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@_intrinsic
def _load_word(_: Any, address: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: _load(builder, arguments[0], _WORD)


@_intrinsic
def _move_sixteen(_: Any, source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _load(builder, arguments[0], ir.VectorType(_BYTE, 16))
        builder.store(block, builder.inttoptr(arguments[1], block.type.as_pointer()), align=1)

    return types.void(types.int64, types.int64), generate


def _compile_as(function: Callable[..., Any], body: Callable[..., Any]) -> None:
    extending.overload(function, strict=False)(lambda *arguments: body)


_compile_as(flagged, lambda array, at, flags: ~_compare_block(_address(array, at, BLOCK), flags, 0))
_compile_as(equal_to, lambda array, at, byte: _compare_block(_address(array, at, BLOCK), 0xFF, byte))
_compile_as(count_bits, lambda mask: _count_bits(mask))
_compile_as(eight_bytes, lambda array, at: _load_word(_address(array, at, 8)))
_compile_as(
    copy_sixteen, lambda source, at, target, to: _move_sixteen(_address(source, at, 16), _address(target, to, 16))
)
