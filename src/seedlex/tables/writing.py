"""Write a table, or a stream of them, to a file or to standard output."""

import codecs
import gzip
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path

import polars as pl

from seedlex.errors import InputError
from seedlex.tables.display import first_rows, result_text
from seedlex.tables.formula_escaping import guard, guard_results
from seedlex.tables.output import atomic_write
from seedlex.tables.streams import kind
from seedlex.tables.workbooks import workbook_bytes

WRITABLE = (".csv", ".tsv", ".jsonl", ".parquet", ".xlsx")
TERMINAL_ROWS = 200  # more would scroll the start away
_ROWS_AT_ONCE = 200_000  # some tens of megabytes of text


def write_table(
    frames: pl.DataFrame | Iterable[pl.DataFrame], path: str | Path | None, *, for_editing: bool = False
) -> None:
    """Write frames of one schema in the format that the path's suffix names, whole or not at all.

    Without a path they go to standard output: a readable table on a terminal, CSV in a pipe. A CSV file `for_editing`
    in a spreadsheet begins with a byte-order mark, without which Excel garbles accents, and has every string guarded.
    """
    frames = [frames] if isinstance(frames, pl.DataFrame) else frames
    path = None if path is None or str(path) == "-" else Path(path)
    form = table_format(path)
    if path is None and sys.stdout.isatty():
        _show(frames)
    elif path and form == ".parquet":
        with _opened(path) as file:
            _write_parquet(frames, file)
    elif path and form == ".xlsx":
        with _opened(path) as file:
            file.write(workbook_bytes(map(_flat, frames), path))
    else:
        chunks = _text_chunks(frames, form, guard_all=for_editing)
        if for_editing and path and path.suffix.lower() in (".csv", ".tsv"):
            chunks = chain([codecs.BOM_UTF8], chunks)
        write_bytes(chunks, path)


def csv_bytes(frame: pl.DataFrame) -> bytes:
    """What `write_table` would put in a .csv file."""
    return b"".join(_text_chunks([frame], ".csv"))


def table_format(path: Path | None) -> str:
    form = (kind(path) if path else "") or ".csv"
    if form not in WRITABLE:
        raise InputError(f"Cannot write a table as {form}. End the name {path} in one of {', '.join(WRITABLE)}.")
    return form


def write_bytes(chunks: Iterable[bytes], path: Path | None) -> None:
    """Write to a file, gzipped if its name ends in .gz, or else to standard output."""
    if path is None or str(path) == "-":
        _print(chunks)
    else:
        with _opened(path) as file:
            file.writelines(chunks)


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedIOBase]:
    with (
        atomic_write(path) as temporary,
        temporary.open("wb") as raw,
        gzip.GzipFile("", "wb", 4, raw, mtime=0) if path.suffix.lower() == ".gz" else nullcontext(raw) as file,
    ):
        yield file


def _print(chunks: Iterable[bytes]) -> None:
    sys.stdout.flush()
    for chunk in chunks:
        if hasattr(sys.stdout, "buffer"):
            sys.stdout.buffer.write(chunk)
        else:  # A notebook, or redirect_stdout.
            sys.stdout.write(chunk.decode())
    sys.stdout.flush()


def _text_chunks(frames: Iterable[pl.DataFrame], form: str, *, guard_all: bool = False) -> Iterator[bytes]:
    """Polars writes to memory, so that a full disk or a closed pipe raises Python's own error."""
    separator = "\t" if form == ".tsv" else ","
    for position, frame in enumerate(frames):
        if position == 0 and form != ".jsonl":
            names = pl.DataFrame([frame.columns], orient="row").select(guard(pl.all()))
            yield names.write_csv(separator=separator, include_header=False).encode()
        for part in frame.iter_slices(_ROWS_AT_ONCE):
            buffer = io.BytesIO()
            if form == ".jsonl":
                part.write_ndjson(buffer)
            else:
                cells = _flat(part)
                cells = cells.with_columns(guard(pl.col(pl.String))) if guard_all else guard_results(cells)
                cells.write_csv(buffer, separator=separator, include_header=False)
            yield buffer.getvalue()


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Categories as strings and nested values as JSON, for formats that have only plain cells."""
    for column in frame:
        if column.dtype.is_nested():
            wrapped = column.rename("v").to_frame().to_struct().struct.json_encode()
            frame = frame.with_columns(wrapped.str.slice(5).str.head(-1).replace("null", None).alias(column.name))
        elif column.dtype in (pl.Categorical, pl.Enum):
            frame = frame.with_columns(column.cast(pl.String))
    return frame


def _write_parquet(frames: Iterable[pl.DataFrame], file: io.BufferedIOBase) -> None:
    from pyarrow import parquet

    tables = (frame.to_arrow(compat_level=pl.CompatLevel.oldest()) for frame in frames)
    first = next(tables, pl.DataFrame().to_arrow())
    with parquet.ParquetWriter(file, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table.cast(first.schema))


def _show(frames: Iterable[pl.DataFrame]) -> None:
    shown, total = first_rows(frames, TERMINAL_ROWS)
    print(result_text(shown))
    if total > TERMINAL_ROWS:
        print(f"{TERMINAL_ROWS} of {total:,} rows. For all of them, use -o FILE or a pipe.")
