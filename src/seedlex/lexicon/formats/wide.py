"""Sheets of ticks, which say for every term and category whether they belong together.

A wide one has a column per category: LIWC's .dicx, and NRC's emotion sheet. A long one has a row for each pair, with a
1 or a 0: NRC's emotion lexicon.
"""

import polars as pl

from seedlex.errors import argument
from seedlex.lexicon.columns import COLUMNS, is_numeric, numbers
from seedlex.lexicon.formats.source import Source
from seedlex.runtime.progress import log
from seedlex.tables import LINE
from seedlex.text.terms import literal

_TICKED_SHARE = 0.8  # of the filled cells; the rest are slips, which are reported
_MARKS = {"x": "1", "true": "1", "yes": "1", "false": "0", "no": "0"}


def values(cells: pl.Series) -> pl.Series:
    """Ticks as 1 and numbers as they are; null where a cell is neither."""
    found = numbers(cells.str.strip_chars().str.to_lowercase().replace(_MARKS))
    return found.set(~found.is_finite().fill_null(True), None)


def is_ticked(cells: pl.Series) -> bool:
    """Whether nearly all the cells that are filled say yes or no."""
    ticks = int(values(cells).is_in([0.0, 1.0]).sum()) if cells.count() else 0
    return ticks > 0 and ticks >= _TICKED_SHARE * cells.count()


def category_columns(table: pl.DataFrame) -> list[str]:
    """The columns of ticks. None, beside a standard column."""
    others = [name for name in table.columns if name not in ("term", LINE)]
    if set(others) & set(COLUMNS):
        return []
    return [name for name in others if is_ticked(table[name])]


def read(source: Source, table: pl.DataFrame, categories: list[str]) -> pl.DataFrame:
    if unused := [name for name in table.columns if name not in ("term", LINE, *categories)]:
        source.report(1, f"the columns {', '.join(map(repr, unused))} hold no categories and are left out")
    unmarked = table.filter(pl.all_horizontal(True, *(pl.lit(table[name].is_null()) for name in categories)))
    for line, term in unmarked.select(LINE, "term").iter_rows():
        source.report(line, f"{term!r} has no category and is left out")
    parts = [table.clear().select(LINE, "term")]
    for name in categories:
        rows = weighted(source, table.select(LINE, "term", category=pl.lit(name), cell=table[name]).drop_nulls("cell"))
        parts.append(members(rows))
    entries = pl.concat(parts, how="diagonal")
    if "weight" in entries.columns:
        log.info(f"{source.path}: {weights_note()}")
    return entries


def weighted(source: Source, rows: pl.DataFrame) -> pl.DataFrame:
    """Turn the column `cell` into weights, and report the cells that are none."""
    rows = rows.with_columns(weight=values(rows["cell"]))
    for row in rows.filter(pl.col("weight").is_null()).iter_rows(named=True):
        problem = f"{row['cell'] or ''!r} is neither X nor a number"
        source.report(row[LINE], f"{row['term']!r} is left out of {row['category']}: {problem}")
    return rows.drop("cell").drop_nulls("weight")


def members(rows: pl.DataFrame) -> pl.DataFrame:
    """A weight of 0 says that the term is not in the category, and 1 only that it is."""
    rows = rows.filter(pl.col("weight") != 0)
    return rows.drop("weight") if (rows["weight"] == 1).all() else rows


def weights_note() -> str:
    return f"scores count each match once. To add up the weights instead, score with {argument('count', 'weights')}."


def long_columns(table: pl.DataFrame) -> tuple[str, str] | None:
    """The columns of categories and of flags, if the table is long: about every term with every category."""
    others = [name for name in table.columns if name not in ("term", LINE)]
    if not 2 <= len(others) <= 3 or {"weight", "confidence", "status", "dimension"} & set(others):
        return None
    flags = next((name for name in others if is_ticked(table[name]) and 0.0 in values(table[name])), None)
    for name in others:
        cells = table[name]
        kinds = cells.drop_nulls().n_unique()
        is_grid = kinds > 1 and cells.count() >= 0.6 * table["term"].n_unique() * kinds
        if flags and name != flags and is_grid and not is_numeric(cells) and not is_ticked(cells):
            return name, flags
    return None


def read_long(source: Source, table: pl.DataFrame, categories: str, flags: str) -> pl.DataFrame:
    rows = table.select(LINE, literal(pl.col("term")), category=table[categories], cell=table[flags])
    return members(weighted(source, rows))
