"""Score a stream of texts: which words count, and what a row stands for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.errors import InputError, argument
from seedlex.matching.searcher import Searcher, with_carried
from seedlex.runtime.arrays import Flags, Int64s
from seedlex.runtime.progress import Progress, log
from seedlex.runtime.threads import ordered_map
from seedlex.scoring.groups import Observed, group_rows
from seedlex.scoring.scores import MOST_CELLS, Figure, Range, Scorer, text_rows
from seedlex.scoring.targets import WINDOW, Targets
from seedlex.tables.headers import free_name
from seedlex.text.arrow import missing_texts, to_arrow
from seedlex.text.batches import Batch, Texts, as_list
from seedlex.text.excerpts import excerpts

UNITS = ("text", "paragraph", "sentence")
_UNEVEN_LENGTH = 1.1  # the longest group's mean words over the shortest's, from which counts mislead


@dataclass(frozen=True)
class Scoring:
    """The settings of `Matcher.score` that hold for a text and for a group alike."""

    rate: bool = False
    count: str = "matches"
    level: int | None = None
    scale: str = "mean"
    near: str | Sequence[str] | None = None
    window: int = WINDOW
    unit: str = "text"

    def __post_init__(self) -> None:
        if self.unit not in UNITS:
            raise InputError(f"There is no unit {self.unit!r}. Choose from: {', '.join(UNITS)}.")


class Passages(NamedTuple):
    """What is scored as one row: whole texts, or their sentences or paragraphs."""

    batch: Batch
    docs: Int64s  # the text in the batch that each belongs to
    texts: pa.LargeStringArray
    places: pl.DataFrame  # its number within its text, `start` and `end`; no columns for whole texts

    def rows(self, start: int, end: int) -> Passages:
        return Passages(self.batch, self.docs[start:end], self.texts[start:end], self.places[start:end])


class Scored(NamedTuple):
    passages: Passages
    figures: list[Figure]
    missing: Flags


def _passages(batch: Batch, unit: str) -> Passages:
    if unit == "text":
        return Passages(batch, np.arange(len(batch.texts)), batch.texts, pl.DataFrame())
    from seedlex.text.sentences import paragraph_spans, sentence_spans

    spans = sentence_spans(batch.texts) if unit == "sentence" else paragraph_spans(batch.texts)
    docs, starts, ends = (spans[name].to_numpy() for name in ("doc", "start", "end"))
    return Passages(batch, docs, to_arrow(excerpts(batch.texts, docs, starts, ends)), spans[unit, "start", "end"])


def _portions(passages: Passages, size: int) -> Iterator[Passages]:
    """About so many passages at a time. Those of one text stay together."""
    cuts = np.unique(np.searchsorted(passages.docs, passages.docs[size::size]))
    for start, end in pairwise([0, *cuts[cuts > 0].tolist(), len(passages.docs)]):
        yield passages.rows(start, end)


def _scored_batches(
    searcher: Searcher, scorer: Scorer, texts: Texts, scoring: Scoring, *, keep: Sequence[str], progress: Progress
) -> Iterator[Scored]:
    targets = None if scoring.near is None else Targets(as_list(scoring.near), scoring.window)

    searcher, batches = searcher.for_corpus(searcher.batches(texts, keep, progress))

    # A logit compares the counts of the poles, which hints are no part of.
    weigher = searcher if scoring.scale == "logit" else searcher.with_hints()

    def run(passages: Passages) -> Scored:
        texts = passages.texts
        weighed, tallies = weigher.search(texts)
        hits = weighed
        if weigher is not searcher and searcher.hints_interfere:
            hits, tallies = searcher.search(texts, factors=False)
        if targets is None:
            return Scored(passages, scorer.figures(hits, tallies, weighed), missing_texts(texts))
        nearby, tallies, found = targets.nearby(texts, hits)
        weighed = nearby if weighed is hits else targets.nearby(texts, weighed).hits
        figures = scorer.figures(nearby, tallies, weighed)
        name = free_name("targets", (figure.name for figure in figures), "_")
        return Scored(passages, [Figure(name, Range.FROM_ZERO, found), *figures], found == 0)

    size = MOST_CELLS // (len(scorer.categories) + 1) + 1
    cut = (_passages(batch, scoring.unit) for batch in batches)
    return ordered_map(run, (portion for passages in cut for portion in _portions(passages, size)))


def scored_texts(
    searcher: Searcher, scorer: Scorer, texts: Texts, scoring: Scoring, *, keep: Sequence[str], progress: Progress
) -> Iterator[pl.DataFrame]:
    """A row per passage: its place in its text, then its figures."""
    for passages, figures, missing in _scored_batches(searcher, scorer, texts, scoring, keep=keep, progress=progress):
        rows = text_rows(figures, missing)
        if places := [column.alias(free_name(column.name, rows.columns, "_")) for column in passages.places]:
            rows = pl.DataFrame([*places, *rows])
        rows = with_carried(rows, passages.batch, passages.docs)
        if scoring.unit != "text" and "text" in as_list(keep):
            rows = rows.with_columns(pl.Series("text", passages.texts))
        yield rows


def scored_groups(
    searcher: Searcher,
    scorer: Scorer,
    texts: Texts,
    scoring: Scoring,
    *,
    by: Sequence[str],
    cluster: str | None,
    pool: bool,
    progress: Progress,
) -> pl.DataFrame:
    if cluster in by:
        raise InputError(
            f"Clustered by {cluster!r}, each group would be one cluster, and have no interval. Name a column that "
            f"parts the groups further, such as the speaker, or leave out {argument('cluster')}."
        )

    # A text's sentences are not independent, unless the user says so by naming the unit as the cluster.
    by_text = cluster is None and scoring.unit != "text"
    column = None if cluster == scoring.unit != "text" else cluster

    def observed(scored: Scored) -> Observed:
        columns, docs = scored.passages.batch.columns, scored.passages.docs
        clusters = None
        if column:
            clusters = columns[column].gather(docs)
        elif by_text:
            clusters = pl.Series(docs)
        return Observed(columns[list(by)][docs], scored.figures, scored.missing, clusters)

    batches = _scored_batches(searcher, scorer, texts, scoring, keep=[*by, column] if column else by, progress=progress)
    table = group_rows(map(observed, batches), pool=pool, clusters_are_whole=by_text)
    if by_text and (table["clusters"] == 1).any():
        log.info(
            f"A group with one text has no interval. To take its {scoring.unit}s as independent, add "
            f"{argument('cluster', scoring.unit)}."
        )
    if not scoring.rate and "words" not in by:
        _note_uneven_lengths(table["words"].drop_nulls())
    return table


def _note_uneven_lengths(words: pl.Series) -> None:
    shortest, longest = np.min(words.to_numpy(), initial=np.inf), np.max(words.to_numpy(), initial=0)
    if longest > _UNEVEN_LENGTH * shortest:
        log.info(
            f"The groups' texts have {shortest:,.0f} to {longest:,.0f} words on average, and longer texts have more "
            f"matches. To compare the groups' counts, add {argument('rate', True)}."
        )
