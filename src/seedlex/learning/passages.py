"""The corpus's sample as passages of whole sentences, with the terms that the matcher finds in each."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array, hstack, vstack

from seedlex.language import Language
from seedlex.lexicon import Lexicon
from seedlex.matching.searcher import Searcher
from seedlex.runtime.arrays import Flags, Floats, Int64s
from seedlex.runtime.threads import ordered_map
from seedlex.text.arrow import to_arrow
from seedlex.text.batches import Batch, text_batches
from seedlex.text.excerpts import excerpts
from seedlex.text.sample import text_hashes
from seedlex.text.sentences import sentence_spans

PASSAGE_CHARACTERS = 1500  # about 250 words; a longer text is cut between sentences
MOST_PASSAGES = 50_000


@dataclass(frozen=True)
class TermMatrix:
    """Passages × terms."""

    affirmed: csr_array
    negated: csr_array

    @cached_property
    def counts(self) -> csr_array:
        return csr_array(self.affirmed + self.negated)

    @cached_property
    def present(self) -> csr_array:
        return self.counts.sign()

    @cached_property
    def stances(self) -> csr_array:
        """1 where a passage mostly affirms a term, and -1 where it mostly negates it."""
        return csr_array(self.affirmed - self.negated).sign()

    @cached_property
    def passages(self) -> Floats:
        """By term, the number of passages that use it."""
        return np.asarray(self.present.sum(axis=0), np.float32)

    def beside(self, other: "TermMatrix") -> "TermMatrix":
        """With the terms of `other` after these."""
        return TermMatrix(hstack([self.affirmed, other.affirmed], "csr"), hstack([self.negated, other.negated], "csr"))

    def with_terms(self, other: "TermMatrix", replaced: Flags) -> "TermMatrix":
        """With the uses in `other`, which has no further ones, in place of those of some terms."""
        kept = diags_array((~replaced).astype(np.float32), format="csr")
        return TermMatrix(self.affirmed @ kept + other.affirmed, self.negated @ kept + other.negated)

    def above(self, other: "TermMatrix") -> "TermMatrix":
        """With the passages of `other` after these."""
        return TermMatrix(vstack([self.affirmed, other.affirmed], "csr"), vstack([self.negated, other.negated], "csr"))


def count_terms(entries: Sequence[str], texts: pl.Series, language: str) -> tuple[TermMatrix, Int64s]:
    """Every use of distinct entries, and each text's number of words."""
    return count_rows(
        pl.DataFrame({"term": entries}, {"term": pl.String}).with_row_index("place"), len(entries), texts, language
    )


def count_rows(rows: pl.DataFrame, terms: int, texts: pl.Series, language: str) -> tuple[TermMatrix, Int64s]:
    """As `count_terms`, for a lexicon's rows. Each has its `place` among so many terms."""
    searcher = Searcher(Lexicon(rows.drop("place")), overlap="all", language=language, cues=Language(language).cues)
    places = rows["place"].to_numpy().astype(np.int32)

    def count(batch: Batch) -> tuple[csr_array, csr_array, Int64s]:
        hits, tallies = searcher.search(batch.texts)
        docs, columns, is_negated = hits["doc"].copy(), places[hits["row"]], hits["negated"].copy()

        def tally(chosen: Flags) -> csr_array:
            ones = np.ones(chosen.sum(), np.float32)
            return csr_array((ones, (docs[chosen], columns[chosen])), shape=(len(tallies), terms))

        return tally(~is_negated), tally(is_negated), tallies[:, 0]

    affirmed, negated, words = zip(*ordered_map(count, text_batches(texts)), strict=True)
    return TermMatrix(vstack(affirmed, "csr"), vstack(negated, "csr")), np.concatenate(words)


def cut(texts: pl.Series, characters: int) -> pl.DataFrame:
    """Runs of whole sentences of about one size in each text, near `characters` at most: `doc, text`.

    A run of over twice that size, as in a transcript without punctuation, is cut between words.
    """
    arrow = to_arrow(texts)
    length = pl.col("end").max().over("doc")
    run = (pl.col("start") + pl.col("end")) // 2 * (length // characters + 1) // (length + 1)
    spans = sentence_spans(arrow).group_by("doc", run.alias("run"), maintain_order=True)
    docs, starts, ends = spans.agg(pl.first("start"), pl.last("end"))["doc", "start", "end"].to_numpy().T
    runs = pl.Series(excerpts(arrow, docs, starts, ends), dtype=pl.String).to_list()
    parts = [textwrap.wrap(run, characters) if len(run) > 2 * characters else [run] for run in runs]
    return pl.DataFrame({"doc": docs, "text": pl.Series(parts, dtype=pl.List(pl.String))}).explode("text")


@dataclass(frozen=True)
class PassageSample:
    texts: pl.Series
    sources: Int64s
    """The hash of the text that each passage is from."""
    words: Int64s
    uses: TermMatrix
    language: str

    @classmethod
    def from_texts(cls, texts: pl.Series, terms: Sequence[str], language: str) -> "PassageSample":
        runs = cut(texts, PASSAGE_CHARACTERS).head(MOST_PASSAGES)
        uses, words = count_terms(terms, runs["text"], language)
        return cls(runs["text"], text_hashes(texts)[runs["doc"].to_numpy()], words, uses, language)

    def __len__(self) -> int:
        return len(self.texts)

    def head(self, count: int) -> "PassageSample":
        uses = TermMatrix(self.uses.affirmed[:count], self.uses.negated[:count])
        return PassageSample(self.texts[:count], self.sources[:count], self.words[:count], uses, self.language)

    def followed_by(self, other: "PassageSample") -> "PassageSample":
        sources, words = np.append(self.sources, other.sources), np.append(self.words, other.words)
        return PassageSample(
            pl.concat([self.texts, other.texts]), sources, words, self.uses.above(other.uses), self.language
        )
