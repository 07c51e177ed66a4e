"""Our own table: the standard columns and then the user's."""

from pathlib import Path

import polars as pl

from seedlex.tables import write_table
from seedlex.tables.formula_escaping import guard, unguard
from seedlex.tables.streams import kind

# A spreadsheet would turn terms such as 007, 24/7, 50% and 5 pm into numbers, dates and times.
_RETYPED = r"(?:[$€£(.]*\d[\d\s.,:/%)$€£+\-]*(?:[eE][+-]?\d+|[aApP][mM])?)$"
_SAFE_NUMBER = r"^(?:0|[1-9]\d{0,9})(?:\.\d{0,3}[1-9])?$"
_PLAIN_TEXT = (".csv", ".tsv", "")


def restored(rows: pl.DataFrame, path: Path) -> pl.DataFrame:
    """The rows as they were before `write` guarded them."""
    names = [name for name in ("term", "category") if name in rows.columns]
    return rows.with_columns(unguard(pl.col(names), _RETYPED)) if kind(path) in _PLAIN_TEXT else rows


def write(table: pl.DataFrame, path: Path | None) -> None:
    if path is None or kind(path) in _PLAIN_TEXT:
        table = table.with_columns(guard(pl.col("term", "category"), _RETYPED, _SAFE_NUMBER))
    write_table(table, path, for_editing=True)
