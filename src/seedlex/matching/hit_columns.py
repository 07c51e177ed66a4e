"""From hits to the columns of a table, in one pass over them."""

from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from seedlex.runtime.arrays import Flags, Int64s, Records
from seedlex.runtime.kernels import bare_kernel
from seedlex.text.batches import buffers
from seedlex.text.excerpts import cut_bytes


class HitColumns(NamedTuple):
    doc: Int64s
    start: Int64s
    end: Int64s
    text: pl.Series
    row: pl.Series
    negated: Flags


@bare_kernel
def _spread(
    hits: Records, offsets: Int64s, places: Int64s, bounds: Int64s, rows: NDArray[np.uint32], negated: Flags
) -> None:
    for at in range(len(hits)):
        hit = hits[at]
        first = offsets[hit["doc"]]
        places[0, at], places[1, at], places[2, at] = hit["doc"], hit["start"], hit["end"]
        bounds[0, at], bounds[1, at] = first + hit["first_byte"], first + hit["last_byte"]
        rows[at], negated[at] = hit["row"], hit["negated"]


def hit_columns(texts: pa.LargeStringArray, hits: Records) -> HitColumns:
    (data, offsets), _ = buffers(texts)
    places, bounds = np.empty((3, len(hits)), np.int64), np.empty((2, len(hits)), np.int64)
    rows, negated = np.empty(len(hits), np.uint32), np.empty(len(hits), bool)
    _spread(hits, offsets, places, bounds, rows, negated)
    return HitColumns(places[0], places[1], places[2], cut_bytes(data, bounds[0], bounds[1]), pl.Series(rows), negated)
