"""Which of the scored candidates enter a category."""

import numpy as np
from numpy.typing import NDArray

from seedlex.evidence.corpus_vectors import Floats
from seedlex.evidence.wordnet import PARTS_OF_SPEECH
from seedlex.learning.fusion.signals import Contest
from seedlex.learning.fusion.usage import Usage

LEAST_CONFIDENCE, SHARE_OF_A_UNIT = 0.5, 0.3


def _padded_phrases(contest: Contest, usage: Usage, belongs: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Terms × categories: the term is a phrase that only repeats a member of either pole, like "great food".

    It is still a unit if it accounts for much of that word's use ("top notch"), if WordNet lists it ("swimming pool")
    or, in a plain category, if it is a compound of nouns ("breakfast buffet").
    """
    parts, first, wordnet = usage.parts.copy(), len(usage.words), contest.space.wordnet
    parts.data = ((parts.data < SHARE_OF_A_UNIT) | (parts.indices >= first)).astype(float)
    padded = parts @ (belongs | belongs[:, contest.opposite]) > 0
    if wordnet:
        noun = wordnet.parts_of_speech()[:, PARTS_OF_SPEECH.index("noun")] > 0.5
        pair = np.diff(parts.indptr) == 2
        compound = pair & (usage.parts @ ~noun == 0)
        padded &= ~wordnet.known[:, None] & ~(compound[:, None] & ~contest.is_polar)
    return np.asarray(padded)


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
    return np.asarray(allowed & ~_padded_phrases(contest, usage, standing >= LEAST_CONFIDENCE))
