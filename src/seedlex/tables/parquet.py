"""Parquet files, a few megabytes at a time."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.errors import InputError, LimitError
from seedlex.runtime.progress import Progress, silent
from seedlex.tables.delimited import check_cells
from seedlex.tables.streams import BLOCK_BYTES, MAX_FILE_BYTES, MB, File, capped, raw_blocks

_LEAST_ROW_BYTES = 256  # so that a batch of tiny rows has no more than some thousands
_MEASURED_ROWS = 8


@contextmanager
def _opened(path: File) -> Iterator[Any]:
    import pyarrow as pa
    from pyarrow import parquet

    is_packed = not isinstance(path, Path) or path.suffix.lower() == ".gz"
    try:
        with (
            io.BytesIO(b"".join(capped(raw_blocks(path), path)))
            if is_packed
            else pa.OSFile(os.fsencode(str(path))) as source,
            parquet.ParquetFile(source, buffer_size=MB, pre_buffer=False) as file,
        ):
            yield file
    except (pa.ArrowException, OSError, UnicodeError, pl.exceptions.PolarsError) as error:
        raise InputError(f"Cannot read {path} as Parquet: {error}") from error


def column_names(path: File) -> list[str]:
    with _opened(path) as file:
        return list(file.schema_arrow.names)


def first_cells(path: File, count: int, name: str) -> list[object]:
    with _opened(path) as file:
        batch = next(file.iter_batches(batch_size=count, columns=[name], use_threads=False), None)
        return [] if batch is None else pl.Series(batch.column(0)).to_list()


def read_batches(path: File, columns: list[str], progress: Progress = silent) -> Iterator[pl.DataFrame]:
    """The named columns. The first batch is empty and gives their types."""
    with _opened(path) as file:
        yield pl.DataFrame(file.schema_arrow.empty_table().select(columns))
        # The file's own sizes understate texts that repeat, so the first rows are measured too.
        sample = next(file.iter_batches(batch_size=_MEASURED_ROWS, columns=columns), None)
        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        sizes = [group.total_byte_size // max(group.num_rows, 1) for group in groups]
        row_bytes = max(_LEAST_ROW_BYTES, *sizes, sample.nbytes // sample.num_rows if sample else 0)
        done = 0
        for batch in file.iter_batches(batch_size=BLOCK_BYTES // row_bytes + 1, columns=columns):
            done += batch.num_rows
            progress("Reading", done, file.metadata.num_rows)
            yield pl.DataFrame(batch)


def read_strings(path: Path) -> pl.DataFrame:
    """A whole file with every column as strings, within the limits for any other table."""
    batches, size, cells = [], 0.0, 0
    for batch in read_batches(path, list(dict.fromkeys(column_names(path)))):
        try:
            batches.append(batch.cast(pl.String))
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{path} has a column that holds neither text nor numbers: {error}") from error
        size, cells = size + batches[-1].estimated_size(), cells + batch.height * batch.width
        check_cells(cells, path)
        if size > MAX_FILE_BYTES:
            raise LimitError(f"{path} holds over {MAX_FILE_BYTES // MB} MB, which is the limit for such a file.")
    return pl.concat(batches)
