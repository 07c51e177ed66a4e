"""The features of terms: each one's score from fusion, whether it is a seed, and its counts in the passages."""

from functools import cached_property
from typing import TypeVar

import numpy as np

from seedlex.learning.fusion import rank_terms
from seedlex.learning.fusion.ranking import SetExpansion
from seedlex.learning.grounding.insults import with_slang
from seedlex.learning.grounding.passage_embedding import PassageEmbedding
from seedlex.learning.passages import count_terms
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Flags, Floats

HALVINGS = 20

ByTerm = TypeVar("ByTerm", Flags, Floats)

FEW_SEEDS = 10  # a longer list is a draft: it has the forms that its author wanted, and most of the right texts
HIGHEST_STANDING = 25  # standard deviations; only a handful of words, all alike, gives more
SEED_RANK = 3  # a seed stands as high as the term of this rank


def _halves(vectors: Floats, random: np.random.Generator) -> Floats:
    """Halvings × 2 × width: the means of two random halves. A single seed stands in both."""
    if len(vectors) == 1:
        return np.tile(vectors, (HALVINGS, 2, 1))
    in_first = random.permuted(np.tile(np.arange(len(vectors)) % 2 == 0, (HALVINGS, 1)), axis=1)
    shares = np.stack([in_first, ~in_first], axis=1).astype(np.float32)
    return np.asarray(shares / shares.sum(axis=2, keepdims=True) @ vectors)


def cohesion(expansion: SetExpansion) -> Floats:
    """By category: the correlation, over the voters, of their likeness to one half of the seeds and to the other.

    For a pole, a half's likeness is less that to a half of the opposite pole.
    """
    halves = [_halves(vectors, np.random.default_rng(len(vectors))) for vectors in expansion.seed_vectors]
    correlations = []
    for column, opposite in enumerate(expansion.opposite):
        first, second = (halves[column] - halves[opposite] if opposite != column else halves[column]).swapaxes(0, 1)
        spread_first, spread_second = first @ expansion.space.covariance, second @ expansion.space.covariance
        variances = (spread_first * first).sum(axis=1) * (spread_second * second).sum(axis=1)
        correlations.append(np.mean((spread_first * second).sum(axis=1) / np.sqrt(variances + 1e-12)))
    return np.array(correlations, np.float32)


class TermFeatures:
    """Its terms are those of the space, and then the seed entries that the space lacks, such as wildcards."""

    def __init__(self, embedding: PassageEmbedding, categories: list[Category]) -> None:
        ranking = with_slang(rank_terms(embedding.space, categories))
        self.embedding, self.ranking, self.space = embedding, ranking, embedding.space
        expansion, passages = ranking.expansion, embedding.passages
        self.categories, self.opposite, self.is_polar = expansion.categories, expansion.opposite, expansion.is_polar
        self.cohesion = cohesion(expansion)
        entries = list(dict.fromkeys(entry for category in self.categories for entry in category.entries))
        further = [entry for entry in entries if entry not in self.space.index]
        self.terms = self.space.terms + further
        self.index = self.space.index | {entry: row for row, entry in enumerate(further, len(self.space.terms))}
        self.uses = passages.uses.beside(count_terms(further, passages.texts, passages.language)[0])
        self.seeds: Flags = np.zeros((len(self.terms), len(self.categories)), bool)
        """Terms × categories: the term is one of the category's own entries."""
        for column, category in enumerate(self.categories):
            self.seeds[[self.index[entry] for entry in category.entries], column] = True
        self.is_draft: Flags = self.seeds.sum(axis=0) > FEW_SEEDS
        self.covered = self.padded(expansion.marks(category.covered for category in self.categories)) & ~self.seeds
        """The words that a wildcard seed catches."""
        self.seed_uses: Floats = self.uses.counts @ self.seeds.astype(np.float32)
        """Passages × categories."""
        self.has_seed: Flags = self.seed_uses > 0

    def padded(self, by_term: ByTerm) -> ByTerm:
        """An array over the space's terms, with zeros for the further entries."""
        return np.pad(by_term, [(0, len(self.terms) - len(by_term))] + [(0, 0)] * (by_term.ndim - 1))

    def holding(self, words: Flags) -> Flags:
        """The phrases that hold one of the marked terms."""
        assert self.space.usage
        return self.padded(np.asarray(self.space.usage.parts @ words[: len(self.space.terms)] > 0, bool))

    @cached_property
    def is_phrase(self) -> Flags:
        """By term."""
        return np.array([" " in term for term in self.terms])

    @cached_property
    def scores(self) -> Floats:
        """Terms × categories: fusion's score. A wildcard has the mean of the words that it pulls through."""
        scores, expansion = self.ranking.scores, self.ranking.expansion
        usual = (scores * expansion.seeds).sum(axis=0) / np.maximum(expansion.seeds.sum(axis=0), 1)
        return np.vstack([scores, np.tile(usual, (len(self.terms) - len(scores), 1))]).astype(np.float32)

    @cached_property
    def standing(self) -> Floats:
        """The scores, with each category's seeds near its top. The further entries count only as seeds."""
        scores = np.minimum(self.ranking.scores, HIGHEST_STANDING)
        top = np.sort(scores, axis=0)[-min(SEED_RANK, len(scores))]
        standing = np.vstack([scores, np.full((len(self.terms) - len(scores), len(top)), -np.inf, np.float32)])
        rejected = self.padded(self.ranking.expansion.rejected)
        return np.where(self.seeds, top, np.where(rejected | self.covered, np.minimum(standing, 0), standing))
