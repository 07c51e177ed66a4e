"""Step 4, calibrate: log odds with which `classify` repeats the passages' scores, and weights for `score`."""

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.sparse import csr_array, diags_array
from scipy.special import expit, logit

from seedlex.learning.grounding.passage_scores import PassageScores
from seedlex.learning.grounding.relevance import summed_leanings
from seedlex.learning.grounding.selection import Selection, TermStatistics
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.runtime.arrays import Doubles, Floats
from seedlex.scoring.chances import NEGATED_SHARE, length_factors

BASE = -3.0  # a text without any term has a chance of 5%
STRONGEST_HINT = 2.8  # so that one hint is never a yes
STRONGEST_MATCH = 12.0
WEAKEST = 0.1  # of log odds and of weights: every row speaks for its category
KEPT_SHARE = 0.3  # of a term's own log odds, however well other terms explain its passages
RIDGE = 0.1
MOST_STEPS = 30
USUAL_LEANING = 1  # standard deviations, of a term whose passages say nothing
PASSAGES_TO_TRUST = 5  # with so many, they count as much as that


def usual_words(features: TermFeatures) -> int:
    return max(int(np.median(features.embedding.passages.words)), 1)


def counted_uses(features: TermFeatures, selection: Selection, column: int) -> csr_array:
    """Passages × the selected terms, as `classify` counts them for the category."""
    uses, rows = features.uses, selection.rows
    negated_share = 0 if features.is_polar[column] else NEGATED_SHARE
    factors = length_factors(features.embedding.passages.words, usual_words(features))
    return csr_array(diags_array(factors) @ (uses.affirmed[:, rows] + negated_share * uses.negated[:, rows]))


def _logistic_regression(
    uses: csr_array, targets: Floats, prior: Doubles, lowest: Doubles, highest: Doubles
) -> Doubles:
    """With the intercept BASE, bounds, and a ridge penalty on the distance from `prior`."""
    has_term = np.diff(uses.indptr) > 0
    uses, targets = uses[has_term], targets[has_term]
    # In these units common and rare terms curve alike, and few steps are needed.
    units = 1 / np.sqrt(uses.power(2).sum(axis=0) / 4 + RIDGE)

    def loss(scaled: Doubles) -> tuple[float, Doubles]:
        sums, distance = BASE + uses @ (scaled * units), scaled * units - prior
        total = np.logaddexp(0, sums).sum() - targets @ sums + RIDGE * distance @ distance / 2
        return total, ((expit(sums) - targets) @ uses + RIDGE * distance) * units

    bounds = Bounds(lowest / units, highest / units)
    fitted = minimize(loss, prior / units, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": MOST_STEPS})
    return np.asarray(fitted.x * units)


def log_odds(features: TermFeatures, statistics: TermStatistics, selection: Selection, column: int) -> Doubles:
    """Each term starts from its own log odds ratio, as in naive Bayes, and a regression allows for their overlap."""
    if not len(selection.rows):
        return np.zeros(0)
    uses, targets = counted_uses(features, selection, column), statistics.targets[:, column]
    shares = np.append(statistics.precision[selection.rows, column], targets.mean()).clip(0.001, 0.99)
    own = np.maximum(logit(shares[:-1]) - logit(shares[-1]), WEAKEST)
    # Platt scaling: long passages hold many terms, so each has to count less.
    totals, one = csr_array((uses @ own)[:, None]), np.ones(1)
    scale = _logistic_regression(totals, targets, one, 0 * one, STRONGEST_MATCH * one)
    # A term alone makes a text no likelier than it is itself relevant.
    of_a_match = np.clip(logit(statistics.relevance[selection.rows, column]) - BASE, STRONGEST_HINT, STRONGEST_MATCH)
    highest = np.where(np.isin(selection.rows, selection.hints), STRONGEST_HINT, of_a_match)
    prior = np.clip(scale * own, WEAKEST, highest)
    return _logistic_regression(uses, targets, prior, np.maximum(KEPT_SHARE * prior, WEAKEST), highest)


def weight_sizes(features: TermFeatures, passage_scores: PassageScores, statistics: TermStatistics) -> Floats:
    """Terms × categories. In a pole, the mean leaning of a term's passages times its relevance. Otherwise 1."""
    total = summed_leanings(features, passage_scores) + PASSAGES_TO_TRUST * USUAL_LEANING
    leanings = total / (features.uses.passages[:, None] + PASSAGES_TO_TRUST)
    sizes = np.maximum(leanings * statistics.relevance, WEAKEST)
    return np.where(features.is_polar, sizes, 1)
