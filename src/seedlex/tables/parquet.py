"""Parquet files, a few megabytes at a time."""

import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import polars as pl

from seedlex.errors import InputError, LimitError
from seedlex.progress import Progress, silent
from seedlex.tables.delimited import check_cells
from seedlex.tables.streams import BLOCK_BYTES, MAX_FILE_BYTES, MB, capped, raw_blocks


def read_batches(
    path: Path, choose: Callable[[list[str]], Iterable[str]] = list, progress: Progress = silent
) -> Iterator[pl.DataFrame]:
    """The columns that `choose` picks from the file's. The first batch is empty and gives their types."""
    import pyarrow as pa
    from pyarrow import parquet

    try:
        source = io.BytesIO(b"".join(capped(raw_blocks(path), path))) if path.suffix.lower() == ".gz" else path
        with parquet.ParquetFile(source, buffer_size=MB, pre_buffer=False) as file:
            columns, done = list(dict.fromkeys(choose(file.schema_arrow.names))), 0
            yield pl.DataFrame(file.schema_arrow.empty_table().select(columns))
            # The file's own sizes understate texts that repeat, so the first rows are measured too.
            sample = next(file.iter_batches(batch_size=8, columns=columns), None)
            groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
            sizes = [group.total_byte_size // max(group.num_rows, 1) for group in groups]
            row_bytes = max(256, *sizes, sample.nbytes // sample.num_rows if sample else 0)
            for batch in file.iter_batches(batch_size=BLOCK_BYTES // row_bytes + 1, columns=columns):
                done += batch.num_rows
                progress("Reading", done, file.metadata.num_rows)
                yield pl.DataFrame(batch)
    except (pa.ArrowException, OSError, UnicodeError, pl.exceptions.PolarsError) as error:
        raise InputError(f"Cannot read {path} as Parquet: {error}") from error


def read_strings(path: Path) -> pl.DataFrame:
    """A whole file with every column as strings, within the limits for any other table."""
    batches, size, cells = [], 0.0, 0
    for batch in read_batches(path):
        try:
            batches.append(batch.cast(pl.String))
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{path} has a column that holds neither text nor numbers: {error}") from error
        size, cells = size + batches[-1].estimated_size(), cells + batch.height * batch.width
        check_cells(cells, path)
        if size > MAX_FILE_BYTES:
            raise LimitError(f"{path} holds over {MAX_FILE_BYTES // MB} MB, which is the limit for such a file.")
    return pl.concat(batches)
