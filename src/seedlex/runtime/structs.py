"""Groups of arrays and numbers that kernels take by reference. This follows "Extending Numba" in numba's manual.

numba passes a tuple field by field, and an array is seven fields. For a workspace that is hundreds of arguments a call,
which are slow to compile and slow to pass. Its own `StructRef` would count references at each use of a field.
"""

import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types

_WORD = ir.IntType(64)
_WORD_BYTES = 8


@dataclass(frozen=True)
class Struct:
    """Subclasses are frozen dataclasses of contiguous arrays, numbers and other structs.

    In a kernel, a struct is a pointer to words that hold its numbers, and the addresses and shapes of its arrays.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self._values().values())  # addresses mean nothing in a copy

    def _values(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _words(self) -> Any:
        return np.frombuffer(b"".join(map(_packed, self._values().values())), np.int64)

    @cached_property
    def _address(self) -> int:
        return int(self._words.ctypes.data)

    @cached_property
    def _type(self) -> "_StructType":
        members, place = [], 0
        for name, value in self._values().items():
            members.append((name, _type_of(value), place))
            place += len(_packed(value)) // _WORD_BYTES
        return _struct_type(type(self).__name__, tuple(members))


@cache
def _array_type(dtype: np.dtype[Any], dimensions: int, is_writeable: bool) -> Any:
    """Kept, since numba takes a millisecond over an array of records."""
    return types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=not is_writeable)


def _type_of(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return _array_type(value.dtype, value.ndim, value.flags.writeable)
    return numba.typeof(value)


def _packed(value: Any) -> bytes:
    """A field as words: an array's address and shape, a struct's own words, or a number."""
    if isinstance(value, Struct):
        return bytes(value._words)
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise TypeError("The arrays of a struct must be contiguous.")
        return struct.pack(f"P{value.ndim}q", value.ctypes.data, *value.shape)
    return struct.pack("d" if isinstance(value, float) else "q", value)


class _StructType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, members: tuple[tuple[str, Any, int], ...]) -> None:
        self.members = {member: (kind, place) for member, kind, place in members}
        super().__init__(f"{name}_{zlib.crc32(repr(members).encode()):x}")  # numba tells types apart by name


@cache
def _struct_type(name: str, members: tuple[tuple[str, Any, int], ...]) -> _StructType:
    for member, _, _ in members:
        _define_attribute(member)
    return _StructType(name, members)


extending.register_model(_StructType)(extending.models.OpaqueModel)


@extending.typeof_impl.register(Struct)  # type: ignore[untyped-decorator]
def _typeof(value: Struct, _: object) -> _StructType:
    return value._type


@extending.unbox(_StructType)  # type: ignore[untyped-decorator]
def _unbox(_: _StructType, python_object: Any, call: Any) -> Any:
    address = call.pyapi.object_getattr_string(python_object, "_address")
    words = call.pyapi.long_as_voidptr(address)
    call.pyapi.decref(address)
    return extending.NativeValue(words, is_error=call.pyapi.c_api_error())


def _reader(kind: Any, place: int) -> Callable[[Any], Any]:
    """An intrinsic that reads a number, a pointer or an inner struct at a place among a struct's words."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.gep(arguments[0], [_WORD(place * _WORD_BYTES)])
        if isinstance(kind, _StructType):
            return pointer
        value = builder.load(builder.bitcast(pointer, context.get_value_type(kind).as_pointer()))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))  # so a loop need not read it again
        return value

    def read(_: Any, owner: Any) -> Any:
        return kind(owner), generate

    return extending.intrinsic(read)  # type: ignore[no-any-return]


@cache
def _define_attribute(name: str) -> None:
    def getter(owner: Any) -> Any:
        if name not in owner.members:
            return None
        kind, place = owner.members[name]
        if not isinstance(kind, types.Array):
            value = _reader(kind, place)
            return lambda owner: value(owner)
        data = _reader(types.CPointer(kind.dtype), place)
        shape = _reader(types.UniTuple(types.int64, kind.ndim), place + 1)
        return lambda owner: numba.carray(data(owner), shape(owner))

    extending.overload_attribute(_StructType, name, strict=False)(getter)
