"""A sample of a corpus's raw texts that does not depend on their order, or on how the corpus is split."""

from collections.abc import Iterable

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.runtime.arrays import Int64s
from seedlex.runtime.bits import multiplicative_hash
from seedlex.runtime.kernels import int64, kernel
from seedlex.text.arrow import Buffers, buffers, to_arrow

SAMPLE_BYTES = 12_000_000  # about 2.5 million tokens
SET_ASIDE = 3  # one text in so many
TEXT, HASH = "#text", "#hash"  # names that no column of a user's has


@kernel
def _hashes(texts: Buffers) -> Int64s:
    hashes = np.empty(len(texts.offsets) - 1, np.int64)
    for text in range(len(hashes)):
        mixed = np.uint64(1)
        for byte in texts.data[texts.offsets[text] : texts.offsets[text + 1]]:
            mixed = multiplicative_hash(mixed ^ np.uint64(byte))
            mixed ^= mixed >> np.uint64(29)
        hashes[text] = int64(mixed)
    return hashes


def text_hashes(texts: pa.LargeStringArray | pl.Series) -> Int64s:
    """A number for each text that is the same on every machine, and in every release."""
    return _hashes(buffers(to_arrow(texts) if isinstance(texts, pl.Series) else texts)[0])


def is_set_aside(hashes: pl.Expr) -> pl.Expr:
    """The texts that may come up in the review page's random sample, and are better not learned from."""
    return hashes % SET_ASIDE == 0


def short_hashes(texts: pl.Series) -> list[str]:
    """Ten hexadecimal digits for each text, by which a run record names it."""
    return [f"{number >> 23:x}" for number in text_hashes(texts).tolist()]


def batch_sample(texts: pa.LargeStringArray, columns: pl.DataFrame) -> pl.DataFrame:
    """A batch's texts that are not empty, with their hashes and `columns`."""
    rows = pl.DataFrame([pl.Series(TEXT, texts), pl.Series(HASH, text_hashes(texts)), *columns])
    return rows.filter(pl.col(TEXT) != "").with_columns(pl.col(TEXT).str.head(SAMPLE_BYTES))


def merge_samples(samples: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The distinct rows with the lowest hashes, up to `SAMPLE_BYTES`. Those with a value in a column come first."""
    rows = pl.concat(samples, how="vertical_relaxed")
    carried = [name for name in rows.columns if name not in (TEXT, HASH)]
    values = [_as_text(rows[name]).alias(f"#value {place}") for place, name in enumerate(carried)]
    is_blank = pl.all_horizontal(True, *(pl.col(value.name).is_null() for value in values)).alias("#blank")
    keys = rows.select(HASH).with_columns(values).with_columns(is_blank).with_row_index("#row")
    order = ["#blank", HASH, *(value.name for value in values)]
    ranked = keys.unique(order).sort(order)["#row"]
    sizes = rows[TEXT].str.len_bytes().cast(pl.Int64).gather(ranked)
    return rows[ranked.filter(sizes.cum_sum() - sizes < SAMPLE_BYTES)]


def _as_text(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_nested():
        return cells.cast(pl.List(pl.String)).list.join(";")
    return (cells.fill_nan(None) if cells.dtype.is_float() else cells).cast(pl.String).replace("", None)
