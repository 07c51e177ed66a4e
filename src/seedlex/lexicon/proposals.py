"""The column `proposed_as` repeats what a learner wrote in each row, so that a later change by hand shows.

A cell reads `status|weight|confidence|log odds|category|term`. It stays with its row through a spreadsheet, a copy
or a new file name, as a record beside the file would not. What a learner wrote in further columns follows the status,
as in `learned;group=leaks|…`.
"""

from collections.abc import Sequence

import polars as pl

from seedlex.lexicon.columns import LOG_ODDS, PROPOSED_AS, is_number_column
from seedlex.lexicon.verdicts import proposed_status

NUMBERS = ("weight", "confidence", LOG_ODDS)
BY_HAND = "own"  # stands for a value that a person gave

_FIELDS = (*NUMBERS, "entry")
_PATTERN = r"(?s)^[^|]*\|([^|]*)\|([^|]*)\|([^|]*)\|(.*)$"
_DECIMALS = 6
_TOLERANCE = 1e-5  # spreadsheets shorten long fractions when they save


def number(table: pl.DataFrame, name: str) -> pl.Expr:
    """One of NUMBERS. It is null if the table lacks the column, or has a user's column of that name."""
    return pl.col(name) if is_number_column(table, name) else pl.lit(None, pl.Float64)


def _recorded(table: pl.DataFrame, status: pl.Expr, edited: dict[str, pl.Expr]) -> pl.Expr:
    values = {name: number(table, name).round(_DECIMALS).cast(pl.String) for name in NUMBERS} | {"entry": _entry()}
    for name, is_edited in edited.items():
        values[name] = pl.when(is_edited).then(pl.lit(BY_HAND)).otherwise(values[name])
    fields = [field.fill_null("") for field in (status, *values.values())]
    return pl.concat_str(fields, separator="|").alias(PROPOSED_AS)


def as_proposed(table: pl.DataFrame, further: Sequence[str] = ()) -> pl.DataFrame:
    """Record a table as a learner's own work. `further` names the columns of its own that it filled."""
    cells = [f";{name}=" + _without_separators(table[name]) for name in further if name in table.columns]
    return table.with_columns(_recorded(table, pl.concat_str("status", *cells, ignore_nulls=True), {}))


def recorded_again(table: pl.DataFrame, status: pl.Expr, edited: dict[str, pl.Expr]) -> pl.Expr:
    """The cells that record each row as it is, proposed with `status`, but for the `edited` fields."""
    further = pl.col(PROPOSED_AS).str.extract(r"^[a-z]*(;[^|]*)")
    return _recorded(table, pl.concat_str(status, further, ignore_nulls=True), edited)


def is_note(table: pl.DataFrame, name: str) -> pl.Series:
    """In a column that is no standard one: the cells that a person filled, changed or cleared."""
    if PROPOSED_AS not in table.columns:
        return table[name].alias("cell").is_not_null()
    proposed = table[PROPOSED_AS].str.extract(f"^[^|]*;{pl.escape_regex(name)}=([^;|]*)")
    return _without_separators(table[name]).ne_missing(proposed)


def _without_separators(cells: pl.Series) -> pl.Series:
    return cells.alias("cell").cast(pl.String).str.replace_all("[;|]", " ")


def is_recorded(table: pl.DataFrame) -> pl.Expr:
    return _field(table, "entry").is_not_null()


def proposed_categories(table: pl.DataFrame) -> pl.Series:
    """Each row's category as a learner wrote it, or null."""
    return table.select(_field(table, "entry").str.extract(r"^([^|]*)\|")).to_series()


def edited(table: pl.DataFrame) -> dict[str, pl.Expr]:
    """For the status, the entry (term and category) and each of NUMBERS: the rows that differ from their record."""
    differs = {"status": pl.col("status").ne_missing(proposed_status(table)), "entry": _moved(table)}
    for name in NUMBERS:
        now, field = number(table, name), _field(table, name)
        was = field.cast(pl.Float64, strict=False)
        is_same = ((now - was).abs() < _TOLERANCE).fill_null(now.is_null() & was.is_null())
        differs[name] = ~is_same | (field == BY_HAND)
    if not is_number_column(table, LOG_ODDS):  # Deleting the column says nothing about any one term.
        differs[LOG_ODDS] = pl.lit(False)
    return {name: is_recorded(table) & change for name, change in differs.items()}


def _entry() -> pl.Expr:
    return pl.concat_str(pl.col("category").fill_null(""), "term", separator="|")


def _field(table: pl.DataFrame, name: str) -> pl.Expr:
    if PROPOSED_AS not in table.columns:
        return pl.lit(None, pl.String)
    return pl.col(PROPOSED_AS).str.extract(_PATTERN, _FIELDS.index(name) + 1)


def _moved(table: pl.DataFrame) -> pl.Expr:
    """Another term or category than was recorded. Renaming a whole category moves nothing."""
    was, ending = _field(table, "entry"), "|" + pl.col("term")
    still_exists = was.str.strip_suffix(ending).is_in(table["category"].drop_nulls().unique().to_list())
    return (was != _entry()) & (still_exists | ~was.str.ends_with(ending))
