"""Texts from any source, as a stream of Arrow batches."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.errors import InputError, LimitError
from seedlex.progress import Progress, silent
from seedlex.tables.corpus import read_corpus, text_column_of
from seedlex.text.threads import claim_polars
from seedlex.text.unicode import Array

LONGEST_TEXT = 100_000_000
"""In bytes."""
_BATCH_BYTES = 1_500_000
_MOST_TEXTS = 50_000
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class TextFile:
    """A corpus file or folder, with the settings that a bare `Path` leaves at their defaults."""

    path: str | os.PathLike[str]
    _: KW_ONLY
    text_column: str | None = None
    encoding: str | None = None


Texts = Iterable[str | None] | pl.DataFrame | os.PathLike[str] | TextFile
"""Strings, a pandas, polars or Arrow column or table, or a corpus file."""


class Batch(NamedTuple):
    first: int  # the position of its first text in the input
    texts: pa.LargeStringArray
    columns: pl.DataFrame  # the id and the kept columns; it may have none


class Buffers(NamedTuple):
    """What kernels read: text n is the UTF-8 `data[offsets[n] : offsets[n + 1]]`."""

    data: Array
    offsets: Array


def as_list(names: str | Iterable[str]) -> list[str]:
    """One name or several, as a list."""
    return [names] if isinstance(names, str) else list(names)


def read_only(array: Array) -> Array:
    """Kernels compile once for read-only arrays, and would compile again for writable ones."""
    array.flags.writeable = False
    return array


def buffers(texts: pa.LargeStringArray) -> tuple[Buffers, int]:
    """A batch's memory, without a copy, and the size of its longest text. A missing text is empty."""
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer or bytes(8), np.int64)[texts.offset : texts.offset + len(texts) + 1]
    sizes = np.diff(offsets)
    if texts.null_count and sizes[~pl.Series(texts).is_not_null().to_numpy()].any():
        return buffers(to_arrow(pl.Series(texts).fill_null("")))  # Arrow lets a null keep stale bytes
    longest = int(sizes.max(initial=0))
    check_size(longest)
    return Buffers(read_only(np.frombuffer(data or b"", np.uint8)), read_only(offsets)), longest


def check_size(size: int) -> None:
    if size > LONGEST_TEXT:
        raise LimitError(f"A text has {size:,} bytes, and the limit is {LONGEST_TEXT:,}. Split it into paragraphs.")


def without_surrogates(text: str) -> str:
    """Half of a surrogate pair is not valid in UTF-8. Its replacement is one character too, so offsets hold."""
    return _SURROGATE.sub("\ufffd", text)


def _as_text(value: object) -> str | None:
    if isinstance(value, str):
        return without_surrogates(value)
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return None
    if isinstance(value, int | float | np.number):
        return str(value)  # a spreadsheet cell that holds only a number
    raise InputError(f"Texts must be strings, and one is a {type(value).__name__}: {value!r:.60}")


def to_arrow(texts: Sequence[object] | pl.Series) -> pa.LargeStringArray:
    if not isinstance(texts, pl.Series):
        try:
            texts = pl.Series(texts, dtype=pl.String)
        except (TypeError, ValueError):
            texts = pl.Series([_as_text(text) for text in texts], dtype=pl.String)
    return texts.to_arrow(compat_level=pl.CompatLevel.oldest())


def _list_batches(texts: Iterable[object]) -> Iterator[pa.LargeStringArray]:
    remaining, count = iter(texts), 256
    while chunk := list(islice(remaining, count)):
        batch = to_arrow(chunk)
        yield batch
        count = min(count * _BATCH_BYTES // max(batch.nbytes, 1) + 1, count * 16, _MOST_TEXTS)


def _frame_batches(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    sizes = frame["text"].str.len_bytes().fill_null(0).cast(pl.Int64).to_numpy() + _BATCH_BYTES // _MOST_TEXTS
    cuts = [0, *np.flatnonzero(np.diff(sizes.cumsum() // _BATCH_BYTES)) + 1, len(frame)]
    for start, end in pairwise(cuts):
        yield frame.slice(int(start), int(end - start))


def _column(values: Any) -> pl.Series:
    """A pandas, polars or Arrow column as a polars one, whatever its pandas index."""
    if not isinstance(values, pl.Series | pa.Array | pa.ChunkedArray):
        try:
            values = pa.array(values, from_pandas=True)
        except (pa.ArrowException, UnicodeError):
            values = to_arrow(list(values))
    return pl.Series(values)


def _text_column(values: Any) -> pl.Series:
    column = _column(values)
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object):
        raise InputError(f"Texts must be strings, and this column holds {column.dtype}.")
    return (column.fill_nan(None) if column.dtype.is_float() else column).cast(pl.String)


def _table(table: Any, keep: Sequence[str]) -> pl.DataFrame:
    names = {str(name): name for name in getattr(table, "column_names", None) or table.columns}
    carried = ["id", *keep] if "id" in names else keep
    sources = {name: text_column_of(list(names), name, "the table") for name in carried}
    sources["text"] = text_column_of(list(names), None, "the table")
    return pl.DataFrame(
        {name: (_text_column if name == "text" else _column)(table[names[source]]) for name, source in sources.items()}
    )


def _frames(texts: Any, keep: Sequence[str], progress: Progress) -> Iterable[pl.DataFrame] | None:
    """The batches of a source that has columns or is one."""
    if isinstance(texts, os.PathLike):
        texts = TextFile(texts)
    if isinstance(texts, TextFile):
        path = Path(texts.path)
        return read_corpus(path, text_column=texts.text_column, keep=keep, encoding=texts.encoding, progress=progress)
    if hasattr(type(texts), "columns"):
        return _frame_batches(_table(texts, keep))
    if keep:
        raise InputError(f"The column {keep[0]!r} needs a table or a corpus file, and these are bare texts.")
    if isinstance(texts, pl.Series | pa.Array | pa.ChunkedArray) or hasattr(texts, "iloc"):
        return _frame_batches(pl.DataFrame({"text": _text_column(texts)}))
    return None


def text_batches(texts: Texts, *, keep: Sequence[str] = (), progress: Progress = silent) -> Iterator[Batch]:
    """Batches of a few megabytes. There is always one, so that an empty input still gives a table with columns."""
    claim_polars()
    if isinstance(texts, str | bytes):
        raise InputError(f"Got one string, {texts!r:.40}. For a file pass Path(name); for one text pass [text].")
    keep = list(dict.fromkeys(as_list(keep)))
    frames = _frames(texts, keep, progress)
    if frames is None:
        parts = ((batch, pl.DataFrame()) for batch in _list_batches(texts))  # type: ignore[arg-type]
    else:
        dropped = [] if "text" in keep else ["text"]
        parts = ((to_arrow(frame["text"]), frame.drop(dropped)) for frame in frames)
    first, batch = 0, None
    for batch, columns in parts:
        yield Batch(first, batch, columns)
        first += len(batch)
    if batch is None:
        yield Batch(0, to_arrow([]), pl.DataFrame(schema=dict.fromkeys(keep, pl.String)))


def text_series(texts: Texts, *, progress: Progress = silent) -> pl.Series:
    """All the texts in memory, missing ones as null."""
    return pl.concat([pl.Series("text", batch.texts) for batch in text_batches(texts, progress=progress)])
