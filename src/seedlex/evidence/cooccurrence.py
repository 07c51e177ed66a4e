"""How often words stand near each other, and how much more often than by chance."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from seedlex.errors import InputError, warn
from seedlex.evidence.function_words import is_content
from seedlex.progress import Progress, silent
from seedlex.text.batches import Texts
from seedlex.text.corpus import Corpus, Tokens
from seedlex.text.kernels import kernel

Ids = NDArray[np.int32]
COMMONEST = 2000


@kernel
def _count_rows(
    contexts: Ids, places: Ids, starts: NDArray[np.int64], offsets: Ids, columns: Ids, counts: Ids, tally: Ids
) -> NDArray[np.int64]:
    """Fill a CSR matrix row by row. Column -1, the last cell of `tally`, takes what is not counted."""
    ends = np.zeros_like(starts)
    filled = 0
    for row in range(len(starts) - 1):
        first = filled
        tally[-1] = 1
        for place in places[starts[row] : starts[row + 1]]:
            for offset in offsets:
                column = contexts[place + offset]
                columns[filled] = column
                filled += tally[column] == 0
                tally[column] += 1
        for cell in range(first, filled):
            counts[cell] = tally[columns[cell]]
            tally[columns[cell]] = 0
        ends[row + 1] = filled
    return ends


def spaced_out(tokens: Tokens, gap: int) -> NDArray[np.int32]:
    """Where each token stands once `gap` empty places lie before, between and after the texts."""
    gaps = gap * np.arange(1, len(tokens.bounds), dtype=np.int32)
    return np.arange(len(tokens.ids), dtype=np.int32) + np.repeat(gaps, np.diff(tokens.bounds))


def count_shard(tokens: Tokens, *, row_of: Ids, column_of: Ids, shape: tuple[int, int], offsets: Ids) -> csr_array:
    """`window_counts` for one shard. `row_of` and `column_of` give each token id's place in the matrix, or -1."""
    gap = int(np.abs(offsets).max())
    places = spaced_out(tokens, gap)
    contexts = np.full(len(places) + gap * len(tokens.bounds), -1, np.int32)
    contexts[places] = column_of[tokens.ids]
    rows = row_of[tokens.ids]
    counted = rows >= 0
    # Building a sparse matrix is a counting sort of the places by row.
    by_row = csr_array((counted[counted], (rows[counted], places[counted])), shape=(shape[0], len(contexts)))
    starts = by_row.indptr.astype(np.int64)
    room = int(np.minimum(np.diff(starts) * len(offsets), shape[1]).sum()) + 1
    columns, counts, tally = np.empty(room, np.int32), np.empty(room, np.int32), np.zeros(shape[1] + 1, np.int32)
    ends = _count_rows(contexts, by_row.indices.astype(np.int32), starts, offsets, columns, counts, tally)
    return csr_array((counts[: ends[-1]].astype(np.int64), columns[: ends[-1]].copy(), ends), shape=shape)


def positions(ids: ArrayLike, size: int) -> Ids:
    """For each of `size` token ids, its position among `ids`, or -1."""
    chosen = np.asarray(ids, np.int64)
    position = np.full(size, -1, np.int32)
    position[chosen] = np.arange(len(chosen))
    return position


def around(distance: int) -> list[int]:
    """The offsets of the tokens that lie at most `distance` away on either side."""
    return [*range(-distance, 0), *range(1, distance + 1)]


def window_counts(corpus: Corpus, rows: ArrayLike, columns: ArrayLike, *, offsets: Sequence[int]) -> csr_array:
    """Rows × columns, both distinct token ids: how often the column's token stands at one of `offsets` from the row's.

    `around(4)` is a window of four tokens each side, and `[-1]` the token before. No window crosses a text.
    """
    size, shape = len(corpus.vocabulary.tokens), (np.size(rows), np.size(columns))
    row_of, column_of, steps = positions(rows, size), positions(columns, size), np.array(offsets, np.int32)
    counts = csr_array(
        corpus.total(partial(count_shard, row_of=row_of, column_of=column_of, shape=shape, offsets=steps))
    )
    counts.sort_indices()
    return counts


def pointwise_information(joint: ArrayLike, first: ArrayLike, second: ArrayLike, total: float) -> NDArray[np.float64]:
    """log2(P(a, b) / (P(a) P(b))), from the count of the pair, the counts of its two sides, and that of all pairs."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.log2(np.multiply(joint, total, dtype=float) / np.multiply(first, second, dtype=float)))


def ppmi_matrix(counts: csr_array, *, smoothing: float = 1.0) -> csr_array:
    """The PPMI of a count matrix. A `smoothing` such as 0.75 is a power on the column totals, against rare contexts."""
    first, second = counts.sum(axis=1), counts.sum(axis=0).astype(float) ** smoothing
    values = pointwise_information(
        counts.data, np.repeat(first, np.diff(counts.indptr)), second[counts.indices], second.sum()
    )
    positive = np.maximum(values, 0).astype(np.float32)
    matrix = csr_array((positive, counts.indices.copy(), counts.indptr.copy()), shape=counts.shape)
    matrix.eliminate_zeros()
    return matrix
