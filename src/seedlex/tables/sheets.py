"""Tables and lists of terms that are read whole, such as lexicons, seeds and gold lists."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import polars as pl

from seedlex.errors import InputError, LimitError
from seedlex.tables.delimited import LINE, check_cells, find_layout, read_rows
from seedlex.tables.formula_escaping import unguard
from seedlex.tables.headers import find_column
from seedlex.tables.jsonl import JSON_LINES, block_columns, block_records
from seedlex.tables.parquet import read_strings
from seedlex.tables.streams import BLOCK_BYTES, kind, label, line_blocks, read_text, whole_text
from seedlex.tables.workbooks import WORKBOOKS, read_sheet

BINARY_TABLES = (*WORKBOOKS, ".parquet")
MAX_TABLE_COLUMNS = 2_000  # several times the categories of any published dictionary

TERM_NAMES = (
    *("term", "dicterm", "word", "seed", "keyword", "phrase", "token", "entry"),
    *("terms", "words", "seeds", "keywords", "seed word", "english (en)", "english word", "lemma"),
)
"""The names of a column of terms, the likeliest first."""
SEPARATOR = r"[\p{L}\p{M}*\"'][,;，、]|\d[,;]\s"
"""A comma or semicolon that may end a term, unlike those of `1,000` and `;)`."""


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
    table = pl.concat([empty, *read_rows(chain([first], blocks), path, layout, None, ragged=True)])
    return table.with_columns(unguard(pl.exclude(LINE)))


def commas_part_terms(lines: pl.Series) -> bool | None:
    """Whether a list has several terms on its lines, or None if that is not evident."""
    commas = lines.str.count_matches(SEPARATOR)
    if 2 * (commas > 0).sum() <= len(lines):
        return False
    if lines.str.contains(r"[,;]$").any():
        return True
    # One comma may be a phrase's, and the same number on every line may part the columns of a table.
    if (commas > 1).any() and (len(lines) == 1 or commas.n_unique() > 1):
        return True
    return None


def parted(cells: pl.Expr) -> pl.Expr:
    """The terms between a cell's commas, semicolons and line breaks, without quotation marks around them."""
    terms = cells.str.extract_all(r"(?:\d,\d{3}\b|[^,;，、\n])+")
    term = pl.element().str.strip_chars().str.replace(r"""^(?:"(.*)"|'(.*)')$""", "$1$2")
    return terms.list.eval(term.filter(term != ""))


def read_terms(path: str | Path, *, encoding: str | None = None) -> list[str]:
    """Every line of a text file that is not blank, or a table's column of terms. Nothing is a comment or missing."""
    path = Path(path)
    if kind(path) in (".csv", ".tsv", *JSON_LINES, *BINARY_TABLES):
        table = read_table(path, expect=TERM_NAMES, encoding=encoding, headed=False)
        names = [name for name in TERM_NAMES if name in table.columns] or table.columns
        if table.width > 1 and names[0] not in TERM_NAMES:
            raise InputError(f"Which of the {table.width} columns of {path} holds the terms? Name it 'term'.")
        cells = table[names[0]].drop_nulls().to_list() if names else []
    else:
        lines = pl.Series("term", read_text(path, encoding=encoding).split("\n")).str.strip_chars()
        lines = lines.filter(lines != "")
        are_separators = commas_part_terms(lines)
        if are_separators is None:
            raise InputError(
                f"Most lines of {label(path)} hold commas. Put one term on each line, or in a CSV under 'term'."
            )
        if are_separators:
            lines = pl.select(parted(pl.lit(lines))).to_series().explode().drop_nulls()
        cells = lines.to_list()
    terms = [term for cell in cells if (term := cell.strip())]
    if not terms:
        raise InputError(f"{label(path)} holds no terms. Put one on each line.")
    return terms
