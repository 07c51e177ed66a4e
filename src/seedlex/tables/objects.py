"""Tables that a Python program passes as its texts: data frames, dicts and lists of records."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from itertools import chain, islice
from typing import Any

import polars as pl
import pyarrow as pa

from seedlex.errors import InputError
from seedlex.tables.json_corpus import grid_records
from seedlex.tables.kept import with_lists
from seedlex.tables.request import SAMPLE_ROWS, TEXT_NAMES, Table
from seedlex.tables.values import as_text, text_cells

_RECORDS_PER_BATCH = 10_000  # a few megabytes of usual texts
_ADVICE = "Pass that column alone, or rename it to 'text'."


def is_column(values: object) -> bool:
    # Not by pandas' own class: another thread may be in the middle of importing it.
    is_pandas = hasattr(values, "iloc") and getattr(values, "ndim", None) == 1
    return is_pandas or isinstance(values, pl.Series | pa.Array | pa.ChunkedArray)


def column_of(values: Any, *, holds_texts: bool) -> pl.Series:
    """A list, or a pandas, polars or Arrow column, as a polars one, whatever its pandas index."""
    if isinstance(values, pl.Series | pa.Array | pa.ChunkedArray):
        return pl.Series(values)
    try:
        column = pl.Series(pa.array(values, from_pandas=True))
    except (pa.ArrowException, UnicodeError, OverflowError):  # values of several types
        column = None
    if holds_texts and (column is None or column.dtype == pl.Binary):
        return text_cells(list(values))
    if column is None:
        return with_lists(pl.Series([as_text(value) for value in values], dtype=pl.String))
    return column


def with_index(source: Any, wanted: Sequence[str]) -> Any:
    """A pandas object with its index among its columns, if that is wanted by its own name or as `index`."""
    if not hasattr(source, "iloc"):
        return source
    levels = {"index": source.index.to_flat_index()}
    levels |= {name: source.index.get_level_values(name) for name in source.index.names if isinstance(name, str)}
    table = source.to_frame("text") if is_column(source) else source
    added = {name: levels[name] for name in wanted if name in levels and name not in table.columns}
    return table.assign(**added) if added else source


def table_of(source: Any) -> Table | None:
    """The table that an object is, if it is one."""
    if isinstance(source, pl.LazyFrame):
        return _lazy_table(source)
    if isinstance(source, Mapping):
        return _dict_table(source)
    if type(source).__module__.startswith("pyspark."):
        raise InputError("These texts are on Spark. Use the functions of seedlex.spark.")
    if isinstance(source, pa.Table | pa.RecordBatch):
        return _columns_table(source.column_names, source)
    if isinstance(source, pl.DataFrame) or (hasattr(type(source), "columns") and hasattr(source, "iloc")):
        return _columns_table(list(source.columns), source)
    if hasattr(type(source), "__arrow_c_stream__") and not is_column(source):  # DuckDB, for one
        return table_of(pl.DataFrame(source))
    return None


def _columns_table(labels: Sequence[Any], columns: Any) -> Table:
    names = [str(label) for label in labels]

    def values(name: str) -> Any:
        if names.count(name) > 1:
            raise InputError(f"The table has {names.count(name)} columns named {name!r}. Rename all but one.")
        return columns[labels[names.index(name)]]

    def first_cells(name: str) -> list[object]:
        return list(islice(values(name), SAMPLE_ROWS))

    def read(sources: dict[str, str]) -> Iterator[pl.DataFrame]:
        used = dict.fromkeys(sources.values())
        yield pl.DataFrame({name: column_of(values(name), holds_texts=name == sources["text"]) for name in used})

    return Table("the table", names, first_cells, read, _ADVICE)


def _lazy_table(frame: pl.LazyFrame) -> Table:
    def first_cells(name: str) -> list[object]:
        return frame.select(pl.selectors.by_name(name)).head(SAMPLE_ROWS).collect().to_series().to_list()

    def read(sources: dict[str, str]) -> Iterable[pl.DataFrame]:
        wanted = frame.select(pl.selectors.by_name(*dict.fromkeys(sources.values())))
        return chain([pl.DataFrame(schema=wanted.collect_schema())], wanted.collect_batches())

    return Table("the table", frame.collect_schema().names(), first_cells, read, _ADVICE)


def _dict_table(source: Mapping[Any, Any]) -> Table:
    """Texts by their ids, records by their ids, or columns by their names."""
    values = list(source.values())
    if values and all(isinstance(value, Mapping) for value in values):
        grid = {str(outer): {str(inner): cell for inner, cell in cells.items()} for outer, cells in source.items()}
        return records_table(grid_records(grid, TEXT_NAMES))
    if values and all(isinstance(value, Sized) and not isinstance(value, str | bytes) for value in values):
        if len(set(map(len, values))) > 1:
            raise InputError("A dict of lists is read as columns, and these differ in length. Pass one list of texts.")
        return _columns_table(list(source), source)
    if "text" in source and len(source) > 1:
        raise InputError("This dict is one record. Pass a list of such records, or a dict from ids to texts.")
    return _columns_table(["id", "text"], {"id": list(source), "text": values})


def records_table(records: Iterable[Any]) -> Table:
    """Dicts with the same keys, as `csv.DictReader` and Hugging Face datasets give them."""
    remaining = iter(records)
    first = list(islice(remaining, _RECORDS_PER_BATCH))
    keys = {str(key): key for record in _checked(first) for key in record}

    def first_cells(name: str) -> list[object]:
        return [record.get(keys[name]) for record in first[:SAMPLE_ROWS]]

    def read(sources: dict[str, str]) -> Iterator[pl.DataFrame]:
        text, chunk = sources["text"], first
        while chunk:
            if lacking := [record for record in _checked(chunk) if keys[text] not in record]:
                raise InputError(f"A record has no {text!r}: {lacking[0]!r:.80}. Give a missing text as None.")
            cells = {name: [record.get(keys[name]) for record in chunk] for name in sources.values()}
            yield pl.DataFrame({name: column_of(cells[name], holds_texts=name == text) for name in cells})
            chunk = list(islice(remaining, _RECORDS_PER_BATCH))

    return Table("the records", list(keys), first_cells, read, _ADVICE)


def _checked(records: list[Any]) -> list[Mapping[Any, Any]]:
    for record in records:
        if not isinstance(record, Mapping):
            raise InputError(f"The first of the texts is a record, but another is not: {record!r:.60}")
    return records
