"""A numba type for contiguous arrays whose indexes never count from the end. It honours NUMBA_BOUNDSCHECK.

Indexing one takes three instructions to compile in place of forty, and no test of the index's sign when it runs.
"""

import operator
from typing import Any

from numba import extending, types
from numba.core import cgutils
from numba.np.numpy_support import as_dtype


class PlainArray(types.Array):  # type: ignore[misc]
    @classmethod
    def like(cls, array: Any) -> "PlainArray":
        return cls(array.dtype, array.ndim, "C", readonly=not array.mutable, name=f"plain {array.name}")

    def copy(self, *arguments: Any, **changes: Any) -> Any:
        """The type of a view, such as a slice."""
        view = super().copy(*arguments, **changes)
        return self.like(view) if view.layout == "C" else view


extending.register_model(PlainArray)(extending.models.ArrayModel)


def _place(context: Any, kind: PlainArray, name: str) -> int:
    return int(context.data_model_manager[kind].get_field_position(name))


def make_plain_array(context: Any, builder: Any, kind: PlainArray, data: Any, shape: list[Any]) -> Any:
    """An array over memory that somebody else keeps alive."""
    size, stride = shape[-1], shape[-1].type(as_dtype(kind.dtype).itemsize)
    array = builder.insert_value(context.get_constant_null(kind), data, _place(context, kind, "data"))
    array = builder.insert_value(array, stride, _place(context, kind, "itemsize"))
    for axis in reversed(range(kind.ndim)):
        array = builder.insert_value(array, shape[axis], [_place(context, kind, "shape"), axis])
        array = builder.insert_value(array, stride, [_place(context, kind, "strides"), axis])
        if axis:
            size, stride = builder.mul(size, shape[axis - 1]), builder.mul(stride, shape[axis])
    return builder.insert_value(array, size, _place(context, kind, "nitems"))


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """To the element of an array at an integer, or at a tuple of them."""
    (kind, index_kind), (array, index) = signature.args[:2], arguments[:2]
    indexes = [(index_kind, index)]
    if isinstance(index_kind, types.BaseTuple):
        indexes = list(zip(index_kind, cgutils.unpack_tuple(builder, index), strict=True))
    if len(indexes) != kind.ndim:
        raise TypeError(f"{kind} takes an index for each axis")
    offset = None
    for axis, (own_kind, value) in enumerate(indexes):
        value = context.cast(builder, value, own_kind, types.intp)
        size = builder.extract_value(array, [_place(context, kind, "shape"), axis])
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, value, size)
        offset = value if offset is None else builder.add(builder.mul(offset, size), value)
    return builder.gep(builder.extract_value(array, _place(context, kind, "data")), [offset], inbounds=True)


@extending.lower_builtin(operator.getitem, PlainArray, types.Integer)  # type: ignore[untyped-decorator]
@extending.lower_builtin(operator.getitem, PlainArray, types.BaseTuple)  # type: ignore[untyped-decorator]
def _get(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.unpack_value(builder, signature.args[0].dtype, _pointer(context, builder, signature, arguments))


@extending.lower_builtin(operator.setitem, PlainArray, types.Integer, types.Any)  # type: ignore[untyped-decorator]
@extending.lower_builtin(operator.setitem, PlainArray, types.BaseTuple, types.Any)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, _, given = signature.args
    value = context.cast(builder, arguments[2], given, kind.dtype)
    context.pack_value(builder, kind.dtype, value, _pointer(context, builder, signature, arguments))
    return context.get_dummy_value()
