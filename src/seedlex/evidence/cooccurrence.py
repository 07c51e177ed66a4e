"""How often words stand near each other, and how much more often than by chance."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from seedlex.errors import InputError, warn
from seedlex.evidence.phrases import IdRuns, join_phrases, number_terms, spaced_out
from seedlex.language import identify_language, is_content, language_code
from seedlex.runtime.arrays import Doubles, Int32s, Int64s
from seedlex.runtime.kernels import kernel
from seedlex.runtime.progress import Progress, silent
from seedlex.text.batches import Texts, as_list
from seedlex.text.corpus import UNKNOWN, Corpus, Tokens
from seedlex.text.sample import TEXT
from seedlex.text.words import term_keys

COMMONEST = 1000  # content words that are counted where no terms are given
WIDEST_WINDOW = 200  # tokens


@kernel
def _sort_by_row(ids: Int32s, row_of: Int32s, starts: Int64s, places: Int32s) -> None:
    """A counting sort of the places of the tokens that have a row. `starts` gets where each row's places begin."""
    for token in ids:
        starts[row_of[token] + 1] += row_of[token] >= 0
    for row in range(1, len(starts)):
        starts[row] += starts[row - 1]
    filled = starts.copy()
    for place in range(len(ids)):
        row = row_of[ids[place]]
        if row >= 0:
            places[filled[row]] = place
            filled[row] += 1


@kernel
def _count_rows(
    ids: Int32s,
    column_of: Int32s,
    places: Int32s,
    starts: Int64s,
    offsets: Int32s,
    shifts: Int32s,
    columns: Int32s,
    counts: Int32s,
    tally: Int32s,
) -> Int64s:
    """Fill a CSR matrix row by row. Each offset shifts its columns. Column -1 of `tally` takes what is not counted."""
    ends = np.zeros_like(starts)
    filled = 0
    for row in range(len(starts) - 1):
        first = filled
        tally[-1] = 1
        for place in places[starts[row] : starts[row + 1]]:
            for step in range(len(offsets)):
                column = column_of[ids[place + offsets[step]]]
                column += shifts[step] if column >= 0 else 0
                columns[filled] = column
                filled += tally[column] == 0
                tally[column] += 1
        for cell in range(first, filled):
            counts[cell] = tally[columns[cell]]
            tally[columns[cell]] = 0
        ends[row + 1] = filled
    return ends


def _count_shard(
    tokens: Tokens,
    *,
    row_of: Int32s,
    column_of: Int32s,
    shape: tuple[int, int],
    offsets: Int32s,
    shifts: Int32s,
    phrases: IdRuns,
) -> csr_array:
    filler = len(row_of) - 1
    ids = spaced_out(join_phrases(tokens, phrases, filler - len(phrases)), int(np.abs(offsets).max()), filler)
    starts, places = np.zeros(shape[0] + 1, np.int64), np.empty(len(ids), np.int32)
    _sort_by_row(ids, row_of, starts, places)
    room = int(np.minimum(np.diff(starts) * len(offsets), shape[1]).sum()) + 1
    columns, counts, tally = np.empty(room, np.int32), np.empty(room, np.int32), np.zeros(shape[1] + 1, np.int32)
    ends = _count_rows(ids, column_of, places, starts, offsets, shifts, columns, counts, tally)
    return csr_array((counts[: ends[-1]].astype(np.int64), columns[: ends[-1]].copy(), ends), shape=shape)


def positions(ids: ArrayLike, size: int) -> Int32s:
    """For each of `size` token ids, its position among `ids`, or -1. `UNKNOWN` is never counted."""
    chosen = np.asarray(ids, np.int64)
    position = np.full(size, -1, np.int32)
    position[chosen] = np.arange(len(chosen))
    position[UNKNOWN] = -1
    return position


def around(distance: int) -> list[int]:
    """The offsets of the tokens that lie at most `distance` away on either side."""
    return [*range(-distance, 0), *range(1, distance + 1)]


def window_counts(
    corpus: Corpus,
    rows: ArrayLike,
    columns: ArrayLike,
    *,
    offsets: Sequence[int],
    phrases: IdRuns = (),
    apart: bool = False,
) -> csr_array:
    """Rows × columns, both distinct token ids: how often the column's token stands at one of `offsets` from the row's.

    `around(4)` is a window of four tokens each side, and `[-1]` the token before. No window crosses a text.
    Each of `phrases` counts as one token, with ids that go on from the vocabulary's last.
    With `apart`, each offset has columns of its own, one block after another.
    """
    size = len(corpus.vocabulary.tokens) + len(phrases) + 1
    count = partial(
        _count_shard,
        row_of=positions(rows, size),
        column_of=positions(columns, size),
        shape=(np.size(rows), np.size(columns) * (len(offsets) if apart else 1)),
        offsets=np.array(offsets, np.int32),
        shifts=np.arange(len(offsets), dtype=np.int32) * (np.size(columns) if apart else 0),
        phrases=phrases,
    )
    counts = csr_array(corpus.total(count))
    counts.sort_indices()
    return counts


def window_offsets(window: int) -> list[int]:
    """The offsets at which two tokens fit in one window of `window` consecutive tokens."""
    if not 2 <= window <= WIDEST_WINDOW:
        raise InputError(f"A window holds 2 to {WIDEST_WINDOW} tokens, not {window}. The default is 20.")
    return around(window - 1)


def pointwise_information(joint: ArrayLike, first: ArrayLike, second: ArrayLike, total: float) -> Doubles:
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


def cooccurrence(
    texts: Texts | Corpus,
    terms: Iterable[str] | None = None,
    contexts: Iterable[str] | None = None,
    *,
    window: int = 20,
    language: str | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """Count how often each term and each context stand within `window` consecutive tokens of one text.

    Both may be words or phrases, and both default to the 1,000 commonest content words. The result has a row
    `term, context, count` for each pair that occurs.
    """
    offsets = window_offsets(window)
    language = None if language is None else language_code(language)
    corpus = Corpus.from_texts(texts, language=language, progress=progress)
    content = np.flatnonzero(is_content(corpus.vocabulary, language or identify_language(corpus.sample[TEXT])))
    commonest = [corpus.vocabulary.tokens[n] for n in content[:COMMONEST]]
    sides = [commonest if side is None else term_keys(as_list(side), language=language) for side in (terms, contexts)]
    asked = list(dict.fromkeys(sides[0] + sides[1]))
    ids, phrases = number_terms(corpus.vocabulary, asked)
    numbers = dict(zip(asked, ids, strict=True))
    if missing := [term for term in asked if numbers[term] == UNKNOWN]:
        warn("These terms are not in the corpus:", missing)
    rows, columns = ({term: numbers[term] for term in side} for side in sides)
    pairs = window_counts(corpus, [*rows.values()], [*columns.values()], offsets=offsets, phrases=phrases).tocoo()
    return pl.DataFrame(
        {
            "term": pl.Series(list(rows), dtype=pl.String).gather(pairs.row),
            "context": pl.Series(list(columns), dtype=pl.String).gather(pairs.col),
            "count": pairs.data,
        }
    )


def pmi(counts: pl.DataFrame) -> pl.DataFrame:
    """Add a column `pmi` to a table of `term, context, count`. All probabilities are shares of the table's total."""
    if missing := [name for name in ("term", "context", "count") if name not in counts.columns]:
        raise InputError(f"The counts lack the column {missing[0]!r}. Pass a table such as seedlex.cooccurrence gives.")
    count = pl.col("count")
    margins = counts.select(count, first=count.sum().over("term"), second=count.sum().over("context"))
    joint, first, second = (column.to_numpy() for column in margins)
    values = np.where(joint > 0, pointwise_information(joint, first, second, joint.sum()), -np.inf)
    return counts.with_columns(pmi=values)


def ppmi(counts: pl.DataFrame) -> pl.DataFrame:
    """Add a column `ppmi`, the larger of PMI and 0, to a table of `term, context, count`."""
    return counts.with_columns(ppmi=pmi(counts)["pmi"].clip(lower_bound=0))
