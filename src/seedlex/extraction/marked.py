"""Texts with marked spans, read as annotation tools export them and checked against the tokeniser."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import polars as pl

from seedlex.errors import MOST_NAMED, InputError, first_few, warn
from seedlex.lexicon.columns import DEFAULT_CATEGORY, MAX_TERM_CHARACTERS
from seedlex.tables import read_records, read_text
from seedlex.tables.jsonl import JSON_LINES
from seedlex.tables.streams import kind
from seedlex.tables.values import without_surrogates
from seedlex.text.words import token_table

EXAMPLE = '{"text": "The soup was cold.", "spans": [[4, 8, "food"]]}'
_TEXT_FIELDS = ("text", "data")
_SPAN_FIELDS = ("spans", "entities", "label", "labels", "annotations")
_TAG = re.compile(r"O|([BIESLU])(?:[-_](.+))?")
_WORD_AND_TAG = re.compile(r"[\t ]*([^\t ]+)[\t ](?:.*[\t ])?([^\t ]+)[\t ]*")

MarkedSource: TypeAlias = "str | os.PathLike[str] | Iterable[Mapping[str, Any]] | MarkedCorpus"
"""A JSON Lines or CoNLL file, or records such as `{"text": "The soup was cold.", "spans": [[4, 8, "food"]]}`."""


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


@dataclass(frozen=True, eq=False)
class MarkedCorpus:
    texts: pl.Series
    spans: pl.DataFrame
    """`doc, start, end, text, category, whole`. A span that is not `whole` cuts a word, so nothing can find it."""
    labelled: bool
    """Whether the source names categories. A span without one is in the default category."""

    @property
    def categories(self) -> list[str]:
        return self.spans.filter("whole")["category"].unique().sort().to_list()

    def followed_by(self, other: "MarkedCorpus") -> "MarkedCorpus":
        later = other.spans.with_columns(pl.col("doc") + len(self.texts))
        return MarkedCorpus(
            pl.concat([self.texts, other.texts]), self.spans.vstack(later), self.labelled or other.labelled
        )

    def record(self) -> dict[str, Any]:
        """What a run record says about this input."""
        content = self.texts.to_frame().write_ndjson() + self.spans.write_ndjson()
        return {
            "texts": len(self.texts),
            "spans": len(self.spans),
            "sha256": hashlib.sha256(content.encode()).hexdigest(),
        }


def read_marked(source: MarkedSource, *, encoding: str | None = None) -> MarkedCorpus:
    """Read our JSON Lines, a Prodigy or doccano export, or CoNLL. Bad spans are reported once, with their lines."""
    if isinstance(source, MarkedCorpus):
        return source
    if isinstance(source, str | os.PathLike):
        return _checked(list(file_documents(Path(source), encoding)), str(source), "line")
    return _checked(list(record_documents(enumerate(source, 1), "Record")), "The input", "record")


def _checked(documents: list[MarkedText], name: str, unit: str) -> MarkedCorpus:
    texts = pl.Series("text", [document.text for document in documents], pl.String)
    rows = [
        (doc, *mark, len(text), text[max(mark.start, 0) : max(mark.end, 0)][: MAX_TERM_CHARACTERS + 1])
        for doc, (text, marks) in enumerate(documents)
        for mark in marks
    ]
    if not rows:
        raise InputError(f"{name} has no marked spans. A record looks like {EXAMPLE}")
    schema = dict.fromkeys(["doc", "line", "start", "end"], pl.Int64)
    marks = pl.DataFrame(rows, {**schema, "category": pl.String, "size": pl.Int64, "text": pl.String}, orient="row")
    marks = _diagnosed(marks, token_table(texts))
    _report(marks, name, unit)
    whole = pl.col("problem").is_null()
    spans = (
        marks.filter(whole | pl.col("cuts"))
        .select(
            "doc",
            pl.when(whole).then("token_start").otherwise("start").alias("start"),
            pl.when(whole).then("token_end").otherwise("end").alias("end"),
            pl.col("text").str.slice(
                (pl.col("token_start") - pl.col("start")).clip(0), pl.col("token_end") - pl.col("token_start")
            ),
            pl.col("category").fill_null(DEFAULT_CATEGORY),
            whole=whole,
        )
        .unique(["doc", "start", "end", "category"])
        .sort("doc", "start", "end", "category")
    )
    return MarkedCorpus(texts, spans, marks["category"].is_not_null().any())


def _diagnosed(marks: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """Add the edges of the tokens that each mark touches, which leave out stray spaces, and its problem, if any."""
    start, end = pl.col("start"), pl.col("end")
    firsts = tokens.select("doc", token_start=start, before=end - 1)
    lasts = tokens.select("doc", token_end=end, after=start + 1)
    marks = (
        marks.sort("start")
        .join_asof(firsts, left_on="start", right_on="before", by="doc", strategy="forward", check_sortedness=False)
        .sort("end")
        .join_asof(lasts, left_on="end", right_on="after", by="doc", strategy="backward", check_sortedness=False)
        .sort("doc", "line", "start", "end")
    )
    fault = (
        pl.when((start < 0) | (pl.max_horizontal(start, end) > pl.col("size")))
        .then(pl.format("is out of range: the text has {} characters", "size"))
        .when((start >= end) | (pl.col("token_start") >= pl.col("token_end")).fill_null(True))
        .then(pl.lit("holds no word"))
        .when(end - start > MAX_TERM_CHARACTERS)
        .then(pl.lit(f"is over {MAX_TERM_CHARACTERS:,} characters"))
    )
    cuts = fault.is_null() & ((pl.col("token_start") < start) | (pl.col("token_end") > end))
    return marks.with_columns(cuts=cuts, problem=pl.when(cuts).then(pl.lit("cuts a word")).otherwise(fault))


def _report(marks: pl.DataFrame, name: str, unit: str) -> None:
    bad = marks.drop_nulls("problem")
    lines = [
        f"{unit} {line}: [{start}, {end}] {text[:40]!r} {problem}"
        for line, start, end, text, problem in bad.select("line", "start", "end", "text", "problem")[:MOST_NAMED].rows()
    ]
    lines = first_few(lines, total=len(bad))
    summary = f"{name}: {len(bad):,} of {len(marks):,} spans cannot be used."
    if 2 * len(bad) > len(marks):
        hint = "Offsets count characters from 0, and the end is exclusive: text[start:end] is the span."
        raise InputError("\n  ".join([f"{summary} {hint}", *lines]))
    if lines:
        warn(summary, lines)
