"""What a row of `score` or `classify` stands for: a text, one of its sentences or paragraphs, or a group of those."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.errors import InputError, argument
from seedlex.matching.searcher import with_carried
from seedlex.runtime.arrays import Flags, Int64s
from seedlex.runtime.progress import log
from seedlex.scoring.groups import Observed, group_rows
from seedlex.scoring.scores import MOST_CELLS, Figure
from seedlex.tables.headers import free_name
from seedlex.text.arrow import to_arrow
from seedlex.text.batches import Batch, as_list
from seedlex.text.excerpts import excerpts

UNITS = ("text", "paragraph", "sentence")


def check_unit(unit: str) -> None:
    if unit not in UNITS:
        raise InputError(f"There is no unit {unit!r}. Choose from: {', '.join(UNITS)}.")


class Passages(NamedTuple):
    """What is measured as one row: whole texts, or their sentences or paragraphs."""

    batch: Batch
    docs: Int64s  # the text in the batch that each belongs to
    texts: pa.LargeStringArray
    places: pl.DataFrame  # its number within its text, `start` and `end`; no columns for whole texts

    def rows(self, start: int, end: int) -> Passages:
        return Passages(self.batch, self.docs[start:end], self.texts[start:end], self.places[start:end])

    def leading(self, rows: pl.DataFrame, keep: Sequence[str]) -> pl.DataFrame:
        """A row for each passage, led by its place and the corpus's own columns."""
        if places := [column.alias(free_name(column.name, rows.columns, "_")) for column in self.places]:
            rows = pl.DataFrame([*places, *rows])
        rows = with_carried(rows, self.batch, self.docs)
        return rows.with_columns(pl.Series("text", self.texts)) if places and "text" in as_list(keep) else rows


class Scored(NamedTuple):
    passages: Passages
    figures: list[Figure]
    missing: Flags


def cut_into(texts: pa.LargeStringArray, unit: str) -> tuple[Int64s, pa.LargeStringArray, pl.DataFrame]:
    """The fields of `Passages`, after its batch."""
    if unit == "text":
        return np.arange(len(texts)), texts, pl.DataFrame()
    from seedlex.text.sentences import paragraph_spans, sentence_spans

    spans = sentence_spans(texts) if unit == "sentence" else paragraph_spans(texts)
    docs, starts, ends = (spans[name].to_numpy() for name in ("doc", "start", "end"))
    return docs, to_arrow(excerpts(texts, docs, starts, ends)), spans[unit, "start", "end"]


def portions(batches: Iterable[Batch], unit: str, categories: int) -> Iterator[Passages]:
    """As many passages at a time as fit in memory with their figures. Those of one text stay together."""
    size = MOST_CELLS // (categories + 1) + 1
    for batch in batches:
        passages = Passages(batch, *cut_into(batch.texts, unit))
        cuts = np.unique(np.searchsorted(passages.docs, passages.docs[size::size]))
        for start, end in pairwise([0, *cuts[cuts > 0].tolist(), len(passages.docs)]):
            yield passages.rows(start, end)


@dataclass(frozen=True)
class Grouping:
    """The settings `by`, `cluster` and `unit`."""

    by: Sequence[str]
    cluster: str | None
    unit: str

    def __post_init__(self) -> None:
        check_unit(self.unit)
        if self.cluster in self.by:
            raise InputError(
                f"Clustered by {self.cluster!r}, each group would be one cluster, and have no interval. Name a column "
                f"that parts the groups further, such as the speaker, or leave out {argument('cluster')}."
            )

    @property
    def is_by_text(self) -> bool:
        """A text's sentences are not independent, unless the user says so by naming the unit as the cluster."""
        return self.cluster is None and self.unit != "text"

    @property
    def cluster_column(self) -> str | None:
        return None if self.cluster == self.unit != "text" else self.cluster

    @property
    def columns(self) -> list[str]:
        return [*self.by, self.cluster_column] if self.cluster_column else list(self.by)

    def _observed(self, scored: Scored) -> Observed:
        columns, docs = scored.passages.batch.columns, scored.passages.docs
        clusters = None
        if self.cluster_column:
            clusters = columns[self.cluster_column].gather(docs)
        elif self.is_by_text:
            clusters = pl.Series(docs)
        return Observed(columns[list(self.by)][docs], scored.figures, scored.missing, clusters)

    def table(self, batches: Iterable[Scored], *, pool: bool = False) -> pl.DataFrame:
        table = group_rows(map(self._observed, batches), pool=pool, clusters_are_whole=self.is_by_text)
        if self.is_by_text and (table["clusters"] == 1).any():
            log.info(
                f"A group with one text has no interval. To take its {self.unit}s as independent, add "
                f"{argument('cluster', self.unit)}."
            )
        return table
