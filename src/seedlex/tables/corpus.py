"""Stream a corpus from a file, a folder or a zip archive, in batches of a few megabytes.

A folder or an archive gives a text per document, or the rows of its tables.
"""

import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

import polars as pl

from seedlex.errors import InputError, first_few, warn
from seedlex.runtime.progress import Progress, silent
from seedlex.tables import streams
from seedlex.tables.corpus_file import TABLES, open_corpus_file, text_blocks
from seedlex.tables.documents import DOCUMENTS, PLAIN_TEXTS, plain_texts, whole
from seedlex.tables.headers import find_column
from seedlex.tables.kept import with_one_schema
from seedlex.tables.request import (
    PLAIN_MODES,
    TABLE_MODES,
    ReadMode,
    Request,
    Splitter,
    Table,
    corpus_setting,
    evident_text_column,
    is_prose,
)
from seedlex.tables.streams import File, kind, label, opened_zip
from seedlex.tables.subtitles import SUBTITLES

Folder = Path | zipfile.Path
_HEADER_BYTES = 2_000  # of a text file, to see whether it is a result that was saved under such a name
_MOST_LEFT_OUT = 10  # named in the warning
_HIDDEN = re.compile(r"(^|/)(\.|~\$|__MACOSX|_SUCCESS$|Thumbs\.db$|desktop\.ini$)|\.run\.json$")
_TWEETS = re.compile(r"(^|/)data/tweets?\.js$")
_ABOUT_THE_DATA = re.compile(
    r"(.*[\W_])?read[ _-]?me([\W_].*)?|(licen[cs]e|copying|changelog|citation|codebook)(\.\w+)?", re.IGNORECASE
)
# Columns of lexicons and of results that have no row per text.
_RESULT_NAMES = {"term", "seed", "aspect", "precision", "words", "texts", "findings", "pattern"}
_CODING_NAMES = {"queue", "labels"}  # of the passages that were coded in a review
_RESULT_HEADER = re.compile(rb"(\xef\xbb\xbf)?(doc[,\t]\w[^\n]*\n\d+[,\t]|term[,\t][^\n]*\b(category|count)[,\t])")


class FolderContents(NamedTuple):
    """The names of a folder's files, by what they are."""

    documents: list[str]
    tables: list[str]
    others: list[str]


def corpus_files(folder: Folder) -> list[str]:
    """The files of a folder that may be read as its corpus."""
    contents = _contents(folder, Request())
    return contents.documents + contents.tables


def folder_batches(folder: Folder, request: Request, progress: Progress) -> Iterator[pl.DataFrame]:
    contents = _contents(folder, request)
    if _prefers_tables(folder, contents, request):
        names, left_out, read = contents.tables, contents.documents, "tables"
    else:
        names, left_out, read = contents.documents, contents.tables, "text files and documents"
    left_out = first_few([_readable(name) for name in sorted(left_out + contents.others)], limit=_MOST_LEFT_OUT)
    if left_out and not names:
        raise InputError(
            f"{label(folder)} holds no texts that seedlex reads, only: {', '.join(left_out)}. To read a README or one "
            "of seedlex's own results, name the file itself."
        )
    if left_out:
        warn(f"Only the {read} in {label(folder)} are read, without READMEs and results. Left out:", left_out)
    is_packed_file = len(names) == 1 and isinstance(folder, zipfile.Path)
    if read == "tables" or is_packed_file:
        for done, name in enumerate(names, 1):
            yield from request.batches(open_corpus_file(folder / name, request))
            progress("Reading", done, len(names))
    elif names:
        texts = _documents(folder, names, request, progress)
        yield from request.batches(Table(label(folder), ["text", "id"], lambda _: (), lambda _: texts))


def _contents(folder: Folder, request: Request) -> FolderContents:
    if isinstance(folder, zipfile.Path):
        names = [name for name in folder.root.namelist() if not name.endswith("/")]
    else:
        names = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    contents = FolderContents([], [], [])
    for name, count in sorted(Counter(name for name in names if not _HIDDEN.search(name)).items()):
        if count > 1:
            raise InputError(
                f"{label(folder)} holds {count} files named {name!r}. Unpack it, and give each a name of its own."
            )
        if _TWEETS.search(name):
            raise InputError(f"{label(folder)} is a Twitter archive. Unpack it if need be, and name its file {name}.")
        path = folder / name
        if _ABOUT_THE_DATA.fullmatch(PurePath(name).name):
            contents.others.append(name)
        elif kind(path) in (*PLAIN_TEXTS, *DOCUMENTS, *SUBTITLES, "") and not _begins_as_result(path):
            contents.documents.append(name)
        elif kind(path) in TABLES and not _is_result(_glance(path, request), request):
            contents.tables.append(name)
        else:
            contents.others.append(name)
    return contents


def _glance(path: File, request: Request) -> Table | None:
    """A table's start. If it cannot be read, that is reported only when it turns out to be needed."""
    try:
        return open_corpus_file(path, Request(encoding=request.encoding))
    except InputError:
        return None


def _begins_as_result(path: File) -> bool:
    return bool(_RESULT_HEADER.match(streams.first_bytes(path, _HEADER_BYTES)))


def _is_result(table: Table | None, request: Request) -> bool:
    """Whether seedlex wrote this table, as far as its columns show."""
    if table is None or not table.names:
        return False
    names = set(table.names)
    if table.names[0] == "doc" and all(str(cell).isdecimal() for cell in table.first_cells("doc")):
        last = table.names[-1]
        is_classified = last.endswith("_terms") or _are_chances(table.first_cells(last))
        return "words" in names or {"start", "end"} <= names or is_classified
    if names >= _CODING_NAMES:
        return True
    is_wanted = request.text_column and find_column(names, request.text_column)
    return bool(names & _RESULT_NAMES) and not (is_wanted or _has_texts(table))


def _are_chances(cells: Sequence[object]) -> bool:
    values = pl.Series([str(cell) for cell in cells], dtype=pl.String).cast(pl.Float64, strict=False).drop_nulls()
    return bool(values.is_between(0, 1).all() and values.is_between(0, 1, closed="none").any())


def _has_texts(table: Table) -> bool:
    """A table about the documents may have a column `document` too, but that holds their names."""
    name = evident_text_column(table.names, table.first_cells)
    if name is None:
        return False
    return name == find_column(table.names, "text") or any(map(is_prose, table.first_cells(name)))


def _prefers_tables(folder: Folder, contents: FolderContents, request: Request) -> bool:
    if not contents.tables or not contents.documents:
        return bool(contents.tables)
    if request.read_as:
        return request.read_as in TABLE_MODES
    if {request.text_column, *request.keep} - {None, "text", "id"}:
        return True
    for name in contents.tables:
        if (table := _glance(folder / name, request)) and _has_texts(table):
            raise InputError(
                f"{label(folder)} holds texts both in tables ({_readable(name)}) and in documents "
                f"({_readable(contents.documents[0])}). Choose the tables with {corpus_setting('read_as', 'table')} or "
                f"the documents with {corpus_setting('read_as', 'whole')}, or name one file."
            )
    return False


def _documents(folder: Folder, names: list[str], request: Request, progress: Progress) -> Iterator[pl.DataFrame]:
    """Each text has its file's name as its id."""
    mode = request.read_as if request.read_as in PLAIN_MODES else "whole"
    rows, size = [], 0
    for done, name in enumerate(names, 1):
        path = folder / name
        blocks, _ = text_blocks(path, request)
        if mode == "whole":
            rows.append((whole(blocks, path), _readable(name)))
            size += len(rows[-1][0])
        else:
            for texts in plain_texts(blocks, path, mode, request.split_paragraphs):
                yield texts.to_frame().with_columns(id=pl.lit(_readable(name)))
        progress("Reading", done, len(names))
        if rows and (size > streams.BLOCK_BYTES or done == len(names)):
            yield pl.DataFrame(rows, schema=["text", "id"], orient="row")
            rows, size = [], 0


def _readable(name: str) -> str:
    """A file's name with escapes, such as \\xe9, for bytes that are not UTF-8. Different names stay different."""
    return os.fsencode(name).decode(errors="backslashreplace")


def read_corpus(
    path: str | Path,
    *,
    text_column: str | None = None,
    keep: Sequence[str] = (),
    encoding: str | None = None,
    read_as: ReadMode | None = None,
    split_paragraphs: Splitter | None = None,
    progress: Progress = silent,
) -> Iterator[pl.DataFrame]:
    """Stream a file, a folder, a zip archive or standard input (`-`) as batches with one schema.

    A batch has `text` (null if missing), then `id` if the corpus has one, then the `keep` columns.
    """
    path, request = Path(path), Request(text_column, keep, encoding, read_as, split_paragraphs)
    return with_one_schema(_filled(_batches(path, request, progress), request), label(path))


def _batches(path: Path, request: Request, progress: Progress) -> Iterator[pl.DataFrame]:
    if path.is_dir():
        yield from folder_batches(path, request, progress)
    elif path.suffix.lower() == ".zip":
        with opened_zip(path) as folder:
            yield from folder_batches(folder, request, progress)
    else:
        yield from request.batches(open_corpus_file(path, request, progress))


def _filled(batches: Iterable[pl.DataFrame], request: Request) -> Iterator[pl.DataFrame]:
    is_empty = True
    for batch in batches:
        if batch.height:
            is_empty = False
            yield batch
    if not is_empty:
        request.check_unseen()
