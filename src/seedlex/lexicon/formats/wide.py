"""A row per term and a column per category: LIWC's .dicx, and NRC's emotion and VAD sheets."""

import polars as pl

from seedlex.lexicon.columns import numbers
from seedlex.lexicon.formats.source import Source
from seedlex.progress import log
from seedlex.tables import LINE

_MARKS = {"x": "1", "true": "1", "yes": "1", "false": "0", "no": "0"}
_SCALES = ("valence", "arousal", "dominance")


def values(cells: pl.Series) -> pl.Series:
    """Ticks as 1 and numbers as they are; null where a cell is neither."""
    return numbers(cells.str.strip_chars().str.to_lowercase().replace(_MARKS))


def read(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    parts = [table.clear().select(LINE, "term")]
    for cells in table.drop(LINE, "term"):
        rows = table.select(LINE, "term", cell=cells, weight=values(cells)).drop_nulls("cell")
        for line, term, cell, _ in rows.filter(pl.col("weight").is_null()).iter_rows():
            source.report(line, f"{term!r} is left out of {cells.name}: {cell!r} is neither X nor a number")
        rows = rows.drop("cell").drop_nulls("weight")
        is_scale = cells.name.lower() in _SCALES and not rows["weight"].is_in([0.0, 1.0]).all()
        parts.append(_scale(source, rows, cells.name.lower()) if is_scale else members(rows, pl.lit(cells.name)))
    return pl.concat(parts, how="diagonal")


def members(rows: pl.DataFrame, category: pl.Expr) -> pl.DataFrame:
    """A weight of 0 says that the term is not in the category, and 1 only that it is."""
    rows = rows.filter(pl.col("weight") != 0).with_columns(category=category)
    return rows.drop("weight") if (rows["weight"] == 1).all() else rows


def _scale(source: Source, rows: pl.DataFrame, name: str) -> pl.DataFrame:
    weight = pl.col("weight")
    for low, high in (0, 1), (1, 9):
        if rows["weight"].is_between(low, high).all():
            log.info(f"{source.path}: {name} ratings from {low} to {high} become weights from -1 to 1.")
            rows = rows.with_columns(((weight - low) / (high - low) * 2 - 1).round(6))
            break
    pole = pl.when(weight < 0).then(pl.lit(f"low {name}")).otherwise(pl.lit(f"high {name}"))
    return rows.with_columns(category=pole, dimension=pl.lit(name))


def write_dicx(entries: pl.DataFrame) -> str:
    terms = entries["term"].unique(maintain_order=True)
    members = entries.group_by("category", maintain_order=True).agg("term").iter_rows()
    ticks = {name: pl.when(pl.lit(terms.is_in(group))).then(pl.lit("X")) for name, group in members}
    return terms.to_frame("DicTerm").with_columns(tick.alias(name) for name, tick in ticks.items()).write_csv()
