"""A batch of texts as an Arrow array, and the buffers of it that kernels read."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from seedlex.errors import LimitError
from seedlex.runtime.arrays import Bytes, Flags, Int64s
from seedlex.tables.values import text_cells

LONGEST_TEXT = 100_000_000
"""In bytes."""

Element = TypeVar("Element", bound=np.generic)


class Buffers(NamedTuple):
    """What kernels read: text n is the UTF-8 `data[offsets[n] : offsets[n + 1]]`."""

    data: Bytes
    offsets: Int64s


def read_only(array: NDArray[Element]) -> NDArray[Element]:
    """Kernels compile once for read-only arrays, and would compile again for writable ones."""
    array.flags.writeable = False
    return array


def buffers(texts: pa.LargeStringArray) -> tuple[Buffers, int]:
    """A batch's memory, without a copy, and the size of its longest text. A missing text is empty."""
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer or bytes(8), np.int64)[texts.offset : texts.offset + len(texts) + 1]
    sizes = np.diff(offsets)
    if texts.null_count and sizes[missing_texts(texts)].any():
        return buffers(to_arrow(to_polars(texts).fill_null("")))  # Arrow lets a null keep stale bytes
    longest = int(sizes.max(initial=0))
    check_size(longest)
    return Buffers(read_only(np.frombuffer(data or b"", np.uint8)), read_only(offsets)), longest


def check_size(size: int) -> None:
    if size > LONGEST_TEXT:
        raise LimitError(f"A text has {size:,} bytes, and the limit is {LONGEST_TEXT:,}. Split it into paragraphs.")


def to_arrow(texts: Sequence[object] | pl.Series) -> pa.LargeStringArray:
    column = texts if isinstance(texts, pl.Series) else text_cells(texts)
    return column.to_arrow(compat_level=pl.CompatLevel.oldest())


def to_polars(texts: pa.LargeStringArray) -> pl.Series:
    """Through Arrow's C interface. Given the array itself, polars would import pyarrow.compute, which is slow."""
    return pl.Series(SimpleNamespace(__arrow_c_array__=texts.__arrow_c_array__))


def missing_texts(texts: pa.LargeStringArray) -> Flags:
    return to_polars(texts).is_null().to_numpy() if texts.null_count else np.zeros(len(texts), bool)
