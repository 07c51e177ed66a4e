"""Group the sentences that complain by what they complain about.

Their telling words are clustered by meaning and by use, and each sentence joins the nearest cluster. Clusters of the
sentences themselves would split one problem by tone and by phrasing.
"""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array

from seedlex.evidence.corpus_vectors import unit_rows
from seedlex.opinions.problems.sample import SentenceSample
from seedlex.runtime.arrays import Flags, Floats, Int64s

MOST_PROBLEMS = 15
TELLING_WORDS = 250
FEWEST_SENTENCES = 5  # of a word, and of a problem
SEEDS = 8
LEAST_LIFT = 0.9  # of a word among the complaints, which keeps out the "clean" of "small but clean"
SHARED = 0.5  # of a cluster's sentences
# Cosines
LEAST_FOCUS = 0.28  # between the sentences of a telling word and their centre
VAGUE = 0.33  # with a verdict, from which a word says how people feel and not what is wrong
VAGUE_GROUP = 0.45  # the same for a group, which is costlier to lose
SAME_PROBLEM = 0.26  # between the words of one cluster, on average
SAME_WORD = 0.6  # between forms of the subject's name
NEAR = 0.18  # with a cluster, from which a sentence joins it without one of its words
OWN_WORD = 0.2  # what such a word adds
MEANING_WEIGHT = 0.7  # of a word's own vector, beside that of its sentences
SUBJECT_SHARES = (0.1, 0.05)  # of the complaining and of the other sentences, that name the thing under review
# Model-written. The encoder for other languages reads English too.
VERDICTS = (
    "Terrible, the worst experience ever.",
    "I am very disappointed and angry.",
    "Never again, I do not recommend it.",
    "Do not buy this, stay away.",
    "This is ridiculous and unacceptable.",
    "What a piece of junk.",
    "It was just okay, nothing special.",
    "I give it one star.",
    "I will not stay or come here again.",
    "The reviews are wrong.",
)


class SentenceGroup(NamedTuple):
    sentences: Int64s
    seeds: Int64s
    """Its most telling words, as places in the sample's terms."""


def _counts(words: csr_array) -> Floats:
    return np.asarray(words.sum(axis=0))


def _without(vectors: Floats, directions: Floats) -> Floats:
    basis = np.linalg.qr(directions.T)[0]
    return unit_rows(vectors - vectors @ basis @ basis.T)


def _subjects(sample: SentenceSample) -> Int64s:
    """The words that tell no problem from another, as "flight" does in posts about an airline."""
    is_common = np.ones(sample.words.shape[1], bool)
    for side, share in zip((sample.complains, ~sample.complains), SUBJECT_SHARES, strict=True):
        is_common &= _counts(sample.words[side]) >= share * side.sum()
    return np.flatnonzero(is_common)


def _telling_words(sample: SentenceSample, sums: Floats, is_barred: Flags) -> Int64s:
    """The words whose sentences most agree on a topic and most often complain.

    `sums` adds up the unit vectors of each word's complaining sentences.
    """
    counts = _counts(sample.words[sample.complains])
    # The mean cosine between two of them, which does not grow as they get fewer.
    focus = np.sqrt(((sums**2).sum(axis=1) - counts).clip(0) / np.maximum(counts * (counts - 1), 1))
    uses = _counts(sample.words)
    strength = focus * counts / (uses + FEWEST_SENTENCES)
    is_barred = is_barred | (counts < LEAST_LIFT * uses * sample.complains.mean())
    chosen = np.flatnonzero((counts >= FEWEST_SENTENCES) & (focus >= LEAST_FOCUS) & ~is_barred)
    return chosen[np.argsort(-(strength * np.sqrt(counts))[chosen], kind="stable")[:TELLING_WORDS]]


def _joined(words: csr_array, members: Flags) -> Flags:
    """Clusters × words. A cluster that mostly occurs with a larger one joins it, as "lost" does "bag, luggage".

    A word that is left alone is too little to make a problem of.
    """
    has_word = words @ members.T.astype(float) > 0
    kept: list[int] = []
    for cluster in np.argsort(-has_word.sum(axis=0), kind="stable"):
        shared = has_word[has_word[:, cluster]][:, kept].mean(axis=0)
        if kept and shared.max() >= SHARED:
            members[kept[shared.argmax()]] |= members[cluster]
        else:
            kept.append(cluster)
    return np.asarray(members[kept][members[kept].sum(axis=1) > 1])


def _nearest(meanings: Floats, has_word: Flags) -> Flags:
    """Sentences × clusters: the one that each sentence joins, if it has a word of any or is near one."""
    likeness = meanings @ unit_rows(has_word.T @ meanings).T
    is_placed = has_word.any(axis=1) | (likeness.max(axis=1) >= NEAR)
    joined = np.where(is_placed, (likeness + OWN_WORD * has_word).argmax(axis=1), -1)
    return np.asarray(joined[:, None] == np.arange(has_word.shape[1]))


def group_complaints(sample: SentenceSample) -> list[SentenceGroup]:
    """The largest groups first."""
    places = np.flatnonzero(sample.complains)
    if len(places) < 2 * FEWEST_SENTENCES:
        return []
    words, centre, subjects = sample.words[places], sample.vectors[places].mean(axis=0), _subjects(sample)
    about_subject = sample.words[:, subjects].T @ sample.vectors
    meanings = _without(sample.vectors[places] - centre, about_subject)
    verdicts = _without(sample.placed(VERDICTS) - centre, about_subject)
    sums = words.T @ meanings
    is_vague = unit_rows(sums) @ verdicts.T >= VAGUE
    is_subject = sample.word_vectors @ sample.word_vectors[subjects].T >= SAME_WORD
    is_barred = is_vague.any(axis=1) | is_subject.any(axis=1) | sample.is_vague | sample.is_name
    telling = _telling_words(sample, sums, is_barred)
    if len(telling) < 2:
        return []
    vectors = np.hstack([unit_rows(sums[telling]), MEANING_WEIGHT * sample.word_vectors[telling]])
    clusters = fcluster(linkage(vectors, "average", metric="cosine"), 1 - SAME_PROBLEM, "distance")
    members = _joined(words[:, telling], np.unique(clusters)[:, None] == clusters)
    if not len(members):
        return []
    has_word = words[:, telling] @ members.T.astype(float) > 0
    is_member = _nearest(meanings, has_word)
    is_specific = (unit_rows(is_member.T @ meanings) @ verdicts.T).max(axis=1) < VAGUE_GROUP
    sizes = is_member.sum(axis=0) * is_specific
    kept = np.argsort(-sizes, kind="stable")[: min(MOST_PROBLEMS, np.count_nonzero(sizes >= FEWEST_SENTENCES))]
    if not len(kept):
        return []
    # The sentences of the smaller groups may fit one that stays.
    is_member = _nearest(meanings, has_word[:, kept]) & ~is_member[:, ~is_specific].any(axis=1, keepdims=True)
    seeds = (telling[own][:SEEDS] for own in members[kept])
    return [SentenceGroup(places[own], words) for own, words in zip(is_member.T, seeds, strict=True) if own.any()]
