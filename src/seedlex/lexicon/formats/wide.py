"""A row per term and a column per category: LIWC's .dicx, and NRC's emotion sheet."""

import polars as pl

from seedlex.errors import argument
from seedlex.lexicon.columns import COLUMNS, numbers
from seedlex.lexicon.formats.source import Source
from seedlex.runtime.progress import log
from seedlex.tables import LINE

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
