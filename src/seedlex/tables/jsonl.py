"""JSON Lines, as records with their line numbers or as columns."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.errors import InputError, LimitError
from seedlex.tables.streams import File, label, line_blocks, raw_blocks, utf8_blocks
from seedlex.tables.values import as_text

JSON_LINES = (".jsonl", ".ndjson", ".json")
_HIGH, _LOW = rb"\\u[dD][89abAB][0-9a-fA-F]{2}", rb"\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_UNPAIRED = re.compile(rb"\\u[dD](?:[89abAB]..(?!%s)|[c-fC-F]..(?<![^\\]%s......))" % (_LOW, _HIGH))
_ESCAPE = re.compile(rb"(\\\\|%s%s)|%s|%s" % (_HIGH, _LOW, _HIGH, _LOW))
# Polars spells a list or an object as JSON, but does not escape the backslashes and control characters in it.
_NESTED_WITH_ESCAPES = r'(?s)^[\[{].*".*[\\\x00-\x1f].*".*[\]}]$'


def read_records(path: str | Path, *, encoding: str | None = None) -> Iterator[tuple[int, dict[str, Any]]]:
    """Stream a JSON Lines file as (line number, object). A lone surrogate becomes U+FFFD, so offsets hold."""
    path = Path(path)
    for first, block in line_blocks(utf8_blocks(raw_blocks(path), path, encoding), path):
        yield from block_records(block, first, path)


def block_records(block: bytes, first: int, path: File) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(_without_lone_surrogates(block).split(b"\n"), first):
        if not line.strip():
            continue
        place = f"{label(path)}, line {number}"
        try:
            record = json.loads(line.decode(), strict=False)
        except RecursionError:
            raise LimitError(f"{place}: this record is nested too deeply.") from None
        except ValueError as error:
            cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            raise InputError(f"{place}: broken JSON ({cause}). JSON Lines has one whole object a line.") from None
        if not isinstance(record, dict):
            raise InputError(f'{place}: this is no JSON object. JSON Lines has one a line, such as {{"text": "…"}}.')
        yield number, record


def block_columns(block: bytes, first: int, path: File, names: Sequence[str]) -> pl.DataFrame:
    """The named fields of a block's records as strings, so that a field may change its type."""
    schema = dict.fromkeys(names, pl.String)
    with suppress(pl.exceptions.PolarsError):
        cells = pl.read_ndjson(io.BytesIO(_without_lone_surrogates(block)), schema=schema)
        if not any(column.str.contains(_NESTED_WITH_ESCAPES).any() for column in cells):
            return cells
    rows = [[as_text(record.get(name)) for name in schema] for _, record in block_records(block, first, path)]
    return pl.DataFrame(rows, schema=schema, orient="row")


def _without_lone_surrogates(block: bytes) -> bytes:
    """Half of a surrogate pair, as a cut tweet has, becomes U+FFFD: one character, as Python counts the half."""
    return _ESCAPE.sub(lambda escape: escape[1] or rb"\ufffd", block) if _UNPAIRED.search(block) else block
