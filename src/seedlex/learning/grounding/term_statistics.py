"""Each term's statistics over its passages (mean chance, leaning), and its confidence, from a logistic model."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from seedlex.learning.codes import TrainingCodes
from seedlex.learning.coefficients import Signals
from seedlex.learning.grounding import scales
from seedlex.learning.grounding.insults import surely_insults
from seedlex.learning.grounding.passage_embedding import PassageEmbedding
from seedlex.learning.grounding.passage_scores import (
    BEST_CUT,
    PassageScores,
    behind,
    score_passages,
    second_signals,
    shipped,
    standardised,
)
from seedlex.learning.grounding.supervision import Covariates, Supervision
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Flags, Floats

SIGNALS = (
    *("usual", "seeds", "score", "score by cohesion", "score by synonyms"),
    *("own texts", "texts behind", "texts like seeds", "texts like guesses", "texts like seed texts"),
)
POLE_SIGNALS = ("score", "leaning")
SCORE_CAP = 8  # standard deviations; higher scores say no more about membership
COHESION_RANGE = (0, 0.9)  # a single seed agrees with itself, which says nothing
PSEUDO_COUNT = 1  # passages like any other, added to those of every term
LEANINGS_TO_TRUST = 3  # with so many passages, a term's leaning counts half
TEXTS_TO_TRUST = 2  # with codes: so many of a term's passages count as much as all other evidence

CODE_SHARE = 0.5  # of a coded passage's chance; the rest is what its words show, as coders disagree too
LEANING_LOG_ODDS = 0.5  # of a high rating, for each standard deviation that the seeds give a passage
REWEIGHED = ("likeness", "best term", "seeds", "like seed texts", "like guesses", "lift", "negated", "length")
ABUSIVE_SHARE = 0.5  # of the passages
LEAST_CHANCE = 0.001
LEAST_COHESION = 0.15  # of a dimension's seeds; below it, the poles differ in topic as much as in stance


class BestTermSums(NamedTuple):
    """Terms × categories: sums over the passages in which the term is the category's best."""

    passages: Floats
    chances: Floats
    likeness: Floats
    """To the best guesses."""


def own_passages(features: TermFeatures, column: int) -> csr_array:
    """Passages × terms: 1 where no other term of the passage stands higher in a category."""
    present = features.uses.present
    standing, lengths = features.standing[present.indices, column], np.diff(present.indptr)
    best = np.maximum.reduceat(standing, present.indptr[:-1][lengths > 0]) if present.nnz else standing
    is_best = standing == np.repeat(best, lengths[lengths > 0])
    return csr_array((is_best.astype(np.float32), present.indices, present.indptr), shape=present.shape)


def sum_by_best_term(features: TermFeatures, passage_scores: PassageScores) -> BestTermSums:
    sums = []
    for column, log_odds in enumerate(passage_scores.log_odds.T):
        values = [np.ones_like(log_odds), expit(log_odds), passage_scores.signals["like guesses"][:, column]]
        sums.append(own_passages(features, column).T @ np.stack(values, axis=1))
    return BestTermSums(*np.stack(sums, axis=2).transpose(1, 0, 2))


def confidence_signals(features: TermFeatures, passage_scores: PassageScores, best_term_sums: BestTermSums) -> Signals:
    usual = passage_scores.chances.mean(axis=0).clip(1e-4, 1 - 1e-4)
    score, passages = np.minimum(features.scores, SCORE_CAP), features.uses.passages[:, None] + PSEUDO_COUNT
    own = (best_term_sums.chances + PSEUDO_COUNT * usual) / (best_term_sums.passages + PSEUDO_COUNT)

    def of_its_texts(values: Floats) -> Floats:
        return np.asarray(features.uses.present.T @ values / passages)

    return {
        "usual": logit(usual),
        "seeds": np.log(features.seeds.sum(axis=0), dtype=np.float32),
        "score": score,
        "score by cohesion": score * features.cohesion.clip(*COHESION_RANGE),
        # A word with many synonyms has many senses, so its score says less.
        "score by synonyms": features.padded(features.ranking.signals.get("synonym self", 0 * features.ranking.scores)),
        "own texts": logit(own.clip(1e-4, 1 - 1e-4)) - logit(usual),
        "texts behind": of_its_texts(behind(passage_scores.log_odds)),
        "texts like seeds": of_its_texts(passage_scores.signals["likeness"]),
        "texts like guesses": of_its_texts(passage_scores.signals["like guesses"]),
        "texts like seed texts": of_its_texts(passage_scores.signals["like seed texts"]),
    }


def confidences(
    features: TermFeatures, passage_scores: PassageScores, best_term_sums: BestTermSums, is_coded: Flags
) -> Floats:
    """Terms × categories: the chance that a text belongs, if the term is the best sign of that in the text.

    Where a category has codes, the chances of a term's passages can be taken at their word.
    """
    expected = expit(shipped("confidence", SIGNALS).weigh(confidence_signals(features, passage_scores, best_term_sums)))
    found = (TEXTS_TO_TRUST * expected + best_term_sums.chances) / (TEXTS_TO_TRUST + best_term_sums.passages)
    return np.asarray(np.where(is_coded, found, expected), np.float32)


def pole_signals(features: TermFeatures, term_leanings: Floats) -> Signals:
    passages = features.uses.passages[:, None]
    trust = passages / (passages + LEANINGS_TO_TRUST)
    return {"score": np.minimum(features.scores, SCORE_CAP), "leaning": trust * term_leanings}


def pole_confidences(features: TermFeatures, term_leanings: Floats) -> Floats:
    """Terms × categories: the chance that a text which affirms the term lies on that pole's side."""
    return np.asarray(expit(shipped("poles", POLE_SIGNALS).weigh(pole_signals(features, term_leanings))))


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
