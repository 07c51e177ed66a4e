"""CSV and TSV, a block at a time.

A regular expression finds how far a block is well formed, which gives both a safe place to cut and the line of a broken
row. Arrow parses what it passed. Only the odd rows in between are handled one by one.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

import polars as pl

from seedlex.errors import InputError, LimitError
from seedlex.tables.formula_escaping import unguard_name
from seedlex.tables.headers import HEADER_ROWS, column_names, filled, first_full_row, named_header
from seedlex.tables.request import ReadMode, corpus_setting
from seedlex.tables.streams import File, check_record, kind, label

LINE = "#line"
"""The column that holds each row's line in its file."""
MAX_COLUMNS = 16_384  # as in a spreadsheet
_QUOTED = rb'"(?:[^"]*+"")*+[^"]*+"'
MAX_CELLS = 50_000_000
"""The most cells in a table that is read whole, or in one block of a corpus."""
_NO_DELIMITER = "\x1f"
SAMPLE_BYTES = 100_000  # Under the csv module's limit for a cell.

_QUOTED_LINES = re.compile(rb'^"((?:[^"]++|"")*+)"\r?$', re.MULTILINE)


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
    quoting: Literal["usual", "none", "doubtful"] = "usual"
    """Whether quotation marks enclose cells. A doubtful file is read as if they did, and its caller checks the rows."""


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
    header = rows[top] if rows else [""]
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
        layout = Layout(delimiter, names, skip, evenness, below)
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
    blocks: Iterable[tuple[int, bytes]], path: File, layout: Layout, *, ragged: bool = False
) -> Iterator[pl.DataFrame]:
    """The rows as strings, null where empty. `ragged` lets a row stop short, and adds the LINE column."""
    grammar = _Grammar(path, layout, ragged)
    rest, line = b"", layout.skip + 1
    for first, block in chain(blocks, [(0, b"")]):
        last = not block
        if 0 < first <= layout.skip:
            block = b"".join(block.split(b"\n", layout.skip - first + 1)[layout.skip - first + 1 :])
        data = rest + block
        held = line if ragged else 0  # lines; such a table is read whole
        check_cells(len(layout.names) * (held + data.count(b"\n")), path)
        sound, used = grammar.mend(data, line, last)
        if sound:
            frame = _parse(sound, layout)
            yield _numbered(frame, line) if ragged else frame
        rest, line = data[used:], line + data.count(b"\n", 0, used)
        check_record(len(rest), path, line)


def check_cells(count: int, path: File) -> None:
    if count > MAX_CELLS:
        raise LimitError(f"{label(path)} spans over {MAX_CELLS:,} cells, which is the limit. Remove unused columns.")


class _Grammar:
    def __init__(self, path: File, layout: Layout, ragged: bool) -> None:
        self.path, self.width, self.ragged = path, len(layout.names), ragged
        self.delimiter = layout.delimiter.encode()
        self.tabbed = layout.delimiter == "\t" or kind(path) == ".tsv"
        self.unquoted = layout.quoting == "none"
        gap = re.escape(self.delimiter)
        # Many TSV files use no quoting, so a quoted stretch that holds tabs needs a closer look.
        quoted = _QUOTED.replace(b'[^"]', b'[^"\t]') if self.tabbed else _QUOTED
        if self.unquoted:
            quoted = b"(?!)"  # matches nothing, so a cell that begins with a quotation mark is odd
        pad = b" *+" if self.width > 1 and not self.tabbed else b""  # As in: 1, "typed by hand"
        cell = rb'(?:%s|(?!%s")[^%s\r\n]*+)' % (quoted, pad, gap)
        self.rows = re.compile(rb"(?:%s(?:%s%s){%d}\r?\n|\r?\n)*+" % (cell, gap, cell, self.width - 1))
        self.cell = re.compile(rb'(?:%s(%s)%s|(?!")([^%s\n]*+))(%s|\r*\n)' % (pad, _QUOTED, pad, gap, gap))

    def mend(self, data: bytes, line: int, last: bool) -> tuple[bytes, int]:
        """The whole rows at the start of `data` as strict CSV, and how many bytes they took."""
        parts, at = [], 0
        while at < len(data):
            regular = self.rows.match(data, at)
            assert regular
            parts.append(regular[0])
            at = regular.end()
            if at == len(data):
                break
            try:
                row = self._odd_row(data, at, last)
            except ValueError as problem:
                number = line + data.count(b"\n", 0, at)
                raise InputError(f"{label(self.path)}, line {number}: {problem}") from None
            if row is None:
                break
            cells, at = row
            parts.append(self.delimiter.join(b'"%s"' % cell.replace(b'"', b'""') for cell in cells) + b"\n")
        return b"".join(parts), at

    def _odd_row(self, data: bytes, start: int, last: bool) -> tuple[list[bytes], int] | None:
        """The cells and the end of one row, or None if it goes on in the next block."""
        line_end = data.index(b"\n", start) + 1
        as_written = data[start:line_end].rstrip(b"\r\n").split(self.delimiter)
        if self.unquoted:
            return self._fitted(as_written), line_end
        cells, at, ended = [], start, False
        while not ended and (cell := self.cell.match(data, at)):
            cells.append(cell[1][1:-1].replace(b'""', b'"') if cell[1] else cell[2].rstrip(b"\r"))
            at, ended = cell.end(), cell[3] != self.delimiter
            if len(cells) > 2 * MAX_COLUMNS:
                raise ValueError(f"this row has over {MAX_COLUMNS:,} cells, which is the limit.")
        if not ended and not last and not re.compile(_QUOTED).match(data, at):
            return None
        if self.tabbed and (not ended or (at > line_end and self._are_rows(data[start:at]))):
            cells, at = as_written, line_end
        elif not ended:
            raise ValueError(
                "a cell opens with a quotation mark that does not close at the cell's end. "
                'Put the whole cell in quotation marks and double those inside it ("").'
            )
        return self._fitted(cells), at

    def _fitted(self, cells: list[bytes]) -> list[bytes]:
        """A row's cells, as many as the table has columns."""
        while len(cells) > self.width and not cells[-1].strip():
            cells.pop()
        blank = not any(cell.strip() for cell in cells)
        if len(cells) > self.width or (len(cells) < self.width and not (self.ragged or blank)):
            found = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
            raise ValueError(
                f"this row has {found}, but the table has {self.width} columns. "
                f"A cell that holds {self.delimiter.decode()!r} or a line break needs quotation marks around it."
            )
        cells = [] if blank else cells
        return cells + [b""] * (self.width - len(cells))

    def _are_rows(self, stretch: bytes) -> bool:
        return self.width > 1 and all(line.count(b"\t") == self.width - 1 for line in stretch.splitlines())


def _parse(data: bytes, layout: Layout) -> pl.DataFrame:
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    table = arrow_csv.read_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(column_names=layout.names, block_size=len(data) + 1, use_threads=False),
        arrow_csv.ParseOptions(delimiter=layout.delimiter, newlines_in_values=True, ignore_empty_lines=False),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(layout.names, pa.large_string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    return pl.DataFrame(table)


def _numbered(frame: pl.DataFrame, line: int) -> pl.DataFrame:
    height = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)).cast(pl.Int64) + 1
    return frame.with_columns((line + height.cum_sum() - height).alias(LINE))


def with_quoting(layout: Layout, head: bytes, path: File, read_as: ReadMode | None) -> Layout:
    """TSV is written with and without quoting. With several columns each row shows which; with one, the file must."""
    if read_as == "unquoted":
        return replace(layout, quoting="none")
    if read_as == "table" or len(layout.names) > 1 or kind(path) not in (".tsv", ".tab"):
        return layout
    if any(b'""' in cell or b"\t" in cell for cell in _QUOTED_LINES.findall(head)):
        return layout
    return replace(layout, quoting="doubtful")


def check_merged_rows(rows: pl.DataFrame, text: str, layout: Layout, path: File) -> None:
    """Refuse a text that holds further rows: in a file that may have no quoting, or under the next row's number."""
    broken = rows.filter(rows[text].str.contains("\n", literal=True))
    if layout.quoting != "doubtful":
        if text == layout.names[0] or broken.is_empty():
            return
        next_number = pl.first().cast(pl.Int64, strict=False) + 1
        next_row = pl.concat_str(pl.lit("\n"), next_number, pl.lit(layout.delimiter))
        broken = broken.filter(pl.selectors.by_name(text).as_expr().str.contains(next_row, literal=True))
    if broken.height:
        raise InputError(
            f"{label(path)}: the text that begins {broken[text][0].splitlines()[0][:60]!r} opens with a quotation mark "
            f"that closes lines later, so it may be several rows. If quotation marks are part of the texts, use "
            f"{corpus_setting('read_as', 'unquoted')}. If they enclose texts, use {corpus_setting('read_as', 'table')}."
        )
