"""Where each passage lies on a dimension, and term weights, by ridge regression, with which `score` repeats that."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import lsqr

from seedlex.learning.grounding.passage_scores import PassageScores, standardised
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.runtime.arrays import Doubles, Flags, Floats, Int64s

PLAUSIBLE = 1.2  # the standard score above which a term says which way its passage leans
NEUTRAL_WEIGHT = 2  # in every passage, so that a single weak term says little
NEGATED_FACTOR = -0.75  # between those of a negated positive and a negated negative term
TERMS_SHARE = 0.5  # beside the poles' log odds and the seeds' axis, which have 1 each
SMOOTHING_RIDGE = 5
SATURATION = 1.5  # standard deviations; people's ratings have ends
PASSAGES_TO_TRUST = 2
WEIGHT_PER_SCORE = 0.25  # what a term weighs before any passage is read
RIDGE = 0.1
MOST_STEPS = 60
LIGHTEST_HINT = 0.02
LIGHTEST_MATCH = 0.2
HEAVIEST = 4


def _signed_uses(features: TermFeatures) -> csr_array:
    return csr_array(features.uses.affirmed + NEGATED_FACTOR * features.uses.negated)


def _polarity(features: TermFeatures, up: int) -> Floats:
    """By term, how much more it is like one pole than like the other."""
    strength = np.maximum(features.standing[:, [up, features.opposite[up]]] - PLAUSIBLE, 0)
    return np.asarray(strength[:, 0] - strength[:, 1])


def leanings(features: TermFeatures, passage_scores: PassageScores, up: int) -> Floats:
    """By passage, in standard deviations towards the pole `up`."""
    embedding, down, polarity = features.embedding, features.opposite[up], _polarity(features, up)
    axis = embedding.direction(features.categories[up]) - embedding.direction(features.categories[down])
    by_terms = _signed_uses(features) @ polarity / (features.uses.counts @ abs(polarity) + NEUTRAL_WEIGHT)
    by_poles = passage_scores.log_odds[:, up] - passage_scores.log_odds[:, down]
    total = standardised(by_poles) + standardised(embedding.vectors @ axis) + TERMS_SHARE * standardised(by_terms)
    bounded = np.tanh(standardised(total) / SATURATION)
    smooth = embedding.leave_one_out_ridge(bounded[:, None], SMOOTHING_RIDGE)[:, 0]
    return standardised(standardised(bounded) + standardised(smooth))


def term_leanings(features: TermFeatures, leaning: Floats, up: int) -> Floats:
    """By term, the mean leaning of its passages, drawn towards what its scores suggest."""
    expected = PASSAGES_TO_TRUST * WEIGHT_PER_SCORE * _polarity(features, up)
    return np.asarray((leaning @ features.uses.stances + expected) / (features.uses.passages + PASSAGES_TO_TRUST))


def _fitted(features: TermFeatures, leaning: Floats, up: int, rows: Int64s) -> tuple[Doubles, csr_array]:
    """Weights with which a passage's mean weight comes near its leaning, and each term's share in that mean."""
    counts = features.uses.counts[:, rows].sum(axis=1)
    shares = diags_array(1 / np.maximum(counts, 1)) @ _signed_uses(features)[:, rows]
    start = term_leanings(features, leaning, up)[rows].astype(float)
    return start + lsqr(shares, leaning - shares @ start, damp=RIDGE**0.5, iter_lim=MOST_STEPS)[0], shares


def worth(features: TermFeatures, leaning: Floats, up: int, rows: Int64s) -> Doubles:
    """How much each term does for the dimension's score beside the others, with the sign of its weight."""
    fitted, shares = _fitted(features, leaning, up, rows)
    return np.asarray(fitted * abs(fitted) * abs(shares).sum(axis=0))


def weights(features: TermFeatures, leaning: Floats, up: int, rows: Int64s, signs: Floats, is_match: Flags) -> Floats:
    """The terms' weights, with the given signs."""
    lightest = np.where(is_match, LIGHTEST_MATCH, LIGHTEST_HINT)
    return np.asarray(signs * (signs * _fitted(features, leaning, up, rows)[0]).clip(lightest, HEAVIEST), np.float32)
