"""Split-half reliability: whether one half of a measure's terms ranks the texts as the other half does."""

import numpy as np
import polars as pl

from seedlex.matching.searcher import Searcher
from seedlex.runtime.arrays import Doubles
from seedlex.text.batches import text_batches
from seedlex.validation.agreement import Estimate, pearson, resampler
from seedlex.validation.predictor import poles, scales

HALVINGS = 100


def spearman_brown(r: float) -> float:
    """The reliability of a whole, from the correlation of its halves. Halves that contradict each other have none."""
    return 2 * r / (1 + r) if r > 0 else 0.0


def _halved(unit: pl.Series, term: pl.Series, value: pl.Series, units: int) -> Estimate:
    """The median over random halvings of the terms, and the range of the middle 95%."""
    from scipy.sparse import csr_array

    terms, term_of = np.unique(term.to_numpy(), return_inverse=True)
    if len(terms) < 2:
        return Estimate()
    parts = csr_array((value.to_numpy(), (unit.to_numpy(), term_of)), (units, len(terms)))
    whole, random = parts.sum(1), resampler()
    found = []
    for _ in range(HALVINGS):
        half: Doubles = parts @ (random.permutation(len(terms)) % 2).astype(float)
        if (r := pearson(half, whole - half)) is not None:
            found.append(spearman_brown(r))
    return Estimate.from_resamples(float(np.median(found)), np.array(found)) if found else Estimate()


def _word_counts(searcher: Searcher, texts: pl.Series) -> list[pl.Series]:
    return [pl.Series(searcher.search(batch.texts, factors=False)[1][:, 0]) for batch in text_batches(texts)]


def split_half(searcher: Searcher, texts: pl.Series, groups: pl.Series | None) -> pl.DataFrame:
    """`measure`, then `split_half` over the texts and, with `groups`, `group_split_half` over their means."""
    lexicon = searcher.lexicon
    words = pl.concat(_word_counts(searcher, texts))
    counted = searcher.match(texts, show=["row"]).filter(~pl.col("category").is_in(poles(lexicon)))
    parts = [counted.select("doc", "row", measure="category", value=1.0)]
    if lexicon.dimensions:
        weighed = searcher.with_hints().match(texts, show=["row", "dimension", "value"]).drop_nulls("dimension")
        parts.append(weighed.select("doc", "row", measure="dimension", value="value"))
    matches = pl.concat(parts)
    matches = matches.with_columns(pl.col("value") / words.gather(matches["doc"]).clip(1))
    if groups is not None:
        numbered = groups.to_frame("name").select(group=pl.col("name").rank("dense") - 1, size=pl.len().over("name"))
        matches = matches.hstack(numbered[matches["doc"]])
    rows = []
    for name in scales(lexicon):
        own = matches.filter(measure=name)
        row = {"measure": name, **_halved(own["doc"], own["row"], own["value"], len(texts)).columns("split_half")}
        if groups is not None:
            own = own.drop_nulls("group")
            by_group = _halved(own["group"], own["row"], own["value"] / own["size"], groups.drop_nulls().n_unique())
            row |= by_group.columns("group_split_half")
        rows.append(row)
    return pl.DataFrame(rows).cast({pl.Null: pl.Float64})
