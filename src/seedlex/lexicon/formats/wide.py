"""A row per term and a column per category: LIWC's .dicx, and NRC's emotion and VAD sheets."""

import polars as pl

from seedlex.lexicon.columns import COLUMNS, is_numeric, numbers
from seedlex.lexicon.formats.source import Source
from seedlex.progress import log
from seedlex.tables import LINE

_MARKS = {"x": "1", "true": "1", "yes": "1", "false": "0", "no": "0"}
_SCALES = ("valence", "arousal", "dominance")


def values(cells: pl.Series) -> pl.Series:
    """Ticks as 1 and numbers as they are; null where a cell is neither."""
    found = numbers(cells.str.strip_chars().str.to_lowercase().replace(_MARKS))
    return found.set(~found.is_finite().fill_null(True), None)


def is_ticked(cells: pl.Series) -> bool:
    """Whether nearly all the cells that are filled say yes or no."""
    ticks = int(values(cells).is_in([0.0, 1.0]).sum()) if cells.count() else 0
    return ticks > 0 and 5 * ticks >= 4 * cells.count()


def category_columns(table: pl.DataFrame) -> list[str]:
    """The columns of ticks, or of valence, arousal and dominance ratings. None, beside a standard column."""
    others = [name for name in table.columns if name not in ("term", LINE)]
    if set(others) & set(COLUMNS):
        return []
    scales = [name for name in others if name.lower() in _SCALES and is_numeric(table[name])]
    return scales if len(scales) > 1 else [name for name in others if is_ticked(table[name])]


def read(source: Source, table: pl.DataFrame, categories: list[str]) -> pl.DataFrame:
    if unused := [name for name in table.columns if name not in ("term", LINE, *categories)]:
        source.report(1, f"the columns {', '.join(map(repr, unused))} hold no categories and are left out")
    unmarked = table.filter(pl.all_horizontal(True, *(pl.lit(table[name].is_null()) for name in categories)))
    for line, term in unmarked.select(LINE, "term").iter_rows():
        source.report(line, f"{term!r} has no category and is left out")
    parts = [table.clear().select(LINE, "term")]
    for name in categories:
        rows = weighted(source, table.select(LINE, "term", category=pl.lit(name), cell=table[name]).drop_nulls("cell"))
        is_scale = name.lower() in _SCALES and not all(is_ticked(table[other]) for other in categories)
        parts.append(_scale(source, rows, name.lower()) if is_scale else members(rows))
    return pl.concat(parts, how="diagonal")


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
