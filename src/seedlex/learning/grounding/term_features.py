"""Step 1, rank terms: each term's score from fusion, whether it is a seed, and its uses in the passages."""

from functools import cached_property
from typing import TypeVar

import numpy as np
import polars as pl

from seedlex.learning.fusion import rank_terms
from seedlex.learning.grounding.passage_embedding import PassageEmbedding
from seedlex.learning.passages import count_rows, count_terms
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Flags, Floats

ByTerm = TypeVar("ByTerm", Flags, Floats)


class TermFeatures:
    """Its terms are those of the space, and then the seed entries that the space lacks, such as wildcards."""

    def __init__(self, embedding: PassageEmbedding, categories: list[Category]) -> None:
        self.embedding, self.space, self.categories = embedding, embedding.space, categories
        self.ranking = rank_terms(self.space, categories)
        expansion, passages = self.ranking.expansion, embedding.passages
        self.opposite, self.is_polar = expansion.opposite, expansion.is_polar
        entries = list(dict.fromkeys(entry for category in categories for entry in category.entries))
        further = [entry for entry in entries if entry not in self.space.index]
        self.terms = self.space.terms + further
        self.index = self.space.index | {entry: row for row, entry in enumerate(further, len(self.space.terms))}
        self.uses = passages.uses.beside(count_terms(further, passages.texts, passages.language)[0])
        if conditional := [row for category in categories for row in category.conditional if row["key"] in self.index]:
            rows = pl.DataFrame(conditional, infer_schema_length=None).with_columns(
                place=pl.col("key").replace_strict(self.index)
            )
            uses = count_rows(rows, len(self.terms), passages.texts, passages.language)[0]
            self.uses = self.uses.with_terms(uses, np.isin(np.arange(len(self.terms)), rows["place"]))
        self.seeds: Flags = np.zeros((len(self.terms), len(categories)), bool)
        """Terms × categories: the term is one of the category's own entries."""
        for column, category in enumerate(categories):
            self.seeds[[self.index[entry] for entry in category.entries], column] = True
        self.covered = self.padded(expansion.marks(category.covered for category in categories)) & ~self.seeds
        """The words that a wildcard seed catches."""
        self.rejected = self.padded(expansion.rejected)
        self.seed_uses: Floats = self.uses.counts @ self.seeds.astype(np.float32)
        """Passages × categories."""

    def padded(self, by_term: ByTerm) -> ByTerm:
        """An array over the space's terms, with zeros for the further entries."""
        return np.pad(by_term, [(0, len(self.terms) - len(by_term))] + [(0, 0)] * (by_term.ndim - 1))

    @cached_property
    def scores(self) -> Floats:
        """Terms × categories, in standard deviations of the content words."""
        return self.padded(self.ranking.scores)

    def mean_over_passages(self, values: Floats, prior: Floats | float) -> Floats:
        """Terms × categories: the mean of `values` over a term's passages, and one more whose value is `prior`."""
        return np.asarray((self.uses.present.T @ values + prior) / (self.uses.passages[:, None] + 1), np.float32)
