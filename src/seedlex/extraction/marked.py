"""Texts with marked spans, checked against the tokeniser."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from seedlex.errors import MOST_NAMED, InputError, first_few, warn
from seedlex.extraction.span_formats import EXAMPLE, MarkedText, file_documents, record_documents
from seedlex.lexicon import DEFAULT_CATEGORY
from seedlex.lexicon.columns import MAX_TERM_CHARACTERS
from seedlex.text.words import token_table

MarkedSource: TypeAlias = "str | os.PathLike[str] | Iterable[Mapping[str, Any]] | MarkedCorpus"
"""A JSON Lines or CoNLL file, or records such as `{"text": "The soup was cold.", "spans": [[4, 8, "food"]]}`."""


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
