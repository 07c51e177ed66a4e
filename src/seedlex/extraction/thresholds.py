"""Exact-span precision, recall and F1, and how they change with the confidence threshold τ."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from seedlex.extraction.marked import MarkedCorpus
from seedlex.lexicon import Lexicon
from seedlex.matcher import Matcher

LECTURE_THRESHOLDS = tuple(tenth / 10 for tenth in range(1, 10))
TUNING_THRESHOLDS = tuple(step / 20 for step in range(1, 20))


class SpanComparison(NamedTuple):
    hits: pl.DataFrame
    false_hits: pl.DataFrame
    misses: pl.DataFrame

    def scores(self) -> dict[str, float]:
        right = len(self.hits)
        found, marked = right + len(self.false_hits), right + len(self.misses)
        return {
            "precision": right / max(found, 1),
            "recall": right / max(marked, 1),
            "f1": 2 * right / max(found + marked, 1),
            "found": found,
            "right": right,
        }


def compare(matches: pl.DataFrame, spans: pl.DataFrame, *, by_label: bool) -> SpanComparison:
    """A match is right if a span has the same `doc`, `start`, `end` and, with `by_label`, `category`."""
    keys = ["doc", "start", "end", *(["category"] if by_label else [])]
    types = {key: spans.schema[key] for key in keys}
    matches = matches.cast(pl.Schema(types)).unique(keys, keep="first", maintain_order=True)
    spans = spans.unique(keys, keep="first", maintain_order=True)
    return SpanComparison(
        matches.join(spans, on=keys, how="semi", maintain_order="left"),
        matches.join(spans, on=keys, how="anti", maintain_order="left"),
        spans.join(matches, on=keys, how="anti", maintain_order="left"),
    )


def shares_labels(lexicon: Lexicon, marked: MarkedCorpus) -> bool:
    """Whether labels can be compared. If the two name their categories differently, only places can."""
    return marked.labelled and not set(lexicon.categories).isdisjoint(marked.categories)


def by_threshold(
    lexicon: Lexicon, marked: MarkedCorpus, thresholds: Iterable[float] = LECTURE_THRESHOLDS
) -> pl.DataFrame:
    """The lecture's table: `threshold, precision, recall, f1, found, right`."""
    by_label = shares_labels(lexicon, marked)
    rows = []
    for threshold in thresholds:
        # Each threshold needs its own pass: where a phrase drops out, a word inside it may match.
        matches = Matcher(lexicon, threshold=threshold, cues="none").match(marked.texts)
        rows.append({"threshold": threshold, **compare(matches, marked.spans, by_label=by_label).scores()})
    return pl.DataFrame(rows)


def best_row(table: pl.DataFrame) -> dict[str, float]:
    """The row with the highest F1. Of tied rows it is the middle one, which is furthest from a worse threshold."""
    tied = table.filter(pl.col("f1") == pl.col("f1").max())
    return tied.row((len(tied) - 1) // 2, named=True)
