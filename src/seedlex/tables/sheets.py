"""Tables that are read whole, such as lexicons, seeds and gold lists."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import polars as pl

from seedlex.errors import LimitError
from seedlex.tables.delimited import LINE, check_cells, find_layout, read_rows
from seedlex.tables.formula_escaping import unguard
from seedlex.tables.headers import find_column
from seedlex.tables.jsonl import JSON_LINES, block_columns, block_records
from seedlex.tables.parquet import read_strings
from seedlex.tables.streams import BLOCK_BYTES, kind, line_blocks, whole_text
from seedlex.tables.workbooks import WORKBOOKS, read_sheet

BINARY_TABLES = (*WORKBOOKS, ".parquet")
MAX_TABLE_COLUMNS = 2_000  # several times the categories of any published dictionary


def read_table(
    path: str | Path,
    *,
    expect: Sequence[str] = (),
    encoding: str | None = None,
    numbered: bool = False,
    headed: bool = True,
    content: bytes | None = None,
) -> pl.DataFrame:
    """Read a CSV, TSV, JSON Lines, Parquet or spreadsheet file as strings, null where blank, without empty rows.

    The first row with one of the `expect` names is the header, and those columns come back under exactly these names.
    Without such a row the first full row is the header or, unless `headed`, columns are named `column 1` and so on.
    `numbered` adds the column LINE, with each row's line in the file. `content` is the text, if it was read already.
    """
    path = Path(path)
    if kind(path) in WORKBOOKS:
        table = read_sheet(path, expect, headed=headed)
    elif kind(path) == ".parquet":
        table = read_strings(path).with_columns(pl.int_range(1, pl.len() + 1).alias(LINE))
    else:
        table = _read_lines(whole_text(path, encoding) if content is None else content, path, expect, headed)
    _check_width(table.width - 1, path)
    if table.width > 1:
        cells = pl.exclude(LINE)
        table = table.with_columns(pl.when(cells.str.contains(r"\S")).then(cells).name.keep())
        table = table.filter(pl.any_horizontal(cells.is_not_null()))
    unused = [column.name for column in table if column.name.startswith("column ") and column.count() == 0]
    table = table.drop(unused if numbered else [*unused, LINE])
    return table.rename({found: name for name in expect if (found := find_column(table.columns, name))})


def _check_width(width: int, path: Path) -> None:
    if width > MAX_TABLE_COLUMNS:
        raise LimitError(f"{path} has over {MAX_TABLE_COLUMNS:,} columns, which is the limit for such a file.")


def _read_lines(content: bytes, path: Path, expect: Sequence[str], headed: bool) -> pl.DataFrame:
    if kind(path) in JSON_LINES:
        fields = {number: tuple(record) for number, record in block_records(content, 1, path)}
        names = list(dict.fromkeys(chain.from_iterable(fields.values())))
        _check_width(len(names), path)
        check_cells(len(names) * len(fields), path)
        if not names:
            return pl.DataFrame(schema={LINE: pl.Int64})
        return block_columns(content, 1, path, names).with_columns(pl.Series(LINE, list(fields), pl.Int64))
    blocks = line_blocks((content[at : at + BLOCK_BYTES] for at in range(0, len(content), BLOCK_BYTES)), path)
    first = next(blocks, (1, b"\n"))
    layout = find_layout(first[1], path, expect, headed=headed)
    _check_width(len(layout.names), path)
    empty = pl.DataFrame(schema={**dict.fromkeys(layout.names, pl.String), LINE: pl.Int64})
    table = pl.concat([empty, *read_rows(chain([first], blocks), path, layout, ragged=True)])
    return table.with_columns(unguard(pl.exclude(LINE)))
