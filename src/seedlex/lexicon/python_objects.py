"""Rows and terms as Python programs give them: frames, records, lists, pairs and dicts."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon.poles import by_sign, with_sentiment
from seedlex.tables.headers import find_column

_OTHER_CALLS = "For plain terms, pairs or a dict use Lexicon.from_terms(terms), and for a file Lexicon.load(path)."


def as_frame(rows: object) -> pl.DataFrame:
    """A table of any library, a dict of columns, or records."""
    if (frame := foreign_table(rows)) is not None:
        return frame
    if isinstance(rows, Mapping) and "term" in rows and all(map(_is_list, rows.values())):
        columns = [_column(name, cells) for name, cells in rows.items()]
        if len({len(column) for column in columns}) > 1:
            raise InputError("The columns of a lexicon must be of one length.")
        return pl.DataFrame(columns)
    records = list(rows) if isinstance(rows, Iterable) and _is_list(rows) else [None]
    mappings = [record for record in records if isinstance(record, Mapping)]
    if len(mappings) < len(records):
        raise InputError(f'A lexicon is made of a table, or of rows such as {{"term": "clean"}}. {_OTHER_CALLS}')
    names = dict.fromkeys(name for record in mappings for name in record) or ["term"]
    return pl.DataFrame([_column(name, [record.get(name) for record in mappings]) for name in names])


def term_rows(terms: Any) -> pl.DataFrame:
    """The rows for `Lexicon.from_terms`."""
    if (frame := foreign_table(terms)) is not None:
        if find_column(frame.columns, "term"):
            return with_sentiment(frame)
        if frame.width != 1:
            raise InputError(
                f"A table of terms needs a column 'term'. Its columns are {', '.join(map(repr, frame.columns))}. "
                "Pass one column, or a dict with a list for each category."
            )
        terms = frame.to_series()
    if _is_pandas(terms) and terms.dtype.kind in "if" and all(isinstance(label, str) for label in terms.index):
        terms = terms.to_dict()  # Weights, indexed by their terms.
    if not isinstance(terms, Mapping) or _are_weights(terms):
        rows = _listed(terms)
        is_signed = "weight" in rows.columns and "category" not in rows.columns and (rows["weight"] < 0).any()
        return by_sign(rows) if is_signed else with_sentiment(rows)
    parts = [pl.DataFrame(schema={"term": pl.String, "category": pl.String})]
    for name, group in terms.items():
        rows = _listed(group)
        if "category" in rows.columns:
            raise InputError(f"The terms of {name!r} are pairs of strings. Give terms, or pairs such as ('rude', -1).")
        parts.append(rows.with_columns(category=pl.lit(None if _is_missing(name) else str(name), pl.String)))
    return with_sentiment(pl.concat(parts, how="diagonal", rechunk=True))


def _listed(group: Any) -> pl.DataFrame:
    """Terms, with their weights or categories if they come as pairs. Missing values are no terms."""
    if isinstance(group, pl.Series) and group.dtype == pl.String:
        return group.drop_nulls().alias("term").to_frame()
    if not _is_list(group) and not _are_weights(group):
        raise InputError(f"Terms come as a list, such as ['clean', 'front desk'], not as {group!r:.80}.")
    items = list(group.items()) if isinstance(group, Mapping) else _values(group)
    if all(isinstance(item, str) for item in items):
        return pl.Series("term", items, pl.String).to_frame()
    return as_frame([_record(item) for item in items if not _is_missing(item)]).cast({"term": pl.String})


def _record(item: object) -> dict[str, object]:
    match item:
        case str() | Integral() if not isinstance(item, bool):
            return {"term": str(item)}
        case (str() as term, Real() as weight):
            return {"term": term, "weight": float(weight)}
        case (str() as term, str() as category):
            return {"term": term, "category": category}
    raise InputError(f"{item!r:.80} is no term. Give strings, or pairs such as ('rude', -1) or ('soup', 'food').")


def foreign_table(value: Any) -> pl.DataFrame | None:
    if isinstance(value, pl.DataFrame):
        return value
    if isinstance(value, pl.LazyFrame):
        return value.collect()
    if _is_pandas(value) and hasattr(value, "columns"):
        table = value.reset_index() if value.index.name and value.index.name not in value.columns else value
        if not table.columns.is_unique:
            raise InputError("The table has two columns of one name. Rename one.")
        return pl.DataFrame([_column(name, cells) for name, cells in table.items()])
    return pl.DataFrame(value) if hasattr(value, "column_names") and hasattr(value, "__arrow_c_stream__") else None


def _column(name: object, cells: Any) -> pl.Series:
    values = [None if _is_missing(cell) else cell for cell in _values(cells)]
    if any(isinstance(value, list | tuple | set | dict) for value in values):
        raise InputError(f"The column {name!r} holds lists. A lexicon has one value in each cell.")
    return pl.Series(str(name), values, strict=False)


def _values(cells: Any) -> list[Any]:
    for method in "to_pylist", "tolist":  # Arrow's, numpy's and pandas' own scalars are not Python's.
        if hasattr(cells, method):
            return list(getattr(cells, method)())
    return list(cells)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _are_weights(value: object) -> bool:
    return isinstance(value, Mapping) and bool(value) and all(isinstance(cell, Real) for cell in value.values())


def _is_pandas(value: object) -> bool:
    return hasattr(value, "iloc")


def _is_missing(value: object) -> bool:
    """None, NaN, or pandas' NA and NaT."""
    if isinstance(value, str):
        return False
    is_nan = isinstance(value, Real) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")
