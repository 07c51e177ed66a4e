"""From hits to figures for each text: counts, coverage and scales."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument
from seedlex.lexicon.formats.source import PATH_SEPARATOR
from seedlex.matching.searcher import Searcher
from seedlex.runtime.arrays import Doubles, Flags, Int64s, Integers, Records
from seedlex.runtime.kernels import helper, kernel
from seedlex.tables.headers import free_name
from seedlex.text.words import token_table

COUNTS = ("matches", "words", "weights", "weighted-words")

SCALES = ("mean", "per-word", "logit")
RATE_WORDS = 100  # a rate is per so many words
LOGIT_OFFSET = 0.5  # matches added to each pole, so that a text with one pole alone has a logit (Lowe et al. 2011)
MOST_CELLS = 2_000_000  # texts × categories in one batch of results
_OWN_COLUMNS = ("doc", "id", "words", "coverage", "texts")


def amounts(entries: pl.DataFrame, count: str) -> Doubles:
    """The amount for each entry."""
    if count not in COUNTS:
        raise InputError(f"{argument('count', count)} is not one of {', '.join(COUNTS)}.")
    if count == "matches":
        return np.ones(len(entries))
    if count == "weights":
        return entries["weight"].to_numpy(writable=True)
    words = _words_in(entries["term"])
    return (words if count == "words" else words * entries["weight"]).to_numpy(writable=True)


def _words_in(terms: pl.Series) -> pl.Series:
    """A wildcard stays within its word, so an entry's matches all have as many words. An emoticon counts as one."""
    tokens = token_table(terms.str.replace_all(r"\\?\*", "x"))
    words = tokens.group_by("doc").agg(pl.col("is_word").sum()).sort("doc")
    return pl.ones(len(terms), eager=True).scatter(words["doc"], words["is_word"].clip(1).cast(pl.Float64))


class Range(Enum):
    """The values that a figure can take, which decides the shape of its interval."""

    FROM_ZERO = "from zero"
    SHARE = "share"
    SIGNED = "signed"
    LOG_RATIO = "log ratio"


class Figure(NamedTuple):
    """A measure of each text in a batch, as a quotient, so that a group can either average or pool it."""

    name: str
    range: Range
    part: Doubles | Int64s
    whole: Doubles | Int64s | None = None
    """None for a plain count."""
    error: Doubles | None = None

    def values(self) -> Doubles | Int64s:
        if self.whole is None:
            return self.part
        if self.range is Range.LOG_RATIO:
            return logit(self.part, self.whole)
        return np.asarray(self.part / self.whole.clip(1))


def logit(positive: Doubles | Int64s, negative: Doubles | Int64s) -> Doubles:
    return np.log((positive + LOGIT_OFFSET) / (negative + LOGIT_OFFSET))


def logit_error(positive: Doubles | Int64s, negative: Doubles | Int64s) -> Doubles:
    return np.sqrt(1 / (positive + LOGIT_OFFSET) + 1 / (negative + LOGIT_OFFSET))


@kernel
def _count(hits: Records, categories: Int64s, amounts: Doubles, counts: Doubles) -> None:
    """Add to `counts`, categories × texts, from the category and amount of each entry."""
    for hit in hits:
        counts[categories[hit["row"]], hit["doc"]] += amounts[hit["row"]] if hit["counted"] else 0.0


@helper
def _weighs(hit: Any) -> Any:
    return hit["polar"] & (hit["factor"] != 0)


@kernel
def _weigh(hits: Records, dimensions: Int64s, weights: Doubles, sums: Doubles) -> None:
    """Add to `sums`, dimensions × texts × 5: the hits, their values, their squares, and those above and below 0."""
    for hit in hits:
        if _weighs(hit):
            value, dimension, doc = weights[hit["row"]] * hit["factor"], dimensions[hit["row"]], hit["doc"]
            sums[dimension, doc, 0] += 1
            sums[dimension, doc, 1] += value
            sums[dimension, doc, 2] += value * value
            sums[dimension, doc, 3] += value > 0
            sums[dimension, doc, 4] += value < 0


def _outermost(hits: Records, category: Integers, *, nested_count: bool) -> Int64s:
    """The places of the hits that a category counts, where several of its subcategories matched the same words."""
    order = np.lexsort((-hits["end"], hits["start"], hits["doc"], category))
    spans = pl.DataFrame({"category": category[order]} | {name: hits[name][order] for name in ("doc", "start", "end")})
    if nested_count:
        counts = pl.struct(pl.all()).is_first_distinct()
    else:
        counts = pl.col("end") > pl.col("end").cum_max().shift(fill_value=-1).over("category", "doc")
    return order.compress(spans.select(counts).to_series().to_numpy())


class Scorer:
    """Counts per category, coverage, and a score per dimension. The settings are those of `Matcher.score`."""

    def __init__(
        self,
        searcher: Searcher,
        *,
        rate: bool = False,
        count: str = "matches",
        level: int | None = None,
        scale: str = "mean",
    ) -> None:
        entries = searcher.with_hints().entries
        categories, dimensions = searcher.lexicon.categories, list(searcher.lexicon.dimensions)
        if scale not in SCALES:
            raise InputError(f"There is no scale {scale!r}. Choose from: {', '.join(SCALES)}.")
        if scale != "mean" and not dimensions:
            raise InputError(
                f"{argument('scale', scale)} is for dimensions, and this lexicon has none. To make one, give two "
                "categories the same name in the column dimension, with the weights 1 and -1."
            )
        if level is not None and level < 1:
            raise InputError(f"The top of a hierarchy is level 1. There is no level {level}.")
        self._overlap, self._rate, self._scale = searcher.overlap, rate, scale
        parents = [PATH_SEPARATOR.join(name.split(PATH_SEPARATOR)[:level]) for name in categories]
        place_of = {name: place for place, name in enumerate(dict.fromkeys(parents))}
        self._merges = len(place_of) < len(categories)
        # The last place serves a rejection that has no category, whose id is -1.
        self._category = np.array([*map(place_of.get, parents), -1])[entries["category_id"].to_numpy()]
        self._dimension = (
            entries["dimension"].cast(pl.Enum(dimensions)).to_physical().fill_null(0).to_numpy().astype(np.int64)
        )
        self._weight = entries["weight"].to_numpy().astype(float)
        self._counts_matches, self._amounts = count == "matches", amounts(entries, count)
        taken = set(_OWN_COLUMNS)
        self.dimensions = column_names(dimensions, taken, "_score")
        self.categories = column_names(place_of, taken, "_count")

    def figures(self, hits: Records, tallies: Int64s, weighed: Records) -> list[Figure]:
        """From a batch's hits, and each text's words: all, and those that the hits cover.

        `weighed` are the hits for the dimensions. Either may include hints, which are not `counted`.
        """
        words, covered = tallies.T.copy()
        return [
            Figure("words", Range.FROM_ZERO, words),
            *self._counts(hits, words),
            Figure("coverage", Range.SHARE, covered, words),
            *self._scores(weighed, words),
        ]

    def _counts(self, hits: Records, words: Int64s) -> list[Figure]:
        if self._merges:
            hits = hits[hits["counted"]]
            hits = hits[_outermost(hits, self._category[hits["row"]], nested_count=self._overlap == "all")]
        sums = np.zeros((len(self.categories), len(words)))
        _count(hits, self._category, self._amounts, sums)
        counts: Any = sums.astype(np.int64) if self._counts_matches else sums
        negative = set(self._category[self._amounts < 0].tolist())
        figures = []
        for place, (name, count) in enumerate(zip(self.categories, counts, strict=True)):
            extent = Range.SIGNED if place in negative else Range.FROM_ZERO
            figures.append(
                Figure(name, extent, count * RATE_WORDS, words) if self._rate else Figure(name, extent, count)
            )
        return figures

    def signed(self, hits: Records) -> tuple[Int64s, Integers, Doubles]:
        """The places of the hits that count in a dimension, their dimensions, and their weights after cues."""
        places = np.flatnonzero(_weighs(hits))
        row = hits["row"][places]
        return places, self._dimension[row], self._weight[row] * hits["factor"][places]

    def _scores(self, hits: Records, words: Int64s) -> list[Figure]:
        if not self.dimensions:
            return []
        sums = np.zeros((len(self.dimensions), len(words), 5))
        _weigh(hits, self._dimension, self._weight, sums)
        figures = []
        for name, own in zip(self.dimensions, sums, strict=True):
            matches, total, squares, up, down = own.T
            if self._scale == "logit":
                figures.append(Figure(name, Range.LOG_RATIO, up, down, logit_error(up, down)))
            elif self._scale == "per-word":
                size = words.clip(1)
                figures.append(
                    Figure(name, Range.SIGNED, total, words, np.sqrt((squares - total**2 / size).clip(0)) / size)
                )
            else:
                figures.append(Figure(name, Range.SIGNED, total, matches))
        return figures


def column_names(names: Iterable[str], taken: set[str], suffix: str) -> list[str]:
    """Each name, with the suffix where it is taken. They are all taken afterwards."""
    columns = []
    for name in names:
        columns.append(free_name(name, taken, suffix) if name in taken else name)
        taken.add(columns[-1])
    return columns


def text_rows(figures: Sequence[Figure], missing: Flags) -> pl.DataFrame:
    """A row per text. A missing text has zero counts, and is blank in every other figure."""
    names = [figure.name for figure in figures]
    columns = []
    for figure in figures:
        values = figure.values()
        is_count = figure.range is Range.FROM_ZERO or figure.whole is None
        columns.append(pl.Series(figure.name, values) if is_count else _blanked(figure.name, values, missing))
        if figure.error is not None:
            columns.append(_blanked(free_name(f"{figure.name}_se", names, "_"), figure.error, missing))
    return pl.DataFrame(columns)


def _blanked(name: str, values: Doubles | Int64s, missing: Flags) -> pl.Series:
    return pl.Series(name, np.where(missing, np.nan, values), nan_to_null=True)
