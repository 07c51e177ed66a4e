"""Do the conclusions survive other terms and other seeds?

Split-half reliability compares two halves of a measure's terms. Robustness learns from each half of its seeds.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.lexicon import Lexicon
from seedlex.matching.searcher import Searcher
from seedlex.reports.concordance import find_uses
from seedlex.reports.inputs import Group
from seedlex.runtime.arrays import Doubles, Int64s
from seedlex.text.batches import text_batches
from seedlex.validation.agreement import Estimate, pearson, resampler
from seedlex.validation.holdout import Relearner
from seedlex.validation.predictor import Predictor, poles, scales

HALVINGS = 100

SPLITS = 3  # four seeds can be halved in just three ways
FRAGILE_BELOW = 0.5  # r; the two halves then share less than a quarter of their variance
MOST_TEXTS = 50_000  # for a correlation; more would only cost memory
TRIALS = {
    "measure": pl.String,
    "split": pl.Int64,
    "seeds": pl.String,
    "r_halves": pl.Float64,
    "chance_r_halves": pl.Float64,
    "r_lexicon": pl.Float64,
    "group_r_halves": pl.Float64,
    "gap": pl.Float64,
}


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


def _present_seeds(lexicon: Lexicon, texts: pl.Series) -> pl.DataFrame:
    """The seeds that the texts use, since a half that has no other would learn nothing."""
    rows = (
        lexicon.resolved()
        .with_columns(key=lexicon.keys)
        .filter(status="seed")
        .unique(["key", "category"], maintain_order=True)
    )
    present = find_uses(texts, rows["key"].unique().to_list()).forms["term"]
    return rows.filter(pl.col("key").is_in(present.implode())).select(
        "term", "category", "dimension", "status", pl.col("weight").sign()
    )


def _halvings(count: int, splits: int) -> list[list[bool]]:
    """Which of so many seeds are in the first half, in each split. None repeats while there are others."""
    random = resampler()
    drawn = (random.permutation(count) % 2 for _ in range(20 * splits))
    distinct = list(dict.fromkeys(tuple((side == side[0]).tolist()) for side in drawn))
    return [list(distinct[split % len(distinct)]) for split in range(splits)]


def _halves(seeds: pl.DataFrame, splits: int) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """A category with one seed has it in both halves."""
    categories = seeds.partition_by("category", maintain_order=True)
    sides = [_halvings(len(own), splits) for own in categories]
    is_alone = pl.len().over("category") == 1
    for split in range(splits):
        is_first = pl.Series([answer for own in sides for answer in own[split]])
        ordered = pl.concat(categories)
        yield ordered.filter(is_first), ordered.filter(~pl.lit(is_first) | is_alone)


class _Scores(NamedTuple):
    texts: pl.DataFrame  # of a sample
    chances: pl.DataFrame  # of the same sample, in the plain categories; empty if chances are not what is judged
    groups: pl.DataFrame  # means over all the texts, a row for each group


def _r(first: pl.DataFrame, second: pl.DataFrame, name: str) -> float | None:
    return pearson(first[name].to_numpy(), second[name].to_numpy()) if name in first and name in second else None


class Robustness:
    def __init__(
        self, texts: pl.Series, predictor: Predictor, groups: pl.Series | None, gap: tuple[Group, Group] | None
    ) -> None:
        self._texts, self._predictor, self._gap = texts, predictor, gap
        self._sample = texts.gather(sample_places(texts))
        self._names = (
            [] if groups is None else groups.filter(texts.is_not_null()).drop_nulls().unique().sort().to_list()
        )
        self._groups = None if groups is None else groups.cast(pl.Enum(self._names), strict=False).to_physical()

    def _scores(self, lexicon: Lexicon) -> _Scores:
        of_texts = self._predictor.scores(lexicon, self._sample)
        chances = pl.DataFrame()
        if self._predictor.rule == "chance" and len(poles(lexicon)) < len(lexicon.categories):
            chances = self._predictor.chances(lexicon, self._sample).drop(pl.selectors.by_name(poles(lexicon)))
        if self._groups is None:
            return _Scores(of_texts, chances, pl.DataFrame())
        counts = self._groups.is_not_null() & self._texts.is_not_null()
        group = self._groups.filter(counts).to_numpy()
        sums, first = np.zeros((len(self._names), of_texts.width)), 0
        for scores in self._predictor.score_batches(lexicon, self._texts.filter(counts)):
            np.add.at(sums, group[first : first + len(scores)], scores.to_numpy())
            first += len(scores)
        means = pl.DataFrame(sums / np.bincount(group)[:, None], of_texts.columns, orient="row")
        return _Scores(of_texts, chances, means)

    def _gap_in(self, scores: _Scores, name: str) -> float | None:
        if self._gap is None or name not in scores.groups or any(group.value not in self._names for group in self._gap):
            return None
        first, second = (scores.groups[name][self._names.index(group.value)] for group in self._gap)
        return float(second - first)

    def trials(self, lexicon_name: str, splits: int, relearner: Relearner) -> pl.DataFrame:
        """A row for each measure and half of its seeds, led by one for the lexicon itself, whose `split` is 0.

        It is empty if no category has two seeds that the texts use.
        """
        lexicon, progress = relearner.lexicons[lexicon_name], relearner.progress
        seeds = _present_seeds(lexicon, self._texts)
        measure = pl.coalesce("dimension", "category")
        split_ones = seeds.filter(pl.col("category").is_duplicated()).select(measure).to_series()
        names = [name for name in scales(lexicon) if name in split_ones]
        if not names:
            return pl.DataFrame(schema=TRIALS)
        whole = self._scores(lexicon)

        def row(name: str, split: int, own: pl.DataFrame, scores: _Scores) -> dict[str, object]:
            listed = ", ".join(own.filter(measure == name)["term"])
            return {"measure": name, "split": split, "seeds": listed, "gap": self._gap_in(scores, name)}

        rows = [row(name, 0, seeds, whole) for name in names]
        for split, halves in enumerate(_halves(seeds, splits), 1):
            progress("Learning from halves of the seeds", split - 1, splits)
            first, second = (self._scores(relearner.learn(lexicon_name, Lexicon(half))) for half in halves)
            for name in names:
                between = {
                    "r_halves": _r(first.texts, second.texts, name),
                    "chance_r_halves": _r(first.chances, second.chances, name),
                    "group_r_halves": _r(first.groups, second.groups, name),
                }
                for half, own in zip(halves, (first, second), strict=True):
                    rows.append(row(name, split, half, own) | between | {"r_lexicon": _r(own.texts, whole.texts, name)})
        progress("Learning from halves of the seeds", splits, splits)
        return pl.DataFrame(rows, TRIALS).sort(pl.col("measure").cast(pl.Enum(names)), maintain_order=True)


def sample_places(texts: pl.Series) -> Int64s:
    """The places of the texts that a correlation rests on: all that are not missing, or a random part of many."""
    present = np.flatnonzero(texts.is_not_null().to_numpy())
    return np.sort(resampler().permutation(present)[:MOST_TEXTS])


def summarised(trials: pl.DataFrame) -> pl.DataFrame:
    """A row for each measure: the median and the least of each correlation, and how many halves keep the gap's sign."""
    is_half = pl.col("split") > 0
    gap, gaps = pl.col("gap").filter(~is_half).first(), pl.col("gap").filter(is_half)
    return trials.group_by("measure", maintain_order=True).agg(
        halves=is_half.sum().cast(pl.Int64),
        r_halves=pl.median("r_halves"),
        r_halves_least=pl.min("r_halves"),
        chance_r_halves=pl.median("chance_r_halves"),
        chance_r_halves_least=pl.min("chance_r_halves"),
        r_lexicon=pl.median("r_lexicon"),
        r_lexicon_least=pl.min("r_lexicon"),
        group_r_halves=pl.median("group_r_halves"),
        gap=gap,
        gap_least=gaps.min(),
        gap_most=gaps.max(),
        same_sign=pl.when(gap.is_not_null()).then((gaps * gap > 0).sum().cast(pl.Int64)),
        fragile=pl.max_horizontal(pl.median("r_halves"), pl.median("chance_r_halves")) < FRAGILE_BELOW,
    )
