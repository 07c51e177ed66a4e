"""CSV and TSV, a block at a time.

Arrow is fast, but passes over broken quoting in silence. So it gets only the regular rows at the start of a block, and
the strict csv module gets the rest.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import polars as pl

from seedlex.errors import InputError, LimitError, counted
from seedlex.runtime.progress import log
from seedlex.tables.formula_escaping import unguard_name
from seedlex.tables.headers import HEADER_ROWS, column_names, filled, first_full_row, named_header
from seedlex.tables.request import ReadMode, corpus_setting
from seedlex.tables.streams import File, check_record, kind, label

LINE = "#line"
"""The column that holds each row's line in its file."""
MAX_COLUMNS = 16_384  # as in a spreadsheet
MAX_CELLS = 50_000_000
"""The most cells in a table that is read whole, or in one block of a corpus."""
_NO_DELIMITER = "\x1f"
SAMPLE_BYTES = 100_000  # Under the csv module's limit for a cell.
_LONE_RETURN = re.compile(r"\r(?!\r?\n)")
_RETURN_MASK = "\ud800"  # no UTF-8 text holds it
# A quotation mark that opens a cell of a TSV and does not close it. At the end of a block, that is not yet known.
_STRAY_QUOTE = re.compile(rb'"(?<![^\t\n]")(?:[^"\t\n]++|"")*+(?:"[^\t\r\n]|\t|\n(?!\Z))')


@dataclass(frozen=True)
class Layout:
    delimiter: str
    names: list[str]
    skip: int
    """The lines before the first row."""
    evenness: float
    """The share of the first rows that are as wide as the header."""
    rows: list[list[str]]
    """The first rows below the header."""
    is_spaced: bool = False
    """Whether a blank follows each delimiter, as in a file that was typed by hand."""


def find_layout(block: bytes, path: File, expect: Sequence[str], *, headed: bool = True) -> Layout:
    """Work out the delimiter and the header. Unless `headed`, a file without an expected name has no header."""
    sample = block[:SAMPLE_BYTES].decode(errors="ignore")
    if declared := re.match(r"sep=([,;\t|])\r?\n", sample):
        layout, _ = _layout(sample[declared.end() :], declared[1], path, expect, headed)
        return replace(layout, skip=layout.skip + 1)
    delimiters = "\t,;" if ".tsv" in path.name.lower() else ",;\t|"
    fits = (_layout(sample, delimiter, path, expect, headed) for delimiter in delimiters)
    return max(fits, key=lambda fit: fit[1])[0]


def _layout(
    sample: str, delimiter: str, path: File, expect: Sequence[str], headed: bool
) -> tuple[Layout, tuple[float, ...]]:
    """The layout under one delimiter, and signs of how well it fits, the weightiest first."""
    rows, ends = _sample_rows(sample, delimiter)
    named = named_header(rows, expect)
    top = first_full_row(rows) if named is None else named
    header = rows[top] if rows and rows[top] else [""]
    body = [row for row in rows[top:] if filled(row)]
    evenness = sum(len(row) == len(header) for row in body) / max(len(body), 1)
    if headed or named is not None:
        names, start = column_names([unguard_name(cell) for cell in header]), top + 1
    else:
        names, start = column_names([""] * max(map(len, body), default=1)), top
    if len(names) > MAX_COLUMNS:
        raise LimitError(f"{label(path)} has over {MAX_COLUMNS:,} columns, which is the limit.")
    skip, below = ends[min(start, len(rows))], [row for row in rows[start:] if filled(row)]
    is_wide = len(header) > 1
    if is_wide:
        is_spaced = all(cell.startswith(" ") for cell in header[1:])
        layout = Layout(delimiter, names, skip, evenness, below, is_spaced)
    else:  # In a single column, a comma is text: spreadsheets that part cells with semicolons do not quote it.
        layout = Layout(_NO_DELIMITER, names[:1], skip, evenness, [[delimiter.join(row)] for row in below])
    return layout, (named is not None, is_wide and evenness > 0.5, is_wide, evenness)


def _sample_rows(sample: str, delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and how many lines stand before each."""
    reader = csv.reader(io.StringIO(re.sub(r"\r(?!\n)", " ", sample), newline=""), delimiter=delimiter)
    rows, ends = [], [0]
    for row in reader:
        rows.append(row)
        ends.append(reader.line_num)
        if len(rows) == HEADER_ROWS:
            break
    return rows, ends


def read_rows(
    blocks: Iterable[tuple[int, bytes]], path: File, layout: Layout, read_as: ReadMode | None, *, ragged: bool = False
) -> Iterator[pl.DataFrame]:
    """The rows as strings, null where empty. `ragged` lets a row stop short, and adds the LINE column."""
    quoted = read_as != "unquoted"
    can_ask = read_as is None and not ragged  # the others have no setting left with which to answer
    may_be_unquoted = (layout.delimiter == "\t" and read_as != "table") or (
        can_ask and layout.delimiter == _NO_DELIMITER and kind(path) in (".tsv", ".tab")
    )
    rest, line = b"", layout.skip + 1
    for first, block in chain(blocks, [(0, b"")]):
        last = not block
        if 0 < first <= layout.skip:
            block = b"".join(block.split(b"\n", layout.skip - first + 1)[layout.skip - first + 1 :])
        data = rest + block
        held = line if ragged else 0  # lines; such a table is read whole
        check_cells(len(layout.names) * (held + data.count(b"\n")), path)
        if quoted and may_be_unquoted and (stray := _stray_quote(data + b"\n" if last else data, line, layout)):
            cause = f"{label(path)}, line {stray}: a quotation mark opens a cell and does not close at its end."
            if can_ask:
                raise InputError(
                    f"{cause} If each line is a row and the marks are text, use {corpus_setting('read_as', 'unquoted')}"
                    f". If they enclose texts of several lines, use {corpus_setting('read_as', 'table')}."
                )
            log.info(f"{cause} Each line is a whole row, so quotation marks are read as text.")
            quoted = False
        end = _regular_end(data, layout, quoted)
        frames = [_parse_regular(data[:end], layout, quoted)] if end else []
        rows, rest = _parse_strictly(data[end:], line + data.count(b"\n", 0, end), path, layout, quoted, ragged, last)
        frame = pl.concat([*frames, rows])
        if frame.height:
            yield _numbered(frame, line) if ragged else frame
        line += data.count(b"\n") - rest.count(b"\n")
        check_record(len(rest), path, line)


def check_cells(count: int, path: File) -> None:
    if count > MAX_CELLS:
        raise LimitError(f"{label(path)} spans over {MAX_CELLS:,} cells, which is the limit. Remove unused columns.")


def _stray_quote(data: bytes, line: int, layout: Layout) -> int | None:
    """The line that shows a TSV to be written without quoting: it has a stray mark, and each line is a whole row."""
    stray = _STRAY_QUOTE.search(data)
    if stray and all(row.count(b"\t") == len(layout.names) - 1 for row in io.BytesIO(data) if row.strip()):
        return line + data.count(b"\n", 0, stray.start())
    return None


def _regular_end(data: bytes, layout: Layout, quoted: bool) -> int:
    """The end of the leading rows that follow RFC 4180 and have the table's width."""
    if layout.is_spaced:
        return 0
    gap = re.escape(layout.delimiter.encode())
    cell = rb"[^%s\r\n]*+" % gap
    if quoted:
        cell = rb'(?:"(?:[^"]*+"")*+[^"]*+"|(?!")%s)' % cell
    rows = re.match(rb"(?:%s(?:%s%s){%d}\r?\n|\r?\n)*+" % (cell, gap, cell, len(layout.names) - 1), data)
    return rows.end() if rows else 0


def _parse_regular(data: bytes, layout: Layout, quoted: bool) -> pl.DataFrame:
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    table = arrow_csv.read_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(column_names=layout.names, block_size=len(data) + 1, use_threads=False),
        arrow_csv.ParseOptions(
            delimiter=layout.delimiter,
            quote_char='"' if quoted else False,
            newlines_in_values=True,
            ignore_empty_lines=False,
        ),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(layout.names, pa.large_string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    return pl.DataFrame(table)


def _parse_strictly(
    data: bytes, line: int, path: File, layout: Layout, quoted: bool, ragged: bool, last: bool
) -> tuple[pl.DataFrame, bytes]:
    """The whole rows in `data`, which begins at `line`, and the start of a row that goes on in the next block."""
    csv.field_size_limit(max(csv.field_size_limit(), len(data)))
    lines = list(io.StringIO(_LONE_RETURN.sub(_RETURN_MASK, data.decode())))  # csv would end a row there
    mark = '"' if quoted else None
    reader = csv.reader(
        lines, delimiter=layout.delimiter, quotechar=mark, skipinitialspace=layout.is_spaced, strict=True
    )
    rows, done, width = [], 0, len(layout.names)
    try:
        for row in reader:
            cells = [cell.replace(_RETURN_MASK, "\r") or None for cell in row[:width]] if filled(row) else []
            if filled(row[width:]) or (0 < len(cells) < width and not ragged):
                raise InputError(
                    f"{label(path)}, line {line + done}: this row has {counted(len(row), 'cell')}, but the table has "
                    f"{width} columns. A cell that holds {layout.delimiter!r} or a line break needs quotation marks "
                    "around it, with no blank before them."
                )
            rows.append(cells + [None] * (width - len(cells)))
            done = reader.line_num
    except csv.Error:
        if last or reader.line_num < len(lines):
            raise InputError(
                f"{label(path)}, line {line + done}: a cell opens with a quotation mark that does not close at the "
                'cell\'s end. Put the whole cell in quotation marks and double those inside it ("").'
            ) from None
    rest = "".join(lines[done:]).replace(_RETURN_MASK, "\r").encode()
    return pl.DataFrame(rows, dict.fromkeys(layout.names, pl.String), orient="row"), rest


def _numbered(frame: pl.DataFrame, line: int) -> pl.DataFrame:
    height = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)).cast(pl.Int64) + 1
    return frame.with_columns((line + height.cum_sum() - height).alias(LINE))
