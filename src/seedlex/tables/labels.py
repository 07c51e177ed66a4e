"""The names in a label cell, as spreadsheets, pandas, JSON and Python programs write them."""

from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from seedlex.errors import InputError
from seedlex.tables.cells import name_keys, stripped

# A list as pandas, JSON and R write it into one cell: [a, b], ('a', 'b'), {'a'} or c("a", "b")
_BRACKETED = r"""^(?:\[(.*)\]|c?[({](['"].*['"]),?[)}]|(?:character\(0\)|(?:set)?\(\))())$"""
_BETWEEN_QUOTED = r"""['"]\s*,?\s*['"]"""


def label_cells(values: Iterable[Any]) -> pl.Series:
    """Codes as a Python program holds them: names, lists of names or numbers, with None or NaN for no code."""
    if isinstance(values, pl.Series):
        return values
    cells: list[str | None] = []
    for value in values.to_pylist() if hasattr(values, "to_pylist") else values:
        if isinstance(value, Iterable) and not isinstance(value, str):
            cells.append(";".join(map(str, value)) or "[]")
        else:
            cells.append(None if value is None else str(value))
    return pl.Series(cells, dtype=pl.String)


def label_lists(cells: pl.Series) -> pl.Series:
    """Each cell as a list of names. It is null for a blank cell, and empty for an empty list."""
    if cells.dtype.is_nested():
        if not isinstance(cells.dtype, pl.List | pl.Array) or cells.explode().dtype.is_nested():
            raise InputError(f"The column {cells.name!r} holds objects. A cell must hold a name, or a list of names.")
        text = cells.cast(pl.List(pl.String)).list.join(";")
    else:
        text = stripped(cells)
        listed = text.str.replace(_BRACKETED, "$1$2$3").zip_with(
            text.str.contains(_BRACKETED).fill_null(False), text.clear(1)
        )
        is_quoted = listed.str.contains(r"""^\s*['"]""").fill_null(False)
        listed = listed.str.replace_all(_BETWEEN_QUOTED, ";").zip_with(is_quoted, listed.str.replace_all(",", ";"))
        text = listed.str.strip_chars("'\" ").fill_null(text)
    lists = text.str.replace_all("[|\n]", ";").str.split(";")
    name = pl.element().str.strip_chars()
    return lists.list.eval(name.filter(name != "")).alias(cells.name)


def comma_lists(names: pl.Series, categories: Sequence[str] = ()) -> list[str]:
    """Which of a column's names are lists: those with a category among their parts, or whose parts all occur alone.

    In any other, such as "Law, Crime and Family", the comma belongs to the name.
    """
    alone, known = set(name_keys(names)), set(name_keys(pl.Series(categories, dtype=pl.String)))
    with_commas = names.filter(names.str.contains(",", literal=True)).unique()
    lists = []
    for name, key in zip(with_commas, name_keys(with_commas), strict=True):
        parts = {part.strip() for part in key.split(",")} - {""}
        if key not in known and (parts & known or parts <= alone):
            lists.append(name)
    return lists


def parted(lists: pl.Series, at_commas: Sequence[str]) -> pl.Series:
    """Label lists with these names cut at their commas."""
    if not at_commas:
        return lists
    cut = {name: name.replace(",", ";") for name in at_commas}
    return label_lists(lists.list.eval(pl.element().replace(cut)))
