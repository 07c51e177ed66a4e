"""The chance that a text belongs to a category, if a term is the best sign of that in the text."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from seedlex.learning.coefficients import Signals
from seedlex.learning.grounding.passage_scores import PassageScores, behind, shipped
from seedlex.learning.grounding.term_features import TermFeatures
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
    """Terms × categories. Where a category has codes, the chances of a term's passages can be taken at their word."""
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
