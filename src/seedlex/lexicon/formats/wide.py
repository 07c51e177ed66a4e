"""Sheets of ticks, which say for every term and category whether they belong together.

A wide one has a column per category: LIWC's .dicx, and NRC's emotion sheet. A long one has a row for each pair, with a
1 or a 0: NRC's emotion lexicon.
"""

from collections.abc import Sequence

import polars as pl

from seedlex.errors import argument
from seedlex.lexicon.columns import COLUMNS, is_numeric, numbers
from seedlex.lexicon.conditions import CONDITIONS
from seedlex.lexicon.formats.source import Source
from seedlex.runtime.progress import log
from seedlex.tables import LINE
from seedlex.tables.cells import answers, name_key, name_keys, trimmed
from seedlex.text.terms import literal


def values(cells: pl.Series) -> pl.Series:
    """A yes as 1, a no as 0, numbers as they are, and else null. To repeat the column's name is to say yes."""
    said = answers(cells).set((name_keys(cells) == name_key(cells.name)).fill_null(False), True)
    found = said.cast(pl.Float64).zip_with(said.is_not_null(), numbers(cells))
    return found.set(~found.is_finite().fill_null(True), None)


def is_ticked(cells: pl.Series) -> bool:
    """Whether a column says yes or no. A few other words are slips, but another number makes it one of ratings."""
    found, filled = values(cells).drop_nulls(), trimmed(cells).count()
    # Without a yes, `n` among other words is as likely a noun.
    is_enough = 2 * len(found) > filled if found.sum() else len(found) == filled > 0
    return is_enough and found.is_in([0.0, 1.0]).all()


def tick_columns(table: pl.DataFrame) -> list[str]:
    """The columns of ticks, if any of them has a yes."""
    names = [name for name in table.columns if name not in (*COLUMNS, *CONDITIONS, LINE) and is_ticked(table[name])]
    return names if any(values(table[name]).sum() for name in names) else []


def read(source: Source, table: pl.DataFrame, ticked: Sequence[str], named: Sequence[str] = ()) -> pl.DataFrame:
    """Each `ticked` column is a category, and the cells of the `named` ones are further categories."""
    is_blank = pl.all_horizontal(True, *(trimmed(table[name]).is_null() for name in [*named, *ticked]))
    for line, term in table.filter(is_blank).select(LINE, "term").iter_rows():
        source.report(line, f"{term!r} has no category and is left out")
    parts = [table.clear().select(LINE, "term")]
    parts += [table.select(LINE, "term", category=trimmed(table[name])).drop_nulls("category") for name in named]
    for name in ticked:
        rows = table.filter(trimmed(table[name]).is_not_null())
        parts.append(_members(source, rows.select(LINE, "term", category=pl.lit(name)), rows[name]))
    entries = pl.concat(parts, how="diagonal")
    if "weight" in entries.columns:
        log.info(f"{source.path}: {weights_note()}")
    return entries


def _members(source: Source, rows: pl.DataFrame, cells: pl.Series) -> pl.DataFrame:
    """A cell of 0 says that the term is not in the category, and 1 only that it is. Other numbers are weights."""
    rows = rows.with_columns(weight=values(cells), cell=cells)
    for row in rows.filter(pl.col("weight").is_null()).iter_rows(named=True):
        problem = f"{row['cell'] or ''!r} is neither a tick nor a number"
        source.report(row[LINE], f"{row['term']!r} is left out of {row['category']}: {problem}")
    rows = rows.drop("cell").filter(pl.col("weight") != 0)
    return rows.drop("weight") if (rows["weight"] == 1).all() else rows


def weights_note() -> str:
    return f"scores count each match once. To add up the weights instead, score with {argument('count', 'weights')}."


def long_columns(table: pl.DataFrame) -> tuple[str, str] | None:
    """The columns of categories and of flags, if the table is long: most terms have a row for every category."""
    others = [name for name in table.columns if name not in ("term", LINE)]
    if not 2 <= len(others) <= 3 or {"weight", "confidence", "status", "dimension"} & set(others):
        return None
    flags = next((name for name in others if is_ticked(table[name]) and 0.0 in values(table[name])), None)
    for name in others:
        cells = table[name]
        if flags and not is_numeric(cells) and not is_ticked(cells) and _is_grid(table["term"], cells):
            return name, flags
    return None


def _is_grid(terms: pl.Series, categories: pl.Series) -> bool:
    kinds = categories.drop_nulls().n_unique()
    return kinds > 1 and terms.unique_counts().median() == kinds


def read_long(source: Source, table: pl.DataFrame, categories: str, flags: str) -> pl.DataFrame:
    return _members(source, table.select(LINE, literal(pl.col("term")), category=table[categories]), table[flags])
