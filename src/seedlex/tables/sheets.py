"""Tables that are read whole, such as lexicons, seeds and gold lists."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import polars as pl

from seedlex.errors import InputError
from seedlex.tables.cells import unguard
from seedlex.tables.delimited import LINE, find_layout, read_rows
from seedlex.tables.headers import find_column
from seedlex.tables.jsonl import JSON_LINES, block_columns, block_records
from seedlex.tables.streams import capped, kind, line_blocks, raw_blocks, utf8_blocks
from seedlex.tables.workbooks import WORKBOOKS, read_sheet

__all__ = ["LINE", "read_table"]


def read_table(
    path: str | Path,
    *,
    expect: Sequence[str] = (),
    encoding: str | None = None,
    numbered: bool = False,
    headed: bool = True,
) -> pl.DataFrame:
    """Read a CSV, TSV, JSON Lines, Parquet or spreadsheet file as strings, null where blank, without empty rows.

    The first row with one of the `expect` names is the header, and those columns come back under exactly these names.
    Without such a row the first full row is the header or, unless `headed`, columns are named `column 1` and so on.
    `numbered` adds the column LINE, with each row's line in the file.
    """
    path = Path(path)
    if kind(path) in WORKBOOKS:
        table = read_sheet(path, expect, headed=headed)
    elif kind(path) == ".parquet":
        try:
            table = pl.read_parquet(b"".join(capped(raw_blocks(path), path))).cast(pl.String)
        except pl.exceptions.PolarsError as error:
            raise InputError(f"Cannot read {path} as a Parquet file of flat columns: {error}") from error
        table = table.with_columns(pl.int_range(1, pl.len() + 1).alias(LINE))
    else:
        table = _read_lines(path, expect, encoding, headed)
    if table.width > 1:
        cells = pl.exclude(LINE)
        table = table.with_columns(pl.when(cells.str.contains(r"\S")).then(cells).name.keep())
        table = table.filter(pl.any_horizontal(cells.is_not_null()))
    unused = [column.name for column in table if column.name.startswith("column ") and column.count() == 0]
    table = table.drop(unused if numbered else [*unused, LINE])
    return table.rename({found: name for name in expect if (found := find_column(table.columns, name))})


def _read_lines(path: Path, expect: Sequence[str], encoding: str | None, headed: bool) -> pl.DataFrame:
    blocks = line_blocks(utf8_blocks(capped(raw_blocks(path), path), path, encoding), path)
    first = next(blocks, (1, b"\n"))
    if kind(path) in JSON_LINES:
        data = b"".join(block for _, block in chain([first], blocks))
        fields = {number: tuple(record) for number, record in block_records(data, 1, path)}
        table = block_columns(data, 1, path, list(dict.fromkeys(chain.from_iterable(fields.values()))))
        return table.with_columns(pl.Series(LINE, list(fields), pl.Int64))
    layout = find_layout(first[1], path, expect, headed=headed)
    empty = pl.DataFrame(schema={**dict.fromkeys(layout.names, pl.String), LINE: pl.Int64})
    table = pl.concat([empty, *read_rows(chain([first], blocks), path, layout, ragged=True)])
    return table.with_columns(unguard(pl.exclude(LINE)))
