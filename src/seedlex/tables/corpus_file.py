"""Tell what kind of corpus one file is, and open it as a table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import polars as pl

from seedlex.errors import InputError, argument, warn
from seedlex.runtime.progress import Progress, log, silent
from seedlex.tables import parquet, streams
from seedlex.tables.delimited import LINE, SAMPLE_BYTES, Layout, find_layout, read_rows
from seedlex.tables.documents import PLAIN_TEXTS, check_not_nexis, document_kind, document_text, is_wrapped, plain_texts
from seedlex.tables.formula_escaping import unguard
from seedlex.tables.headers import find_column, is_name
from seedlex.tables.json_corpus import TWITTER_START, json_table
from seedlex.tables.jsonl import JSON_LINES
from seedlex.tables.request import (
    PLAIN_MODES,
    SAMPLE_ROWS,
    TABLE_MODES,
    ReadMode,
    Request,
    Table,
    corpus_setting,
)
from seedlex.tables.streams import File, capped, decoded, kind, label, line_blocks, raw_blocks, utf8_blocks
from seedlex.tables.subtitles import is_subtitles, speech
from seedlex.tables.surveys import respondents
from seedlex.tables.workbooks import WORKBOOKS, read_sheet

DELIMITED = (".csv", ".tsv", ".tab")
TABLES = (*DELIMITED, *JSON_LINES, *WORKBOOKS, ".parquet")
_SHEET_BATCH_ROWS = 10_000
_EVEN = 0.9  # the share of lines with as many cells as the first, from which a text file is a grid
_JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*,\s*"')
_MARKUP_START = re.compile(rb"\s*<(!doctype|html|\?xml)", re.IGNORECASE)
_MARKUP = (".html", ".htm", ".xml")
_SECOND_LINE = re.compile(rb"[\r\n]\s*\S")
_MODE_NAMES = {"lines": "one text per line", "paragraphs": "one text per paragraph", "whole": "one text"}


def open_corpus_file(path: File, request: Request, progress: Progress = silent) -> Table:
    if request.read_as == "paragraphs" and kind(path) in TABLES:
        raise InputError(
            f"{label(path)} is a table, and {corpus_setting('read_as', 'paragraphs')} is for documents. "
            f"To score each paragraph of its texts, use {argument('unit', 'paragraph')}."
        )
    if kind(path) in WORKBOOKS:
        return _sheet_table(path, request)
    if kind(path) == ".parquet":
        return _parquet_table(path, progress)
    blocks, is_document = text_blocks(path, request, progress)
    if is_document:
        return _plain_table(blocks, path, request, "whole")
    opening, blocks = _opening(blocks)
    if request.read_as in PLAIN_MODES:
        return _plain_table(blocks, path, request, "lines")
    if not opening or (opening.isspace() and kind(path) in TABLES):
        return _empty_table(path, request)
    begins_as_json = _JSON_START.match(opening) or TWITTER_START.match(opening)
    if kind(path) in JSON_LINES or (kind(path) not in DELIMITED and begins_as_json):
        return json_table(opening, blocks, path, request)
    head = b"".join(block for _, block in line_blocks([opening[:SAMPLE_BYTES]], path))
    if request.read_as is None and (kind(path) in _MARKUP or _MARKUP_START.match(head)):
        raise InputError(
            f"{label(path)} is HTML or XML, and its markup would count as words. Save its texts as plain text or CSV, "
            f"or read it as it is with {corpus_setting('read_as', 'whole')}."
        )
    layout = _layout(head, path, request)
    if kind(path) in DELIMITED or request.read_as in TABLE_MODES or _is_table(head, layout, path, request):
        return _delimited_table(blocks, path, request, layout)
    return _plain_table(blocks, path, request, "whole" if is_wrapped(head.decode(errors="ignore")) else "lines")


def text_blocks(path: File, request: Request, progress: Progress = silent) -> tuple[Iterator[bytes], bool]:
    """A file's text as UTF-8, and whether it was taken out of subtitles or a Word, PDF or RTF document."""
    rest = raw_blocks(path, progress)
    first = next(rest, b"")
    blocks: Iterator[bytes] = chain([first] if first else [], rest)
    if suffix := document_kind(first, path):
        text = document_text(blocks, path, suffix)
        if not text:
            warn(f"{label(path)} holds no text. If it is a scan, run text recognition (OCR) on it first.")
        blocks = iter([text.encode()])
    else:
        blocks = utf8_blocks(blocks, path, request.encoding)
    if kind(path) not in TABLES:
        opening, blocks = _opening(blocks)
        if is_subtitles(opening, path):
            return iter([speech(decoded(b"".join(capped(blocks, path))), path).encode()]), True
        if request.read_as is None:
            check_not_nexis(opening, path)
    return blocks, suffix is not None


def _opening(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Enough of the start to tell the format, and all the blocks again."""
    seen, size, has_lines = [], 0, False
    for block in blocks:
        seen.append(block)
        size += len(block)
        has_lines = has_lines or bool(_SECOND_LINE.search(block.lstrip()))
        if (has_lines and size >= SAMPLE_BYTES) or size > streams.MAX_FILE_BYTES:
            break
    return b"".join(seen), chain(seen, blocks)


def _empty_table(path: File, request: Request) -> Table:
    return Table(label(path), [request.text_column or "text", *request.keep], lambda _: (), lambda _: ())


def _plain_table(blocks: Iterable[bytes], path: File, request: Request, usual: ReadMode) -> Table:
    mode = request.read_as if request.read_as in PLAIN_MODES else usual

    def read(sources: dict[str, str]) -> Iterator[pl.DataFrame]:
        count = 0
        for texts in plain_texts(blocks, path, mode, request.split_paragraphs):
            count += len(texts)
            yield texts.to_frame()
        is_usual_pipe = str(path) == "-" and mode == "lines"
        if request.read_as is None and not is_usual_pipe and (count > 1 or mode == "whole"):
            others = " or ".join(corpus_setting("read_as", other) for other in PLAIN_MODES if other != mode)
            log.info(f"Read {label(path)} as {_MODE_NAMES[mode]}. To read it otherwise, use {others}.")

    return Table(label(path), ["text"], lambda _: (), read)


def _layout(head: bytes, path: File, request: Request) -> Layout:
    if request.read_as != "headless":
        return find_layout(head, path, request.expect)
    # Without a header, nothing tells a title from a row that has empty cells.
    return replace(find_layout(head, path, (), headed=False), skip=1 if head.startswith(b"sep=") else 0)


def _is_table(head: bytes, layout: Layout, path: File, request: Request) -> bool:
    """Whether standard input, or a file whose name does not tell, has columns."""
    is_named = any(find_column(layout.names, name) for name in request.expect)
    if len(layout.names) == 1:
        return is_named and kind(path) not in PLAIN_TEXTS
    if is_named and (request.text_column or kind(path) not in PLAIN_TEXTS):
        return True
    if layout.evenness <= _EVEN or not (layout.rows or is_named):
        return False
    if layout.delimiter == "\t":  # prose has tabs only to indent its paragraphs
        return any(row[0].strip() for row in layout.rows) or is_named
    has_header = all(map(is_name, layout.names))
    is_prose = re.match(rb"[^\n]*, ", head) or len(layout.rows) < 2
    return has_header and (is_named or not is_prose)


def _header_advice(path: File, request: Request) -> str:
    advice = f"Name one with {corpus_setting('text_column')}."
    if request.read_as != "headless":
        advice += f" If there is no header row, add {corpus_setting('read_as', 'headless')}."
    if kind(path) not in WORKBOOKS:
        advice += f" If each whole line is a text, use {corpus_setting('read_as', 'lines')}."
    return advice


def _delimited_table(blocks: Iterable[bytes], path: File, request: Request, layout: Layout) -> Table:
    def first_cells(name: str) -> list[str]:
        position = layout.names.index(name)
        return [row[position] for row in layout.rows if position < len(row)]

    def read(sources: dict[str, str]) -> Iterator[pl.DataFrame]:
        batches = read_rows(line_blocks(blocks, path), path, layout, request.read_as)
        for rows in respondents(map(_without_empty_rows, batches), label(path)):
            # Only our own outputs have guarded cells. In other files the apostrophe belongs to the text.
            yield rows.select(unguard(pl.all())) if layout.names[0] == "doc" else rows

    return Table(label(path), layout.names, first_cells, read, _header_advice(path, request), may_lack_header=True)


def _sheet_table(path: File, request: Request) -> Table:
    bare = request.read_as == "headless"
    sheet = read_sheet(path, () if bare else request.expect, headed=not bare, titled=not bare).drop(LINE)
    if sheet.width == 0:
        return _empty_table(path, request)

    def first_cells(name: str) -> list[object]:
        return sheet[name].head(SAMPLE_ROWS).to_list()

    def read(sources: dict[str, str]) -> Iterator[pl.DataFrame]:
        return respondents(_without_empty_rows(sheet).iter_slices(_SHEET_BATCH_ROWS), label(path))

    return Table(label(path), sheet.columns, first_cells, read, _header_advice(path, request), may_lack_header=True)


def _parquet_table(path: File, progress: Progress) -> Table:
    def read(sources: dict[str, str]) -> Iterator[pl.DataFrame]:
        return parquet.read_batches(path, list(dict.fromkeys(sources.values())), progress)

    return Table(label(path), parquet.column_names(path), partial(parquet.first_cells, path, SAMPLE_ROWS), read)


def _without_empty_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """In a table of one column, an empty row is a missing text."""
    return rows.filter(pl.any_horizontal(pl.all().is_not_null())) if rows.width > 1 else rows
