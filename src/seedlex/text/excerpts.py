"""Cut many pieces out of a batch of texts at once."""

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.runtime.arrays import Bytes, Int64s, Integers
from seedlex.runtime.bits import copy_sixteen
from seedlex.runtime.kernels import kernel
from seedlex.text.arrow import buffers, to_polars
from seedlex.text.encoding import encode, word_flags

DOC_SHIFT = 32  # bits; an offset that is led by its text's number sorts across the batch


@kernel
def _copy_pieces(data: Bytes, starts: Integers, offsets: Int64s, out: Bytes) -> None:
    for piece in range(len(starts)):
        start, to, size = starts[piece], offsets[piece], offsets[piece + 1] - offsets[piece]
        # Most pieces are short, and a copy that stopped at the right place would be mispredicted.
        if size <= 16 and start + 16 <= len(data) and to + 16 <= len(out):
            copy_sixteen(data, start, out, to)
        else:
            source, target = data[start:], out[to : to + size]
            for at in range(len(target)):
                target[at] = source[at]


def cut_bytes(data: Bytes, starts: Integers, ends: Integers) -> pl.Series:
    """The strings `data[start:end]`."""
    offsets = np.zeros(len(starts) + 1, np.int64)
    np.cumsum(ends - starts, out=offsets[1:])
    out = np.empty(offsets[-1], np.uint8)
    _copy_pieces(data, starts, offsets, out)
    return to_polars(pa.LargeStringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(out)))


def excerpts(texts: pa.LargeStringArray, docs: Integers, starts: Integers, ends: Integers) -> pl.Series:
    """The strings `texts[doc][start:end]`, for offsets in characters that lie within their texts."""
    (data, offsets), _ = buffers(texts)
    byte_of = np.append(np.flatnonzero(data[offsets[0] : offsets[-1]] & 0xC0 != 0x80) + offsets[0], offsets[-1])
    first = np.searchsorted(byte_of, offsets)[docs]
    return cut_bytes(data, byte_of[first + starts], byte_of[first + ends])


def surroundings(
    texts: pa.LargeStringArray, docs: Integers, starts: Integers, ends: Integers, words: int
) -> tuple[pl.Series, pl.Series]:
    """The text of so many words before and after each span, with the punctuation among them."""
    encoded, _ = encode(texts)
    is_word = word_flags(encoded)
    # A neighbour in another text clips to this one.
    word_docs = np.repeat(np.arange(len(texts)), np.diff(encoded.bounds))[is_word] << DOC_SHIFT
    word_starts = np.concatenate([[-1], word_docs + encoded.spans[is_word, 0]])
    word_ends = np.concatenate([word_docs + encoded.spans[is_word, 1], [len(texts) << DOC_SHIFT]])
    base, words = docs.astype(np.int64) << DOC_SHIFT, min(words, len(word_starts))
    lengths = to_polars(texts).str.len_chars().fill_null(0).to_numpy()[docs]
    left = word_starts.take(np.searchsorted(word_starts, base + starts) - words, mode="clip") - base
    right = word_ends.take(np.searchsorted(word_ends, base + ends, "right") + words - 1, mode="clip") - base
    before, after = excerpts(texts, docs, left.clip(0), starts), excerpts(texts, docs, ends, np.minimum(right, lengths))
    return before.str.strip_chars(), after.str.strip_chars()
