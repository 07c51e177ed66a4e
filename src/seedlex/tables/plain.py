"""Plain text as one text, or as a text for each line or paragraph."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import polars as pl

from seedlex.errors import LimitError
from seedlex.tables import streams
from seedlex.tables.request import ReadMode, corpus_setting
from seedlex.tables.streams import File, capped, check_record, line_blocks

PLAIN_TEXTS = (".txt", ".text", ".md")
_WRAP_WIDTHS = range(40, 133)  # characters; editors and mail programs wrap within these
_FULL_LINE = 0.85  # of the width; by hand and in proportional type, lines end a little short
_LEAST_BREAKS = 3  # inside paragraphs; fewer show no pattern
_MOSTLY = 0.6  # of the breaks
_OFTEN = 0.4  # of the breaks; in German, many a line begins with a noun
_SENTENCE_END = re.compile(r"""[.!?:…]["'”’»)]*$""")
_NEW_SENTENCE = re.compile(r"""\w\w[.!?]["'”’»)]*\s+["'“‘«(]*(\w)""")
_BLANK_LINES = re.compile(rb"\r?\n(?:[ \t\f\r]*\n)+")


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


def plain_texts(blocks: Iterable[bytes], path: File, mode: ReadMode) -> Iterator[pl.Series]:
    if mode == "whole":
        yield pl.Series("text", [whole(blocks, path)])
    elif mode == "paragraphs":
        yield from _paragraphs(blocks, path)
    else:
        for _, block in line_blocks(blocks, path):
            yield _strings([block[:-1]]).str.split("\n").explode().str.strip_suffix("\r")


def whole(blocks: Iterable[bytes], path: File) -> str:
    try:
        return b"".join(capped(blocks, path, streams.MAX_RECORD_BYTES)).decode()
    except LimitError as error:
        raise LimitError(f"{error} To read it in parts, use {corpus_setting('read_as', 'paragraphs')}.") from None


def _paragraphs(blocks: Iterable[bytes], path: File) -> Iterator[pl.Series]:
    rest = b""
    for line, block in line_blocks(blocks, path):
        *paragraphs, rest = _BLANK_LINES.split(rest + block)
        check_record(len(rest), path, line)
        yield _strings([paragraph.strip() for paragraph in paragraphs if paragraph.strip()])
    if rest.strip():
        yield _strings([rest.strip()])


def _strings(texts: list[bytes]) -> pl.Series:
    return pl.Series("text", texts, pl.Binary).cast(pl.String)
