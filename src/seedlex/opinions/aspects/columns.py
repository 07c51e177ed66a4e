"""A review's own columns: its rating, and the group that it is compared in."""

from collections.abc import Iterator

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon.poles import named_sign
from seedlex.reports.inputs import group_names
from seedlex.tables.groups import GroupSpellings
from seedlex.tables.labels import label_lists, ratings
from seedlex.text.batches import Batch

MONTH = r"^\d{4}-\d{2}$"
_DAY = r"^(\d{4}-\d{2})-\d{2}(?:[ T].*)?$"
_WITH_UNIT = r"^(-?\d+(?:[.,]\d+)?)\s*(?:stars?|★|/\s*\d+|out of \d+(?: stars)?)$"


def _rating_of(name: str) -> float | None:
    if (number := ratings(pl.Series([name]).str.replace(f"(?i){_WITH_UNIT}", "$1"))) is not None:
        return float(number.item())
    return 0 if name.lower() == "mixed" else named_sign(name)


def rating_values(batch: Batch, column: str | None) -> pl.Series:
    """Each text's rating as a number, or null. Positive, neutral and negative are 1, 0 and -1."""
    if column is None:
        return pl.repeat(None, len(batch.texts), dtype=pl.Float64, eager=True)
    cells = batch.columns[column]
    if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
        numbers = cells.cast(pl.Float64)
        return numbers.set(~numbers.is_finite().fill_null(True), None)
    if (parsed := ratings(cells)) is not None:
        return parsed
    names = label_lists(cells).list.join("; ").replace("", None)
    values = {name: _rating_of(name) for name in names.drop_nulls().unique()}
    found = names.replace_strict(values, default=None, return_dtype=pl.Float64)
    if len(bad := (found.is_null() & names.is_not_null()).arg_true()):
        raise InputError(
            f"The rating of text {batch.first + bad[0]} is {names[bad[0]]!r:.40}, and must be a number, "
            "a word such as positive or negative, or empty."
        )
    return found


def with_unified_groups(batches: Iterator[Batch], column: str) -> Iterator[Batch]:
    """Spellings are settled in the corpus's order, before the batches go to their threads."""
    spellings = GroupSpellings()
    for batch in batches:
        yield batch._replace(columns=batch.columns.with_columns(spellings.unified(batch.columns[column])))


def group_values(batch: Batch, column: str | None) -> pl.Series:
    """Each text's group, or null. A date counts as its month."""
    if column is None:
        return pl.repeat(None, len(batch.texts), dtype=pl.String, eager=True)
    return group_names(batch.columns[column]).str.replace(_DAY, "$1")
