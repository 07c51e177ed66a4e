"""The chance that a reader accepts a term as a sign of a category, from a logistic model.

A term needs both a meaning like the seeds' and passages that belong. A word that merely stands nearby lacks the first,
and one that is used in another sense lacks the second.

A pole has a further model, "side", for its hints: "died" names no quality, but shows which side a text is on.
"""

import numpy as np
from scipy.special import logit

from seedlex.evidence.corpus_vectors import unit_rows
from seedlex.learning.coefficients import Signals
from seedlex.learning.grounding.passage_scores import PassageScores
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.runtime.arrays import Floats

GOOD_SCORE = 2  # standard deviations; the terms above it make up a category's centroid
CLOSE_SCORE = 3
DISTANT_RANKS = (0.015, 0.06)  # as shares of the content words


def _like_best_terms(features: TermFeatures) -> Floats:
    """Rocchio feedback: each term's cosine with the centroid of the best terms."""
    space = features.space
    vectors = space.joint[:, space.columns["encoder"]]
    weights = np.maximum(features.scores[: space.voters] - GOOD_SCORE, 0) ** 2
    return features.padded(vectors @ unit_rows(weights.T @ vectors[: space.voters]).T)


def _distant_terms(features: TermFeatures, likeness: Floats) -> Floats:
    """By category: the mean `likeness` of the words that stand well down its ranking."""
    voters = features.space.voters
    first, last = (int(share * voters) for share in DISTANT_RANKS)
    distant = np.argsort(-features.scores[:voters], axis=0, kind="stable")[first : last + 1]
    return np.asarray(np.take_along_axis(likeness, distant, axis=0).mean(axis=0))


def summed_leanings(features: TermFeatures, passage_scores: PassageScores) -> Floats:
    """Terms × categories: the leanings of the passages that affirm a term, less those of the ones that negate it."""
    return np.asarray(features.uses.stances.T @ passage_scores.leanings)


def relevance_signals(features: TermFeatures, passage_scores: PassageScores) -> Signals:
    by_view = features.ranking.signals
    # This goes by the passages' vectors alone. Their scores hold the term's own, with which it would vouch for itself.
    like_best = features.mean_over_passages(passage_scores.like_best, 0)
    return {
        "score": np.log1p(features.scores.clip(0)),
        "like best terms": _like_best_terms(features),
        "word pieces": features.padded(by_view.get("pieces", by_view["encoder"])),
        "passages like best": like_best,
        # A broad concept, such as praise, has good terms far down its ranking, and a narrow one does not.
        "prevalence": logit(passage_scores.prevalence.clip(1e-5, 1 - 1e-5)),
        "close terms": (features.scores[: features.space.voters] > CLOSE_SCORE).mean(axis=0, dtype=np.float32),
        "distant terms": _distant_terms(features, like_best),
        "leaning": summed_leanings(features, passage_scores) / (features.uses.passages[:, None] + 1),
    }
