"""Running text as one text, or as a text for each line or paragraph. Word, PDF and RTF need the `documents` extra."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any

import polars as pl

from seedlex.errors import InputError, LimitError, SeedlexError, needs_extra
from seedlex.tables import streams
from seedlex.tables.request import ReadMode, Splitter, corpus_setting
from seedlex.tables.streams import File, capped, check_expansion, check_record, kind, label, line_blocks
from seedlex.tables.values import without_surrogates

DOCUMENTS = (".docx", ".pdf", ".rtf")
_SIGNATURES = {b"%PDF-": ".pdf", b"{\\rtf": ".rtf"}
_RTF_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\.|[{}]|[^\\{}]+", re.DOTALL)
_NEXIS_LENGTH = re.compile(rb"\n(?:LENGTH|Length):(?: |\xc2\xa0)+\d+ words")
_NEXIS_DIVIDER = re.compile(rb"(?:\d+ of \d+ DOCUMENTS?|End of Document)[ \r]*$", re.MULTILINE)

PLAIN_TEXTS = (".txt", ".text", ".md")
_WRAP_WIDTHS = range(40, 133)  # characters; editors and mail programs wrap within these
_FULL_LINE = 0.85  # of the width; by hand and in proportional type, lines end a little short
_LEAST_BREAKS = 3  # inside paragraphs; fewer show no pattern
_MOSTLY = 0.6  # of the breaks
_OFTEN = 0.4  # of the breaks; in German, many a line begins with a noun
_SENTENCE_END = re.compile(r"""[.!?:…]["'”’»)]*$""")
_NEW_SENTENCE = re.compile(r"""\w\w[.!?]["'”’»)]*\s+["'“‘«(]*(\w)""")
_BLANK_LINES = re.compile(rb"\r?\n(?:[ \t\f\r]*\n)+")


def document_kind(start: bytes, path: File) -> str | None:
    """Editors save RTF under the names .txt and .doc too, so the content decides where it can."""
    known = (suffix for signature, suffix in _SIGNATURES.items() if start.startswith(signature))
    return next(known, kind(path) if kind(path) in DOCUMENTS else None)


def document_text(blocks: Iterable[bytes], path: File, suffix: str) -> str:
    """The running text, with a blank line between paragraphs, or between a PDF's pages."""
    data = b"".join(capped(blocks, path))
    try:
        parts = [part.strip() for part in _READERS[suffix](data, path)]
    except SeedlexError:
        raise
    except Exception as error:  # Each library has errors of its own, and passes on those of zipfile and lxml.
        raise InputError(
            f"Cannot read {label(path)} as {suffix} ({str(error)[:200]}). Save it again, without a password."
        ) from error
    return without_surrogates("\n\n".join(filter(None, parts)))


def _docx(data: bytes, path: File) -> Iterator[str]:
    with needs_extra("documents"):
        import docx

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_expansion(path, len(data), sum(member.file_size for member in archive.infolist()))
    body: Any = docx.Document(io.BytesIO(data)).element.body
    # Document.paragraphs would skip tables, form fields and tracked insertions. A text box is stored twice.
    shown = "not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name() = 'Fallback'])"
    for paragraph in body.xpath(f".//w:p[{shown}]"):
        runs = paragraph.xpath(f".//w:r[{shown}]")
        yield "".join(run.text for run in runs if next(run.iterancestors(paragraph.tag)) is paragraph)


def _pdf(data: bytes, path: File) -> Iterator[str]:
    with needs_extra("documents"):
        import pypdfium2

    with closing(pypdfium2.PdfDocument(data)) as document:
        for page in document:
            text = page.get_textpage().get_text_range()
            # PDFium joins a word that was broken at the end of a line, and marks the place.
            yield re.sub("[\x02\ufffe]", "", text).replace("\r\n", "\n")


def _rtf(data: bytes, path: File) -> Iterator[str]:
    with needs_extra("documents"):
        from striprtf.striprtf import rtf_to_text

    if not data.startswith(b"{\\rtf"):
        raise ValueError("it does not begin as RTF does")
    text = rtf_to_text("".join(_undeleted(data.decode("latin-1"))))
    # RTF writes an emoji as two halves of UTF-16.
    yield from text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split("\n")


def _undeleted(rtf: str) -> Iterator[str]:
    """RTF without the text that is tracked as deleted or moved away, which striprtf would keep."""
    deleted = [False]  # in each open group
    for token in _RTF_TOKEN.finditer(rtf):
        if token[0] == "{":
            deleted.append(deleted[-1])
        elif token[0] == "}" and len(deleted) > 1:
            deleted.pop()
        elif token[1] in ("deleted", "mvf", "plain"):
            deleted[-1] = token[1] != "plain" and token[2] != "0"
        elif deleted[-1]:
            continue
        yield token[0]


_READERS: dict[str, Callable[[bytes, File], Iterator[str]]] = {".docx": _docx, ".pdf": _pdf, ".rtf": _rtf}


def check_not_nexis(opening: bytes, path: File) -> None:
    if _NEXIS_LENGTH.search(opening) and _NEXIS_DIVIDER.search(opening):
        raise InputError(
            f"{label(path)} is a Nexis download. Its articles would not be told apart, and its cover page and bylines "
            "would count as words. Make it a table with a row for each article, as the R package LexisNexisTools does."
        )


def is_wrapped(text: str) -> bool:
    """Whether this is running prose whose lines were broken at a margin, in the middle of sentences."""
    lines = [line.rstrip() for line in text.split("\n")]
    breaks = [(line, after.lstrip()) for line, after in pairwise(lines) if line and after]
    if len(breaks) < _LEAST_BREAKS:
        return False
    lengths = sorted(len(line) for line, _ in breaks)
    width = lengths[int(0.95 * len(lengths))]  # a few lines, such as links, run past the margin
    full = [(line, after) for line, after in breaks if len(f"{line} {after.split()[0]}") > _FULL_LINE * width]
    unfinished = [after for line, after in full if not _SENTENCE_END.search(line)]
    return (
        width in _WRAP_WIDTHS
        and len(unfinished) >= _MOSTLY * len(breaks)
        and sum(after[0].islower() for after in unfinished) >= _OFTEN * len(breaks)
        and _has_sentences(text)
    )


def _has_sentences(text: str) -> bool:
    """Lower-cased texts of one length, one on each line, would otherwise pass for wrapped ones."""
    return text.lstrip()[:1].isupper() or any(start.isupper() for start in _NEW_SENTENCE.findall(text))


def plain_texts(
    blocks: Iterable[bytes], path: File, mode: ReadMode, split_paragraphs: Splitter | None
) -> Iterator[pl.Series]:
    if mode == "whole":
        yield pl.Series("text", [whole(blocks, path)])
    elif mode == "paragraphs":
        assert split_paragraphs
        for stretch in _stretches(blocks, path):
            yield split_paragraphs(stretch.decode()).alias("text")
    else:
        for _, block in line_blocks(blocks, path):
            yield pl.Series("text", [block[:-1].decode()]).str.split("\n").explode().str.strip_suffix("\r")


def whole(blocks: Iterable[bytes], path: File) -> str:
    try:
        return b"".join(capped(blocks, path, streams.MAX_RECORD_BYTES)).decode()
    except LimitError as error:
        raise LimitError(f"{error} To read it in parts, use {corpus_setting('read_as', 'paragraphs')}.") from None


def _stretches(blocks: Iterable[bytes], path: File) -> Iterator[bytes]:
    """A file cut at blank lines. Each part keeps one inside it, as line breaks end paragraphs in a text without any."""
    rest = b""
    for line, block in line_blocks(blocks, path):
        rest = (rest + block).lstrip()
        cuts = [gap.end() for gap in _BLANK_LINES.finditer(rest.rstrip())][1:-1]
        if cuts:
            yield rest[: cuts[-1]]
            rest = rest[cuts[-1] :]
        check_record(len(rest), path, line)
    yield rest
