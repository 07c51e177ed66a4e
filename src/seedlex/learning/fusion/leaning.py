"""Which pole the texts around each term lean to, as judged by the other terms in them."""

import numpy as np

from seedlex.learning.passages import PassageSample
from seedlex.runtime.arrays import Floats

NEUTRAL_MATCHES = 2  # weight; a text with a single weak term leans only a little
TEXTS_TO_TRUST = 10  # with so many, a term's leaning counts half
USUAL_TEXT_TERMS = 50  # a longer text says less about each of its terms


def text_leanings(passages: PassageSample, weights: Floats) -> Floats:
    """Terms × dimensions, from signed `weights` of that shape: in standard deviations of a text, shrunk towards 0."""
    uses = passages.uses.stances
    terms, signs, lengths = uses.indices, uses.data, np.diff(uses.indptr)
    share = np.repeat(1 / np.sqrt(1 + lengths / USUAL_TEXT_TERMS), lengths)
    texts = np.bincount(terms, share, len(weights))
    leanings = np.zeros_like(weights)
    for column, weight in enumerate(weights.T):
        total, matches = uses @ weight, passages.uses.present @ abs(weight) + NEUTRAL_MATCHES
        own = weight[terms]
        rest = (np.repeat(total, lengths) - signs * own) / (np.repeat(matches, lengths) - abs(own))
        rest = rest - share @ rest / max(share.sum(), 1)
        spread = np.sqrt(max(share @ rest**2 / max(share.sum(), 1), 1e-6))
        leanings[:, column] = np.bincount(terms, share * signs * rest, len(weights)) / spread / (texts + TEXTS_TO_TRUST)
    return leanings
