"""Distributional features of each candidate: its neighbours, and the words that it is coordinated with."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from seedlex.evidence.cooccurrence import positions, ppmi_matrix, window_counts
from seedlex.evidence.corpus_vectors import SMOOTHING, low_rank
from seedlex.evidence.phrases import PhraseIndex, spaced_out
from seedlex.language import Language
from seedlex.learning.fusion.candidates import Candidates, Phrases, among
from seedlex.runtime.arrays import Flags, Floats, Int32s, Int64s, Integers
from seedlex.runtime.progress import Progress
from seedlex.runtime.threads import ordered_map
from seedlex.text.corpus import UNKNOWN, Corpus, Tokens

CONTEXTS = 4000
"""Only this many of the commonest tokens count as neighbours."""
OFFSETS = [-1, 1, -2, 2]
NEAR_WIDTH = 96  # columns of the vectors that neighbours give
PSEUDO_COUNT = 10  # uses added to a word's, so that a rare one does not seem to live in one phrase


def _tally(rows: Integers, columns: Integers, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.int64), (rows, columns)), shape=shape)


def _count_beside_phrases(tokens: Tokens, *, index: PhraseIndex, offsets: list[int], contexts: int) -> csr_array:
    starts, phrases = index.find(tokens)
    text = np.searchsorted(tokens.bounds, starts, side="right")
    steps = np.array(offsets)[:, None]
    places = starts + steps + (steps > 0) * (index.lengths[phrases] - 1)
    neighbours = tokens.ids.take(places, mode="clip") - 1
    kept = (places >= tokens.bounds[text - 1]) & (places < tokens.bounds[text])
    kept &= (neighbours >= 0) & (neighbours < contexts)
    columns = neighbours + contexts * np.arange(len(offsets))[:, None]
    shape = len(index.lengths), contexts * len(offsets)
    return _tally(np.broadcast_to(phrases, kept.shape)[kept], columns[kept], shape)


def _neighbour_counts(corpus: Corpus, words: Int64s, phrases: Phrases) -> list[csr_array]:
    """For each of OFFSETS: words, then phrases × the commonest tokens, whose id is the column + 1."""
    contexts = min(len(corpus.vocabulary) - 1, CONTEXTS)
    counts = window_counts(corpus, words, np.arange(contexts) + 1, offsets=OFFSETS, apart=True)
    if phrases.index:
        beside = corpus.total(partial(_count_beside_phrases, index=phrases.index, offsets=OFFSETS, contexts=contexts))
        counts = csr_array(vstack([counts, beside], format="csr"))
    return [counts[:, block * contexts : (block + 1) * contexts] for block in range(len(OFFSETS))]


def _count_pairs(tokens: Tokens, *, row_of: Int32s, joins: Flags, size: int) -> csr_array:
    ids = spaced_out(tokens, 1, UNKNOWN)
    places = np.flatnonzero(joins[ids])
    left, right = row_of[ids[places - 1]], row_of[ids[places + 1]]
    kept = (left >= 0) & (right >= 0) & (left != right)
    return _tally(left[kept], right[kept], (size, size))


def _listed_together(corpus: Corpus, words: Int64s, language: Language) -> csr_array:
    """Words × words: how often they stand as "x and y", "x or y" or "x, y", in either order."""
    vocabulary = corpus.vocabulary
    joins = among(vocabulary, (*language.words("coordinators"), ","))
    counts = corpus.total(partial(_count_pairs, row_of=positions(words, len(vocabulary)), joins=joins, size=len(words)))
    return csr_array(counts + counts.T)


@dataclass(frozen=True)
class Usage:
    """How a corpus uses its candidates, in their order."""

    corpus: Corpus
    first_picture: int
    """The row after the function words and marks."""
    words: Int64s
    counts: Int64s
    before: csr_array
    after: csr_array
    near: Floats
    """Dense vectors from the two tokens on each side, which show a term's word class and role."""
    listed: csr_array
    parts: csr_array
    """Terms × terms: for a phrase, the share that it has in the uses of each word or shorter phrase inside it."""

    def with_unused(self, terms: int) -> "Usage":
        """With so many further terms at the end, of which the corpus says nothing."""
        return replace(self, counts=np.pad(self.counts, (0, terms)), near=np.pad(self.near, ((0, terms), (0, 0))))


def _parts(words: Int64s, phrases: Phrases, counts: Int64s) -> csr_array:
    runs = [(word,) for word in words.tolist()] + [tuple(ids) for ids in phrases.ids]
    row_of = {run: row for row, run in enumerate(runs)}
    pairs = {
        (row, row_of[run[start:end]])
        for row, run in enumerate(runs[len(words) :], len(words))
        for start in range(len(run))
        for end in range(start + 1, len(run) + (start > 0))
        if run[start:end] in row_of
    }
    wholes, parts = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
    return csr_array((counts[wholes] / (counts[parts] + PSEUDO_COUNT), (wholes, parts)), shape=(len(runs), len(runs)))


def measure_usage(corpus: Corpus, candidates: Candidates, progress: Progress) -> Usage:
    _, _, content_words, first_picture, words, phrases, language = candidates
    progress("Counting contexts", 0, 1)
    counts = _neighbour_counts(corpus, words, phrases)
    progress("Counting contexts", 1, 1)
    near = list(ordered_map(partial(ppmi_matrix, smoothing=SMOOTHING), counts))
    uses = np.concatenate([corpus.vocabulary.counts[words], phrases.counts])
    return Usage(
        corpus,
        first_picture,
        words=words,
        counts=uses,
        before=counts[0],
        after=counts[1],
        near=low_rank(hstack(near, format="csr"), NEAR_WIDTH),
        listed=_listed_together(corpus, words[:content_words], language),
        parts=_parts(words, phrases, uses),
    )
