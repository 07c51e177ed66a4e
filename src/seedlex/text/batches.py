"""Texts from any source, as a stream of Arrow batches."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.errors import InputError
from seedlex.runtime.forks import check_not_forked
from seedlex.runtime.progress import Progress, silent
from seedlex.tables.corpus import read_corpus
from seedlex.tables.kept import with_one_schema
from seedlex.tables.objects import column_of, is_column, records_table, table_of, with_index
from seedlex.tables.request import ReadMode, Request, Table, as_texts
from seedlex.text.arrow import to_arrow, to_polars
from seedlex.text.sentences import paragraphs_of

_BATCH_BYTES = 1_500_000  # what a thread takes at a time
_MOST_TEXTS = 50_000  # in a batch of very short ones
_OPENING_BYTES = 8_000_000  # of a stream, held back to settle its language
_FIRST_TEXTS = 256  # in the first batch of a list, whose texts are of unknown size
_FASTEST_GROWTH = 16  # times, from one batch of a list to the next


@dataclass(frozen=True)
class TextFile:
    """A corpus file, folder or zip archive, with the settings that a bare `Path` leaves at their defaults.

    Args:
        text_column: the column that holds the texts, if it is not evident.
        encoding: such as `cp1252`, for a file that is not UTF-8 and has no byte-order mark.
        read_as: `lines`, `paragraphs` or `whole` says what a text of a document is. `table` (with a header),
            `headless` or `unquoted` says that the file has columns.
    """

    path: str | os.PathLike[str]
    _: KW_ONLY
    text_column: str | None = None
    encoding: str | None = None
    read_as: ReadMode | None = None


Texts = Iterable[Any] | pl.DataFrame | pl.LazyFrame | os.PathLike[str] | TextFile
"""Strings, records, a dict of texts or of columns, a pandas, polars or Arrow column or table, or a corpus file."""


@dataclass(frozen=True)
class _TextTable:
    table: Any
    text_column: str


def with_text_column(texts: Any, name: str | None) -> Any:
    """Texts that are read from this column of their table or file."""
    if name is None:
        return texts
    if isinstance(texts, os.PathLike):
        return TextFile(texts, text_column=name)
    return replace(texts, text_column=name) if isinstance(texts, TextFile) else _TextTable(texts, str(name))


class Batch(NamedTuple):
    first: int  # the position of its first text in the input
    texts: pa.LargeStringArray
    columns: pl.DataFrame  # the id and the kept columns; it may have none


def as_list(names: str | Iterable[str]) -> list[str]:
    """One name or several, as a list."""
    return [names] if isinstance(names, str) else list(names)


def _list_batches(texts: Iterable[object]) -> Iterator[pa.LargeStringArray]:
    remaining, count = iter(texts), _FIRST_TEXTS
    while chunk := list(islice(remaining, count)):
        batch = to_arrow(chunk)
        yield batch
        count = min(count * _BATCH_BYTES // max(batch.nbytes, 1) + 1, count * _FASTEST_GROWTH, _MOST_TEXTS)


def _frame_batches(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    sizes = frame["text"].str.len_bytes().fill_null(0).cast(pl.Int64).to_numpy() + _BATCH_BYTES // _MOST_TEXTS
    cuts = [0, *np.flatnonzero(np.diff(sizes.cumsum() // _BATCH_BYTES)) + 1, len(frame)]
    for start, end in pairwise(cuts):
        yield frame.slice(int(start), int(end - start))


def _frames(texts: Any, request: Request, progress: Progress) -> Iterable[pl.DataFrame] | None:
    """The batches of a source that has columns or is one."""
    if isinstance(texts, os.PathLike):
        texts = TextFile(texts)
    if isinstance(texts, TextFile):
        return read_corpus(
            Path(texts.path),
            text_column=texts.text_column,
            keep=request.keep,
            encoding=texts.encoding,
            read_as=texts.read_as,
            split_paragraphs=paragraphs_of,
            progress=progress,
        )
    if table := table_of(with_index(texts, request.keep)):
        return _table_batches(table, request)
    if is_column(texts) and not (request.keep or request.text_column):
        column = as_texts(column_of(texts, holds_texts=True), "This column")
        return _frame_batches(pl.DataFrame({"text": column}))
    return None


def _table_batches(table: Table, request: Request) -> Iterator[pl.DataFrame]:
    for frame in with_one_schema(request.batches(table), table.owner):
        yield from _frame_batches(frame)


def _parts(texts: Any, keep: Sequence[str], progress: Progress) -> Iterator[tuple[pa.LargeStringArray, pl.DataFrame]]:
    """Each batch's texts and its other columns."""
    request = Request(keep=keep)
    if isinstance(texts, _TextTable):
        texts, request.text_column = texts.table, texts.text_column
    frames = _frames(texts, request, progress)
    if frames is None:
        try:
            remaining = iter(texts)
        except TypeError:
            raise InputError(f"Texts must be strings, a column, a table or a Path. Got {texts!r:.60}.") from None
        start = list(islice(remaining, 1))
        if start and isinstance(start[0], Mapping):
            frames = _table_batches(records_table(chain(start, remaining)), request)
        elif named := request.text_column or next(iter(keep), None):
            raise InputError(f"The column {named!r} needs a table or a corpus file, and these are bare texts.")
        else:
            return ((batch, pl.DataFrame()) for batch in _list_batches(chain(start, remaining)))
    dropped = [] if "text" in keep else ["text"]
    return ((to_arrow(frame["text"]), frame.drop(dropped)) for frame in frames)


def text_batches(texts: Texts, *, keep: Sequence[str] = (), progress: Progress = silent) -> Iterator[Batch]:
    """Batches of a few megabytes. There is always one, so that an empty input still gives a table with columns."""
    check_not_forked()
    if isinstance(texts, str | bytes):
        raise InputError(f"Got one string, {texts!r:.40}. For a file pass Path(name); for one text pass [text].")
    keep = list(dict.fromkeys(as_list(keep)))
    first, batch = 0, None
    for batch, columns in _parts(texts, keep, progress):
        yield Batch(first, batch, columns)
        first += len(batch)
    if batch is None:
        yield Batch(0, to_arrow([]), pl.DataFrame(schema=dict.fromkeys(keep, pl.String)))


def leading_batches(batches: Iterator[Batch], size: int) -> list[Batch]:
    """Take batches until they hold so many bytes."""
    taken, held = [], 0
    while held < size and (batch := next(batches, None)):
        taken.append(batch)
        held += batch.texts.nbytes
    return taken


def opening_texts(batches: Iterator[Batch]) -> tuple[pl.Series, Iterator[Batch]]:
    """The texts of the first megabytes, and all the batches again."""
    held = leading_batches(batches, _OPENING_BYTES)
    return pl.concat(to_polars(batch.texts) for batch in held), chain(held, batches)


def text_series(texts: Texts, *, progress: Progress = silent) -> pl.Series:
    """All the texts in memory, missing ones as null."""
    return pl.concat([pl.Series("text", batch.texts) for batch in text_batches(texts, progress=progress)])
