"""Find every use of many phrases at once in a shard."""

from collections.abc import Sequence

import numpy as np

from seedlex.evidence.cooccurrence import number_terms
from seedlex.runtime.arrays import Int64s, Integers
from seedlex.text.corpus import Corpus, Tokens


class PhraseIndex:
    """A trie over token ids, walked for all starting places together. Phrases are distinct and have 2+ tokens."""

    def __init__(self, phrases: Sequence[Sequence[int]], vocabulary_size: int) -> None:
        self.lengths = np.array([len(phrase) for phrase in phrases], np.int64)
        self._size = vocabulary_size
        ids = np.zeros((len(phrases), self.lengths.max(initial=2)), np.int64)
        ids[np.arange(ids.shape[1]) < self.lengths[:, None]] = [token for phrase in phrases for token in phrase]
        # Most pairs of tokens open no phrase. A table of hashed pairs rules them out without a search.
        self._opens = np.zeros(2**20, bool)
        self._opens[self._hash(ids[:, 0], ids[:, 1])] = True
        self._levels = []
        nodes = ids[:, 0].copy()
        for step in range(1, ids.shape[1]):
            longer = np.flatnonzero(self.lengths > step)
            keys, nodes[longer] = np.unique(nodes[longer] * self._size + ids[longer, step], return_inverse=True)
            ends = np.full(len(keys), -1)
            ending = np.flatnonzero(self.lengths == step + 1)
            ends[nodes[ending]] = ending
            self._levels.append((keys, ends))

    @staticmethod
    def _hash(first: Integers, second: Integers) -> Integers:
        return (first * 1021 + second) & (2**20 - 1)

    def find(self, tokens: Tokens) -> tuple[Int64s, Int64s]:
        """Where each use starts, and which phrase it is. Uses may overlap, and shorter ones come first."""
        ids = tokens.ids
        starts = np.flatnonzero(self._opens[self._hash(ids[:-1], ids[1:])])
        room = tokens.bounds[np.searchsorted(tokens.bounds, starts, side="right")] - starts
        nodes, found = ids[starts].astype(np.int64), []
        for step, (keys, ends) in enumerate(self._levels, 1):
            wanted = nodes * self._size + ids.take(starts + step, mode="clip")
            nodes = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            alive = (keys[nodes] == wanted) & (room > step)
            starts, nodes, room = starts[alive], nodes[alive], room[alive]
            found.append(np.stack([starts, ends[nodes]])[:, ends[nodes] >= 0])
        places, numbers = np.concatenate(found, axis=1)
        return places, numbers

    def count(self, tokens: Tokens) -> Int64s:
        return np.bincount(self.find(tokens)[1], minlength=len(self.lengths))


def term_counts(corpus: Corpus, keys: Sequence[str]) -> Int64s:
    """How often the corpus uses each word or phrase."""
    vocabulary = corpus.vocabulary
    numbers, phrases = number_terms(vocabulary, keys)
    uses = [corpus.total(PhraseIndex(phrases, len(vocabulary)).count)] if phrases else []
    counts: Int64s = np.concatenate([vocabulary.counts, *uses])[numbers]
    return counts
