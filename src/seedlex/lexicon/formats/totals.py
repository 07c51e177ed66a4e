"""A spreadsheet's closing row of totals, which is no entry. "Total" is also a word, so the figures must add up."""

import math
import re

import polars as pl

from seedlex.lexicon.columns import numbers
from seedlex.lexicon.formats.source import Source
from seedlex.tables import LINE

_LABEL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)
_FEWEST_ROWS = 3  # above it; two weights add up to a third by chance
_ROUNDING = 0.005  # a sum is often shown with two decimals


def without_totals(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    """Leave out a last row that begins with "Total", if each of its other cells sums or counts its column."""
    if table.height <= _FEWEST_ROWS:
        return table
    filled = [column for column in table.drop(LINE) if column[-1] is not None]
    if len(filled) < 2 or not _LABEL.fullmatch(str(filled[0][-1]).strip()):
        return table
    figures = [numbers(column)[-1] for column in filled[1:]]
    if set(figures) <= {0, 1} or not all(map(_adds_up, filled[1:])):  # 0 and 1 may as well be ticks
        return table
    source.report(table[LINE][-1], f"{filled[0][-1]!r} adds up the rows above it, and is left out")
    return table.head(-1)


def _adds_up(column: pl.Series) -> bool:
    values = numbers(column)
    total, above = values[-1], values.head(-1)
    if total is None:
        return False
    if above.count() == 0:
        return bool(total == column.count() - 1)
    return math.isclose(total, above.sum(), abs_tol=_ROUNDING)
