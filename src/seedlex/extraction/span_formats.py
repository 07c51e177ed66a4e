"""Texts with marked spans, as annotation tools export them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from seedlex.errors import InputError
from seedlex.tables import read_records, read_text
from seedlex.tables.jsonl import JSON_LINES
from seedlex.tables.streams import kind
from seedlex.tables.values import without_surrogates

EXAMPLE = '{"text": "The soup was cold.", "spans": [[4, 8, "food"]]}'
_TEXT_FIELDS = ("text", "data")
_SPAN_FIELDS = ("spans", "entities", "label", "labels", "annotations")
_TAG = re.compile(r"O|([BIESLU])(?:[-_](.+))?")
_WORD_AND_TAG = re.compile(r"[\t ]*([^\t ]+)[\t ](?:.*[\t ])?([^\t ]+)[\t ]*")


class MarkedSpan(NamedTuple):
    line: int
    start: int
    end: int
    label: str | None


class MarkedText(NamedTuple):
    text: str
    marks: list[MarkedSpan]


def file_documents(path: Path, encoding: str | None) -> Iterator[MarkedText]:
    if str(path) != "-" and kind(path) not in JSON_LINES:
        content = read_text(path, encoding=encoding)
        if not re.match(r'\s*\{\s*"', content):
            return _conll_documents(content, path)
    return record_documents(read_records(path, encoding=encoding), f"{path}, line")


def record_documents(records: Iterable[tuple[int, Any]], place: str) -> Iterator[MarkedText]:
    """Numbered records in our own layout, Prodigy's or doccano's."""
    for line, record in records:
        text = _first(record, _TEXT_FIELDS, str) if isinstance(record, Mapping) else None
        if text is None:
            raise InputError(f'{place} {line}: there is no "text". A record looks like {EXAMPLE}')
        if not isinstance(record.get("spans"), list | tuple | None):
            raise InputError(f'{place} {line}: "spans" is not a list. A record looks like {EXAMPLE}')
        if not _is_refused(record):
            spans = _first(record, _SPAN_FIELDS, list | tuple) or []
            marks = [_mark(span, line, place) for span in spans if not _is_refused(span)]
            yield MarkedText(without_surrogates(text), marks)


def _first(record: Mapping[str, Any], fields: Iterable[str], wanted: Any) -> Any:
    return next((record[field] for field in fields if isinstance(record.get(field), wanted)), None)


def _is_refused(item: object) -> bool:
    """Prodigy also exports what the annotator rejected or skipped."""
    return isinstance(item, Mapping) and item.get("answer") in ("reject", "ignore")


def _mark(span: Any, line: int, place: str) -> MarkedSpan:
    parts = span
    if isinstance(span, Mapping):
        parts = [span.get(edge, span.get(f"{edge}_offset")) for edge in ("start", "end")] + [span.get("label")]
    if isinstance(parts, list | tuple) and len(parts) in (2, 3):
        start, end, label = [*parts, None][:3]
        offsets = [re.fullmatch(r"(-?[0-9]{1,12})(\.0)?", str(offset)) for offset in (start, end)]
        if offsets[0] and offsets[1] and isinstance(label, str | int | None):
            name = "" if label is None else without_surrogates(str(label)).strip()
            return MarkedSpan(line, int(offsets[0][1]), int(offsets[1][1]), name or None)
    raise InputError(f"{place} {line}: {span!r:.80} is not a span. A record looks like {EXAMPLE}")


def _conll_documents(content: str, path: Path) -> Iterator[MarkedText]:
    """A word a line with its tag last, in BIO, IOB1, BIOES or BILOU. A blank line ends a text."""
    for filled, lines in groupby(enumerate(content.split("\n"), 1), lambda line: bool(line[1].strip())):
        if filled and (document := _conll_document(lines, path)).text:
            yield document


def _conll_document(lines: Iterable[tuple[int, str]], path: Path) -> MarkedText:
    words: list[str] = []
    marks: list[MarkedSpan] = []
    start, is_open = 0, False
    for number, line in lines:
        columns = _WORD_AND_TAG.fullmatch(line)
        tag = columns and _TAG.fullmatch(columns[2])
        if line.startswith("-DOCSTART-") or (line.startswith("#") and not tag):
            continue
        if not columns or not tag:
            raise InputError(
                f"{path}, line {number}: {line.strip()[:60]!r} is not a word and a tag such as O, B-food or I-food. "
                f"Marked spans are CoNLL, or JSON Lines such as {EXAMPLE}"
            )
        position, label = tag.groups()
        end = start + len(columns[1])
        if is_open and position in ("I", "E", "L") and label == marks[-1].label:
            marks[-1] = marks[-1]._replace(end=end)
        elif position:
            marks.append(MarkedSpan(number, start, end, label))
        words.append(columns[1])
        start, is_open = end + 1, position in ("B", "I")
    return MarkedText(" ".join(words), marks)
