"""Count what a batch says, in tables that add up however the corpus is split."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.opinions.aspects import quotes
from seedlex.opinions.aspects.columns import group_values, rating_values
from seedlex.opinions.aspects.reader import AspectReader
from seedlex.opinions.aspects.remarks import remarks
from seedlex.opinions.aspects.spotting import SUBJECT
from seedlex.runtime.arrays import Integers
from seedlex.text.batches import Batch

_BATCHES_PER_MERGE = 16


class Tally(NamedTuple):
    """But for the quotes, each table has a `count` for each combination of its other columns."""

    texts: pl.DataFrame  # group, rating
    mentions: pl.DataFrame  # group, aspect
    views: pl.DataFrame  # group, rating, aspect, view; it counts reviews
    complaints: pl.DataFrame  # group, rating, aspect, complaint; it counts reviews
    words: pl.DataFrame  # aspect, is_praise, label; it counts uses
    quotes: pl.DataFrame


def _counted(table: pl.DataFrame) -> pl.LazyFrame:
    return table.lazy().group_by(pl.all()).agg(count=pl.len().cast(pl.Int64))


def count_batch(reader: AspectReader, rating: str | None, by: str | None, batch: Batch) -> Tally:
    attributed = reader.read(batch.texts)
    said, (spots, _, found), size = remarks(reader, attributed), attributed, len(reader.names) + 1
    texts = pl.DataFrame({"group": group_values(batch, by), "rating": rating_values(batch, rating)})

    def of_texts(docs: Integers, **columns: Integers) -> pl.DataFrame:
        return texts[docs].with_columns(**columns)

    # A review counts once for an aspect, with the balance of all that it says of it.
    named = np.flatnonzero(spots.aspect != SUBJECT)
    docs, aspect = spots.mentions["doc"][named].astype(np.int64), spots.aspect[named]
    reviews, review_of = np.unique(docs * size + aspect, return_inverse=True)
    praise, blame = (
        np.bincount(review_of, side[named], len(reviews)).astype(float) for side in (found.praise, found.blame)
    )
    faults = np.flatnonzero(said.value < 0)
    made = {"doc": said.doc, "aspect": said.aspect, "complaint": reader.complaint_of[said.label]}
    complaints = pl.DataFrame({name: column[faults] for name, column in made.items()}).unique()
    tables = [
        texts,
        of_texts(docs, aspect=aspect).drop("rating"),
        of_texts(reviews // size, aspect=reviews % size, view=reader.views(praise, blame)),
        of_texts(complaints.drop_in_place("doc").to_numpy()).hstack(complaints),
        pl.DataFrame({"aspect": said.aspect, "is_praise": said.value > 0, "label": said.label}),
    ]
    counts = pl.collect_all(map(_counted, tables))
    return Tally._make([*counts, quotes.candidates(reader, attributed, said, batch, texts["rating"])])


def add_up(tallies: Iterator[Tally]) -> Tally:
    total: list[Tally] = []
    while some := list(islice(tallies, _BATCHES_PER_MERGE)):
        *counts, quoted = zip(*total, *some, strict=True)
        sums = [pl.concat(parts).group_by(pl.exclude("count")).sum() for parts in counts]
        total = [Tally._make([*sums, quotes.merged(quoted)])]
    return total[0]
