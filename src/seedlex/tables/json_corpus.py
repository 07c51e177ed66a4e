"""A corpus in JSON Lines or in one JSON document. Its records need not all have the same fields."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import chain, islice
from typing import Any

import polars as pl

from seedlex.errors import InputError, LimitError, first_few, warn
from seedlex.tables.headers import find_column, plain
from seedlex.tables.jsonl import block_columns, block_records
from seedlex.tables.kept import with_lists
from seedlex.tables.request import SAMPLE_ROWS, Request, Table, corpus_setting, is_prose, names_texts, no_such_column
from seedlex.tables.streams import BLOCK_BYTES, File, capped, label, line_blocks

Record = Mapping[str, Any]
_MOST_FIELDS = 50  # an object with more strings than this is a collection of texts, not one record
_VALUE = re.compile(r"\S")

_SAMPLE_RECORDS = 100  # whose fields are taken for the table's columns
_RECORDS_PER_BLOCK = 5_000  # of a document: a few megabytes of usual texts
_MISSPELT = 0.85  # difflib's likeness, from which a missing field is a slip and not worth reading on for
_OR = "|"  # between the fields of texts, where records differ
_LIKE_NESTED = r"(?s)^(\[.*\]|\{.*\})$"
TWITTER_START = re.compile(rb"window\.YTD\.[\w.]+ *=")  # the JavaScript before the JSON of a Twitter archive

Blocks = Iterator[tuple[int, bytes]]


def document_records(text: str, owner: str, expect: Sequence[str]) -> list[Record]:
    """A JSON document's records, in the shapes that pandas, R and web services write.

    `expect` are the names that the field of texts may have.
    """
    values = list(_values(text, owner))
    if len(values) == 1 and isinstance(values[0], dict):
        items = _object_records(values[0], [name for name in expect if name != "id"])
    else:
        items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    if all(item is None or isinstance(item, str) for item in items):
        return [{"text": item} for item in items]
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise InputError(f'{owner}, record {number}: this is no JSON object, such as {{"text": "…"}}.')
    return items


def _values(text: str, owner: str) -> Iterator[Any]:
    """One value, or several in a row, as jq prints them."""
    decoder, end = json.JSONDecoder(strict=False), 0
    while start := _VALUE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except RecursionError:
            raise LimitError(f"{owner} is nested too deeply.") from None
        except json.JSONDecodeError as error:
            raise InputError(
                f"{owner}, line {error.lineno}: broken JSON ({error.msg}, column {error.colno})."
            ) from None
        except ValueError as error:  # a number of thousands of digits
            raise InputError(f"{owner}: broken JSON ({error}).") from None
        yield value


def _object_records(value: dict[str, Any], expect: Sequence[str]) -> list[Any]:
    members = list(value.values())
    if isinstance(value.get("columns"), list) and _is_list_of(value.get("data"), list):  # pandas: orient="split"
        rows = [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
        index = value.get("index")
        is_labelled = isinstance(index, list) and len(index) == len(rows)
        return _labelled([str(label) for label in value["index"]], rows) if is_labelled else rows
    if (field := _text_field(value, expect)) and not isinstance(_with_nested(value)[field], list | dict):
        return [value]
    if members and _is_list_of(members, dict):
        return grid_records(value, expect)
    tables = [member for member in members if member and _is_list_of(member, dict)]
    with_texts = [rows for rows in tables if _text_field(rows[0], expect)]
    tables = with_texts or ([] if any(map(is_prose, members)) else tables)
    if len(tables) == 1:  # {"count": 2, "results": [{…}, {…}]}
        return list(tables[0])
    if _is_list_of(members, list) and len(set(map(len, members))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*members, strict=True)]
    are_ids = len(value) > _MOST_FIELDS or all(re.search(r"\d", key) for key in value)
    if are_ids and all(member is None or isinstance(member, str) for member in members):
        return _labelled(list(value), [{"text": text} for text in members])
    return [value]


def grid_records(grid: Mapping[str, Record], expect: Sequence[str]) -> list[Record]:
    """The rows of a dict of dicts. pandas puts columns outside and rows inside, unless `orient="index"`."""
    if any(isinstance(_with_nested(row).get(_text_field(row, expect)), str) for row in grid.values()):
        return _labelled(list(grid), list(grid.values()))
    labels = list(dict.fromkeys(label for column in grid.values() for label in column))
    return _labelled(labels, [{name: column.get(label) for name, column in grid.items()} for label in labels])


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _text_field(record: Record, expect: Sequence[str]) -> str:
    fields = _with_nested(record)
    return next((found for name in expect if (found := find_column(fields, name))), "")


def _with_nested(record: Record) -> Record:
    """A record with its nested fields too, under names such as `data.text`. A real key of such a name wins."""
    fields = dict(record)
    objects = [(name, value) for name, value in record.items() if isinstance(value, dict)]
    for outer, members in objects:  # grows, since recursion could overflow
        for name, value in members.items():
            fields.setdefault(f"{outer}.{name}", value)
            if isinstance(value, dict):
                objects.append((f"{outer}.{name}", value))
    return fields


def _lifted(block: bytes, line: int, path: File, names: Iterable[str]) -> bytes:
    """The same lines, with the named nested fields as keys of their records."""
    wanted, lines = set(map(plain, names)), [""] * block.count(b"\n")
    for number, record in block_records(block, line, path):
        nested = {name: value for name, value in _with_nested(record).items() if plain(name) in wanted}
        lines[number - line] = json.dumps({**record, **nested}, ensure_ascii=False)
    return "".join(f"{row}\n" for row in lines).encode()


def _labelled(labels: list[str], rows: Sequence[Record]) -> list[Record]:
    """The labels become ids, unless they only count the rows or the rows have ids."""
    only_count = all(label == str(number) for number, label in enumerate(labels))
    if only_count or find_column(rows[0], "id"):
        return list(rows)
    return [{"id": label, **row} for label, row in zip(labels, rows, strict=True)]


def json_table(opening: bytes, blocks: Iterable[bytes], path: File, request: Request) -> Table:
    """`opening` is the start of the text in `blocks`: two lines that are not blank, or all of it."""
    if _is_json_lines(opening):
        return _Reader(line_blocks(blocks, path), path, request, "line").table()
    try:
        content = b"".join(capped(blocks, path))
    except LimitError as error:
        raise LimitError(f"{error} JSON Lines, with one object on each line, may have any size.") from None
    script = TWITTER_START.match(content)
    records = document_records(content[script.end() if script else 0 :].decode(), label(path), request.expect)
    if script:
        records = [_tweet(record) for record in records]
    return _Reader(_as_lines(records), path, request, "record").table()


def _tweet(record: Record) -> Record:
    """An archive wraps each tweet in an object, and calls its text `full_text`."""
    fields = record["tweet"] if isinstance(record.get("tweet"), dict) else record
    return {"text": fields["full_text"], **fields} if "full_text" in fields else fields


def _is_json_lines(opening: bytes) -> bool:
    lines = [line[0] for line in islice(re.finditer(rb"\S[^\r\n]*", opening), 2)]
    return len(lines) == 2 and all(line.startswith(b"{") for line in lines)


def _as_lines(records: Sequence[Record]) -> Blocks:
    for first in range(0, len(records), _RECORDS_PER_BLOCK):
        yield first + 1, "".join(f"{json.dumps(row)}\n" for row in records[first : first + _RECORDS_PER_BLOCK]).encode()


class _Reader:
    def __init__(self, blocks: Blocks, path: File, request: Request, unit: str) -> None:
        """`unit` is what the blocks' numbers count, for messages."""
        self.path, self.request, self.unit = path, request, unit
        head, lines = b"", 0
        for _, block in blocks:
            head += block
            lines += block.count(b"\n")
            if not head.isspace() and (lines >= _SAMPLE_RECORDS or len(head) >= BLOCK_BYTES):
                break
        self.blocks = chain([(1, head)], blocks)
        records = (_with_nested(record) for _, record in block_records(head, 1, path))
        self.sample = list(islice(records, _SAMPLE_RECORDS))
        wanted = [request.text_column or "text", *request.kept_columns(self._fields())]
        if not all(find_column(self._fields(), name) for name in wanted):
            self.sample += records
        self.without_text = 0
        self.first_without_text = ""

    def _fields(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self.sample)))

    def table(self) -> Table:
        request, names = self.request, self._fields()
        if not self.sample:
            names = [request.text_column or "text"]
        if request.text_column and any(find_column(names, name) for name in request.text_column.split(_OR)):
            names = names if find_column(names, request.text_column) else [*names, request.text_column]
        late = [name for name in request.kept_columns(names) if not find_column(names, name) and name != "text"]
        for name in late:
            error = no_such_column(names, name, label(self.path))
            if get_close_matches(name, names, cutoff=_MISSPELT):
                raise error
            request.unseen.setdefault(name, error)
        return Table(label(self.path), [*names, *late], self._first_cells, self._read)

    def _first_cells(self, name: str) -> list[object]:
        return [record.get(name) for record in self.sample[:SAMPLE_ROWS]]

    def _read(self, sources: dict[str, str]) -> Iterator[pl.DataFrame]:
        text, known = sources["text"], self._fields()
        fields = {source: [source] for source in sources.values()}
        if text not in known:
            fields[text] = [find_column(known, name) or name for name in text.split(_OR)]
        # A field that stands beside another in one record is not that other one under a new name.
        beside = {
            source: {name for record in self.sample if record.keys() & names for name in record} - set(names)
            for source, names in fields.items()
        }
        may_hold_lists = set(fields) - {text, sources.get("id")}
        dotted = [name for names in fields.values() for name in names if "." in name]
        for line, block in self.blocks:
            if not block or block.isspace():
                continue
            if dotted:
                block = _lifted(block, line, self.path, dotted)
            cells = block_columns(block, line, self.path, list(chain.from_iterable(fields.values())))
            columns = {}
            for source, names in fields.items():
                column = cells[names[0]] if len(names) == 1 else cells.select(pl.coalesce(names)).to_series()
                if column.null_count():
                    column = self._filled_in(column, line, block, names, beside[source])
                columns[source] = column.alias(source)
            self._check_texts(columns[text], line, block, fields[text], beside[text])
            for source in fields:
                if columns[source].count():
                    self.request.unseen[source] = None
            for source in may_hold_lists:
                columns[source] = with_lists(columns[source])
            may_hold_lists = {source for source in may_hold_lists if columns[source].dtype != pl.String}
            yield pl.DataFrame(columns)
        if self.without_text:
            warn(
                f"{label(self.path)}: records without the field {text!r} count as missing texts. "
                f"There are {self.without_text:,}, from {self.first_without_text} on."
            )

    def _filled_in(self, column: pl.Series, line: int, block: bytes, names: list[str], beside: set[str]) -> pl.Series:
        """The column with the values of records that spell its name in another way, such as `Text`."""
        words = "|".join("[ _]+".join(map(pl.escape_regex, plain(name).split())) for name in names)
        keys = pl.Series([block]).cast(pl.String).str.extract_all(rf'(?i)" *(?:{words}) *"\s*:').explode().drop_nulls()
        spellings = {key.split('"')[1] for key in keys.unique()}
        if others := sorted(spellings - beside - set(names)):
            cells = block_columns(block, line, self.path, others)
            return cells.select(pl.coalesce(column, *others)).to_series()
        return column

    def _check_texts(self, texts: pl.Series, line: int, block: bytes, names: list[str], beside: set[str]) -> None:
        """Look at the records whose text is missing, or may be a list or an object."""
        doubtful = (texts.is_null() | texts.str.contains(_LIKE_NESTED)).arg_true().to_list()
        if not doubtful:
            return
        lines = [(number, row) for number, row in enumerate(block.split(b"\n"), line) if row.strip()]
        wanted = set(map(plain, names))
        for number, row in (lines[position] for position in doubtful):
            ((_, record),) = block_records(row, number, self.path)
            place = f"{label(self.path)}, {self.unit} {number}"
            values = [value for name, value in record.items() if plain(name) in wanted]
            if any(isinstance(value, list | dict) for value in values):
                inner = first_few([repr(name) for name in _with_nested(record) if name.startswith(f"{names[0]}.")])
                advice = " Fields inside lists cannot be named: save that list as a file of its own."
                if inner:
                    advice = f" It has {', '.join(inner)}. Name one with {corpus_setting('text_column')}."
                raise InputError(f"{place}: the field {names[0]!r} holds a list or an object, not a text.{advice}")
            if values:
                continue
            if not self.request.text_column and (renamed := _renamed(record, beside)):
                raise InputError(
                    f"{place}: this record has no field {names[0]!r}, but it has {renamed!r}. To read either, use "
                    f"{corpus_setting('text_column', f'{names[0]}{_OR}{renamed}')}. To count such records as "
                    f"missing texts, use {corpus_setting('text_column', names[0])}."
                )
            self.without_text += 1
            self.first_without_text = self.first_without_text or f"{self.unit} {number}"


def _renamed(record: Record, beside: set[str]) -> str | None:
    """The field that seems to hold the text of a record that lacks the usual one."""
    new = {name: value for name, value in record.items() if name not in beside and isinstance(value, str)}
    return next((name for name, value in new.items() if names_texts(name) or is_prose(value)), None)
