"""A sheet whose columns the user has named."""

import polars as pl

from seedlex.errors import InputError, argument, first_few
from seedlex.lexicon.columns import is_numeric, set_aside
from seedlex.lexicon.formats import ratings, unclear, wide
from seedlex.lexicon.formats.source import Column, Source
from seedlex.lexicon.poles import named_sign
from seedlex.tables import LINE
from seedlex.tables.headers import find_column


def is_number(column: Column) -> bool:
    return isinstance(column, int) or column.isdecimal()


def find(source: Source, table: pl.DataFrame, column: Column) -> str:
    """The name of a column that the user gave by its name or its number."""
    names = [name for name in table.columns if name != LINE]
    if found := find_column(names, str(column)):
        return found
    if is_number(column) and 1 <= int(column) <= len(names):
        return names[int(column) - 1]
    if not names:
        raise InputError(f"{source.path} holds no entries.")
    raise InputError(f"{source.path} has no column {column!r}. {unclear.question(source, table)}")


def without_unknown_header(source: Source, table: pl.DataFrame) -> pl.DataFrame:
    """Columns given by number may still have a header, which shows by a word above the weights."""
    if unclear.has_header(table) or table.height < 2:
        return table
    weights = [table[find(source, table, column)] for column in source.options.weight_columns]
    is_headed = any(is_numeric(column[1:]) and column[0] and not is_numeric(column[:1]) for column in weights)
    return unclear.with_header(table) if is_headed else table


def as_standard(table: pl.DataFrame, column: str, name: str) -> pl.DataFrame:
    """Rename a column to a standard name, which another column gives up."""
    return table if column == name else _freed(table, name).rename({column: name})


def _freed(table: pl.DataFrame, *names: str) -> pl.DataFrame:
    for name in names:
        table = set_aside(table, name) if name in table.columns else table
    return table


def read(source: Source, table: pl.DataFrame, categories: list[str], weights: list[str]) -> pl.DataFrame:
    midpoint = source.options.midpoint
    for name in weights:
        if not is_numeric(table[name]):
            raise InputError(f"The column {name!r} holds no numbers. {unclear.question(source, table)}")
    if midpoint is not None and not weights:
        raise InputError(f"A midpoint needs ratings. Name their column with {argument('weight_column')}.")
    if len(categories) > 1 or (categories and not weights and wide.is_ticked(table[categories[0]])):
        if weights:
            raise InputError(
                "Columns of ticks and a column of weights cannot be read at once. Convert the file twice, once with "
                "each, and then convert the two results into one."
            )
        ticked = [name for name in categories if wide.is_ticked(table[name]) or wide.values(table[name]).abs().sum()]
        named = [name for name in categories if name not in ticked]
        for name in named:
            if len(marks := table[name].filter(~table[name].str.contains(r"\w\w"))):
                raise InputError(f"The column {name!r} holds {marks[0]!r}. Write ticks as x, or as yes and no.")
        return wide.read(source, table, ticked, named)
    if categories:
        return _by_category(source, as_standard(table, categories[0], "category"), weights)
    alone = len(weights) == 1
    parts = []
    for name in weights:
        rows = _freed(as_standard(table, name, "weight"), "category", "dimension") if alone else table
        rows = ratings.rated(source, rows, "weight") if alone else ratings.rated(source, rows[LINE, "term", name], name)
        parts.append(ratings.dimension(rows, name, midpoint, alone=alone))
    return pl.concat(parts)


def _by_category(source: Source, table: pl.DataFrame, weights: list[str]) -> pl.DataFrame:
    if len(weights) > 1:
        listed = ", ".join(first_few([repr(name) for name in weights]))
        raise InputError(f"A term has one weight in its category. Name one of {listed}, or no column of categories.")
    if not weights:
        return table
    midpoint = source.options.midpoint
    rows = as_standard(table, weights[0], "weight")
    if midpoint is None:
        return rows
    rows = ratings.rated(source, rows, "weight")
    if "dimension" in rows.columns or any(named_sign(name) for name in rows["category"].unique()):
        return ratings.centred(rows, midpoint)
    return ratings.two_poles(rows.drop_nulls("category"), pl.col("category"), midpoint)
