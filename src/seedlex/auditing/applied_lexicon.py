"""A lexicon applied to a corpus: what the checks share."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import polars as pl
import pyarrow as pa

from seedlex.auditing.advice import Commands
from seedlex.lexicon import Lexicon, conditions
from seedlex.matching.searcher import Searcher
from seedlex.reports.concordance import Uses, gather_uses, sentences
from seedlex.runtime.progress import Progress, silent
from seedlex.runtime.threads import ordered_map
from seedlex.scoring.scores import Scorer
from seedlex.text.batches import text_batches

EXAMPLES = 3  # sentences for a term
MEASURE = ("kind", "measure")  # a category or a dimension, and its name
SENTENCES = pl.List(pl.Struct({"before": pl.String, "match": pl.String, "after": pl.String}))


class Finding(NamedTuple):
    """What one check found, and what to do about it."""

    code: str
    title: str
    summary: str
    table: pl.DataFrame
    advice: str = ""
    """The command or edit that mends it. Empty if there is nothing to mend."""


class BatchMatches(NamedTuple):
    """A batch's matches. Nothing in it is dense in texts × categories."""

    matches: pl.DataFrame
    """`doc, kind, measure, text, negated, value, words`: a row for each match in a category, with the value 1, and one
    for each in a dimension, with its weight after cues. `words` is the length of its text."""
    words: pl.Series  # by text
    covered: pl.Series  # by text: the words that lie in a match


class Coverage(NamedTuple):
    words: int
    covered_words: int
    reached_texts: int
    by_category: pl.DataFrame  # category, texts


def sorted_sum(values: pl.Expr) -> pl.Expr:
    """Joins and groups give rows in any order, and the last digit of a float sum depends on it."""
    return values.sort().sum()


def quoted(texts: pl.Series, places: pl.DataFrame, keys: pl.Series) -> pl.Series:
    """For each key, the sentences around its places. `keys` is named after a column of `places`."""
    places = places.filter(pl.col(keys.name).is_in(keys.implode()))
    found = pl.Series("examples", [sentence._asdict() for sentence in sentences(texts, places)], SENTENCES.inner)
    examples = places.select(keys.name).with_columns(found).group_by(keys.name).agg("examples")
    return keys.to_frame().join(examples, on=keys.name, how="left", maintain_order="left")["examples"]


class AppliedLexicon:
    def __init__(
        self, searcher: Searcher, texts: pl.Series, commands: Commands, *, progress: Progress = silent
    ) -> None:
        self.searcher, self.texts, self.commands, self.progress = searcher, texts, commands, progress

    @cached_property
    def rows(self) -> pl.DataFrame:
        """The rows that may match: `row, key, condition, term, category, dimension, weight, confidence`."""
        lexicon = self.searcher.lexicon
        return (
            lexicon.resolved()
            .with_columns(row=pl.int_range(pl.len()), key=lexicon.keys, condition=conditions.signatures(lexicon.table))
            .filter(lexicon.matching(self.searcher.threshold), pl.col("key") != "")
            .select("row", "key", "condition", "term", "category", "dimension", "weight", "confidence")
        )

    @cached_property
    def uses(self) -> Uses:
        """The matches that count, by `row`."""
        batches = self.searcher.match_batches(self.texts, show=["row"], progress=self.progress)
        if conditions.ID in self.searcher.entries.columns:  # words count once, whatever their ids
            place = pl.struct("doc", "start", "end", "term", "category")
            batches = (batch.filter(place.is_first_distinct()) for batch in batches)
        return gather_uses(batches, ["row"], examples=EXAMPLES)

    @cached_property
    def alone(self) -> Uses:
        """What each key would match if no other entry were in its way."""
        searcher, keys = self.searcher, Lexicon.from_terms(self.rows["key"].unique())
        each = Searcher(keys, overlap="all", lemmas=searcher.lemmas, language=searcher.expected_language, cues="none")
        return gather_uses(each.match_batches(self.texts, progress=self.progress), ["term"])

    @cached_property
    def entries(self) -> pl.DataFrame:
        """`rows` without duplicates, with each one's `matches` and the `occurrences` that it would match alone."""
        return (
            self.rows.join(self.uses.forms.group_by("row").agg(matches=pl.sum("count")), on="row", how="left")
            .join(self.alone.forms.group_by(key="term").agg(occurrences=pl.sum("count")), on="key", how="left")
            .with_columns(pl.col("matches", "occurrences").fill_null(0))
            .sort("matches", "row", descending=[True, False])
            .with_columns(
                pl.sum("matches").over("key", "category"),
                pl.col("condition").unique().sort().str.join("\n").over("key", "category"),
            )
            .unique(["key", "category"], keep="first")
            .sort("row")
        )

    @cached_property
    def _dimensions(self) -> pl.Series:
        return pl.Series(list(self.searcher.lexicon.dimensions), dtype=pl.String)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.searcher)

    def read(self, texts: pa.LargeStringArray) -> BatchMatches:
        hits, tallies = self.searcher.search(texts)
        found = self.searcher.describe(texts, hits).with_columns(words=tallies[hits["doc"], 0])
        shared = "doc", "text", "words"
        counted = found.select(*shared, kind=pl.lit("category"), measure="category", negated=False, value=1.0)
        if (hinted := self.searcher.with_hints()) is not self.searcher:
            hits = hinted.search(texts)[0]
            found = hinted.describe(texts, hits).with_columns(words=tallies[hits["doc"], 0])
        places, dimension, value = self._scorer.signed(hits)
        signed = found[places].select(*shared, "negated", kind=pl.lit("dimension"))
        signed = signed.with_columns(measure=self._dimensions.gather(dimension), value=value)
        return BatchMatches(
            pl.concat([counted, signed], how="diagonal"), pl.Series(tallies[:, 0]), pl.Series(tallies[:, 1])
        )

    def batches(self) -> Iterator[pa.LargeStringArray]:
        return (batch.texts for batch in text_batches(self.texts, progress=self.progress))

    @cached_property
    def coverage(self) -> Coverage:
        words = covered_words = reached_texts = 0
        by_category = pl.DataFrame(schema={"category": pl.String, "texts": pl.Int64})
        for batch in ordered_map(self.read, self.batches()):
            words += int(batch.words.sum())
            covered_words += int(batch.covered.sum())
            reached_texts += batch.matches["doc"].n_unique()
            texts = pl.col("doc").n_unique().cast(pl.Int64)
            reached = batch.matches.filter(kind="category").group_by(category="measure").agg(texts=texts)
            by_category = pl.concat([by_category, reached]).group_by("category").sum()
        return Coverage(words, covered_words, reached_texts, by_category)
