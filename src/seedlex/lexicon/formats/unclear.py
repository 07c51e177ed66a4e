"""The question for a sheet whose layout is not evident. Guesses from its rows go here, and into no lexicon."""

from collections.abc import Sequence

import polars as pl

from seedlex.errors import InputError, first_few
from seedlex.lexicon.columns import is_numeric
from seedlex.lexicon.formats import ratings, wide
from seedlex.lexicon.formats.source import Column, Source
from seedlex.tables import LINE
from seedlex.tables.headers import column_names, find_column
from seedlex.tables.sheets import TERM_NAMES

_CELLS_SHOWN = 3
_CELL_CHARACTERS = 30
_MOST_SUGGESTED = 10  # columns of ratings


def question(source: Source, table: pl.DataFrame, other_forms: Sequence[tuple[str, str]] = ()) -> InputError:
    """`other_forms` are further readings: what the file would then be, and the format that says so."""
    columns = table.drop(LINE).get_columns()
    listed = [f"{place}: {_beginning(column)}" for place, column in enumerate(columns, 1)]
    lines = [
        f"The layout of {source.path} is not evident. Its columns begin:",
        *(f"  {line}" for line in first_few(listed)),
        "Name the columns by their headers or, if there are none, by their numbers. For example:",
        f"  {source.recipe(**_likely_settings(table))}",
    ]
    for case, form in other_forms:
        lines += [f"If {case}:", f"  {source.recipe(form=form)}"]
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


def _seems_headed(table: pl.DataFrame) -> bool:
    columns = table.drop(LINE).get_columns()
    if table.height < 2 or any(is_numeric(column[:1]) for column in columns):
        return False
    if any((column[1:] == column[0]).any() for column in columns if column[0] is not None):
        return False
    return any(is_numeric(column[1:]) or column[1:].drop_nulls().is_duplicated().any() for column in columns)


def _likely_settings(table: pl.DataFrame) -> dict[str, object]:
    if not has_header(table) and _seems_headed(table):
        table = with_header(table)
    cells = table.drop(LINE)

    def label(name: str) -> Column:
        return cells.columns.index(name) + 1 if name.startswith("column ") or name.startswith("-") else name

    ticks = [column.name for column in cells if wide.is_ticked(column)]
    words = [column for column in cells if not is_numeric(column) and column.name not in ticks] or cells.get_columns()
    named = (found for name in TERM_NAMES if (found := find_column(cells.columns, name)))
    term = next(named, None) or max(words, key=lambda column: (column.n_unique(), not _are_ids(column))).name
    weights = [name for name in ratings.rating_columns(table) if name != term][:_MOST_SUGGESTED]
    if not has_header(table):
        weights = [name for name in weights if table[name].str.contains(r"[.,]").any()][:1] or weights[:1]
    others = [column for column in words if column.name != term and not _are_ids(column)]
    repeating = [column for column in others if 1 < column.n_unique() <= len(column) // 2]
    categories = [max(repeating, key=pl.Series.n_unique).name] if repeating and len(weights) < 2 else []
    if not weights and not categories:
        categories = ticks or [column.name for column in others[:1]]
    settings: dict[str, object] = {
        "term_column": label(term),
        "category_column": [label(name) for name in categories],
        "weight_column": [label(name) for name in weights],
    }
    if weights and not categories:
        values = pl.concat([table[name].alias("rating") for name in weights])
        midpoint = ratings.likely_midpoint(values)
        # Numbers from 0 to 1 are more often probabilities than ratings around 0.5.
        settings["midpoint"] = midpoint if midpoint and midpoint > 1 else None
    return settings


def _are_ids(column: pl.Series) -> bool:
    return bool(column.str.contains(r"\d").all())
