"""Stream a corpus from any kind of file, in batches of a few megabytes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path

import polars as pl

from seedlex.errors import InputError, warn
from seedlex.progress import Progress, silent
from seedlex.tables import streams
from seedlex.tables.cells import unguard
from seedlex.tables.delimited import LINE, find_layout, read_rows
from seedlex.tables.headers import find_column, is_name
from seedlex.tables.jsonl import JSON_LINES, block_columns, block_records
from seedlex.tables.parquet import read_batches
from seedlex.tables.streams import kind, label, line_blocks, raw_blocks, utf8_blocks
from seedlex.tables.workbooks import WORKBOOKS, read_sheet

TEXT_NAMES = ("text", "review", "review text", "content", "body", "comment", "message", "tweet", "sentence", "document")
_DELIMITED = (".csv", ".tsv", ".tab")
_TEXTS = (".txt", ".text", ".md")
_TABLES = (*_DELIMITED, *JSON_LINES, *WORKBOOKS, ".parquet")


def read_corpus(
    path: str | Path,
    *,
    text_column: str | None = None,
    keep: Sequence[str] = (),
    encoding: str | None = None,
    progress: Progress = silent,
) -> Iterator[pl.DataFrame]:
    """Stream a file, a folder or standard input (`-`) as batches with one schema.

    A batch has `text` (null if missing), then `id` if the corpus has one, then the `keep` columns.
    """
    path = Path(path)
    request = _Request(path, text_column, keep)
    frames = _folder(request, encoding, progress) if path.is_dir() else _file(path, request, encoding, progress)
    yield from (frame for frame in frames if frame.height)


class _Request:
    """Which of a corpus's columns are wanted, and under what names."""

    def __init__(self, path: Path, text_column: str | None, keep: Sequence[str]) -> None:
        self.path, self.text_column, self.keep = path, text_column, keep
        self.expect = [text_column] if text_column else [*TEXT_NAMES, "id"]

    def sources(self, columns: Sequence[str]) -> dict[str, str]:
        """The column behind each name in a batch."""
        sources = {"text": text_column_of(columns, self.text_column, label(self.path))}
        if identifier := find_column(columns, "id"):
            sources["id"] = identifier
        for name in self.keep:
            source = _column(columns, name, label(self.path))
            if sources.setdefault(name, source) != source:
                raise InputError(f"--keep {name} clashes with the texts, which are in {sources[name]!r}. Rename it.")
        return sources

    def select(self, frame: pl.DataFrame, sources: dict[str, str] | None = None) -> pl.DataFrame:
        sources = sources or self.sources(frame.columns)
        text = frame[sources["text"]]
        if text.dtype.is_nested():
            raise InputError(f"The column {text.name!r} of {label(self.path)} holds {text.dtype}, not text.")
        batch = pl.DataFrame({name: frame[source] for name, source in sources.items()})
        return batch.with_columns(pl.col("text").cast(pl.String))


def text_column_of(columns: Sequence[str], wanted: str | None, owner: str) -> str:
    """The column named `wanted`, or the one that evidently holds the texts. `owner` names the table in errors."""
    if wanted is not None:
        return _column(columns, wanted, owner)
    if exact := find_column(columns, "text"):
        return exact
    likely = [found for name in TEXT_NAMES if (found := find_column(columns, name))]
    others = [name for name in columns if name != find_column(columns, "id")]
    if len(likely) == 1:
        return likely[0]
    if len(others) == 1 and is_name(others[0]):
        return others[0]
    raise InputError(
        f"Which column of {owner} holds the texts? It has {_listed(columns)}. Name one with --text-column, "
        "or add a header row if there is none."
    )


def _column(columns: Sequence[str], wanted: str, owner: str) -> str:
    if found := find_column(columns, wanted):
        return found
    near = "".join(f" Did you mean {name!r}?" for name in get_close_matches(wanted, columns, n=1))
    raise InputError(f"{owner} has no column {wanted!r}. It has {_listed(columns)}.{near}")


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in columns[:50]) or "none"


def _file(path: Path, request: _Request, encoding: str | None, progress: Progress) -> Iterator[pl.DataFrame]:
    if kind(path) in WORKBOOKS:
        sheet = read_sheet(path, request.expect)
        if sheet.height:
            yield from request.select(_without_empty_rows(sheet.drop(LINE))).iter_slices(10_000)
    elif kind(path) == ".parquet":
        yield from map(request.select, read_batches(path, lambda names: request.sources(names).values(), progress))
    else:
        blocks = line_blocks(utf8_blocks(raw_blocks(path, progress), path, encoding), path)
        head = next(blocks, (1, b""))[1]
        if head.isspace():
            head += next(blocks, (1, b""))[1]
        form = kind(path) if kind(path) in _TABLES else _kind_of_content(head, path, request)
        read = _json if form in JSON_LINES else _delimited if form in _DELIMITED else _lines
        if head.strip() or (head and read is _lines) or len(head) > streams.BLOCK_BYTES:
            yield from read(head, chain([(1, head)], blocks), path, request)


def _kind_of_content(block: bytes, path: Path, request: _Request) -> str:
    """The format of standard input, or of a file whose name does not tell."""
    if re.match(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', block):
        return ".jsonl"
    layout = find_layout(block, path, request.expect)
    is_named = any(find_column(layout.names, name) for name in request.expect)
    is_grid = len(layout.names) > 1 and layout.evenness > 0.9 and all(map(is_name, layout.names))
    if kind(path) in _TEXTS:
        return ".csv" if is_named and (is_grid or (request.text_column and len(layout.names) > 1)) else ".txt"
    is_bare_grid = is_grid and block.count(b"\n", 0, 100_000) > 2 and not re.match(rb"[^\n]*, ", block)
    return ".csv" if is_named or is_bare_grid else ".txt"


_Blocks = Iterable[tuple[int, bytes]]


def _lines(head: bytes, blocks: _Blocks, path: Path, request: _Request) -> Iterator[pl.DataFrame]:
    for _, block in blocks:
        lines = pl.Series("text", [block[:-1]]).cast(pl.String).str.split("\n").explode()
        yield request.select(lines.str.strip_suffix("\r").to_frame())


def _json(head: bytes, blocks: _Blocks, path: Path, request: _Request) -> Iterator[pl.DataFrame]:
    records = (record for _, record in block_records(head, 1, path))
    fields = dict.fromkeys(chain.from_iterable(islice(records, 100)))
    if not all(find_column(fields, name) for name in [request.text_column or "text", *request.keep]):
        fields |= dict.fromkeys(chain.from_iterable(records))
    sources = request.sources(list(fields))
    for line, block in blocks:
        yield request.select(block_columns(block, line, path, list(sources.values())), sources)


def _delimited(head: bytes, blocks: _Blocks, path: Path, request: _Request) -> Iterator[pl.DataFrame]:
    layout = find_layout(head, path, request.expect)
    sources = request.sources(layout.names)
    for rows in read_rows(blocks, path, layout):
        batch = request.select(_without_empty_rows(rows), sources)
        # Only our own outputs have guarded cells. In other files the apostrophe belongs to the text.
        yield batch.with_columns(unguard(pl.all())) if layout.names[0] == "doc" else batch


def _without_empty_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """In a table of one column, an empty row is a missing text."""
    return rows.filter(pl.any_horizontal(pl.all().is_not_null())) if rows.width > 1 else rows


def corpus_files(folder: Path) -> tuple[list[str], list[str]]:
    """The files that make up a folder's corpus (its text files, or else its tables), and the others."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    names = [name for name in names if not re.search(r"(^|/)(\.|~\$|__MACOSX|_SUCCESS$)|\.run\.json$", name)]
    chosen = [name for name in names if kind(Path(name)) in (*_TEXTS, "")]
    chosen = chosen or [name for name in names if kind(Path(name)) in _TABLES]
    return chosen, sorted(set(names) - set(chosen))


def _folder(request: _Request, encoding: str | None, progress: Progress) -> Iterator[pl.DataFrame]:
    names, others = corpus_files(request.path)
    are_tables = bool(names) and kind(Path(names[0])) in _TABLES
    if others:
        kept = "tables" if are_tables else ".txt or .md files"
        warn(f"Only the {kept} in {request.path} are read. Left out ({len(others):,}):", others[:10])
    return (_parts if are_tables else _text_files)(names, request, encoding, progress)


def _parts(names: list[str], request: _Request, encoding: str | None, progress: Progress) -> Iterator[pl.DataFrame]:
    """Tables that make up one corpus, as Spark writes them."""
    schema = None
    for done, name in enumerate(names, 1):
        path = request.path / name
        for batch in _file(path, _Request(path, request.text_column, request.keep), encoding, silent):
            schema = schema or batch.schema
            if batch.schema != schema:
                raise InputError(f"{path} has other columns or types than the tables before it in {request.path}.")
            yield batch
        progress("Reading", done, len(names))


def _text_files(
    texts: list[str], request: _Request, encoding: str | None, progress: Progress
) -> Iterator[pl.DataFrame]:
    rows, size = [], 0
    for done, name in enumerate(texts, 1):
        rows.append((streams.whole_text(request.path / name, encoding, streams.MAX_RECORD_BYTES).decode(), name))
        size += len(rows[-1][0])
        progress("Reading", done, len(texts))
        if size > streams.BLOCK_BYTES or done == len(texts):
            yield request.select(pl.DataFrame(rows, schema=["text", "id"], orient="row"))
            rows, size = [], 0
