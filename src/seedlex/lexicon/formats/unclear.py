"""The question for a sheet whose layout is not evident. It shows the columns, and leaves the choice to the user."""

import polars as pl

from seedlex.errors import InputError, first_few
from seedlex.lexicon.formats.source import Blank, Source
from seedlex.tables import LINE
from seedlex.tables.headers import column_names

CATEGORIES = Blank("CATEGORIES")
WEIGHTS = Blank("WEIGHTS")
NEUTRAL = Blank("NEUTRAL")
_CELLS_SHOWN = 3
_CELL_CHARACTERS = 30


def question(source: Source, table: pl.DataFrame, forms: dict[str, str] | None = None) -> InputError:
    """`forms` are the other formats that the file may have, with what each would mean."""
    listed = [f"{place}: {_beginning(column)}" for place, column in enumerate(table.drop(LINE), 1)]
    settings = {"term_column": Blank("TERMS"), "category_column": CATEGORIES, "weight_column": WEIGHTS}
    lines = [
        f"The layout of {source.path} is not evident. Its columns begin:",
        *(f"  {line}" for line in first_few(listed)),
        "Name the columns by their headers or, if there are none, by their numbers.",
        "For several columns of categories or weights, repeat the option. Leave out what does not apply:",
        f"  {source.recipe(**settings, midpoint=NEUTRAL)}",
    ]
    if forms:
        lines += ["Or name its format:", source.format_choice(forms)]
    return InputError("\n".join(lines))


def has_header(table: pl.DataFrame) -> bool:
    return any(not name.startswith("column ") for name in table.columns if name != LINE)


def with_header(table: pl.DataFrame) -> pl.DataFrame:
    """Take the first row for the header."""
    cells = table.drop(LINE)
    names = column_names([(cell or "").replace(LINE, "") for cell in cells.row(0)])
    return cells[1:].rename(dict(zip(cells.columns, names, strict=True))).with_columns(table[LINE][1:])


def _beginning(column: pl.Series) -> str:
    header = [] if column.name.startswith("column ") else [column.name]
    cells = [*header, *column.drop_nulls().head(_CELLS_SHOWN)]
    return ", ".join(repr(cell[:_CELL_CHARACTERS]) for cell in cells)
