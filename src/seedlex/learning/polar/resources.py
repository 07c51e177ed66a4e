"""The three resources of Section 3.1. All that does not depend on the pools is worked out once.

A resource's `update` takes both sides of every category as masks, categories × words. It returns its association
with each side, and the words that it proposes for expansion.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from seedlex.evidence.spelling import spelled_like
from seedlex.evidence.wordnet import WordNet, follow_entries
from seedlex.learning.polar.equations import Overlaps, wordnet_negative, wordnet_positive
from seedlex.runtime.arrays import Doubles, Flags, Floats


class Sides(NamedTuple):
    """For each category, the words that pull it and the words that push it."""

    own: Flags
    opposite: Flags


class ResourceScores(NamedTuple):
    positive: Doubles
    negative: Doubles
    proposed: Flags


class Spelling:
    """EDP and EDN: 1 if the word is spelled like a term of that side."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._alike = csr_array((len(words), len(words)), dtype=float)
        self._compared = np.zeros(len(words), bool)

    def update(self, pools: Sides) -> ResourceScores:
        new = np.flatnonzero((pools.own | pools.opposite).any(axis=0) & ~self._compared)
        self._compared[new] = True
        terms, words = spelled_like([self._words[term] for term in new.tolist()], self._words).nonzero()
        self._alike += csr_array((np.ones(len(terms)), (new[terms], words)), shape=self._alike.shape)
        positive, negative = (np.sign(side @ self._alike) for side in pools)
        return ResourceScores(positive, negative, positive > 0)


class Embeddings:
    """EMP and EMN: the word's average cosine with the terms of that side, which is its product with their mean."""

    def __init__(self, vectors: Floats, min_cosine: float) -> None:
        self._vectors, self._min_cosine = vectors, min_cosine

    def update(self, pools: Sides) -> ResourceScores:
        sides = np.concatenate(pools)
        means = np.stack([self._vectors[side].sum(axis=0) / max(int(side.sum()), 1) for side in sides])
        positive, negative = np.split((means @ self._vectors.T).astype(float), 2)
        return ResourceScores(positive, negative, positive >= self._min_cosine)


class Thesaurus:
    """WNP and WNN. Overlaps are counted in lemmas, so "lie", "lies" and "lied" are one."""

    def __init__(self, words: Sequence[str]) -> None:
        wordnet = WordNet(words)
        lemmas, synonyms, antonyms = wordnet.entries(), wordnet.entries("synonym"), wordnet.entries("antonym")
        related = synonyms + wordnet.entries("derived") + wordnet.entries("pertainym")
        related += wordnet.entries("hypernym") + wordnet.entries("hyponym")
        near = follow_entries(synonyms, "synonym") - lemmas
        far = (follow_entries(antonyms, "synonym") + follow_entries(synonyms, "antonym")).sign()
        self._sizes = near.sum(axis=1), far.sum(axis=1)
        used = np.unique(lemmas.indices)
        self._lemmas, self._related, self._antonyms = lemmas[:, used], related[:, used], antonyms[:, used]
        self._forms, self._near, self._far = (matrix[:, used].T.tocsr() for matrix in (lemmas, near, far))

    def update(self, pools: Sides, expanded: Sides) -> ResourceScores:
        own, opposite = ((csr_array(side) @ self._lemmas).sign() for side in expanded)
        overlaps = Overlaps(*((side @ near).toarray() for side in (own, opposite) for near in (self._near, self._far)))
        proposed = (csr_array(pools.own) @ self._related + csr_array(pools.opposite) @ self._antonyms) @ self._forms
        return ResourceScores(
            wordnet_positive(overlaps, *self._sizes), wordnet_negative(overlaps, *self._sizes), proposed.toarray() > 0
        )
