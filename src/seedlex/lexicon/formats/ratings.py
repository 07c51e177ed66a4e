"""Columns of numbers: which are ratings, and how ratings become the weights of a dimension."""

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon.columns import is_numeric, numbers
from seedlex.lexicon.formats import wide
from seedlex.lexicon.formats.source import Source
from seedlex.lexicon.formats.spelling import only_stems_as_wildcards
from seedlex.lexicon.formats.unclear import NEUTRAL
from seedlex.lexicon.formats.unused import further_columns
from seedlex.lexicon.formats.word_list import named_pole
from seedlex.lexicon.poles import by_sign
from seedlex.tables import LINE
from seedlex.tables.headers import plain

_SENTIMENT_NAMES = ("polarity", "sentiment", "score", "value", "weight")
DECIMALS = 6


def rating_columns(table: pl.DataFrame) -> list[str]:
    return [name for name in further_columns(table) if is_numeric(table[name]) and not wide.is_ticked(table[name])]


def is_signed(cells: pl.Series) -> bool:
    return bool((numbers(cells) < 0).any())


def rated(source: Source, rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """The rows that have a number in this column, which becomes `weight`. Other filled cells are reported."""
    values = numbers(rows[column])
    is_number = values.is_finite().fill_null(False)
    for line, term, cell in rows.filter(~is_number).select(LINE, "term", cell=column).drop_nulls().iter_rows():
        source.report(line, f"{term!r} is left out of {column}: {cell!r} is not a number")
    return rows.drop(column).with_columns(weight=values).filter(is_number)


def two_poles(rows: pl.DataFrame, name: pl.Expr, midpoint: float = 0, reach: float = 1) -> pl.DataFrame:
    """Centre the weights, and sort them into the poles `high NAME` and `low NAME`. `reach` from the midpoint is 1."""
    weight = ((pl.col("weight") - midpoint) / reach).round(DECIMALS)
    side = pl.when(weight < 0).then(pl.lit("low ")).otherwise(pl.lit("high "))
    return rows.with_columns(weight, category=side + name, dimension=name)


def centred(rows: pl.DataFrame, midpoint: float | None) -> pl.DataFrame:
    return rows.with_columns((pl.col("weight") - midpoint).round(DECIMALS)) if midpoint else rows


def dimension(rows: pl.DataFrame, name: str, midpoint: float | None, *, alone: bool) -> pl.DataFrame:
    """A column's weights as a dimension: with two poles if they have signs or a midpoint, and else with one."""
    is_unnamed = name.startswith("column ")
    if midpoint is None and not is_signed(rows["weight"]):
        name = "rating" if alone and is_unnamed else name
        return rows.with_columns(category=pl.lit(name), dimension=pl.lit(name))
    if alone and (is_unnamed or plain(name) in _SENTIMENT_NAMES):
        return by_sign(centred(rows, midpoint))
    return two_poles(rows, pl.lit(name), midpoint or 0)


def valence_list(source: Source, rows: pl.DataFrame) -> pl.DataFrame:
    """Terms with weights and no header, which is how sentiment lists come."""
    rows = rows.with_columns(term=only_stems_as_wildcards(rows["term"]))
    midpoint, weights = source.options.midpoint, rows["weight"]
    if midpoint is not None or is_signed(weights):
        return by_sign(centred(rows.with_columns(numbers(weights)), midpoint))
    if pole := named_pole(source, []):
        return by_sign(rows.with_columns(numbers(weights) if pole == "positive" else -numbers(weights)))
    if source.options.form != "valence":
        raise scale_question(source, weights, {}, {"term_column": 1, "weight_column": 2})
    return by_sign(rows)


def scale_question(
    source: Source, cells: pl.Series, with_midpoint: dict[str, object], without: dict[str, object]
) -> InputError:
    """The two settings read the file with a neutral rating, and without one."""
    values = numbers(cells)
    centring = source.recipe(**with_midpoint, midpoint=NEUTRAL)
    return InputError(
        f"The ratings in {source.path} run from {values.min()!s} to {values.max()!s}, and their scale is not evident.\n"
        f"  If the scale has a neutral rating, name it: {centring}\n"
        f"  If the ratings are amounts: {source.recipe(**without)}"
    )
