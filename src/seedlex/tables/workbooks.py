"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from seedlex.errors import InputError, LimitError, warn
from seedlex.tables.delimited import LINE, check_cells
from seedlex.tables.headers import HEADER_ROWS, column_names, first_full_row, named_header
from seedlex.tables.streams import MB, File, capped, check_expansion, label, raw_blocks

WORKBOOKS = (".xlsx", ".xlsm", ".xls")
MAX_UNPACKED_BYTES = 512 * MB  # a workbook is loaded whole
MAX_ROWS = 1_048_575  # Excel's limit, less the header
MAX_CELL_CHARACTERS = 32_767  # Excel's limit
_LEAST_ROUNDED = 1e15  # Excel keeps 15 digits of a number


def sheet_cells(path: File) -> dict[str, pl.DataFrame]:
    """Each sheet's cells as strings, with no row taken for a header."""
    import fastexcel

    data = b"".join(capped(raw_blocks(path), path))
    try:
        _check_size(data, path)
        book = fastexcel.read_excel(data)
        return {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        }
    except LimitError:
        raise
    except (fastexcel.FastExcelError, ValueError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{label(path)} is damaged or is no workbook ({cause}). Save it again.") from error


def read_sheet(path: File, expect: Sequence[str], *, headed: bool = True, titled: bool = True) -> pl.DataFrame:
    """The first sheet with an expected column, or else the first with any cells: strings, and the LINE column.

    Unless `headed`, a sheet without an expected name has no header. Unless `titled`, it has no title rows either.
    """
    sheets = sheet_cells(path)
    tops = {name: cells.head(HEADER_ROWS).fill_null("").rows() for name, cells in sheets.items() if cells.height}
    if not tops:
        return pl.DataFrame(schema={LINE: pl.Int64})
    fitting = [name for name, rows in tops.items() if named_header(rows, expect) is not None] or list(tops)
    name, *others = fitting
    if others:
        warn(f"{path} has several sheets. Only {name!r} is read, not {', '.join(map(repr, others))}.")
    named = named_header(tops[name], expect)
    top = first_full_row(tops[name]) if titled else 0
    cells = sheets[name]
    if headed or named is not None:
        top = top if named is None else named
        cells.columns, start = column_names(tops[name][top]), top + 1
    else:
        cells.columns, start = column_names([""] * cells.width), top
    return cells.with_columns(pl.int_range(1, pl.len() + 1).alias(LINE))[start:]


def _check_size(data: bytes, path: File) -> None:
    """A sheet loads as a full grid with its shared strings copied, so a small file could take all memory."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_expansion(path, len(data), size)
        _check_unpacked(size, path)
        parts = {
            name: archive.read(name) for name in archive.namelist() if re.search("worksheets/|sharedStrings", name)
        }
    strings = next((part for name, part in parts.items() if "sharedStrings" in name), b"")
    lengths = [len(item) for item in re.split(rb"<(?:\w+:)?si[ />]", strings)[1:]]
    for sheet in (part for name, part in parts.items() if "worksheets/" in name):
        if letters := {cell[1] for cell in re.finditer(rb' r="([A-Z]{2,3})\d+"[^<>]*(?<!/)>', sheet)}:
            width = max(map(_column_number, letters))
            height = max(int(cell[1]) for cell in re.finditer(rb' r="[A-Z]+(\d+)"[^<>]*(?<!/)>', sheet))
            check_cells(width * height, path)
        if max(lengths, default=0) * sheet.count(b't="s"') > MAX_UNPACKED_BYTES:
            uses = (int(cell[1]) for cell in re.finditer(rb't="s"[^<>]*><(?:\w+:)?v>(\d{1,9})', sheet))
            _check_unpacked(sum(lengths[index] for index in uses if index < len(lengths)), path)


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + (letter - ord("A") + 1)
    return number


def _check_unpacked(size: int, path: File) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise LimitError(f"{path} unpacks to over {MAX_UNPACKED_BYTES // MB} MB, which is the limit. Save it as CSV.")


def workbook_bytes(frames: Iterable[pl.DataFrame], path: Path) -> bytes:
    """One sheet, in which every string is a text cell."""
    import xlsxwriter

    tables, height = [], 0
    for frame in frames:
        height += frame.height
        longest = frame.select(pl.col(pl.String).str.len_chars().max().fill_null(0)).rows()
        if height > MAX_ROWS or (longest and max(longest[0], default=0) > MAX_CELL_CHARACTERS):
            raise LimitError(
                f"{path} cannot hold this table: a sheet takes {MAX_ROWS:,} rows, and a cell "
                f"{MAX_CELL_CHARACTERS:,} characters. Write .csv or .parquet."
            )
        tables.append(frame)
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for position, column in enumerate(pl.concat(tables, how="vertical_relaxed") if tables else []):
            is_text = not (column.dtype.is_numeric() or column.dtype == pl.Boolean) or _would_be_rounded(column)
            sheet.write_string(0, position, column.name, bold)
            sheet.set_column(position, position, 20 if is_text else 11, text if is_text else None)
            write = sheet.write_string if is_text else sheet.write
            for row, value in enumerate(column.cast(pl.String) if is_text else column, 1):
                if value is not None:
                    write(row, position, value)
    return buffer.getvalue()


def _would_be_rounded(column: pl.Series) -> bool:
    """Whether a column has long whole numbers, such as the ids of tweets."""
    is_exact = column.dtype.is_integer() or column.dtype.is_decimal()
    return is_exact and (column.cast(pl.Float64).abs() >= _LEAST_ROUNDED).any()
