"""Groups of arrays and numbers that kernels take by reference, through numba's extension API.

numba passes a tuple field by field, and an array is seven fields. For a workspace that is hundreds of arguments a call,
which are slow to compile and slow to pass. Its own `StructRef` needs reference counting, which inner functions lack.
"""

import struct
import zlib
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core.typing.templates import AttributeTemplate

from seedlex.runtime.plain_arrays import PlainArray, make_plain_array

_WORD = ir.IntType(64)
_WORD_BYTES = 8
_TYPES: dict[object, "_StructType"] = {}  # by layout, since numba takes longer to tell a type than a short call does


@dataclass(frozen=True)
class Struct:
    """Subclasses are frozen dataclasses of contiguous arrays, numbers and other structs.

    Kernels only read the fields. There, a negative index does not count from the end of a field's array or its slices.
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
    def _numba_type_(self) -> "_StructType":
        values = self._values()
        layout = type(self), *map(_layout, values.values())
        if layout not in _TYPES:
            members, place = [], 0
            for name, value in values.items():
                kind = numba.typeof(value)
                members.append((name, PlainArray.like(kind) if isinstance(kind, types.Array) else kind, place))
                place += len(_packed(value)) // _WORD_BYTES
            _TYPES[layout] = _StructType(type(self).__name__, tuple(members))
        return _TYPES[layout]


def _layout(value: Any) -> object:
    """All that a field's numba type depends on."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.writeable
    return value._numba_type_ if isinstance(value, Struct) else type(value)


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
    """In a kernel, a struct is a pointer to its words."""

    def __init__(self, name: str, members: tuple[tuple[str, Any, int], ...]) -> None:
        self.members = {member: (kind, place) for member, kind, place in members}
        super().__init__(f"{name}_{zlib.crc32(repr(members).encode()):x}")  # numba tells types apart by name


@extending.register_model(_StructType)
class _StructModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _StructType) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


@extending.infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _StructType

    def generic_resolve(self, kind: _StructType, name: str) -> Any:
        return kind.members[name][0] if name in kind.members else None


@extending.unbox(_StructType)  # type: ignore[untyped-decorator]
def _unbox(_: _StructType, python_object: Any, call: Any) -> Any:
    address = call.pyapi.object_getattr_string(python_object, "_address")
    words = call.builder.bitcast(call.pyapi.long_as_voidptr(address), _WORD.as_pointer())
    call.pyapi.decref(address)
    return extending.NativeValue(words, is_error=call.pyapi.c_api_error())


def _load(builder: Any, words: Any, place: int, loaded: Any) -> Any:
    value = builder.load(builder.bitcast(builder.gep(words, [_WORD(place)]), loaded.as_pointer()))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))  # so a loop need not read it again
    return value


@extending.lower_getattr_generic(_StructType)  # type: ignore[untyped-decorator]
def _field(context: Any, builder: Any, owner: _StructType, words: Any, name: str) -> Any:
    kind, place = owner.members[name]
    if isinstance(kind, _StructType):
        return builder.gep(words, [_WORD(place)])
    if isinstance(kind, types.Boolean):
        return builder.trunc(_load(builder, words, place, _WORD), ir.IntType(1))
    if not isinstance(kind, types.Array):
        return _load(builder, words, place, context.get_value_type(kind))
    shape = [_load(builder, words, place + 1 + axis, _WORD) for axis in range(kind.ndim)]
    data = _load(builder, words, place, context.get_data_type(kind.dtype).as_pointer())
    return make_plain_array(context, builder, kind, data, shape)
