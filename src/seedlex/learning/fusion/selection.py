"""Which of the scored candidates enter a category."""

import numpy as np
from numpy.typing import NDArray

from seedlex.evidence.corpus_vectors import Floats
from seedlex.learning.fusion.signals import Contest
from seedlex.learning.fusion.usage import Usage

LEAST_CONFIDENCE, SHARE_OF_A_UNIT = 0.5, 0.3


def _padded_phrases(contest: Contest, usage: Usage, belongs: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Phrases × categories: the phrase only repeats a member of either pole, as "great food" does.

    It is still a unit if it accounts for much of that word's use, as "front desk" does for "desk".
    """
    belongs = belongs | belongs[:, contest.opposite]
    index, tokens, first = contest.space.index, usage.corpus.vocabulary.tokens, len(usage.words)
    pairs = [
        (phrase, row)
        for phrase, ids in enumerate(usage.phrases.ids)
        for start in range(len(ids))
        for end in range(start + 1, len(ids) + (start > 0))
        if (row := index.get(" ".join(tokens[token] for token in ids[start:end]))) is not None
    ]
    phrases, parts = np.array(pairs, np.int64).reshape(-1, 2).T
    loose = (usage.counts[first + phrases] < SHARE_OF_A_UNIT * usage.counts[parts]) | (parts >= first)
    padded = np.zeros((len(usage.phrases.ids), belongs.shape[1]), bool)
    np.logical_or.at(padded, phrases[loose], belongs[parts[loose]])
    return padded


def eligible(contest: Contest, usage: Usage, confidence: Floats) -> NDArray[np.bool_]:
    """Terms × categories: the term has no verdict there, suits that pole better than the other, and is a real unit."""
    space = contest.space
    seeds, rejected = np.zeros((2, *confidence.shape), bool)
    for column, category in enumerate(contest.categories):
        seeds[space.rows(category.terms), column] = True
        rejected[space.rows(category.rejected), column] = True
    standing = np.where(seeds, 2, np.where(rejected, -1, confidence))
    wins = (standing > standing[:, contest.opposite]) | ~contest.is_polar
    allowed = wins & ~seeds & ~rejected
    # Only a concept that is seeded with function words, such as "we, our", gets more of them.
    function_words = slice(space.voters, len(usage.words))
    allowed[function_words] &= 2 * seeds[function_words].sum(axis=0) >= np.maximum(seeds.sum(axis=0), 1)
    allowed[len(usage.words) :] &= ~_padded_phrases(contest, usage, standing >= LEAST_CONFIDENCE)
    return np.asarray(allowed)
