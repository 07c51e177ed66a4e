"""Everything that the passages show about the categories and their terms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from seedlex.learning.codes import TrainingCodes
from seedlex.learning.grounding import scales
from seedlex.learning.grounding.confidence import BestTermSums, confidences, pole_confidences, sum_by_best_term
from seedlex.learning.grounding.insults import surely_insults
from seedlex.learning.grounding.passage_embedding import PassageEmbedding
from seedlex.learning.grounding.passage_scores import (
    BEST_CUT,
    PassageScores,
    score_passages,
    second_signals,
    standardised,
)
from seedlex.learning.grounding.supervision import Covariates, Supervision
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Flags, Floats

CODE_SHARE = 0.5  # of a coded passage's chance; the rest is what its words show, as coders disagree too
LEANING_LOG_ODDS = 0.5  # of a high rating, for each standard deviation that the seeds give a passage
REWEIGHED = ("likeness", "best term", "seeds", "like seed texts", "like guesses", "lift", "negated", "length")
ABUSIVE_SHARE = 0.5  # of the passages
LEAST_CHANCE = 0.001
LEAST_COHESION = 0.15  # of a dimension's seeds; below it, the poles differ in topic as much as in stance


@dataclass(frozen=True)
class TermStatistics:
    """Arrays by term are terms × categories."""

    features: TermFeatures
    passage_scores: PassageScores
    members: Floats
    """Passages × categories: the codes, or NaN."""
    leanings: dict[int, Floats]
    """By the column of a dimension's first pole: each passage's place. A dimension without support is absent."""

    @cached_property
    def is_unsupported(self) -> Flags:
        """By category: it is a pole of a dimension that the corpus gives no support for growing."""
        is_unsupported, supported = self.features.is_polar.copy(), list(self.leanings)
        is_unsupported[supported] = is_unsupported[self.features.opposite[supported]] = False
        return np.asarray(is_unsupported)

    @cached_property
    def is_coded(self) -> Flags:
        """By category."""
        return np.asarray(~np.isnan(self.members).all(axis=0))

    @cached_property
    def is_amid_abuse(self) -> Flags:
        """By category: it lists insults, and they fill so much of the corpus that any word there seems abusive."""
        is_common = (self.passage_scores.log_odds > BEST_CUT).mean(axis=0) >= ABUSIVE_SHARE
        return np.asarray(is_common & surely_insults(self.features.ranking.expansion))

    @cached_property
    def best_term_sums(self) -> BestTermSums:
        return sum_by_best_term(self.features, self.passage_scores)

    @cached_property
    def chances_by_term(self) -> Floats:
        """The mean chance of all the passages that use the term."""
        uses = self.features.uses
        return np.asarray(uses.present.T @ self.passage_scores.chances / np.maximum(uses.passages, 1)[:, None])

    @cached_property
    def term_leanings(self) -> Floats:
        """How far the term's passages lean towards a pole."""
        leanings = np.zeros(self.features.seeds.shape, np.float32)
        for up, leaning in self.leanings.items():
            leanings[:, up] = scales.term_leanings(self.features, leaning, up)
            leanings[:, self.features.opposite[up]] = -leanings[:, up]
        return leanings

    @cached_property
    def confidence(self) -> Floats:
        plain = confidences(self.features, self.passage_scores, self.best_term_sums, self.is_coded)
        polar = pole_confidences(self.features, self.term_leanings)
        return np.where(self.features.is_polar & ~self.is_unsupported, polar, plain).clip(
            LEAST_CHANCE, 1 - LEAST_CHANCE
        )


def _first_poles(features: TermFeatures) -> list[int]:
    return [column for column, category in enumerate(features.categories) if category.opposite and category.sign > 0]


def _by_seeds(
    embedding: PassageEmbedding, categories: list[Category]
) -> tuple[TermFeatures, PassageScores, dict[int, Floats]]:
    features = TermFeatures(embedding, categories)
    passage_scores = score_passages(features)
    return (
        features,
        passage_scores,
        {up: scales.leanings(features, passage_scores, up) for up in _first_poles(features)},
    )


def _by_codes(
    supervision: Supervision, categories: list[Category]
) -> tuple[TermFeatures, PassageScores, dict[int, Floats]]:
    features, passage_scores, leanings = _by_seeds(
        supervision.embedding, [supervision.started(each) for each in categories]
    )
    for up, leaning in leanings.items():
        supervision.orient(categories[up], leaning)
    members = supervision.members(categories)
    signals = np.broadcast_arrays(*(passage_scores.signals[name] for name in REWEIGHED))
    covariates = (
        Covariates(np.stack([signal[:, column] for signal in signals], axis=1), term_scores)
        for column, term_scores in enumerate(features.standing.T)
    )
    log_odds = np.stack(list(map(supervision.corrected, passage_scores.log_odds.T, members.T, covariates)), axis=1)
    chances = np.where(np.isnan(members), expit(log_odds), CODE_SHARE * members + (1 - CODE_SHARE) * expit(log_odds))
    log_odds = logit(chances.clip(1e-5, 1 - 1e-5))
    for up, leaning in leanings.items():
        if (places := supervision.codes.ratings.get(str(categories[up].dimension))) is not None:
            start = (LEANING_LOG_ODDS * leaning).astype(np.float32)
            leanings[up] = standardised(expit(supervision.corrected(start, supervision.answers(places))))
    return features, PassageScores(log_odds, passage_scores.signals | second_signals(features, log_odds)), leanings


def term_statistics(
    embedding: PassageEmbedding, categories: list[Category], codes: TrainingCodes | None
) -> TermStatistics:
    if codes is None:
        features, passage_scores, leanings = _by_seeds(embedding, categories)
        members = np.full_like(passage_scores.log_odds, np.nan)
    else:
        supervision = Supervision(embedding, codes)
        features, passage_scores, leanings = _by_codes(supervision, categories)
        members = supervision.members(categories)
    rated = codes.ratings if codes else {}
    supported = {
        up: leaning
        for up, leaning in leanings.items()
        if features.cohesion[up] >= LEAST_COHESION or categories[up].dimension in rated
    }
    return TermStatistics(features, passage_scores, members, supported)
