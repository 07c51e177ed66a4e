"""Phrases as runs of token ids: number them, join each into one token, and find or count their uses in a shard."""

from collections.abc import Sequence

import numpy as np

from seedlex.runtime.arrays import Int32s, Int64s, Integers
from seedlex.text.corpus import UNKNOWN, Corpus, Tokens, Vocabulary

IdRuns = Sequence[Sequence[int]]
"""Phrases, each as its token ids."""


def number_terms(vocabulary: Vocabulary, keys: Sequence[str]) -> tuple[list[int], IdRuns]:
    """An id for each folded term (`UNKNOWN` if the corpus lacks a token), and the `phrases` that these ids need."""
    phrases: dict[tuple[int, ...], int] = {}
    numbers = []
    others = [key for key in keys if key not in vocabulary.index]
    ids_of = dict(zip(others, vocabulary.ids(others), strict=True))
    for key in keys:
        ids = (vocabulary.index[key],) if key in vocabulary.index else ids_of[key]
        is_phrase = len(ids) > 1 and UNKNOWN not in ids
        numbers.append(
            phrases.setdefault(ids, len(vocabulary) + len(phrases)) if is_phrase else min(ids, default=UNKNOWN)
        )
    return numbers, list(phrases)


def join_phrases(tokens: Tokens, phrases: Sequence[Sequence[int]], first_id: int) -> Tokens:
    """Replace each use of `phrases[i]` with the one token `first_id + i`. Of two that overlap, the longer wins."""
    if not phrases:
        return tokens
    ids, kept = tokens.ids.copy(), np.ones(len(tokens.ids), bool)
    opens = np.zeros(first_id, bool)
    opens[[phrase[0] for phrase in phrases]] = True
    starts = np.flatnonzero(opens[ids])
    first, room = ids[starts], tokens.bounds[np.searchsorted(tokens.bounds, starts, side="right")] - starts
    for number, phrase in sorted(enumerate(phrases), key=lambda entry: -len(entry[1])):
        found = starts[(first == phrase[0]) & (room >= len(phrase))]
        for step, token in enumerate(phrase):
            found = found[(ids[found + step] == token) & kept[found + step]]
        ids[found] = first_id + number
        kept[found[:, None] + np.arange(1, len(phrase))] = False
    return Tokens(ids[kept], tokens.bounds - np.searchsorted(np.flatnonzero(~kept), tokens.bounds))


def spaced_out(tokens: Tokens, gap: int, filler: int) -> Int32s:
    """The shard's ids with `gap` fillers before, between and after the texts."""
    return np.insert(tokens.ids, np.repeat(tokens.bounds, gap), filler)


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
