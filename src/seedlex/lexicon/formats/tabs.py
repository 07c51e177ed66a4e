"""A workbook with a list of terms on each tab, named for its category, as Loughran and McDonald's word lists come."""

import polars as pl

from seedlex.lexicon.formats.source import Source
from seedlex.runtime.progress import log
from seedlex.tables import LINE
from seedlex.tables.headers import plain
from seedlex.tables.terms import TERM_NAMES
from seedlex.tables.workbooks import sheet_cells

_ABOUT_THE_FILE = ("documentation", "readme", "read me", "notes", "about", "info", "license", "licence")


def lists_on_tabs(source: Source) -> pl.DataFrame | None:
    """The terms as a table headed `word` and `category`, or None for any other workbook."""
    lists = []
    for name, cells in sheet_cells(source.path).items():
        filled = [column for column in cells if column.count()]
        if plain(name) in _ABOUT_THE_FILE or not filled:
            continue
        header = plain(filled[0].drop_nulls()[0])
        if len(filled) > 1 or header == "term":
            return None
        rows = filled[0].to_frame("word").with_columns(pl.int_range(1, pl.len() + 1).alias(LINE), category=pl.lit(name))
        rows = rows.filter(pl.col("word").str.contains(r"\S"))
        lists.append(rows[1:] if header in TERM_NAMES else rows)
    if len(lists) < 2:
        return None
    table = pl.concat(lists)
    names = ", ".join(table["category"].unique(maintain_order=True))
    log.info(f"{source.path}: each sheet is read as a category ({names}).")
    return table
