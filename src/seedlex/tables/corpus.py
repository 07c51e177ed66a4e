"""Stream a corpus from any kind of file, in batches of a few megabytes."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl

from seedlex.runtime.progress import Progress, silent
from seedlex.tables.corpus_file import open_corpus_file
from seedlex.tables.folders import folder_batches
from seedlex.tables.kept import with_one_schema
from seedlex.tables.request import ReadMode, Request
from seedlex.tables.streams import label, opened_zip


def read_corpus(
    path: str | Path,
    *,
    text_column: str | None = None,
    keep: Sequence[str] = (),
    encoding: str | None = None,
    read_as: ReadMode | None = None,
    progress: Progress = silent,
) -> Iterator[pl.DataFrame]:
    """Stream a file, a folder, a zip archive or standard input (`-`) as batches with one schema.

    A batch has `text` (null if missing), then `id` if the corpus has one, then the `keep` columns.
    """
    path, request = Path(path), Request(text_column, keep, encoding, read_as)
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
