"""An embedding of the passages, with leave-one-out ridge regression on it."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from seedlex.evidence.corpus_vectors import unit_rows
from seedlex.learning.fusion.space import TermSpace, corpus_space
from seedlex.learning.method import Materials
from seedlex.learning.passages import PassageSample, cut
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Floats

CHUNK_CHARACTERS = 280  # the encoder reads a passage in pieces of this size, since long ones cost more for each word
LEAST_SHARE_READ = 0.5  # of the sample; with less, more passages are worth more than better vectors
MINOR_TERM_WEIGHT = 0.3  # of a function word or a phrase, in a mean of term vectors


class PassageEmbedding:
    """Passages with unit vectors, centred and turned to their principal axes."""

    def __init__(self, space: TermSpace, passages: PassageSample, raw: Floats, *, is_encoded: bool) -> None:
        self.space, self.passages, self.is_encoded, self._raw = space, passages, is_encoded, raw
        centred = unit_rows(raw - raw.mean(axis=0))
        variances, self._axes = np.linalg.eigh(centred.T @ centred)
        self.variances = variances.clip(0)
        self.vectors: Floats = centred @ self._axes

    def direction(self, category: Category) -> Floats:
        """The mean vector of a category's seeds, on the passages' axes."""
        space = self.space
        if self.is_encoded and space.vectors.reader:
            seeds = space.vectors.reader.embed(space.spelled(category.terms, category.written))
        else:
            seeds = space.locate(category.terms, category.written)[:, space.columns["encoder"]]
        return np.asarray(seeds.mean(axis=0) @ self._axes)

    def placed(self, texts: Sequence[str]) -> Floats:
        """Short texts as the encoder reads them, centred and on the passages' axes."""
        assert self.is_encoded
        assert self.space.vectors.reader
        return np.asarray((self.space.vectors.reader.embed(texts) - self._raw.mean(axis=0)) @ self._axes)

    def leave_one_out_ridge(self, targets: Floats, ridge: float) -> Floats:
        """Passages × columns: a ridge regression's value for each passage, when fitted on all the others.

        `ridge` is in units of the mean variance of an axis.
        """
        inverse = 1 / (self.variances + ridge * self.variances.mean() + 1e-6)
        leverage = np.einsum("ij,ij,j->i", self.vectors, self.vectors, inverse)[:, None]
        centred = targets - targets.mean(axis=0)
        fitted = self.vectors @ (inverse[:, None] * (self.vectors.T @ centred))
        return np.asarray((fitted - leverage * centred) / np.maximum(1 - leverage, 1e-3), np.float32)

    def with_texts(self, texts: pl.Series) -> "PassageEmbedding":
        """With the passages of further texts at the end."""
        added = PassageSample.from_texts(texts, self.space.terms, self.passages.language)
        if not len(added):
            return self
        raw = _encoded(self.space, added) if self.is_encoded else _mean_terms(self.space, added, self.passages)
        passages = self.passages.followed_by(added)
        return PassageEmbedding(self.space, passages, np.vstack([self._raw, raw]), is_encoded=self.is_encoded)


def _encoded(space: TermSpace, passages: PassageSample) -> Floats:
    assert space.vectors.reader
    chunks = cut(passages.texts, CHUNK_CHARACTERS)
    sizes = chunks["text"].str.len_chars().to_numpy().astype(np.float32)
    parts = csr_array((sizes, (chunks["doc"], np.arange(len(chunks)))), shape=(len(passages), len(chunks)))
    texts: Sequence[str] = chunks["text"].to_list()
    return unit_rows(parts @ space.vectors.reader.embed(texts))


def _mean_terms(space: TermSpace, passages: PassageSample, usual: PassageSample) -> Floats:
    """The mean vector of each passage's terms. Those that are rare among the `usual` passages count more."""
    weights = np.log((len(usual) + 2) / (usual.uses.passages + 1))
    weights[space.voters :] *= MINOR_TERM_WEIGHT
    return unit_rows(passages.uses.present @ (space.joint[:, space.columns["encoder"]] * weights[:, None]))


def embed_passages(materials: Materials, max_words: int) -> PassageEmbedding:
    """The encoder reads the passages if it can read enough of them in its time."""
    space = materials.keep(corpus_space, max_words)
    passages, reader = space.passages, space.vectors.reader
    assert passages
    ends = passages.texts.str.len_bytes().cast(pl.Int64).cum_sum()
    if reader and reader.most_bytes >= LEAST_SHARE_READ * ends[-1]:
        read = passages.head(max(int((ends <= reader.most_bytes).sum()), 1))
        return PassageEmbedding(space, read, _encoded(space, read), is_encoded=True)
    return PassageEmbedding(space, passages, _mean_terms(space, passages, passages), is_encoded=False)
