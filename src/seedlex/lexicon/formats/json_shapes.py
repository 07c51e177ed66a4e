"""A dictionary as one JSON value, turned into the table that it stands for."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from seedlex.errors import InputError, LimitError
from seedlex.lexicon.formats.source import MAX_ENTRIES, Source
from seedlex.tables import LINE
from seedlex.tables.delimited import check_cells
from seedlex.tables.headers import find_column
from seedlex.tables.sheets import TERM_NAMES
from seedlex.tables.values import without_surrogates

Record = Mapping[str, Any]
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_TERMS_PER_CATEGORY = 3  # with this many keys for each distinct value, the keys are the terms
_EXAMPLE = '{"food": ["soup", "bread"]}, {"good": 2, "bad": -2} or [{"term": "soup", "category": "food"}]'


def cells(source: Source) -> pl.DataFrame:
    try:
        records = list(_records(source, json.loads(source.text, strict=False)))
    except RecursionError:
        raise LimitError(f"{source.path} is nested too deeply.") from None
    except json.JSONDecodeError as error:
        raise source.error(error.lineno, f"broken JSON ({error.msg}, column {error.colno}).") from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{source.path} is broken JSON ({error}).") from None
    if len(records) > MAX_ENTRIES:
        raise source.limit(1, f"there are over {MAX_ENTRIES:,} entries")
    names = [name for name in dict.fromkeys(name for record in records for name in record) if name != LINE]
    if not names:
        raise InputError(f"{source.path} holds no entries.")
    check_cells(len(names) * len(records), source.path)
    columns = {without_surrogates(name): [_cell(record.get(name)) for record in records] for name in names}
    table = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
    return table.with_columns(pl.Series(LINE, _lines(source, records), pl.Int64))


def _cell(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)
    return (
        without_surrogates(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).strip() or None
    )


def _lines(source: Source, records: list[Record]) -> list[int]:
    """The parser keeps no places, so a record's line is where the last of its strings first stands."""
    first: dict[str, int] = {}
    line, done = 1, 0
    for string in _STRING.finditer(source.text):
        line, done = line + source.text.count("\n", done, string.start()), string.start()
        first.setdefault(json.loads(string[0], strict=False), line)
    return [
        max((first.get(cell, 1) for cell in record.values() if isinstance(cell, str)), default=1) for record in records
    ]


def _is_plain(value: object) -> bool:
    return not isinstance(value, list | dict)


def _are(values: Iterable[object], wanted: type) -> bool:
    return all(isinstance(value, wanted) for value in values)


def _records(source: Source, value: object) -> Iterable[Record]:
    if isinstance(value, list):
        return _of_list(source, value)
    if not isinstance(value, dict):
        raise _no_dictionary(source)
    if source.options.form in ("json-by-category", "json-by-term"):
        return _grouped(source, value, by_term=source.options.form == "json-by-term")
    if tables := [item for item in value.values() if isinstance(item, list) and item and _are(item, dict)]:
        # One list of records may stand beside remarks, such as a version.
        is_wrapped = sum(isinstance(item, list) for item in value.values()) == 1
        return tables[0] if is_wrapped else _of_groups(source, value)
    if _has_term_field(value) and (columns := _of_columns(value)):
        return columns
    if list(value) == ["term"] or ("term" in value and isinstance(value["term"], str) and "category" in value):
        return [value]
    if all(map(_is_plain, value.values())):
        return [{"column 1": term, "column 2": cell} for term, cell in value.items()]
    return _grouped(source, value, by_term=_is_by_term(source, value))


def _has_term_field(record: Record) -> bool:
    return any(find_column(record, name) for name in TERM_NAMES)


def _no_dictionary(source: Source) -> InputError:
    return InputError(f"{source.path} is JSON, but no dictionary. One looks like {_EXAMPLE}.")


def _of_list(source: Source, items: list[Any]) -> list[Record]:
    if _are(items, dict):
        return items
    if _are(items, list):
        return [{f"column {place}": cell for place, cell in enumerate(row, 1)} for row in items]
    if all(map(_is_plain, items)):
        return [{"word": item} for item in items if item is not None]
    raise _no_dictionary(source)


def _of_groups(source: Source, groups: Record) -> list[Record]:
    """Each category with a list of records."""
    if not all(isinstance(items, list) and _are(items, dict) for items in groups.values()):
        raise _no_dictionary(source)
    return [{"category": name, **record} for name, records in groups.items() for record in records]


def _of_columns(value: Record) -> list[Record]:
    """A data frame, as pandas writes it: each column as a list, or as an object by row number."""
    if _are(value.values(), dict) and all(key.isdecimal() for column in value.values() for key in column):
        rows = dict.fromkeys(key for column in value.values() for key in column)
        return [{name: column.get(row) for name, column in value.items()} for row in rows]
    if _are(value.values(), list) and len({len(column) for column in value.values()}) == 1:
        has_numbers = not _are((cell for column in value.values() for cell in column), str)
        if len(value) == 1 or find_column(value, "category") or has_numbers:
            return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    return []


def _is_by_term(source: Source, groups: Record) -> bool:
    """Whether the keys are terms with their categories, and not categories with their terms."""
    members = [member for group in groups.values() if not _is_plain(group) for member in group if _is_plain(member)]
    distinct = len(set(members))
    if distinct == len(members) or distinct >= _TERMS_PER_CATEGORY * len(groups):
        return False
    if len(groups) >= _TERMS_PER_CATEGORY * distinct:
        return True
    if distinct > len(groups) and 2 * distinct > len(members):
        return False
    raise InputError(
        f"The keys of {source.path}, such as {next(iter(groups))!r:.60}, may be categories or terms. Say which:\n"
        + source.format_choice({"json-by-category": "they are categories", "json-by-term": "they are terms"})
    )


def _grouped(source: Source, groups: Record, *, by_term: bool) -> list[Record]:
    if not by_term:
        return list(_by_category(source, groups, []))
    if _are(groups.values(), dict):
        return [{"word": term, **fields} for term, fields in groups.items()]
    lists = {term: names if isinstance(names, list) else [names] for term, names in groups.items()}
    return [{"word": term, "category": name} for term, names in lists.items() for name in names]


def _by_category(source: Source, value: object, names: list[str]) -> Iterator[Record]:
    category = source.category_path(1, names)
    if isinstance(value, dict):
        for key, item in value.items():
            if isinstance(item, int | float) and names:
                yield {"word": key, "category": category, "weight": item}
            else:
                yield from _by_category(source, item, [*names, key])
    elif isinstance(value, list):
        if not all(map(_is_plain, value)):
            raise _no_dictionary(source)
        yield from ({"word": term, "category": category} for term in value if term is not None)
    elif value is not None:
        source.report(1, f"{category!r} holds no list of terms and is left out")
