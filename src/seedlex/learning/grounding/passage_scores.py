"""Step 2, score passages: how likely each one is to belong to each category, and where it lies on each dimension.

A linear model ranks the passages. An estimate of the category's prevalence makes log odds of the ranks.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from seedlex.learning.coefficients import Signals
from seedlex.learning.grounding.model import Model
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.runtime.arrays import Flags, Floats

HIGHEST_SCORE = 25  # standard deviations; the exponential of more would overflow
SEED_RANK = 3  # in a passage, a seed counts as much as the term of this rank
SEED_RIDGE = 5  # few passages hold a seed, so their regression is kept smooth
BEST_RIDGE = 1
BEST_FROM = 2  # standard deviations; a passage that scores so high counts half as one of the best
SATURATION = 1.5  # standard deviations of leaning; people's ratings have ends


@dataclass(frozen=True)
class PassageScores:
    """Each array is passages × categories."""

    log_odds: Floats
    leanings: Floats
    """Standard deviations towards a pole, and 0 for a plain category."""
    like_best: Floats
    """See `like_best_passages`."""
    codes: Floats
    """1 or 0 where a passage is coded, and NaN elsewhere."""

    @property
    def is_coded(self) -> Flags:
        """By category."""
        return np.asarray(~np.isnan(self.codes).all(axis=0))

    @cached_property
    def chances(self) -> Floats:
        return np.asarray(expit(self.log_odds))

    @cached_property
    def prevalence(self) -> Floats:
        """By category: the estimated share of the passages that belong."""
        return np.asarray(self.chances.mean(axis=0))


def standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6), np.float32)


def _term_totals(features: TermFeatures) -> Floats:
    """The log of the summed exponentials of a passage's term scores, which its best term dominates."""
    scores = np.minimum(features.scores, HIGHEST_SCORE)
    of_a_seed = np.sort(scores, axis=0)[-min(SEED_RANK, len(scores))]
    scores = np.where(features.rejected | features.covered, 0, scores)
    return np.asarray(np.log1p(features.uses.present @ np.exp(np.where(features.seeds, of_a_seed, scores))))


def seed_signals(features: TermFeatures) -> Signals:
    """What the seeds say about each passage."""
    embedding = features.embedding
    directions = np.stack([embedding.direction(category) for category in features.categories], axis=1)
    likeness, terms = standardised(embedding.vectors @ directions), _term_totals(features)
    all_terms = standardised(terms).sum(axis=1, keepdims=True)
    return {
        "likeness": likeness,
        "likeness behind": likeness.max(axis=1, keepdims=True) - likeness,
        "terms": terms,
        "terms of others": (all_terms - standardised(terms)) / len(features.categories),
        "seeds": np.log1p(features.seed_uses),
        "like seed passages": standardised(embedding.leave_one_out_ridge(np.sign(features.seed_uses), SEED_RIDGE)),
    }


def like_best_passages(features: TermFeatures, scores: Floats) -> Floats:
    """Each passage's value in a regression on which of the other passages score best."""
    is_best = expit(2 * (standardised(scores) - BEST_FROM))
    return standardised(features.embedding.leave_one_out_ridge(is_best, BEST_RIDGE))


def prevalence_signals(features: TermFeatures, signals: Signals, scores: Floats, like_best: Floats) -> Signals:
    """By category: signs of how common it is."""
    has_seed, embedding = features.seed_uses > 0, features.embedding

    def of_seed_passages(values: Floats) -> Floats:
        # One of the best passages is added, as the sample may hold no seed.
        return np.asarray(((values * has_seed).sum(axis=0) + BEST_FROM) / (has_seed.sum(axis=0) + 1), np.float32)

    def for_all(value: float) -> Floats:
        return np.full(len(features.categories), value, np.float32)

    return {
        # The rarer a category is, the further its seeds' passages stand out from the rest.
        "score of seed passages": of_seed_passages(standardised(scores)),
        "seed passages like best": np.log1p(of_seed_passages(like_best).clip(0)),
        # Two ways to read a passage agree more if there is much to find.
        "agreement": (signals["likeness"] * standardised(signals["terms"])).mean(axis=0),
        # The signs above run on other scales with more seeds, longer passages or rougher vectors.
        "seeds": np.log(features.seeds.sum(axis=0), dtype=np.float32),
        "words": for_all(np.log1p(embedding.passages.words.mean())),
        "encoded": for_all(embedding.is_encoded),
    }


def _leanings(features: TermFeatures, likeness: Floats, scores: Floats) -> Floats:
    """A pole's lead over the opposite one, in score and in likeness to the seeds."""
    opposite = features.opposite
    lead = standardised(scores - scores[:, opposite]) + standardised(likeness - likeness[:, opposite])
    return standardised(np.tanh(standardised(lead) / SATURATION))


def score_passages(features: TermFeatures, model: Model) -> PassageScores:
    signals = seed_signals(features)
    scores = model["passages"].weigh(signals)
    like_best = like_best_passages(features, scores)
    log_odds = scores + model["prevalence"].weigh(prevalence_signals(features, signals, scores, like_best))
    leanings, no_codes = _leanings(features, signals["likeness"], scores), np.full_like(log_odds, np.nan)
    return PassageScores(log_odds, leanings, like_best, no_codes)
